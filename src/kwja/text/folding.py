"""What the models see of a text. Surfaces stay as the user wrote them."""

import re
import unicodedata
from functools import lru_cache

_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]+")
_AFTER_JAPANESE = "(?<=[ぁ-ー\u3400-\u9fff々」』】)])(?<![〇一二三四五六七八九十](?=.[〇一二三四五六七八九]))"
_STOP, _COMMA = re.compile(_AFTER_JAPANESE + r"\.(?!\.)"), re.compile(_AFTER_JAPANESE + ",")
_LATIN_STOP = re.compile(r"(?<!^\d)(?<![ 。]\d)(?<=[!-\-/-~])\.(?![A-Za-z0-9.])")  # not after an item number
_LATIN = re.compile("[A-Za-z0-9]")
_ORIGINAL_FORM = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x1680, 0x2028, 0x2029]),
    ord("\n"): "\n",
    **str.maketrans({'"': "”", "#": "＃", "▁": "▂"}),
}


@lru_cache(maxsize=1 << 13)
def tidy(text: str) -> str:
    """The spelling that lemmas use: composed, full-width kana, no variation selectors. Latin keeps its width."""
    text = _HALF_WIDTH_KANA.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", _SELECTORS.sub("", text)) or text


def fold(word: str) -> str:
    """One spelling for all widths of a word. Only a blank word has a space in it."""
    folded = unicodedata.normalize("NFKC", _SELECTORS.sub("", word))
    return "".join(folded.split()).replace("~", "〜") or " "


@lru_cache(maxsize=1 << 13)
def fold_grapheme(grapheme: str) -> str:
    """One character for a grapheme, so that the char models can't split one. ㍿ and … stand for themselves."""
    folded = fold(grapheme)
    return folded if len(folded) == 1 else tidy(grapheme)[0]


def fold_graphemes(graphemes: list[str]) -> str:
    """A character each. Where ，． are Japanese punctuation they become 、。, which the models know far better."""
    folded = "".join(map(fold_grapheme, graphemes))

    def to_stop(match: re.Match[str]) -> str:
        is_extension = graphemes[match.start()] == "." and _LATIN.match(folded, match.end())  # 設定.json
        return "." if is_extension else "。"

    def to_stop_if_wide(match: re.Match[str]) -> str:
        return "。" if graphemes[match.start()] == "．" else "."

    with_stops = _STOP.sub(to_stop, folded)
    if with_stops != folded and "。" not in folded:  # the writer uses ． as the stop, so also after Latin text
        with_stops = _LATIN_STOP.sub(to_stop_if_wide, with_stops)
    return _COMMA.sub("、", with_stops)


def original_normal_form(text: str) -> str:
    """The text as the original KWJA prints it, but for its line ends, which come into no word anyway."""
    normal = unicodedata.normalize("NFKC", text).translate(_ORIGINAL_FORM)
    return re.sub(r"\n[ \n]*(?:\n|\Z)", _gather_spaces, normal)


def _gather_spaces(match: re.Match[str]) -> str:
    """The spaces of blank lines are words in that form, so they join the line before."""
    return match[0].replace("\n", "") + "\n\n"
