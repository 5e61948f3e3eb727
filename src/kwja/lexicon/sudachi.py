"""Sudachi's dictionary, for the words of today. It only advises: words, tags and 代表表記 stay JUMAN's.

Nothing here gives out an id, as those change between the dictionary's releases.
"""

import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sudachipy

from kwja.lexicon.kana import to_hiragana


class Entry(NamedTuple):
    tags: tuple[str, ...]  # UniDic's: four levels of part of speech, the conjugation type and the form
    reading: str  # in hiragana
    dictionary_form: str
    normalized_form: str


class Token(NamedTuple):
    start: int
    end: int
    tags: tuple[str, ...]
    reading: str  # in hiragana; empty for a word that the dictionary lacks


REACH = 13  # characters
_own = threading.local()  # a tokenizer serves one thread


@cache
def _dictionary() -> Any:
    return sudachipy.Dictionary()


def _tokenizer() -> Any:
    if not hasattr(_own, "tokenizer"):
        # SudachiPy 0.7 renames the call, and GiNZA holds it at 0.6.
        _own.tokenizer = getattr(_dictionary(), "tokenizer", _dictionary().create)()
    return _own.tokenizer


def analyse(text: str) -> list[Token]:
    """Sudachi's best path, in its longest units. `text` is a window or a sentence: under 10,000 characters."""
    return [
        Token(
            each.begin(), each.end(), each.part_of_speech(), "" if each.is_oov() else to_hiragana(each.reading_form())
        )
        for each in _tokenizer().tokenize(text)
    ]


def tokens_from(text: str, position: int) -> list[Token]:
    """A second opinion on one place of a long text: the token of that character, and those within REACH after it."""
    start = max(position - REACH, 0)
    return [
        Token(token.start + start, token.end + start, token.tags, token.reading)
        for token in analyse(text[start : position + REACH])
        if token.end + start > position
    ]


@lru_cache(maxsize=1 << 10)
def lookup(surface: str) -> tuple[Entry, ...]:
    """Every entry of an NFKC surface, in no particular order."""
    return tuple(
        Entry(each.part_of_speech(), to_hiragana(each.reading_form()), each.dictionary_form(), each.normalized_form())
        for each in _dictionary().lookup(surface.lower())
    )
