"""Lines and paragraphs: which line ends part two sentences, and which may be hard wraps."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kwja.text import english
from kwja.text.folding import fold_graphemes
from kwja.text.graphemes import visible_graphemes

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(\r\n|[\n\r\v\f\x85\u2028\u2029]|\Z)")
_PLAIN_LINE_ENDS = ("\n", "\r\n", "\r")
# An indent, a bullet, a heading mark or an item number. Matched on folded text.
_STARTS_ITEM = re.compile(r" |[*+\-#>] |[#・•●○◎■□◆◇▲△▼▽★☆※【]|\d{1,3}[.)](?!\d)|\(\d{1,3}\)")
_ENDS_SENTENCE = re.compile(r"[。!?] *$")
_NARROWEST_WRAP = 16  # columns
_FULL_LINE = 0.9  # of the longer of its neighbours


class Layout(NamedTuple):
    join_lines: bool = True  # False makes each line one sentence
    verbatim: bool = False  # keep zero-width characters, and blanks at the ends of lines


class LineEnd(NamedTuple):
    position: int  # of the grapheme after it
    is_full: bool  # the line is as wide as its neighbours, as a wrapped one is


@dataclass(slots=True)
class Passage:
    """Text that no sentence reaches out of, without its line ends."""

    graphemes: list[str]
    starts: list[int]  # in the document's text
    folded: str  # a character a grapheme
    line_ends: list[LineEnd] = field(default_factory=list)  # those that may be hard wraps

    def split(self, positions: list[int]) -> Iterator["Passage"]:
        line_ends = iter(self.line_ends)
        for start, end in zip([0, *positions], [*positions, len(self.graphemes)], strict=True):
            piece = Passage(self.graphemes[start:end], self.starts[start:end], self.folded[start:end])
            for line_end in line_ends:
                if line_end.position >= end:
                    break
                piece.line_ends.append(line_end._replace(position=line_end.position - start))
            yield piece


def passages(text: str, layout: Layout) -> Iterator[Passage]:
    lines: list[Passage] = []
    for match in _LINE.finditer(text):
        content = match[1] if layout.verbatim else match[1].rstrip()
        graphemes, starts = visible_graphemes(content, match.start(), keep_all=layout.verbatim)
        line = Passage(graphemes, starts, fold_graphemes(graphemes))
        is_blank = not line.folded.strip()
        if lines and (is_blank or not _may_continue(lines[-1], line)):
            yield _join(lines)
            lines = []
        if not is_blank:
            lines.append(line)
        if lines and not (layout.join_lines and match[2] in _PLAIN_LINE_ENDS):
            yield _join(lines)
            lines = []


def _may_continue(line: Passage, following: Passage) -> bool:
    return not (
        _ENDS_SENTENCE.search(line.folded[-8:])
        or english.ends_sentence(line.folded, len(line.folded))
        or _STARTS_ITEM.match(following.folded)
        or "①" <= following.graphemes[0] <= "⑳"
        or line.folded.startswith("#")
        or "\t" in line.graphemes
        or "\t" in following.graphemes
        or (_width(line) < _NARROWEST_WRAP and not line.folded.endswith(("、", ",")))
    )


def _width(line: Passage) -> int:
    return sum([1 + (unicodedata.east_asian_width(grapheme[0]) in "WFA") for grapheme in line.graphemes])


def _join(lines: list[Passage]) -> Passage:
    if len(lines) == 1:
        return lines[0]
    widths = list(map(_width, lines))
    joined = Passage([], [], "".join(line.folded for line in lines))
    for index, line in enumerate(lines):
        if index:
            is_full = widths[index - 1] >= _FULL_LINE * max(widths[max(index - 2, 0) : index + 1])
            joined.line_ends.append(LineEnd(len(joined.graphemes), is_full))
        joined.graphemes += line.graphemes
        joined.starts += line.starts
    return joined
