"""Readings of numbers."""

import re

_DIGITS = ("れい", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう")
_PLACES = {1000: "せん", 100: "ひゃく", 10: "じゅう"}
_SOUND_CHANGES = {300: "さんびゃく", 600: "ろっぴゃく", 800: "はっぴゃく", 3000: "さんぜん", 8000: "はっせん"}
_MYRIADS = {"兆": "ちょう", "億": "おく", "万": "まん"}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_TO_ARABIC = str.maketrans("〇一二三四五六七八九・", "0123456789.", ",、")
_NUMBER = re.compile(r"[0-9十百千][0-9十百千万億兆]*(\.[0-9]+[万億兆]?)?")
_PIECE = re.compile(r"\.[0-9]+|[0-9]?[十百千]|[0-9]+|[万億兆]")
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


def number_readings(text: str) -> list[str]:
    """The plain reading of an NFKC number, then its variants; nothing for other text."""
    digits = text.translate(_TO_ARABIC)
    if not _NUMBER.fullmatch(digits):
        return []
    reading = "".join(map(_read_piece, _PIECE.findall(digits)))
    variants = [
        reading.removesuffix(ending) + variant
        for ending, endings in _BEFORE_COUNTERS.items()
        if reading.endswith(ending)
        for variant in endings
    ]
    return [reading, *variants]


def _read_piece(piece: str) -> str:
    if piece in _MYRIADS:
        return _MYRIADS[piece]
    if piece[0] == ".":
        return "てん" + _spell(piece[1:])
    if piece[-1] in _UNITS:
        return _read_below_myriad(int(piece[:-1] or 1) * _UNITS[piece[-1]])
    if piece[0] == "0" or len(piece) > 16:
        return _spell(piece)
    groups = [int(piece) // 10 ** (4 * power) % 10000 for power in (3, 2, 1, 0)]
    names = (*_MYRIADS.values(), "")
    return "".join(_read_below_myriad(group) + name for group, name in zip(groups, names, strict=True) if group)


def _spell(digits: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in digits)


def _read_below_myriad(number: int) -> str:
    reading = ""
    for place, name in _PLACES.items():
        digit, number = divmod(number, place)
        if digit:
            reading += _SOUND_CHANGES.get(digit * place, (_DIGITS[digit] if digit > 1 else "") + name)
    return reading + (_DIGITS[number] if number else "")
