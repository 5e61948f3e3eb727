"""Readings of numbers."""

import re
from functools import lru_cache

_DIGITS = ("れい", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう")
_SOME = {"何": "なん", "数": "すう", "幾": "いく"}
_PLACES = {1000: "せん", 100: "ひゃく", 10: "じゅう"}
_MYRIADS = {"兆": "ちょう", "億": "おく", "万": "まん"}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_TO_ARABIC = str.maketrans("〇一二三四五六七八九壱弐参拾・", "0123456789123十.", ",、")
_NUMBER = re.compile(r"[0-9十百千何数幾][0-9十百千万億兆何数幾]*(\.[0-9]+[万億兆]?)?")
_PIECE = re.compile(r"\.[0-9]+|[0-9]?[十百千]|[0-9]+|.")
_SOUND_CHANGES = {
    "(さん|なん)ひゃく": r"\1びゃく",
    "(さん|なん)せん": r"\1ぜん",
    "(ろ)くひゃく|(は)ちひゃく": r"\1\2っぴゃく",
    "(^|おく|ちょう)せん(?=まん|おく|ちょう)": r"\1いっせん",
    "(い|は)ち(?=せん|ちょう)|(い)ち(?=てん)|(じゅ)う(?=ちょう|てん)": r"\1\2\3っ",
}
# How the last digit may sound before a counter: いっかい, よねん, くがつ.
_BEFORE_COUNTERS = {
    "いち": ("いっ",),
    "よん": ("よ", "し", "よっ"),
    "ろく": ("ろっ",),
    "なな": ("しち",),
    "はち": ("はっ",),
    "きゅう": ("く",),
    "じゅう": ("じゅっ",),
    "ゃく": ("ゃっ",),
}


def to_arabic(text: str) -> str:
    """Digit by digit, without separators: 十 and 万 stay."""
    return text.translate(_TO_ARABIC)


@lru_cache(maxsize=1 << 10)
def read_number(text: str) -> str:
    """The plain reading of an NFKC number; nothing for other text."""
    digits = to_arabic(text)
    if not _NUMBER.fullmatch(digits) or text in ("参", "拾"):
        return ""
    if digits.isdecimal() and len(digits) > 1 and (digits[0] == "0" or len(digits) > 16):
        return digit_by_digit(digits)
    reading = "".join(map(_read_piece, _PIECE.findall(digits)))
    for pattern, changed in _SOUND_CHANGES.items() if len(digits) > 1 else ():
        reading = re.sub(pattern, changed, reading)
    return reading


def number_readings(text: str) -> list[str]:
    """The plain reading, then its variants."""
    if text in _SOME or not (reading := read_number(text)):
        return []
    variants = [
        reading.removesuffix(ending) + variant
        for ending, endings in _BEFORE_COUNTERS.items()
        if reading.endswith(ending)
        for variant in endings
    ]
    return [reading, *variants]


def digit_by_digit(digits: str, zero: str = "ぜろ") -> str:
    return "".join([_DIGITS[int(digit)] if digit != "0" else zero for digit in digits])


def _read_piece(piece: str) -> str:
    if name := _MYRIADS.get(piece) or _SOME.get(piece):
        return name
    if piece[0] == ".":
        return "てん" + digit_by_digit(piece[1:])
    if piece[-1] in _UNITS:
        return "いっせん" if piece == "1千" else _read_below_myriad(int(piece[:-1] or 1) * _UNITS[piece[-1]])
    if piece[0] == "0" or len(piece) > 16:
        return digit_by_digit(piece, _DIGITS[0])
    groups = [int(piece) // 10 ** (4 * power) % 10000 for power in (3, 2, 1, 0)]
    names = (*_MYRIADS.values(), "")
    return "".join(_read_below_myriad(group) + name for group, name in zip(groups, names, strict=True) if group)


def _read_below_myriad(number: int) -> str:
    reading = ""
    for place, name in _PLACES.items():
        digit, number = divmod(number, place)
        if digit:
            reading += (_DIGITS[digit] if digit > 1 else "") + name
    return reading + (_DIGITS[number] if number else "")
