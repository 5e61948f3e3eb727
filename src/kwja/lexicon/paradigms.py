"""All the forms of a verb or an adjective that is known only by its lemma and its reading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwja.lexicon import conjugated, dictionary, grammar
from kwja.lexicon.kana import VOWEL_OF

_ROWS = dict(zip("くぐすつぬぶむるう", ("カ", "ガ", "サ", "タ", "ナ", "バ", "マ", "ラ", "ワ"), strict=True))
_COINED = re.compile("[ァ-ー]+[るい]")
_TOO_RARE = re.compile("文語|ヤ列|" + grammar.FUSED_FORM)  # and too like other words


class Form(NamedTuple):
    surface: str
    reading: str
    pos: str
    conjugation_type: str
    conjugation_form: str


def forms(lemma: str, reading: str, pos: str | None) -> Iterator[Form]:
    """Without `pos`, a word conjugates if a dictionary says so, or if it is katakana with る or い."""
    for kind in _types(lemma, reading, pos):
        own_pos = "形容詞" if "形容詞" in kind else "動詞"
        paradigm = list(_conjugate(lemma, reading, own_pos, kind))
        yield from paradigm
        for each in paradigm:
            if (
                kind.startswith("子音動詞") and each.conjugation_form == "命令形"
            ):  # to JUMAN, 泳げる is a verb of its own
                yield from _conjugate(each.surface + "る", each.reading + "る", own_pos, "母音動詞")


def _conjugate(lemma: str, reading: str, pos: str, kind: str) -> Iterator[Form]:
    for form in grammar.ENDINGS[kind]:
        surface, read = grammar.inflect(lemma, kind, form), grammar.inflect(reading, grammar.in_kana(kind), form)
        if surface and read and not _TOO_RARE.search(form) and (pos, form) != ("動詞", "語幹"):
            yield Form(surface, read, pos, kind, form)


def _types(lemma: str, reading: str, pos: str | None) -> list[str]:
    if pos not in (None, "動詞", "形容詞") or lemma[-1] != reading[-1] or len(reading) < 2:
        return []
    entries = [each for each in dictionary.lookup(lemma) if each.conjugation_form in ("*", "基本形")]
    if pos is None and any(each.conjugation_form == "*" for each in entries):
        return []  # 違い and ひかる are nouns too
    listed = [each for each in entries if each.pos in ("動詞", "形容詞") and pos in (None, each.pos)]
    if listed:
        return [min(listed, key=lambda each: each.reading != reading).conjugation_type]
    families = conjugated.sudachi_families(lemma)
    if pos is None and not families and not _COINED.fullmatch(lemma):
        return []
    if lemma[-1] in "いだ":
        row = "イ段" if VOWEL_OF.get(reading[-2]) == "い" else "アウオ段"
        return [] if pos == "動詞" else ["ナ形容詞" if lemma[-1] == "だ" else f"イ形容詞{row}"]
    if pos == "形容詞" or lemma[-1] not in _ROWS:
        return []
    if families or lemma.endswith("する"):
        return list(dict.fromkeys(families)) or ["サ変動詞"]
    may_keep_its_stem = lemma[-1] == "る" and VOWEL_OF.get(lemma[-2]) in ("い", "え")
    return [*["母音動詞"] * may_keep_its_stem, f"子音動詞{_ROWS[lemma[-1]]}行"]
