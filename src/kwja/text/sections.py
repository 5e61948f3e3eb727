"""Cutting a document into the sections that are analysed on their own, naming them, and joining them again.

Edges depend on the text alone, and not on how it arrives, so that every interface gives the same analysis.
"""

import hashlib
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace

import regex

from kwja.document import Document, Origin, Sentence, fill_numbers
from kwja.errors import InputError
from kwja.options import MAX_DOCUMENT_LENGTH, Normalize, Options
from kwja.text.folding import original_normal_form

LONGEST = 5000  # characters. Blanks don't count, so that CRLF or a trailing space moves no edge
_LONGEST_WITH_BLANKS = 8 * LONGEST
_LINE_END = r"(?:\r\n|\n|\r(?=[^\n]))"
_BLANK_LINES = rf"(?:[^\S\r\n]*+{_LINE_END})"
_OPENING, _CLOSING = "「『（(", "」』）)"
# From the best edge to the worst, each with the characters that must stand before it.
_EDGES = [
    (LONGEST // 4, regex.compile(rf"{_LINE_END}{_BLANK_LINES}+")),
    (LONGEST // 2, regex.compile(rf"[。．！？.!?]{_BLANK_LINES}+")),
    (1, regex.compile(rf"{_LINE_END}{_BLANK_LINES}*")),
    (1, regex.compile(rf"[。．！？!?]++(?=[\p{{L}}\s{_OPENING}])(?=[^{_CLOSING}]{{300}}|[^{_CLOSING}]*[{_OPENING}])")),
    (LONGEST // 2, regex.compile(r"[、，。．](?=\p{L})|\S(?=\s)")),
    (0, regex.compile(r"\X(?=.)", regex.DOTALL)),
]
_SAFE_ID = re.compile(r"[A-Za-z0-9_-]+")  # what rhoknp reads back
_SURROGATE = re.compile("[\ud800-\udfff]")
TOO_LONG = (
    f"the document has over {MAX_DOCUMENT_LENGTH:,} characters: "
    "split it with --documents paragraph, --documents line or EOD lines"
)


def check_text(text: str) -> None:
    """Of a document that is held whole."""
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise InputError(TOO_LONG)
    check_unicode(text)


def check_unicode(text: str) -> None:
    if match := _SURROGATE.search(text):
        raise InputError(f"the text is not valid Unicode at character {match.start()}: was it in another encoding?")


def of_text(head: Document, pieces: Iterable[str], number: int, options: Options) -> Iterator[Document]:
    """`head` gives the id, fields and origin, and `pieces` the text. `number` is the document's place in the run."""
    origin = head.origin
    for written, following in _cut(pieces):
        text = written
        if options.normalize is Normalize.NFKC:
            text = text if origin.index else text.lstrip()
            text = original_normal_form(text if following else text.rstrip())
        section = Document(text, head.id, fields=head.fields, origin=replace(origin, following=following))
        head = _named(section, number)
        origin = _next_origin(section, written)
        yield section


def of_sentences(head: Document, sentences: Iterable[Sentence], number: int, options: Options) -> Iterator[Document]:
    """For a document that is given as words. A stage that starts from text gets a sentence a line."""
    if options.starts_from_text:
        lines = ("\n" * bool(index) + sentence.text for index, sentence in enumerate(sentences))
        yield from of_text(head, lines, number, options)
        return
    origin = head.origin
    for group, following in _group(sentences):
        section = Document("", head.id, group, fields=head.fields, origin=replace(origin, following=following))
        section.reset_text()
        head = _named(section, number)
        origin = _next_origin(section, section.text)
        yield section


def join(sections: Sequence[Document], whole: Document) -> Document:
    """Move the analysed sections of one document into `whole`."""
    for field in fields(Document):
        setattr(whole, field.name, getattr(sections[0], field.name))
    for section in sections[1:]:
        offset = section.origin.offset
        for word in section.words:
            word.start, word.end = word.start + offset, word.end + offset
        for sentence in section.sentences:
            sentence.id = fill_numbers(sentence.id, len(whole.sentences))
        whole.sentences += section.sentences
        for edits, own in ((whole.edits, section.edits), (whole.suggestions, section.suggestions)):
            edits += [replace(edit, start=edit.start + offset, end=edit.end + offset) for edit in own]
    whole.text = "".join(section.text for section in sections)
    whole.origin = replace(whole.origin, following="")
    return whole


def _named(section: Document, number: int) -> Document:
    """A made-up id comes from the first section's text, so that a run can be repeated and two runs seldom collide."""
    if section.origin.index == 0:
        made_up = f"{hashlib.sha256(''.join(section.text.split()).encode()).hexdigest()[:12]}-{number}"
        section.id = section.id or made_up
        section.origin = replace(section.origin, id_prefix=section.id if _SAFE_ID.fullmatch(section.id) else made_up)
    return section


def _next_origin(section: Document, written: str) -> Origin:
    """The offset counts in the text, which may be normalized, and the line and column in what was written."""
    origin = section.origin
    lines = [written] if origin.is_escaped else re.split("\r\n?|\n", written)
    return replace(
        origin,
        index=origin.index + 1,
        offset=origin.offset + len(section.text),
        line=origin.line + len(lines) - 1,
        column=len(lines[-1]) + origin.column * (len(lines) == 1),
    )


def _group(sentences: Iterable[Sentence]) -> Iterator[tuple[list[Sentence], str]]:
    group: list[Sentence] = []
    size = 0
    for sentence in sentences:
        text = sentence.text
        if group and size + len(text) > LONGEST:
            yield group, text[0]
            group, size = [], 0
        group.append(sentence)
        size += len(text)
    yield group, ""


def _cut(pieces: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each section, with the character that follows it. There is always a last one, which none follows."""
    held: list[str] = []
    size = visible = 0
    for piece in (each[at : at + LONGEST] for each in pieces for at in range(0, len(each), LONGEST)):
        held.append(piece)
        size, visible = size + len(piece), visible + _count_visible(piece)
        while visible > LONGEST or size > _LONGEST_WITH_BLANKS:
            text = "".join(held)
            edge = _edge(text[: min(_after(text, LONGEST + 1), _LONGEST_WITH_BLANKS + 1)])
            yield text[:edge], text[edge]
            held, size, visible = [text[edge:]], size - edge, visible - _count_visible(text[:edge])
    yield "".join(held), ""


def _edge(window: str) -> int:
    """The last edge of the best kind. The window's last character is only there to be looked ahead at."""
    for shortest, pattern in _EDGES:
        ends = (match.end() for match in pattern.finditer(window, max(_after(window, shortest) - 1, 0)))
        if last := deque((end for end in ends if end < len(window)), maxlen=1):
            return last[0]
    return len(window) - 1


def _after(text: str, count: int) -> int:
    """The position after so many characters that are not blanks, or the end."""
    match = re.match(rf"(?:\s*+\S){{{count}}}+", text)
    return match.end() if match else len(text)


def _count_visible(text: str) -> int:
    return sum(map(len, text.split()))
