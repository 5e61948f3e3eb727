"""What the typo and char tasks print when they come last."""

import re

from kwja.document import Document
from kwja.formats.knp import comment_line

_LINE_END = re.compile("\r\n?")
# Clients would take such a line for the end of the reply, or for a comment.
_EOD_LINE = re.compile(r"^([^\S\n]*)EOD(?=[^\S\n]*$)", re.MULTILINE)
_BLANKS = {" ": "\\␣", "\t": "\\t"}


def to_text(document: Document, *, one_line: bool = False) -> str:
    text = _LINE_END.sub("\n", document.corrected_text)
    text = _EOD_LINE.sub(r"\1ＥＯＤ", text.replace("\n", "") if one_line else text)
    if not document.origin.is_last:
        return text
    return f"{text}\n" if text.strip() or document.origin.index else ""


def to_words(document: Document) -> str:
    lines = []
    for sentence in document.sentences:
        line = _EOD_LINE.sub(r"\1ＥＯＤ", " ".join([_BLANKS.get(word.text, word.text) for word in sentence.words]))
        lines += [comment_line(sentence), "＃" + line[1:] if line[0] == "#" else line, "\n"]
    return "".join(lines)
