"""Where an English sentence ends. The models have seen too little English to tell."""

import re

_ABBREVIATIONS = "mr mrs ms dr prof st mt jr sr vs etc inc co ltd corp no vol fig cf al approx pp ver"
_ABBREVIATION = re.compile(rf"(?<![a-z'])(?:[a-z]|{'|'.join(_ABBREVIATIONS.split())})\. *$", re.IGNORECASE)
# Two words or more, one of them in lower case: a name or a title has none.
_SENTENCE = re.compile(r"(?:[A-Za-z],? [a-z][!-~]*?(?: [ -~]+?)?|\b[a-z]+ [ -~]+?)(?<![. ])[.!?]+[\"')’”]* *$")
_GAP = re.compile(r"[.!?][\"')’”]* +(?=[A-Z\"“]|[^ -~])(?![がのをにへとはもでや](?![ぁ-ん]))")
_REACH = 40  # characters


def _before(folded: str, end: int) -> str:
    return folded[max(end - _REACH, 0) : end]


def is_abbreviation(folded: str, end: int) -> bool:
    return _ABBREVIATION.search(_before(folded, end)) is not None


def ends_sentence(folded: str, end: int) -> bool:
    return _SENTENCE.search(_before(folded, end)) is not None and not is_abbreviation(folded, end)


def sentence_starts(folded: str) -> list[int]:
    """Those that follow an English sentence on its line."""
    return [gap.end() for gap in _GAP.finditer(folded) if ends_sentence(folded, gap.end())]
