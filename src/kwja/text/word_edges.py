"""Whether a string that was found in a text is a word there, or only a part of other words."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from kwja.lexicon import dictionary, sudachi

# Inside a run of ASCII; before a kana that starts no word; and where one katakana of a run would be left over.
_NO_START = re.compile("(?<=[A-Za-z0-9])[A-Za-z0-9]|(?<=[ア-ヶ])(?<![ァ-ー]{2})[ァ-ヶ]")
_NO_END = re.compile("(?<=[A-Za-z0-9])[A-Za-z0-9]|(?<=[ァ-ヶ])(?:[ァィゥェォャュョ]|[ッー]?[ア-ヶ]ー?(?![ァ-ー]))")
_SHORT = 2  # characters: so few often meet by chance
_LONGEST_LISTED = 40


def is_own_word(folded: str, start: int, end: int, bounds: Sequence[int]) -> bool:
    """AI is none in MAIL, マック in マックス, or 京都 in 東京都. `bounds` are those of the model's words, if known.

    The model is wrong about words that it has never seen, so only its words that a dictionary has count.
    """
    if _NO_START.match(folded, start) or _NO_END.match(folded, end):
        return False
    first, last = _cut_word(folded, start, bounds), _cut_word(folded, end, bounds)
    if (first and first[1] >= end) or (last and last[0] <= start):
        return False
    if end - start > _SHORT:
        return not (first and last)
    return not first and (not last or _follows_nouns(folded[end : last[1]]))


def _follows_nouns(text: str) -> bool:
    return any(entry.pos in ("助詞", "接尾辞") for entry in dictionary.lookup(text))


def _cut_word(folded: str, position: int, bounds: Sequence[int]) -> tuple[int, int] | None:
    index = bisect_right(bounds, position)
    if not bounds or bounds[index - 1] == position:
        return None
    start, end = bounds[index - 1], bounds[index]
    is_listed = end - start < _LONGEST_LISTED and (dictionary.lookup(word := folded[start:end]) or sudachi.lookup(word))
    return (start, end) if is_listed else None
