"""Readings, chosen among each word's candidates, and the lemma and semantics that follow from them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from kwja.document import Document, Sentence, Word
from kwja.features import reading_cues
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.lexicon import conjugated, kanji, latin, lemmas, readings
from kwja.lexicon.kana import to_hiragana
from kwja.tasks import number_phrases
from kwja.tasks.base import Items, Unscored, Window
from kwja.tasks.heads import Head
from kwja.text.folding import fold

READING = Head("reading", tuple(f"candidate {number}" for number in range(readings.MAX_CANDIDATES)))
NAME = "reading"
HEADS = (READING,)
GIVEN: tuple[str, ...] = ()

_NETWORK_WEIGHT = 0.4
_COMPOUND_BONUS = 3.0  # for the reading that a longer word of Sudachi's gives its part, which both models undervalue
_UNLEARNT_SCORE = -0.5  # a log probability
_PLACES = np.arange(readings.MAX_CANDIDATES)
_JAPANESE = re.compile(f"[ぁ-ヶｦ-ﾝ]|{kanji.KANJI.pattern}")
_LATIN_PHRASE = re.compile("[A-Za-z]_[a-z]+(?:_[A-Za-z]|[.?!])")
_ADDRESS_OR_LAUGH = re.compile(r"://|^www\.|\w@\w|^[wｗ]+$")
_KAOMOJI = re.compile("(?=.*[A-Za-z])(?=.*[^A-Za-z0-9%.&/+-]).{3,}")
_GESTURES = {"笑": "わら", "泣": "なき", "汗": "あせ", "涙": "なみだ", "怒": "いかり", "爆": "ばく", "照": "てれ"}


def gold_readings(word: Word) -> list[str]:
    """The corpora list alternatives with slashes. A reading that only repeats the surface is COPY."""
    surface = to_hiragana(fold(word.standard))
    alternatives = [word.reading] if "/" in fold(word.text) else word.reading.split("/")
    folded = [to_hiragana(fold(reading)) for reading in alternatives]
    return [readings.COPY if reading == surface else reading for reading in folded]


def count_readings(words: Iterable[Word]) -> Counter[tuple[str, str]]:
    """Of each folded surface and reading. The corpora copy some kanji unread; those are left out."""
    pairs = ((fold(word.standard), gold_readings(word)[0]) for word in words)
    return Counter(
        (surface, reading)
        for surface, reading in pairs
        if not surface.isspace() and not readings.KANJI.search(surface if reading == readings.COPY else reading)
    )


def group_readings(counts: Counter[tuple[str, str]]) -> readings.Lexicon:
    lexicon: readings.Lexicon = {}
    for (surface, reading), count in sorted(counts.items()):
        lexicon.setdefault(surface, {})[reading] = count
    return lexicon


def build_lexicon(counts: Counter[tuple[str, str]]) -> readings.Lexicon:
    return {surface: seen for surface, seen in group_readings(counts).items() if _adds_to_dictionary(surface, seen)}


def _adds_to_dictionary(surface: str, seen: dict[str, int]) -> bool:
    with_corpus = readings.candidates(surface, {surface: seen})
    return len(with_corpus) > 1 or with_corpus[0].reading != readings.candidates(surface, {})[0].reading


def targets(window: Window) -> Arrays:
    target = np.zeros((len(window.words), readings.MAX_CANDIDATES), dtype=bool)
    for row, word, choices in zip(target, window.words, window.candidates, strict=True):
        if len(choices) > 1:
            right = gold_readings(word)
            row[: len(choices)] = [choice.reading in right for choice in choices]
    return READING.gold(target)


def decode(window: Window, outputs: Arrays) -> None:
    """Follows `morphology.decode`. A reading or lemma that a word has already is the user's, and stays."""
    best = _choose(window, outputs[READING.name])
    for sentence, rows in window.word_spans():
        words = sentence.words
        chosen = [
            readings.spell(choices[choice].reading, word.standard)
            for word, choices, choice in zip(words, window.candidates[rows], best[rows], strict=True)
        ]
        in_dates = [word for entity in sentence.entities if entity.label == "DATE" for word in entity.words]
        number_phrases.correct(words, chosen, in_dates)
        is_foreign = _is_foreign(sentence)
        for word, reading in zip(words, chosen, strict=True):
            fixed = word.standard if is_foreign else _of_sign(word.standard, word.pos == "特殊")
            word.reading = word.reading or fixed or reading
            if word.pos == "動詞" and not word.lemma:
                word.conjugation_type = conjugated.type_read_as(
                    word.standard, word.reading, word.conjugation_type, word.conjugation_form
                )
            lemma, word.semantics, word.homographs = lemmas.identify(
                word.standard, word.reading, word.pos, word.subpos, word.conjugation_type, word.conjugation_form
            )
            word.lemma = word.lemma or lemma


def _choose(window: Window, scores: Array) -> list[int]:
    """The network knows the meaning of the context, and the linear model the habits of each word."""
    rows = [row for row, choices in enumerate(window.candidates) if len(choices) > 1]
    best = np.zeros(len(window.words), dtype=int)
    if asked := {window.words[row]: window.candidates[row] for row in rows}:
        is_open = np.array(list(map(len, asked.values())))[:, None] > _PLACES
        is_learnt = is_open.copy()
        if window.is_format_1:
            is_learnt[is_open] = [bool(each.seen or each.rank or each.rule) for own in asked.values() for each in own]
        opinions = log_softmax(np.where(is_learnt, scores[rows], -1e4))
        totals = np.where(is_open, _NETWORK_WEIGHT * np.where(is_learnt, opinions, _UNLEARNT_SCORE), -np.inf)
        totals[is_open] += reading_cues.votes(reading_cues.cues([each.words for each in window.sentences], asked))
        in_compound = [each.is_heard and each.fit == "part" for own in asked.values() for each in own]
        totals[is_open] += _COMPOUND_BONUS * np.array(in_compound)
        best[rows] = totals.argmax(-1)
    return list(best.tolist())


def _is_foreign(sentence: Sentence) -> bool:
    """Whether it is a sentence in Latin letters, and not just a name."""
    text = sentence.text
    return not _JAPANESE.search(text) and bool(_LATIN_PHRASE.search(fold(text.replace(" ", "_"))))


@lru_cache(maxsize=1 << 12)
def _of_sign(text: str, is_sign: bool) -> str:
    """A kaomoji, a laugh or an address reads itself, and (笑) is a word of its own. Nothing for other words."""
    if _ADDRESS_OR_LAUGH.search(text) or (is_sign and _KAOMOJI.fullmatch(text)):
        return text
    gesture = text.strip("()（）")
    return text.replace(gesture, _GESTURES[gesture]) if is_sign and gesture in _GESTURES else ""


def items(document: Document) -> Items:
    words = document.words
    return {
        "reading": set(map(_item, words)),
        "lemma": {(word.start, word.end, fold(word.lemma)) for word in words},
    }


def _item(word: Word) -> tuple[int | str, ...]:
    """The corpora leave most Latin words unread."""
    reading = fold(word.reading)
    if latin.WORD.search(reading) and reading.lower() == to_hiragana(fold(word.standard)).lower():
        return Unscored(word.start)
    return word.start, word.end, reading.split("/")[0]


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any(word.reading not in ("*", word.text) for word in document.words) else ()
