"""The readings that a word may have. The word model chooses among them in context."""

import re
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from kwja.lexicon import kanji
from kwja.lexicon.dictionary import Entry, lookup, tokenize
from kwja.lexicon.kana import to_hiragana
from kwja.lexicon.kanji import KANJI as KANJI
from kwja.lexicon.numbers import number_readings

MAX_CANDIDATES = 8
COPY, GUESS = "<copy>", "<guess>"  # readings that are made only when chosen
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


@lru_cache(maxsize=1 << 12)
def guess(surface: str, subpos: str) -> str:
    """Read an unknown word: by the listed words in it, and the rest kanji by kanji. What can't be read is copied."""
    reading = ""
    for piece in tokenize(surface):
        entries = [entry for entry in lookup(piece) if _ALL_KANA.fullmatch(entry.reading)]
        if (numbers := number_readings(piece)) and (subpos not in kanji.NAMES or piece.isascii()):
            reading += numbers[0]
        elif entries and len(piece) > 1:
            reading += entries[0].reading
        else:
            reading += kanji.guess(
                piece, subpos if subpos in kanji.NAMES else "on" if kanji.on_odds(piece) > 0 else "kun"
            )
    return reading
