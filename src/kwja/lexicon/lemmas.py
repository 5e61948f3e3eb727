"""Lemmas, 代表表記 and semantics, from a word's tags and reading."""

import re
from functools import lru_cache
from typing import NamedTuple

from kwja.lexicon import grammar
from kwja.lexicon.dictionary import Entry, lookup
from kwja.lexicon.kana import ROW_OF, VOWEL_OF

_FUNCTION_POS = {"助詞", "助動詞", "判定詞", "特殊", "指示詞"}
_NOT_SEMANTICS = {"*", "連語"}
_DRAWL = re.compile("(?<=[ぁ-ゖ])[ー〜]+")
_BREAKS_SEMANTICS = re.compile(r'[\s"]')


class Lexeme(NamedTuple):
    lemma: str
    semantics: str
    homographs: tuple[str, ...]


@lru_cache(maxsize=1 << 13)
def identify(standard: str, reading: str, pos: str, subpos: str, conjugation_type: str, form: str) -> Lexeme:
    lemma = grammar.base_form(standard, conjugation_type, form)
    lemma_reading = grammar.base_form(reading, conjugation_type, form)
    if conjugation_type.startswith("イ形容詞") and form in (grammar.FUSED_FORM, "基本形"):
        lemma = _unfuse(lemma)
    if (
        (plain := _DRAWL.sub("", lemma)) != lemma
        and grammar.inflects(pos, subpos)
        and _is_listed(plain, conjugation_type)
    ):
        lemma, lemma_reading = plain, _DRAWL.sub("", lemma_reading)  # the char model has let すごーい pass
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
    entries = [entry for entry in lookup(lemma) if entry.pos == pos and entry.conjugation_form in ("*", "基本形")]

    def misfit(entry: Entry) -> tuple[bool, bool]:
        return entry.reading != reading, entry.subpos != subpos

    best = min(map(misfit, entries), default=None)
    return [entry for entry in entries if misfit(entry) == best]


def _unfuse(adjective: str) -> str:
    """Undo the fusion of the last two vowels in speech (ai, oi → ee; ui → ii) where that gives a known adjective."""
    if len(adjective) < 2 or adjective[-2] not in ROW_OF or VOWEL_OF[adjective[-2]] != adjective[-1]:
        return adjective
    row = ROW_OF[adjective[-2]]
    spellings = [adjective, *(adjective[:-2] + row[vowel] + "い" for vowel in (0, 4, 2))]
    return next((spelling for spelling in spellings if _is_listed(spelling, "イ形容詞")), adjective)


def _is_listed(spelling: str, conjugation_type: str) -> bool:
    return any(
        entry.conjugation_type.startswith(conjugation_type)
        and entry.lemma == spelling
        and "自動獲得" not in entry.semantics
        for entry in lookup(spelling)
    )
