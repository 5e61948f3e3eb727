"""Readings of Latin words and acronyms in Japanese sentences."""

import re
from string import ascii_lowercase

from kwja.lexicon import sudachi

WORD = re.compile("[A-Za-z]+(?:['’][a-z]+)?")
_LETTER_NAMES = (
    "えー びー しー でぃー いー えふ じー えいち あい じぇー けー える えむ "
    "えぬ おー ぴー きゅー あーる えす てぃー ゆー ぶい だぶりゅー えっくす わい ぜっと"
)
_LETTERS = dict(zip(ascii_lowercase, _LETTER_NAMES.split(), strict=True))
_IS_KANA = re.compile("[ぁ-ゔー]+").fullmatch


def listed(word: str) -> str:
    entries = [entry for entry in sudachi.lookup(word) if _IS_KANA(entry.reading)]
    return entries[0].reading if entries else ""


def read(word: str) -> str:
    return listed(word) or "".join(_LETTERS.get(letter, "") for letter in word.lower())
