"""The lemma of a conjugated spelling, and whether it is a word: 聞いたら fits both 聞く and 聞いる."""

import unicodedata
from functools import lru_cache, partial

from kwja.lexicon import dictionary, grammar, sudachi
from kwja.lexicon.kana import ROW_OF, VOWEL_OF
from kwja.lexicon.old_kanji import modernize

_narrow = partial(unicodedata.normalize, "NFKC")
# JUMAN's conjugation types, by how Sudachi's begin. Its classical ones are left out.
_JUMAN_TYPES = {
    **{f"五段-{row}行": f"子音動詞{row}行" for row in "カガサタナバマラ"},
    "五段-ワア行": "子音動詞ワ行",
    "上一段": "母音動詞",
    "下一段": "母音動詞",
    "サ行変格": "サ変動詞",
    "形容詞": "イ形容詞",
}
# JUMAN's, but missing from its dictionary for MeCab.
_LACKING = {("です", "助動詞", "無活用型"), ("まい", "助動詞", "無活用型"), ("様だ", "助動詞", "ナ形容詞")}


def _family(conjugation_type: str) -> str:
    """Types that differ only in a few forms, which dictionaries and speakers don't keep apart."""
    if conjugation_type.startswith("イ形容詞"):
        return "イ形容詞"
    return "ナ形容詞" if conjugation_type.startswith("ナ") else conjugation_type.removesuffix("文語音便形")


@lru_cache(maxsize=1 << 10)
def _in_juman(lemma: str) -> frozenset[tuple[str, str]]:
    """Parts of speech and families. Entries that were gathered from the web, unchecked, hold non-words too."""
    return frozenset(
        (entry.pos, _family(entry.conjugation_type))
        for entry in dictionary.lookup(lemma)
        if entry.conjugation_form == "基本形" and "自動獲得" not in entry.semantics
    )


def sudachi_families(lemma: str) -> list[str]:
    """How Sudachi conjugates the verbs and adjectives in い that have this lemma."""
    return [
        family
        for entry in sudachi.lookup(_narrow(lemma))
        if entry.tags[0] in ("動詞", "形容詞") and entry.tags[5] == "終止形-一般"
        for start, family in _JUMAN_TYPES.items()
        if entry.tags[4].startswith(start)
    ]


def is_listed(lemma: str, pos: str, conjugation_type: str) -> bool:
    family = _family(conjugation_type)
    if (pos, family) in _in_juman(lemma) or (lemma, pos, family) in _LACKING:
        return True
    if pos == "形容詞" and family == "ナ形容詞":
        if any("形状詞" in "".join(entry.tags) for entry in sudachi.lookup(_narrow(lemma.removesuffix("だ")))):
            return True
    elif pos == ("形容詞" if family == "イ形容詞" else "動詞") and family in sudachi_families(lemma):
        return True
    return (modern := modernize(lemma)) != lemma and is_listed(modern, pos, conjugation_type)


def lemma_of(surface: str, pos: str, conjugation_type: str, form: str) -> str:
    lemma = grammar.base_form(surface, conjugation_type, form)
    if not conjugation_type.startswith("イ形容詞") or form not in (grammar.FUSED_FORM, "基本形", "語幹"):
        return lemma
    # Sudachi lists some fused spellings as lemmas, so those come last.
    spellings = [lemma] if _in_juman(lemma) else [*_unfused(lemma), lemma]
    return next((spelling for spelling in spellings if is_listed(spelling, pos, conjugation_type)), lemma)


@lru_cache(maxsize=1 << 11)
def type_read_as(verb: str, reading: str, conjugation_type: str, form: str) -> str:
    """通った read とおった is of 通る, not 通う. Where a reading and a type clash, the reading is mostly right."""
    entries = [entry for entry in dictionary.lookup(verb) if entry.pos == "動詞" and entry.conjugation_form == form]
    types = [entry.conjugation_type for entry in entries if entry.reading == reading]
    is_another = any(entry.conjugation_type == conjugation_type for entry in entries)
    return types[0] if types and is_another and conjugation_type not in types else conjugation_type


def _unfused(adjective: str) -> list[str]:
    """What it may be, as speech fuses the last two vowels: ai and oi into ee, ui into ii."""
    stem, before, last = adjective[:-2], adjective[-2:-1], adjective[-1]
    if before == "え" and last in "えい":
        return [stem + ending for ending in ("いい", "よい", "わい", "おい")]
    if before not in ROW_OF:
        return [stem + before + "い"] if last == "え" else []  # 高え
    vowels = {"ええ": (0, 4, 2), "えい": (0, 4), "いい": (2,)}.get(VOWEL_OF[before] + last, ())
    return [stem + ROW_OF[before][vowel] + "い" for vowel in vowels]


def is_adjective_stem(text: str) -> bool:
    return len(text) > 1 and ("形容詞", "イ形容詞") in _in_juman(text + "い")


def is_plain_word(surface: str) -> bool:
    """Whether a dictionary has it as a word that does not conjugate, or in the form that makes a verb a noun."""
    return any(entry.conjugation_form in ("*", "基本連用形") for entry in dictionary.lookup(surface)) or any(
        entry.tags[4] == "*" for entry in sudachi.lookup(_narrow(surface))
    )
