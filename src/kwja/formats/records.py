"""Splitting input into documents, and those into sections, as it arrives."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, groupby
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from kwja.document import Document, Origin, Sentence
from kwja.errors import InputError
from kwja.formats import files, knp_reader
from kwja.options import MAX_DOCUMENT_LENGTH, Documents, InputFormat, Options
from kwja.text import sections

STDIN = "<stdin>"
_LONGEST_JSON = 6 * MAX_DOCUMENT_LENGTH + 1_000_000  # JSON may spell a character with six

Lines = Iterator[tuple[int, str]]


class Problem(NamedTuple):
    line: int  # 0 for the source as a whole
    cause: str


@dataclass(slots=True, frozen=True)
class Record:
    """A section to analyse, if there is one, and what had to be left out since the record before."""

    origin: Origin
    document: Document | None = None
    problems: tuple[Problem, ...] = ()
    number: int = 0  # its document's place in the run
    progress: int = 0  # bytes of input read so far
    ends_request: bool = False  # the client waits for an EOD line

    @property
    def size(self) -> int:
        return 1 + (len(self.document.text) if self.document else 0)

    @property
    def is_request(self) -> bool:
        return self.origin.source == STDIN


@dataclass(frozen=True)
class Reader:
    options: Options
    format: InputFormat = InputFormat.RAW
    documents: Documents = Documents.EOD
    encoding: str | None = None
    limit: int | None = None  # characters of a document

    def files(self, paths: Iterable[Path]) -> Iterator[Record]:
        numbers, done = count(), 0
        for path in paths:
            try:
                file = files.open_file(path)
            except InputError as error:
                problem = Problem(0, str(error).removeprefix(f"{path}: "))
                yield Record(Origin(str(path)), problems=(problem,), number=next(numbers))
                continue
            with file:
                source = _Source(self, str(path), numbers)
                for record in source.split(files.lines(files.decompress(file, path.name), self.encoding)):
                    yield replace(record, progress=done + (file.tell() if file.seekable() else 0))
                done += file.tell() if file.seekable() else 0

    def stdin(self, stream: io.BufferedIOBase) -> Iterator[Record]:
        """Each line that is exactly EOD is answered with one."""
        source = _Source(self._undivided(), STDIN, count())
        lines = files.lines(stream, self.encoding)
        is_one_document = source.reader.documents is Documents.FILE and self.format is InputFormat.RAW
        end = -1  # the line of the request's EOD

        def request() -> Lines:
            nonlocal end
            for number, line in lines:
                if line.rstrip("\r\n") == "EOD" and self.documents is not Documents.FILE:
                    end = number
                    return
                yield number, line

        while end:
            end, last, record = 0, [], None
            for record in source.split(request()):
                if end:
                    last.append(record)
                else:
                    yield replace(record, progress=stream.tell() if stream.seekable() else 0)
            if end:
                if is_one_document and not record:
                    last += source.split(iter([(end, "")]))
                last = last or [Record(Origin(STDIN, end))]
                yield from (*last[:-1], replace(last[-1], ends_request=True))

    def text(self, text: str) -> Iterator[Record]:
        """Never split at EOD."""
        return _Source(self._undivided(), "--text", count()).split(enumerate(io.StringIO(text, newline=""), 1))

    def _undivided(self) -> "Reader":
        return replace(self, documents=Documents.FILE) if self.documents is Documents.EOD else self


class _Source:
    """Reads one file or stream. A bad line or sentence is noted and left out, and costs nothing else."""

    def __init__(self, reader: Reader, name: str, numbers: Iterator[int]) -> None:
        self.reader, self.numbers = reader, numbers
        self._origin = Origin(name, is_escaped=reader.format is not InputFormat.RAW)
        self._problems: list[Problem] = []

    def split(self, lines: Lines) -> Iterator[Record]:
        lines = self._until_error(lines)
        if self.reader.format.has_words:
            yield from self._analysed_documents(lines)
        elif self.reader.format is InputFormat.JSONL:
            yield from self._json_documents(lines)
        else:
            yield from self._raw_documents(lines)
        if self._problems:
            yield self._record(self._origin, None, next(self.numbers))

    def _until_error(self, lines: Lines) -> Lines:
        number = 0
        try:
            for number, line in lines:
                yield number, line
        except files.READ_ERRORS as error:
            self._problems.append(Problem(number and number + 1, str(error)))

    def _raw_documents(self, lines: Lines) -> Iterator[Record]:
        mode = self.reader.documents
        separator = {Documents.EOD: "EOD", Documents.PARAGRAPH: ""}.get(mode)

        def text(first: str, number: int) -> Iterator[str]:
            """Up to the document's end, without its last line end. It never waits for a line that it won't use."""
            line_end = ""
            for at, line in chain([(number, first)], lines):
                if line.strip() == separator:
                    return
                content = line.removesuffix("\n").removesuffix("\r")
                yield line_end + (content if self._is_decoded(at, content) else "")
                line_end = line[len(content) :]
                if line_end and mode is Documents.LINE:
                    return

        for number, line in lines:
            if line.strip() or mode in (Documents.EOD, Documents.FILE):
                yield from self._cut(Document(""), number, text(line, number))

    def _json_documents(self, lines: Lines) -> Iterator[Record]:
        for number, line in _whole_lines(lines):
            if not line.strip():
                continue
            try:
                document = _parse_json(line) if self._is_decoded(number, line) else Document("")
            except InputError as error:
                document = Document("")
                self._problems.append(Problem(number, str(error)))
            yield from self._cut(document, number, iter([document.text]))

    def _analysed_documents(self, lines: Lines) -> Iterator[Record]:
        stripped = ((number, line.rstrip("\r\n")) for number, line in _whole_lines(lines) if line.strip() != "EOD")
        current: str | int | None = None

        def document_of(block: knp_reader.Block) -> str | int | None:
            """A sentence without an id is a document, except in what is to be one as a whole."""
            nonlocal current
            if block.id or self.reader.documents is not Documents.FILE:
                current = knp_reader.document_id(block.id) if block.id else block.line_number
            return current

        def sentences(blocks: Iterable[knp_reader.Block]) -> Iterator[Sentence]:
            for block in blocks:
                try:
                    if self._is_decoded(block.line_number, "".join([block.id, block.comment or "", *block.lines])):
                        yield knp_reader.read_words(block, self.reader.format)
                except InputError as error:
                    self._problems.append(Problem(block.line_number, str(error)))

        for _, group in groupby(knp_reader.blocks(stripped), document_of):
            first = next(group)
            head = Document("", knp_reader.document_id(first.id) if files.undecoded_byte(first.id) is None else "")
            yield from self._cut(head, first.line_number, sentences(chain([first], group)))  # noqa: B031

    def _cut(self, head: Document, line: int, parts: Iterator[Any]) -> Iterator[Record]:
        """`parts` are pieces of text, or sentences."""
        number, head.origin = next(self.numbers), replace(self._origin, line=line)
        cut = sections.of_sentences if self.reader.format.has_words else sections.of_text
        found = cut(head, parts, number, self.reader.options)
        if limit := self.reader.limit:  # it is refused before any of it is analysed
            held = []
            for section in found:
                held.append(section)
                if section.origin.offset + len(section.text) > limit:
                    self._problems.append(Problem(line, sections.TOO_LONG))
                    yield self._record(head.origin, None, number)
                    for _ in parts:
                        self._problems.clear()
                    return
            found = iter(held)
        for section in found:
            is_lost = self._problems and section.origin.index == 0 and not section.text.strip()
            yield self._record(section.origin, None if is_lost and section.origin.is_last else section, number)

    def _record(self, origin: Origin, document: Document | None, number: int) -> Record:
        problems, self._problems = tuple(self._problems), []
        return Record(origin, document, problems, number)

    def _is_decoded(self, number: int, text: str) -> bool:
        if (byte := files.undecoded_byte(text)) is not None:
            unit = "sentence" if self.reader.format.has_words else "line"
            cause = (
                f"the byte 0x{byte:02x} can't be decoded, so the {unit} is left out; if it is text, name its --encoding"
            )
            self._problems.append(Problem(number, cause))
        return byte is None


def _whole_lines(lines: Lines) -> Lines:
    """Each as soon as it has ended. One that is too long for JSON is cut."""
    for number, line in lines:
        pieces, size = [line], len(line)
        while not line.endswith(("\n", "\r")) and (line := next(lines, (0, ""))[1]):
            pieces += [line] * (size <= _LONGEST_JSON)
            size += len(line)
        yield number, "".join(pieces)


def _parse_json(line: str) -> Document:
    if len(line) > _LONGEST_JSON:
        raise InputError(f"the line has over {_LONGEST_JSON:,} characters: give so long a text as raw input")
    try:
        fields = json.loads(line, parse_constant=lambda _: None)  # JSON has no NaN, but pandas and Python write it
        if not isinstance(fields, dict) or not isinstance(text := fields.pop("text", None), str):
            raise InputError('expected a JSON object with a string under "text"')
        given_id = "" if fields.get("id") is None else str(fields["id"])
        "".join([given_id, *fields]).encode()  # they have to be written again
        carried = {name: _carried(value) for name, value in fields.items()}
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON: {error}") from error
    sections.check_unicode(text)
    return Document(text, given_id, fields=carried)


def _carried(value: Any) -> Any:
    """What is nested travels to a worker as written JSON, and so does half a surrogate pair, as in a clipped emoji."""
    try:
        written = msgspec.json.encode(value)
    except UnicodeEncodeError:
        return msgspec.Raw(json.dumps(value, allow_nan=False))
    return msgspec.Raw(written) if isinstance(value, list | dict) else value
