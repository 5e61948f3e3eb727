"""The readings that a word may have. The word model chooses among them in context."""

import re
from string import ascii_uppercase
from typing import NamedTuple

from kwja.juman.dictionary import Entry, lookup, tokenize
from kwja.juman.kana import to_hiragana
from kwja.juman.numbers import number_readings

MAX_CANDIDATES = 8
COPY, GUESS = "<copy>", "<guess>"  # readings that are made only when chosen
KANJI = re.compile("[々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_LETTER_NAMES = (
    "えー びー しー でぃー いー えふ じー えいち あい じぇい けー える えむ "
    "えぬ おー ぴー きゅー あーる えす てぃー ゆー ぶい だぶりゅー えっくす わい ぜっと"
)
_LETTERS = dict(zip(ascii_uppercase, _LETTER_NAMES.split(), strict=True))
_ACRONYM = re.compile("[A-Z]{1,5}")
_ALL_KANA = re.compile("[ぁ-ゖー]+")

Lexicon = dict[str, dict[str, int]]  # how often the training corpora read each NFKC surface each way


class Candidate(NamedTuple):
    reading: str
    corpus_count: int
    entry: Entry | None
    rule: int  # 0 if no rule makes it, else which rule does


def candidates(surface: str, lexicon: Lexicon) -> list[Candidate]:
    """At least one and at most MAX_CANDIDATES, for an NFKC surface."""
    if _ALL_KANA.fullmatch(to_hiragana(surface)):
        return [Candidate(COPY, 0, None, 1)]
    counts = lexicon.get(surface, {})
    entries = {entry.reading: entry for entry in reversed(lookup(surface)) if _ALL_KANA.fullmatch(entry.reading)}
    rules = {reading: min(3 + index, 4) for index, reading in enumerate(number_readings(surface))}
    if _ACRONYM.fullmatch(surface):
        rules["".join(_LETTERS[letter] for letter in surface)] = 2
    if not KANJI.search(surface):
        rules[COPY] = 1
    by_count = sorted(counts, key=lambda reading: -counts[reading])
    readings = list(dict.fromkeys([*by_count, *reversed(entries), *rules]))[:MAX_CANDIDATES] or [GUESS]
    return [Candidate(text, counts.get(text, 0), entries.get(text), rules.get(text, 0)) for text in readings]


def guess(surface: str, subpos: str) -> str:
    """Read an unknown word piece by piece; a piece that can't be read is copied."""
    pieces = tokenize(surface) if " " not in surface else [surface]
    return "".join(_read_piece(piece) for piece in pieces)


def _read_piece(piece: str) -> str:
    entries = [entry for entry in lookup(piece) if _ALL_KANA.fullmatch(entry.reading)]
    if numbers := number_readings(piece):
        return numbers[0]
    if entries:
        return next((entry for entry in entries if "漢字読み:音" in entry.semantics), entries[0]).reading
    return "".join(map(_read_piece, piece)) if len(piece) > 1 and KANJI.search(piece) else to_hiragana(piece)
