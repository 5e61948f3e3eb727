"""The kana table."""

ROWS = (
    *("あいうえお", "かきくけこ", "がぎぐげご", "さしすせそ", "ざじずぜぞ", "たちつてと", "だぢづでど"),
    *("なにぬねの", "はひふへほ", "ばびぶべぼ", "ぱぴぷぺぽ", "まみむめも", "らりるれろ"),
)
ROW_OF = {kana: row for row in ROWS for kana in row}
VOWEL_OF = {kana: vowel for row in (*ROWS, "ぁぃぅぇぉ") for kana, vowel in zip(row, ROWS[0], strict=True)} | dict(
    zip("やゆよゃゅょわを", "あうおあうおあお", strict=True)
)
LONG_O = {row[0]: row[4] for row in ROWS} | {"や": "よ", "ゃ": "ょ"}  # what an a becomes before う

_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヴ") + 1)}
_TO_KATAKANA = {hiragana: katakana for katakana, hiragana in _TO_HIRAGANA.items()}


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def to_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def _in_both_scripts(sources: str, targets: str) -> dict[str, str]:
    return dict(zip(sources + to_katakana(sources), targets + to_katakana(targets), strict=True))


UNVOICED = _in_both_scripts(
    "がぎぐげござじずぜぞだぢづでどぱぴぷぺぽばびぶべぼ", "かきくけこさしすせそたちつてとはひふへほはひふへほ"
)
VOICED = {plain: voiced for voiced, plain in UNVOICED.items()}
HALF_VOICED = dict(zip("はひふへほ", "ぱぴぷぺぽ", strict=True))
LARGE = _in_both_scripts("ぁぃぅぇぉっゃゅょゎ", "あいうえおつやゆよわ") | {"ヵ": "カ", "ヶ": "ケ"}
SMALL = {large: small for small, large in LARGE.items()}
