"""Typos of the kinds that people make, put into clean text."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from pathlib import Path

from kwja.document import Edit, apply_edits
from kwja.lexicon import dictionary, kana
from kwja.lexicon.readings import KANJI
from kwja.proofreading.spellings import KATAKANA_WORD, LOOSE_SOUND, Spellings
from kwja.tasks import typo

_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_ALL_JAPANESE = re.compile(f"[{typo.JAPANESE}]+")
_CANONICAL = re.compile(r"代表表記:(\S+)")
_PARTICLES = "のののをををににににがががはははとででもへ"  # by how often they go wrong
_LOOKALIKES = dict(
    zip("力口工卜夕ヘリソシーカロエトタへりンツ一", "カロエトタへりンツ一力口工卜夕ヘリソシー", strict=True)
)
_OTHER_MARK = dict(
    zip("ばびぶべぼバビブベボぱぴぷぺぽパピプペポ", "ぱぴぷぺぽパピプペポばびぶべぼバビブベボ", strict=True)
)
_APART = 4  # characters between two typos
_SPOKEN = {
    "んです": ("んす", "んっす"),
    "です": ("っす", "っす", "ッス"),
    "でしょう": ("っしょ", "でしょ"),
    "ている": ("てる", "とる"),
    "ておく": ("とく",),
    "ておき": ("とき",),
    "てしまっ": ("ちゃっ", "ちまっ"),
    "てしまい": ("ちゃい",),
    "なければ": ("なきゃ",),
    "なくては": ("なくちゃ",),
    "らない": ("んない", "らん", "らへん", "んねえ"),
    "という": ("っていう", "っつう", "ちゅう"),
    "ところ": ("とこ",),
}
_WRITTEN = re.compile("|".join(_SPOKEN))

Span = tuple[int, int]
Choices = tuple[list[str], list[float]]  # with cumulative weights


def _choices(weights: dict[str, float]) -> Choices:
    return list(weights), list(accumulate(weights.values()))


def _draw(choices: Choices, rng: random.Random) -> str:
    return rng.choices(choices[0], cum_weights=choices[1])[0]


def clipped(lines: Iterable[str], path: Path, rates: Mapping[str, float], rng: random.Random) -> list[str]:
    """Some of a file's lines as they are said among friends, which is no typo. Strangers' chat has little of that."""
    rate = rates.get(path.name.partition(".")[0], 0)
    return [
        _WRITTEN.sub(lambda match: rng.choice(_SPOKEN[match[0]]), line) if rng.random() < rate else line
        for line in lines
    ]


def kind_of(wrong: str, right: str) -> str:
    if not wrong:
        return "drop"
    if not right:
        return "add" if len(wrong) == 1 else "repeat"
    if KANJI.search(wrong + right):
        return "convert"
    return "swap" if sorted(wrong) == sorted(right) else "replace"


class Homophones:
    """What an input method offers for the reading of each word, weighted by frequency."""

    def __init__(self, words: Counter[str]) -> None:
        by_reading: dict[str, dict[str, float]] = defaultdict(dict)
        by_sound: dict[str, dict[str, float]] = defaultdict(dict)
        known: dict[str, tuple[str, set[str]]] = {}
        for word, count in words.items():
            entries = (
                dictionary.lookup(word) if count > 1 and KANJI.search(word) and _ALL_JAPANESE.fullmatch(word) else ()
            )
            if entries and _KANA.fullmatch(reading := entries[0].reading) and entries[0].subpos != "数詞":
                known[word] = reading, {name for entry in entries for name in _CANONICAL.findall(entry.semantics)}
                is_name = entries[0].subpos in ("人名", "地名")
                by_reading[reading][word] = by_sound[reading.translate(LOOSE_SOUND)][word] = count**0.6 / (
                    1 + 4 * is_name
                )
        self.same: dict[str, Choices] = {}
        self.similar: dict[str, Choices] = {}
        self.risk: dict[str, float] = {}
        for word, (reading, names) in known.items():
            for table, group in (
                (self.same, by_reading[reading]),
                (self.similar, by_sound[reading.translate(LOOSE_SOUND)]),
            ):
                # Another spelling of the same word is no typo.
                others = {
                    other: weight for other, weight in group.items() if other != word and not names & known[other][1]
                }
                if others := {
                    other: weight * (1 if len(other) == len(word) else 0.3) for other, weight in others.items()
                }:
                    table[word] = _choices(others)
            if word in self.same:
                self.risk[word] = (
                    min(self.same[word][1][-1] / by_reading[reading][word], 2) ** 0.5 * min(len(word), 2) ** 2
                )


class Imitations:
    """Known typos, made again where a text has the same characters, as often as they befell those characters."""

    def __init__(self, real: list[tuple[str, Edit]]) -> None:
        self._by_opening: dict[str, list[tuple[str, str, float]]] = defaultdict(list)  # right, wrong, rate
        texts = [apply_edits(text, [edit]) for text, edit in real]
        uses = Counter(text[at : at + size] for text in texts for size in (2, 3) for at in range(len(text) - size + 1))
        for text, edit in real:
            lack = max(2 - len(edit.replacement), 0)
            for lead in range(lack + 1):  # two characters at least, with the neighbour on either side
                before, after = text[: edit.start][edit.start - lead :], text[edit.end : edit.end + lack - lead]
                right, wrong = before + edit.replacement + after, before + text[edit.start : edit.end] + after
                if len(right) > 1:
                    self._by_opening[right[:2]].append((right, wrong, 1 / (lack + 1) / uses[right[:3]]))

    def __call__(self, text: str, rng: random.Random) -> Edit | None:
        found = [
            (at, known)
            for at in range(len(text))
            for known in self._by_opening.get(text[at : at + 2], ())
            if text.startswith(known[0], at)
        ]
        if not found:
            return None
        ((at, (right, wrong, _)),) = rng.choices(found, [rate for _, (_, _, rate) in found])
        return typo.trim(at, right, wrong)


class Noise:
    def __init__(self, words: Counter[str], real: Iterable[tuple[str, Edit]], spellings: Spellings) -> None:
        """`real` are corrections with their wrong texts. They set the mix of kinds, and are imitated."""
        self._spellings, confusions = spellings, spellings.confusions
        self._homophones = Homophones(words)
        letters: Counter[str] = Counter()
        for word, count in words.items():
            for letter in filter(_KANA.fullmatch, word):
                letters[letter] += count
        hiragana = {letter: count**0.7 for letter, count in letters.items() if letter <= "ゖ"}
        self._hiragana = _choices(hiragana or {"の": 1.0})
        makers: dict[str, Callable[[str, list[Span], random.Random], Edit | None]] = {
            "drop": self._drop,
            "add": self._add,
            "replace": self._replace,
            "convert": self._convert,
            "repeat": self._repeat,
            "swap": self._swap,
        }
        kinds = Counter(dict.fromkeys(makers, 10))
        real = [(text, edit) for text, edit in real if typo.may_change(text[edit.start : edit.end], edit.replacement)]
        kinds.update(kind_of(text[edit.start : edit.end], edit.replacement) for text, edit in real)
        self._imitations = Imitations(real)
        self._confusions = defaultdict(list)  # by the right word's first two characters
        for wrong, rights in confusions.items():
            for right in rights.split():
                self._confusions[right[:2]].append((right, wrong))
        self._makers = [*makers.values(), self._imitate, self._mistype_katakana, self._confuse]
        tenth = kinds.total() / 10
        self._weights = [
            *(kinds[kind] for kind in makers),
            len(real) / 2,
            2 * tenth,
            tenth * bool(confusions),
        ]

    def __call__(self, text: str, count: int, rng: random.Random) -> tuple[str, list[Edit]]:
        """A folded text with up to `count` typos, and the edits that undo them."""
        starts = dictionary.analyse(dictionary.widen(text)).starts.tolist()
        spans = [
            span for span in zip(starts, [*starts[1:], len(text)], strict=True) if _ALL_JAPANESE.fullmatch(text, *span)
        ]
        errors: list[Edit] = []
        for make in rng.choices(self._makers, self._weights, k=count) if spans else ():
            error = next(filter(None, (make(text, spans, rng) for _ in range(8))), None)
            if error and all(error.start > other.end + _APART or other.start > error.end + _APART for other in errors):
                errors.append(error)
        errors.sort(key=lambda error: error.start)
        edits, shift = [], 0
        for error in errors:
            after = text[error.end : error.end + _APART]
            edits.append(
                typo.trim(error.start + shift, error.replacement + after, text[error.start : error.end] + after)
            )
            shift += len(error.replacement) - (error.end - error.start)
        return apply_edits(text, errors), [edit for edit in edits if edit.start < edit.end or edit.replacement]

    def _imitate(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        return self._imitations(text, rng)

    def _confuse(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        start = rng.choice(spans)[0]
        listed = [pair for pair in self._confusions.get(text[start : start + 2], ()) if text.startswith(pair[0], start)]
        right, wrong = rng.choice(listed or [("", "")])
        return Edit(start, start + len(right), wrong) if right else None

    def _mistype_katakana(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        """Foreign words go wrong far more often than their share of the letters would have it."""
        if not (words := list(KATAKANA_WORD.finditer(text))):
            return None
        word, make = rng.choice(words), rng.choice([self._swap, self._swap, self._replace, self._drop, self._add])
        error = make(word[0], [(0, len(word[0]))], rng)
        return error and Edit(word.start() + error.start, word.start() + error.end, error.replacement)

    def _drop(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        if rng.random() < 0.4:
            span = _particle(text, spans, rng)
        elif rng.random() < 0.1:
            span = rng.choice(spans)
            return Edit(*span, "") if span[1] - span[0] <= 3 and _KANA.fullmatch(text, *span) else None
        else:
            span = _letter(text, rng)
        return span and Edit(*span, "")

    def _add(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        draw = rng.random()
        if draw < 0.45:
            span = _particle(text, spans, rng) if draw < 0.3 else rng.choice(spans)
            return span and Edit(place := rng.choice(span), place, rng.choice(_PARTICLES))
        if (span := _letter(text, rng)) is None:
            return None
        letter = text[span[0]]
        extra = (
            letter
            if draw < 0.62
            else self._in_script_of(letter, rng.choice("いいんっるしたなれあう") if draw < 0.85 else "", rng)
        )
        return Edit(span[1], span[1], extra)

    def _replace(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        draw = rng.random()
        if draw < 0.45:
            span = _particle(text, spans, rng)
            return span and Edit(*span, rng.choice(_PARTICLES))
        if (span := _letter(text, rng)) is None:
            return None
        letter = text[span[0]]
        plain = kana.to_hiragana(letter)
        if draw < 0.6:
            tables = (kana.VOICED, kana.UNVOICED, kana.SMALL, kana.LARGE, _LOOKALIKES, _OTHER_MARK)
            marked = [table[letter] for table in tables if letter in table]
            return Edit(*span, rng.choice(marked)) if marked else None
        if draw < 0.88 and plain in kana.ROW_OF:  # the wrong vowel, or the wrong consonant
            row = kana.ROW_OF[plain]
            return Edit(
                *span,
                self._in_script_of(
                    letter, rng.choice(row) if draw < 0.75 else rng.choice(kana.ROWS)[row.index(plain)], rng
                ),
            )
        return Edit(*span, self._in_script_of(letter, "", rng))

    def _in_script_of(self, letter: str, hiragana: str, rng: random.Random) -> str:
        hiragana = hiragana or _draw(self._hiragana, rng)
        return hiragana if letter <= "ゖ" else kana.to_katakana(hiragana)

    def _convert(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        if rng.random() < 0.25:
            return self._convert_by_sound(text, spans, rng)
        homophones, draw = self._homophones, rng.random()
        if draw < 0.8:
            risks = [homophones.risk.get(text[start:end], 0.0) for start, end in spans]
            start, end = rng.choices(spans, risks)[0] if any(risks) else (0, 0)
        elif draw < 0.9:
            start, end = rng.choice(spans)
        else:
            start = rng.randrange(len(text))
            end = start + 1
        choices = (homophones.similar if 0.8 <= draw < 0.9 else homophones.same).get(text[start:end])
        return choices and Edit(start, end, _draw(choices, rng))

    def _convert_by_sound(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        """One kanji of a compound, or kana that were not to be converted. The commoner spellings are the likelier."""
        start, end = rng.choice(spans)
        if end - start > 1 and KANJI.match(text, at := rng.randrange(start, end)):
            start, end, choices = at, at + 1, list(self._spellings.alike(text[at]))
        else:  # not the word's own kanji, which would be no typo
            own = {name for entry in dictionary.lookup(text[start:end]) for name in _CANONICAL.findall(entry.semantics)}
            listed = self._spellings.homophones.get(text[start:end], "").split() if rng.random() < 0.3 else []
            choices = [word for word in listed if not any(name[0] == word[0] for name in own)]
        return Edit(start, end, choices[int(len(choices) * rng.random() ** 2)]) if choices else None

    def _repeat(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        start, end = rng.choice(spans)
        start = max(end - rng.randint(2, 4), 0) if end - start == 1 or rng.random() < 0.3 else start
        return (
            Edit(end, end, text[start:end]) if end - start <= 5 and _ALL_JAPANESE.fullmatch(text, start, end) else None
        )

    def _swap(self, text: str, spans: list[Span], rng: random.Random) -> Edit | None:
        start = rng.randrange(len(text))
        pair = text[start : start + 2]
        return Edit(start, start + 2, pair[::-1]) if len(pair) == 2 and _KANA.fullmatch(pair) else None


def _particle(text: str, spans: list[Span], rng: random.Random) -> Span | None:
    found = [(start, end) for start, end in spans if end - start == 1 and text[start] in _PARTICLES]
    return rng.choice(found) if found else None


def _letter(text: str, rng: random.Random) -> Span | None:
    start = rng.randrange(len(text))
    return (start, start + 1) if _KANA.match(text, start) else None
