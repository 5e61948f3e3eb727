"""Kana for lower-case Latin letters that no dictionary lists: romanized Japanese, or else English by its spelling."""

import re

_ROWS = (
    ":あ,い,う,え,お k:か,き,く,け,こ g:が,ぎ,ぐ,げ,ご s:さ,し,す,せ,そ z:ざ,じ,ず,ぜ,ぞ t:た,てぃ,とぅ,て,と "
    "d:だ,でぃ,どぅ,で,ど n:な,に,ぬ,ね,の h:は,ひ,ふ,へ,ほ b:ば,び,ぶ,べ,ぼ p:ぱ,ぴ,ぷ,ぺ,ぽ m:ま,み,む,め,も "
    "r:ら,り,る,れ,ろ y:や,い,ゆ,いぇ,よ w:わ,うぃ,う,うぇ,うぉ f:ふぁ,ふぃ,ふ,ふぇ,ふぉ j:じゃ,じ,じゅ,じぇ,じょ "
    "sh:しゃ,し,しゅ,しぇ,しょ ch:ちゃ,ち,ちゅ,ちぇ,ちょ ts:つぁ,つぃ,つ,つぇ,つぉ"
)
_KANA = {
    consonant + vowel: kana
    for consonant, row in (each.split(":") for each in _ROWS.split())
    for vowel, kana in zip("aiueo", row.split(","), strict=True)
}
_KANA |= {
    f"{consonant}y{vowel}": _KANA[f"{consonant}i"][0] + small
    for consonant in "kgszjtdnhbpmrf"
    for vowel, small in zip("auo", "ゃゅょ", strict=True)
}
_KANA |= {"n": "ん", "t": "と", "d": "ど", "ch": "ち", "j": "じ", "y": "い", "h": "", "-": "ー", "Q": "っ", "N": "ん"}
_SYLLABLE = re.compile("(?:sh|ch|ts|[kgszjtdnhbpmrf]y(?=[auo])|[^aiueoQN-])?[aiueo]|sh|ch|ts|.")
_ROMAJI = re.compile(
    "(?:(?:sh|ch|[kgnhbpmr]y|j)[auo]|shi|chi|ji|tsu|fu|[kgnbpmr]?[aiueo]|[sztdh][aeo]|[sz]u|hi|y[auo]|wa"
    "|n(?![aiueoy])|m(?=[bpm])|k(?=k)|s(?=s)|t(?=t|ch)|p(?=p))+"
)
_CONSONANT = "[bcdfgjklmnpqstvz]"
_SILENT_E = f"{_CONSONANT}(?:e[sdr]?|ing)$"
# In order. Capitals are sounds that later rules leave alone; Q is っ, N is ん, and - lengthens.
_ENGLISH = (
    ("^kn", "n"), ("^wr", "r"), ("^ps", "s"), ("mb$", "m"), ("ph", "f"), ("wh", "w"), ("igh", "AI"),
    ("gh(?![aeiou])", ""), ("gh", "g"), ("[ts]s?ion", "shON"), ("ture", "chA-"), ("[ct]ial", "shAr"),
    ("ous$", "As"), ("(?<=..)age$", "E-j"), ("(?<=...)ive$", "Iv"), ("c(?=[eiy])", "s"), ("dge", "Qje"),
    ("g(?=[ey]|i[aoc])", "j"), ("qu", "ku"), ("^x", "z"), ("th", "s"), ("ch(?=[rln])", "k"), ("tch", "QCH"),
    ("ch", "CH"), ("ck", "Qk"), ("[cq]", "k"), ("(?<=[aeiou])x$", "Qks"), ("x", "ks"),
    ("ee|ea(?!r)|ie$|ey$", "I-"), ("oo(?=[kd])", "UQ"), ("oo", "U-"), ("ew|ue$", "YU-"), ("a[iy](?!r)", "EI"),
    ("air", "EA"), ("ear", "IA"), ("oa|a[uw]|ow$", "O-"), ("o[uw]", "AU"), ("oy", "OI"), ("(?<=[^aeiou])y$", "I-"),
    ("(?<=[^aeiou])y(?![aeiou])", "i"), ("ore$", "OA"), ("are$", "EA"),
    (f"a(?={_SILENT_E}|shON)", "E-"), (f"o(?={_SILENT_E}|shON)", "O-"), (f"u(?={_SILENT_E}|shON)", "YU-"),
    (f"i(?={_SILENT_E})", "AI"), (f"(?<=..{_CONSONANT})e(?=s?$)", ""),
    ("(?<=.[^td])ed$", "d"), ("or$|[aeiu]r(?![aeiouyrA-Z])", "A-"), ("or(?![aeiouyrA-Z])", "O-"),
    ("u(?=[^aeiouA-Z-](?:[^aeiouA-Z]|$))", "A"), ("(?<=[kg])a(?=[^aeiou])", "YA"),
    ("(?<=[aeiouA])(?=(?:[ptkdg]|sh)s?$)|(?<=[aeiouA])(?:p(?=p)|t(?=t))", "Q"), ("m(?=[bp])", "N"),
    (r"([a-z])\1", r"\1"), ("l", "r"), ("v", "b"), ("Q+", "Q"),
)  # fmt: skip


def from_romaji(word: str) -> str:
    """Nothing unless it is Hepburn throughout."""
    if not _ROMAJI.fullmatch(word):
        return ""
    return _to_kana(re.sub("m(?=[bpm])", "N", re.sub(r"([kstp])(?=\1)|t(?=ch)", "Q", word)))


def from_english(word: str) -> str:
    for pattern, sound in _ENGLISH:
        word = re.sub(pattern, sound, word)
    return _to_kana(re.sub("[AIUEOYCH]", lambda match: match[0].lower(), word))


def _to_kana(sounds: str) -> str:
    return "".join([_KANA.get(each, _KANA.get(each + "u", "")) for each in _SYLLABLE.findall(sounds)])
