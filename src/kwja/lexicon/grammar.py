"""The JUMAN tag set, its numbers, and inflection."""

import json
from importlib.resources import files

from kwja.lexicon.kana import ROW_OF

SUBPOS: dict[str, tuple[str, ...]] = {
    "特殊": ("句点", "読点", "括弧始", "括弧終", "記号", "空白"),
    "動詞": (),
    "形容詞": (),
    "判定詞": (),
    "助動詞": (),
    "名詞": (
        *("普通名詞", "サ変名詞", "固有名詞", "地名", "人名"),
        *("組織名", "数詞", "形式名詞", "副詞的名詞", "時相名詞"),
    ),
    "指示詞": ("名詞形態指示詞", "連体詞形態指示詞", "副詞形態指示詞"),
    "副詞": (),
    "助詞": ("格助詞", "副助詞", "接続助詞", "終助詞"),
    "接続詞": (),
    "連体詞": (),
    "感動詞": (),
    "接頭辞": ("名詞接頭辞", "動詞接頭辞", "イ形容詞接頭辞", "ナ形容詞接頭辞"),
    "接尾辞": (
        *("名詞性述語接尾辞", "名詞性名詞接尾辞", "名詞性名詞助数辞", "名詞性特殊接尾辞"),
        *("形容詞性述語接尾辞", "形容詞性名詞接尾辞", "動詞性接尾辞"),
    ),
}
POS_IDS: dict[tuple[str, str], tuple[int, int]] = {
    (pos, subpos): (pos_id, subpos_id)
    for pos_id, (pos, subposes) in enumerate(SUBPOS.items(), 1)
    for subpos_id, subpos in (enumerate(subposes, 1) if subposes else [(0, "*")])
}
_INFLECTING = {"動詞", "形容詞", "判定詞", "助動詞", "形容詞性述語接尾辞", "形容詞性名詞接尾辞", "動詞性接尾辞"}
FUSED_FORM = "エ基本形"  # うめえ for うまい: the stem changes, so no ending identifies it

# jinf's own class reads its table in the locale's encoding, which fails on Windows.
_TABLE = json.loads((files("jinf") / "data" / "jinf.json").read_bytes())
ENDINGS: dict[str, dict[str, str]] = {
    conjugation_type: {form: "" if ending == "*" else ending for form, ending in endings.items()}
    for conjugation_type, endings in _TABLE.items()
}
# What speech and dialect make of some endings, with the grammar's own: 分かんない, 座んな, やってらんない, 知らへん.
SPOKEN_ENDINGS: dict[tuple[str, str], tuple[tuple[str, str], ...]] = {
    ("子音動詞ラ行", "未然形"): (("ん", "ら"),),
    ("母音動詞", "未然形"): (("ん", "れ"),),
    ("サ変動詞", "未然形"): (("せえ", "さ"),),
    **{(kind, "基本形"): (("ん", "る"),) for kind in ("子音動詞ラ行", "母音動詞")},
    **{
        (kind, "基本形"): ((stem + "ん", stem + "る"),)
        for kind, stem in (("サ変動詞", "す"), ("カ変動詞", "く"), ("カ変動詞来", "来"))
    },
    ("助動詞ぬ型", "音便基本形"): (("へん", "ん"), ("ひん", "ん")),
    ("助動詞ぬ型", "タ形"): (("へんかった", "なんだ"), ("ひんかった", "なんだ"), ("んかった", "なんだ")),
}
TYPES = ("*", *ENDINGS)
FORMS = ("*", *dict.fromkeys(form for endings in ENDINGS.values() for form in endings))


def _is_late_addition(conjugation_type: str, form: str) -> bool:
    """jinf lists a few literary forms that the grammar of the corpora and of KNP lacks; they must shift no id."""
    if conjugation_type == "判定詞":
        return "文語" in form
    return form == "ダ列文語基本形" or (conjugation_type, form) == ("助動詞く型", "文語未然形")


CONJUGATION_IDS: dict[tuple[str, str], tuple[int, int]] = {("*", "*"): (0, 0)} | {
    (conjugation_type, form): (type_id, form_id)
    for type_id, (conjugation_type, endings) in enumerate(ENDINGS.items(), 1)
    for form_id, form in enumerate(sorted(endings, key=lambda form: _is_late_addition(conjugation_type, form)), 1)
}


def inflects(pos: str, subpos: str) -> bool:
    return pos in _INFLECTING or subpos in _INFLECTING


def as_written(surface: str, conjugation_type: str, form: str) -> str:
    """With the grammar's ending for a spoken one: 分から for 分かん."""
    for spoken, written in SPOKEN_ENDINGS.get((conjugation_type, form), ()):
        if surface.endswith(spoken):
            return surface.removesuffix(spoken) + written
    return surface


def fits(surface: str, conjugation_type: str, form: str) -> bool:
    """Whether `surface` can be that form of a word of that type."""
    ending = ENDINGS.get(conjugation_type, {}).get(form)
    if ending is None:
        return False
    return as_written(surface, conjugation_type, form).endswith(("え", "い") if form == FUSED_FORM else ending)


def base_form(surface: str, conjugation_type: str, form: str) -> str:
    """The 基本形 of a surface; the surface itself where it does not fit the form."""
    if form == FUSED_FORM or not fits(surface, conjugation_type, form):
        return surface
    endings = ENDINGS[conjugation_type]
    return as_written(surface, conjugation_type, form).removesuffix(endings[form]) + endings["基本形"]


def base_reading(reading: str, conjugation_type: str, form: str) -> str:
    return base_form(reading, in_kana(conjugation_type), form)


def in_kana(conjugation_type: str) -> str:
    """The type of a word's kana spelling. Only 来る has one of its own."""
    return conjugation_type.removesuffix("来")


def inflect(lemma: str, conjugation_type: str, form: str) -> str | None:
    """That form of a lemma; None where the grammar has none."""
    if conjugation_type == "*":
        return lemma
    if not fits(lemma, conjugation_type, "基本形") or form not in ENDINGS[conjugation_type]:
        return None
    stem = lemma.removesuffix(ENDINGS[conjugation_type]["基本形"])
    if form == FUSED_FORM:
        return stem[:-1] + ROW_OF[stem[-1]][3] + "え" if stem[-1:] in ROW_OF else None
    return stem + ENDINGS[conjugation_type][form]
