"""The readings that a word may have, each with what speaks for it."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from kwja.lexicon import counters, dictionary, kanji, latin, sudachi
from kwja.lexicon.kana import to_hiragana
from kwja.lexicon.kanji import KANJI as KANJI
from kwja.lexicon.numbers import number_readings
from kwja.lexicon.old_kanji import modernize

MAX_CANDIDATES = 8
COPY = "<copy>"  # the word reads itself
is_kana = re.compile("[ぁ-ゔー]+").fullmatch
_STEM = re.compile(f"(.*{KANJI.pattern})[ぁ-ゔー]+")
_WITH_PARTICLE = re.compile(f"({KANJI.pattern}+)([のにともでか]|まで|でも|から)")
_RUNS = re.compile(f"[0-9]+(?:[.,][0-9]+)*|{latin.WORD.pattern}|(?:{KANJI.pattern}|ヶ)+[ぁ-ゔ]*|.")
_INFLECTING = ("動詞", "形容詞", "形状詞")
_LONGEST = 48  # a longer word is read in pieces, in one way

Lexicon = dict[str, dict[str, int]]  # how often the training corpora read each NFKC surface each way


class Candidate(NamedTuple):
    reading: str
    seen: int = 0  # how often, in the model's lexicon
    rank: int = 0  # 1 if it is JUMAN's likeliest, 2 if JUMAN lists it
    tag: str = ""  # JUMAN's
    listed_as: str = ""  # Sudachi's parts of speech
    rule: int = 0  # 1 for a copy, 2 for Latin letters, 3 for a number and 4 for its variants
    guess: str = ""  # the styles of guessing that give it
    is_heard: bool = False  # Sudachi reads it so in this context
    fit: str = ""  # how Sudachi's tokens lie to the word there
    shape: str = ""  # on or kun, with ゛ if it is voiced


ITSELF = (Candidate(COPY, rule=1),)


def spell(reading: str, surface: str) -> str:
    return to_hiragana(surface) if reading == COPY else reading


def candidates(surface: str, lexicon: Lexicon, heard: str = "", fit: str = "") -> tuple[Candidate, ...]:
    """At least one and at most MAX_CANDIDATES, for an NFKC surface. `heard` is Sudachi's reading in context."""
    if is_kana(to_hiragana(surface)):
        return ITSELF
    if len(surface) > _LONGEST:
        return (Candidate("".join(map(_read_run, _RUNS.findall(surface)))),)
    modern = modernize(surface)
    counts = lexicon.get(surface) or lexicon.get(modern, {})
    by_count = sorted(counts, key=lambda reading: -counts[reading])
    has_kanji = bool(KANJI.search(surface))
    if not has_kanji and latin.WORD.search(surface):  # the corpora mostly leave these unread, and so can't choose
        known = next((reading for reading in by_count if is_kana(reading)), None)
        return (Candidate(known or _read_whole(surface), rule=2),)
    own = dictionary.lookup(modern) or dictionary.lookup(surface)
    entries = {entry.reading: entry for entry in reversed(own) if is_kana(entry.reading)}
    rules = {reading: min(3 + index, 4) for index, reading in enumerate(number_readings(modern))}
    if counted := counters.read_counted(modern):
        rules[counted] = 3
    may_be_voiced = any(entry.conjugation_type.startswith("ナ") for entry in own)
    listed = _listed(modern, with_stems=may_be_voiced or not entries) if has_kanji else {}
    is_listed = bool(entries or rules or set(listed.values()) - set(kanji.NAMES))
    guesses = _guesses(modern, is_listed=is_listed) if has_kanji else {}
    if not has_kanji and not rules:
        rules = {_read_whole(surface): 3} if re.search("[0-9]", surface) else {COPY: 1}
    if fit in ("stem", "pieces") and set(listed.values()) - set(kanji.NAMES) and heard not in {*listed, *entries}:
        heard = ""  # Sudachi knows the word, and has cut it by mistake
    ordered = list(dict.fromkeys([*by_count, *reversed(entries), *[heard] * bool(heard), *rules, *listed, *guesses]))
    if fit == "part" and (plain := kanji.unvoiced(heard)) != heard and plain in ordered:
        ordered.remove(plain)  # whether a compound is voiced is for the dictionary that lists it to say
    if len(ordered) == 1:
        return (Candidate(ordered[0]),)
    if heard in ordered[MAX_CANDIDATES:]:
        ordered[MAX_CANDIDATES - 1] = heard
    best_cost = min((entry.cost for entry in entries.values()), default=0)
    return tuple(
        Candidate(
            reading,
            counts.get(reading, 0),
            0 if (entry := entries.get(reading)) is None else 1 + (entry.cost > best_cost),
            sys.intern(entry.pos + entry.subpos + entry.conjugation_type) if entry else "",
            listed.get(reading, ""),
            rules.get(reading, 0),
            guesses.get(reading, ""),
            reading == heard,
            fit,
            shape_of(modern, reading) if has_kanji else "",
        )
        for reading in ordered[:MAX_CANDIDATES]
    )


def _listed(surface: str, *, with_stems: bool) -> dict[str, str]:
    """Sudachi's readings with their parts of speech; names come last. It lists a verb without JUMAN's endings."""
    found = [(entry, "") for entry in sudachi.lookup(surface)]
    if with_stems and not found and (stem := _STEM.fullmatch(to_hiragana(surface))):
        for end in range(len(surface) - 1, stem.end(1) - 1, -1):
            entries = sudachi.lookup(surface[:end])
            fitting = [entry for entry in entries if entry.tags[0] in _INFLECTING or "形状詞" in entry.tags[2]]
            if found := [(entry, to_hiragana(surface[end:])) for entry in fitting]:
                break
    if (joined := _WITH_PARTICLE.fullmatch(surface)) and not found:  # JUMAN makes one word of 他の and 何時まで
        nouns = [
            entry for entry in sudachi.lookup(joined[1]) if entry.tags[1] == "普通名詞" or entry.tags[0] == "代名詞"
        ]
        found = [(entry, joined[2]) for entry in nouns]
    kinds: dict[str, set[str]] = {}
    for entry, ending in sorted(found, key=lambda pair: pair[0].tags[1] == "固有名詞"):
        if is_kana(entry.reading) and entry.tags[0] != "補助記号":
            kind = entry.tags[2] if entry.tags[1] == "固有名詞" else entry.tags[0]
            kinds.setdefault(entry.reading + ending, set()).add(kind)
    return {reading: sys.intern(" ".join(sorted(names))) for reading, names in kinds.items()}


def _guesses(surface: str, *, is_listed: bool) -> dict[str, str]:
    """A lone kanji may be part of a Sino-Japanese compound, whatever the dictionaries say."""
    if is_listed:
        return dict.fromkeys(kanji.sounds(surface).on[:2], "on") if len(surface) == 1 else {}
    found = {_read_whole(surface): "pieces"}
    if all(len(run) == len(surface) for run in _RUNS.findall(surface)):
        for style in ("on", "kun", *kanji.NAMES):
            reading = kanji.guess(surface, style)
            found[reading] = f"{found.get(reading, '')} {style}"
    return {reading: style for reading, style in found.items() if is_kana(reading)} or found


def _read_whole(surface: str) -> str:
    if latin.WORD.search(surface) and (reading := latin.listed(surface)):
        return reading
    return "".join(map(_read_run, _RUNS.findall(surface)))


def _read_run(run: str) -> str:
    if latin.WORD.match(run):
        return latin.read(run)
    if KANJI.search(run):
        return "".join(_read_pieces(run))
    return (number_readings(run) or [to_hiragana(run)])[0]


def _read_pieces(run: str) -> Iterator[str]:
    """By the listed words in it, and the rest kanji by kanji."""
    unknown = ""
    for piece in [*dictionary.tokenize(run), ""]:
        readings = [entry.reading for entry in dictionary.lookup(piece) if is_kana(entry.reading)] if piece[1:] else []
        readings = number_readings(piece) or readings
        if readings or not piece:
            is_on = kanji.on_odds(unknown) > -1 and not _STEM.fullmatch(unknown)
            yield kanji.guess(unknown, "on" if is_on else "kun") + "".join(readings[:1])
            unknown = ""
        else:
            unknown += piece


def shape_of(surface: str, reading: str) -> str:
    on, others, _, _ = kanji.sounds(surface[0])
    plain = kanji.unvoiced(reading)
    is_on = (
        plain.startswith(on) or reading.startswith(on) or (reading[1:2] == "っ" and kanji.is_form_of(reading[:2], on))
    )
    is_voiced = plain != reading and plain.startswith(on + others)
    return sys.intern(("on" if is_on and not _STEM.fullmatch(surface) else "kun") + "゛" * is_voiced)
