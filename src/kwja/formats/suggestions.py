"""Typos as linters report them: `file:line:column: wrong → right (confidence)`."""

import re
from bisect import bisect_right
from itertools import accumulate

from kwja.document import Document, Edit
from kwja.lexicon import dictionary
from kwja.tasks.typo import JAPANESE

_LINE_END = re.compile("\r\n?|\n")
_REACH = 16  # characters on either side of an edit, among which its words are found
_LEADING, _TRAILING = re.compile(f"[{JAPANESE}]*"), re.compile(rf"[{JAPANESE}]*\Z")


def to_suggestions(document: Document) -> str:
    text, origin = document.text, document.origin
    line_starts = [0] if origin.is_escaped else [0, *(match.end() for match in _LINE_END.finditer(text))]
    lines = []
    for edit in (in_words(text, edit) for edit in document.suggestions):
        line = bisect_right(line_starts, edit.start) - 1
        column = edit.start - line_starts[line] + (0 if line else origin.column)
        place = f"{origin.source}:{origin.line + line}:{column + 1}"
        lines.append(f"{place}: {text[edit.start : edit.end]} → {edit.replacement} ({edit.confidence:.2f})")
    return "".join(f"{_printable(line)}\n" for line in lines)


def in_words(text: str, edit: Edit) -> Edit:
    """The same change, widened to whole words so that a reader can tell what is meant: 以外 → 意外 for 以 → 意."""
    before = _TRAILING.findall(text[max(edit.start - _REACH, 0) : edit.start])[0]
    after = _LEADING.findall(text[edit.end : edit.end + _REACH])[0]
    corrected = before + edit.replacement + after
    bounds = [0, *accumulate(map(len, dictionary.tokenize(corrected)))]
    start, end = len(before), len(before) + len(edit.replacement)
    if edit.start == edit.end or not edit.replacement:  # one side would be blank, so take in a neighbour
        start, end = (start - 1, end) if before else (start, min(end + 1, len(corrected)))
    start, end = max(bound for bound in bounds if bound <= start), min(bound for bound in bounds if bound >= end)
    return Edit(
        edit.start - len(before) + start,
        edit.end + len(after) - (len(corrected) - end),
        corrected[start:end],
        edit.confidence,
    )


def _printable(line: str) -> str:
    """A file's name may hold anything."""
    return "".join(each if each.isprintable() or each == "\u3000" else ascii(each)[1:-1] for each in line)
