"""Lemmas, 代表表記 and semantics, from a word's tags and reading."""

import re
from functools import lru_cache
from typing import NamedTuple

from kwja.lexicon import conjugated, grammar
from kwja.lexicon.dictionary import Entry, lookup
from kwja.lexicon.old_kanji import modernize

_FUNCTION_POS = {"助詞", "助動詞", "判定詞", "特殊", "指示詞"}
_NOT_SEMANTICS = {"*", "連語"}
_BREAKS_SEMANTICS = re.compile(r'[\s"]')


class Lexeme(NamedTuple):
    lemma: str
    semantics: str
    homographs: tuple[str, ...]


@lru_cache(maxsize=1 << 12)
def identify(standard: str, reading: str, pos: str, subpos: str, conjugation_type: str, form: str) -> Lexeme:
    lemma = conjugated.lemma_of(standard, pos, conjugation_type, form)
    lemma_reading = grammar.base_reading(reading, conjugation_type, form)
    entries = _matching_entries(lemma, lemma_reading, pos, subpos)
    found = [" ".join(item for item in entry.semantics.split() if item not in _NOT_SEMANTICS) for entry in entries]
    named = list(dict.fromkeys(semantics for semantics in found if "代表表記:" in semantics))
    if named:
        return Lexeme(lemma, named[0], tuple(named[1:]))
    if _BREAKS_SEMANTICS.search(lemma + lemma_reading):
        return Lexeme(lemma, "", ())
    is_known = pos in _FUNCTION_POS or subpos == "数詞" or bool(entries)
    items = ["" if is_known else "疑似代表表記", f"代表表記:{lemma}/{lemma_reading}", *found[:1]]
    return Lexeme(lemma, " ".join(filter(None, items)), ())


def _matching_entries(lemma: str, reading: str, pos: str, subpos: str) -> list[Entry]:
    """The entries of that part of speech that fit best. A reading that none has still finds the word."""
    listed = lookup(lemma) or lookup(modernize(lemma))
    entries = [entry for entry in listed if entry.pos == pos and entry.conjugation_form in ("*", "基本形")]

    def misfit(entry: Entry) -> tuple[bool, bool]:
        return entry.reading != reading, entry.subpos != subpos

    best = min(map(misfit, entries), default=None)
    return [entry for entry in entries if misfit(entry) == best]
