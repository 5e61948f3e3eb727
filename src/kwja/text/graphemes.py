"""The smallest pieces of text that a word is made of."""

import regex

_GRAPHEME = regex.compile(r"\X")
_BLANKS = regex.compile(r"([\s\x1c-\x1f])")
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Default_Ignorable_Code_Point}]+")
_MAY_BE_INVISIBLE = regex.compile(r"[\p{Cc}\p{Default_Ignorable_Code_Point}]")


def graphemes(text: str) -> list[str]:
    """Grapheme clusters, except that a blank always stands alone: KNP format has no room for one inside a word."""
    return [grapheme for run in _BLANKS.split(text) for grapheme in _GRAPHEME.findall(run)]


def visible_graphemes(text: str, offset: int = 0, *, keep_all: bool = False) -> tuple[list[str], list[int]]:
    """The graphemes without control characters and zero-width marks, and where each starts. Tabs stay."""
    kept, starts = [], []
    check = not keep_all and _MAY_BE_INVISIBLE.search(text) is not None
    for grapheme in graphemes(text):
        if not (check and grapheme != "\t" and _INVISIBLE.fullmatch(grapheme)):
            kept.append(grapheme)
            starts.append(offset)
        offset += len(grapheme)
    return kept, starts
