"""Words that are written for each other: those that sound alike, known slips, and katakana one letter apart."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import msgspec

from kwja.lexicon import kana, kanji
from kwja.proofreading.scan import Change
from kwja.tasks.typo import shared_length

KATAKANA_WORD = re.compile("[ァ-ヺ][ァ-ヺー]{3,19}")
LOOSE_SOUND = str.maketrans(kana.UNVOICED | kana.LARGE | dict.fromkeys("うーっ", ""))  # what a slip of one key changes


class Spellings(msgspec.Struct, dict=True):
    """Lists of words are strings with spaces, which load faster."""

    homophones: dict[str, str]  # by reading: the commonest spellings
    confusions: dict[str, str]  # by miswriting of two characters or more: what may be meant
    katakana: str  # common words
    kanji: dict[str, str]  # by loose Sino-Japanese reading: the commonest kanji, without spaces

    def alike(self, letter: str) -> str:
        """The kanji that sound about the same in a compound."""
        return "".join([self.kanji.get(sound, "") for sound in loose_sounds(letter)])

    def confused(self, text: str, place: int) -> Iterator[Change]:
        """Corrections of the listed miswritings that start at a place."""
        for wrong in self._by_opening.get(text[place : place + 2], ()):
            if text.startswith(wrong, place):
                yield from ((place, place + len(wrong), right) for right in self.confusions[wrong].split())

    def near(self, word: str) -> Iterator[str]:
        """The katakana words that have one letter other, more or fewer. Such a word shares one half with it."""
        for length in (len(word) - 1, len(word), len(word) + 1):
            half = length // 2
            for key in ((length, word[:half], ""), (length, "", word[-half:])):
                yield from (other for other in self._by_half.get(key, ()) if _one_apart(word, other))

    @cached_property
    def _by_opening(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for wrong in self.confusions:
            index[wrong[:2]].append(wrong)
        return index

    @cached_property
    def _by_half(self) -> dict[tuple[int, str, str], list[str]]:
        index = defaultdict(list)
        for word in self.katakana.split():
            half = len(word) // 2
            index[len(word), word[:half], ""].append(word)
            index[len(word), "", word[-half:]].append(word)
        return index


def loose_sounds(letter: str) -> list[str]:
    return list(dict.fromkeys(reading.translate(LOOSE_SOUND) for reading in kanji.sounds(letter).on[:2]))


def _one_apart(one: str, other: str) -> bool:
    at = shared_length(one, other)
    return one != other and one[at + (len(one) >= len(other)) :] == other[at + (len(other) >= len(one)) :]
