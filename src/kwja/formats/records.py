"""Splitting input into documents, as it arrives."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from kwja.document import Document, Origin
from kwja.errors import InputError
from kwja.formats import files, knp_reader
from kwja.options import MAX_DOCUMENT_LENGTH, Documents, InputFormat

STDIN = "<stdin>"
_LINE_LIMIT = 6 * MAX_DOCUMENT_LENGTH + 1_000_000  # JSON may spell a character with six

Lines = Iterable[tuple[int, str]]


@dataclass(slots=True, frozen=True)
class Record:
    """A document as read, not yet parsed; or the reason why it could not be read."""

    source: str
    line: int = 0
    content: str | list[knp_reader.Block] = ""
    error: str = ""
    ends_request: bool = False  # the client waits for an EOD line
    number: int = 0  # its place in the run
    progress: int = 0  # bytes of input read so far

    @property
    def size(self) -> int:
        """About how many characters there are to analyse."""
        if isinstance(self.content, str):
            return len(self.content) + 1
        return 1 + sum(len(block.lines) for block in self.content)

    @property
    def is_request(self) -> bool:
        return self.source == STDIN

    @property
    def is_empty(self) -> bool:
        """It only marks the end of a request."""
        return self.content == []

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.line}" if self.line else self.source


@dataclass(frozen=True)
class Reader:
    format: InputFormat = InputFormat.RAW
    documents: Documents = Documents.EOD
    encoding: str | None = None

    def files(self, paths: Iterable[Path]) -> Iterator[Record]:
        numbers, done = count(), 0
        for path in paths:
            try:
                with files.open_file(path) as file:
                    for record in self._stream(files.decompress(file, path.name), str(path)):
                        yield replace(
                            record, number=next(numbers), progress=done + (file.tell() if file.seekable() else 0)
                        )
                    done += file.tell() if file.seekable() else 0
            except InputError as error:
                yield Record(str(path), error=str(error).removeprefix(f"{path}: "), number=next(numbers))

    def stdin(self, stream: io.BufferedIOBase) -> Iterator[Record]:
        numbers = count()
        return (
            record if record.is_empty else replace(record, number=next(numbers))
            for record in self._stream(stream, STDIN)
        )

    def text(self, text: str) -> Iterator[Record]:
        """Never split at EOD."""
        reader = replace(self, documents=Documents.FILE) if self.documents is Documents.EOD else self
        records = reader._split(enumerate(io.StringIO(text, newline=""), 1), "--text")
        return (replace(record, number=number) for number, record in enumerate(records))

    def _stream(self, stream: io.BufferedIOBase, source: str) -> Iterator[Record]:
        try:
            # Line ends are kept as they are, so that offsets count the user's own text.
            lines = enumerate(files.lines(files.decode(stream, self.encoding, newline=""), _LINE_LIMIT), 1)
            yield from self._requests(lines) if source == STDIN else self._split(lines, source)
        except (*files.READ_ERRORS, InputError) as error:
            yield Record(source, error=str(error))

    def _requests(self, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
        """On standard input, each line that is exactly EOD is answered with one."""
        splitter = replace(self, documents=Documents.FILE) if self.documents is Documents.EOD else self
        is_one_document = splitter.documents is Documents.FILE and self.format is InputFormat.RAW
        ended = True

        def request() -> Lines:
            nonlocal ended
            for number, line in lines:
                if line.rstrip("\r\n") == "EOD" and self.documents is not Documents.FILE:
                    ended = True
                    return
                yield number, line

        while ended:
            ended, answered = False, False
            for record in splitter._split(request(), STDIN):
                answered = ended and is_one_document
                yield replace(record, ends_request=answered)
            if ended and not answered:
                yield Record(STDIN, content="" if is_one_document else [], ends_request=True)

    def _split(self, lines: Lines, source: str) -> Iterator[Record]:
        if self.format.has_words:
            stripped = ((number, line.rstrip("\r\n")) for number, line in lines if line.strip() != "EOD")
            groups = knp_reader.group_documents(knp_reader.blocks(stripped))
            return (Record(source, group[0].line_number, group) for group in groups)
        if self.format is InputFormat.JSONL or self.documents is Documents.LINE:
            return (Record(source, number, line.rstrip("\r\n")) for number, line in lines if line.strip())
        return self._gather(lines, source)

    def _gather(self, lines: Lines, source: str) -> Iterator[Record]:
        kept: list[str] = []
        first, size = 0, 0
        for number, line in lines:
            stripped = line.strip()
            if (self.documents, stripped) in ((Documents.EOD, "EOD"), (Documents.PARAGRAPH, "")):
                if (kept or stripped) and size <= MAX_DOCUMENT_LENGTH + 2:
                    yield Record(source, first or number, _without_last_line_end(kept))
                kept, first, size = [], 0, 0
            elif size <= MAX_DOCUMENT_LENGTH + 2:
                first, size = first or number, size + len(line)
                kept.append(line)
                if size > MAX_DOCUMENT_LENGTH + 2:  # refused at once, and the rest of it is skipped
                    yield Record(source, first, "".join(kept)[: MAX_DOCUMENT_LENGTH + 1])
        if kept and size <= MAX_DOCUMENT_LENGTH + 2:
            yield Record(source, first, _without_last_line_end(kept))


def _without_last_line_end(lines: list[str]) -> str:
    return "".join(lines).removesuffix("\n").removesuffix("\r")


def parse(record: Record, input_format: InputFormat) -> Document:
    if record.error:
        raise InputError(record.error)
    content = record.content
    text = content if isinstance(content, str) else "\n".join(line for block in content for line in block.lines)
    if match := files.UNDECODED.search(text):
        where = (
            f" on line {record.line + text.count(chr(10), 0, match.start())}" if text is content and record.line else ""
        )
        raise InputError(
            f"the byte 0x{ord(match[0]) & 0xFF:02x}{where} can't be decoded; if this is text, name its --encoding"
        )
    if not isinstance(content, str):
        document = knp_reader.read_words(content, input_format)
    else:
        document = _parse_json(content) if input_format is InputFormat.JSONL else Document(content)
    document.origin = Origin(record.source, record.line or 1, is_escaped=input_format is not InputFormat.RAW)
    return document


def _parse_json(line: str) -> Document:
    try:
        fields = json.loads(line)
        json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()  # it has to be written again
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON: {error}") from error
    if not isinstance(fields, dict) or not isinstance(text := fields.pop("text", None), str):
        raise InputError('expected a JSON object with a string under "text"')
    return Document(text, "" if fields.get("id") is None else str(fields["id"]), fields=fields)
