"""Opening files, and turning their bytes into lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kwja.errors import InputError

READ_ERRORS = (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, InputError)
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_COMPRESSED = re.compile("application/.*(zip|zstd|xz|7z|rar|tar|lz|compress)")
_NARROW = ["utf-8", "cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext"]
_MARKED = ["utf-16", "utf-32"]
_UNMARKED = ["utf-16-le", "utf-16-be"]  # refused, as one is often taken for the other
_LEAST_CONFIDENCE = 0.06  # a sentence gets about 0.4; damaged UTF-8 read as CP932 seldom gets 0.02
_SAMPLE_BYTES = 1 << 14
_LINE_START = 14  # bytes
_PIECE = 1 << 20  # characters of a line that are read at once
_NOT_PLAIN_ASCII = re.compile(rb"(?:[\0\x80-\xff]|\x1b\$|\x1b\(I)")  # the escapes are ISO-2022-JP's
_FROM_NOT_PLAIN_ASCII = re.compile(_NOT_PLAIN_ASCII.pattern + rb"[^\r\n]*")
# A marked byte; or, as both can pass for ASCII, an escape of ISO-2022-JP or a 。 after kana in UTF-16.
_UNDECODED = re.compile("[\ud800-\udfff]|\x1b(?=\\$[@B])|(?<=0)\x02")


def _mark(error: UnicodeError) -> tuple[str, int]:
    """As surrogateescape, which refuses the bytes of UTF-16 and ISO-2022-JP that are below 0x80."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("kwja.mark", _mark)


def undecoded_byte(line: str) -> int | None:
    """The first byte of one of `lines` that its encoding has no character for."""
    return ord(match[0]) & 0xFF if (match := _UNDECODED.search(line)) else None


def open_file(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def decompress(file: io.BufferedReader, name: str) -> io.BufferedIOBase:
    stream: io.BufferedIOBase = _DECOMPRESSORS.get(Path(name).suffix.lower(), lambda file: file)(file)
    return stream


class _Rejoined(io.RawIOBase):
    """A stream with what was read from it put back, as a pipe can't seek."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def lines(stream: io.BufferedIOBase, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Numbered, with their line ends as they are, and lazily, so that it serves a pipe that stays open.

    A very long line comes in pieces of one number.
    """
    number, previous = 0, "\n"
    for text in _decode(stream, encoding):
        while piece := text.readline(_PIECE):
            starts_line = previous == "\n" or (previous == "\r" and piece != "\n")
            number, previous = number + starts_line, piece[-1]
            yield number, piece.removeprefix("\ufeff") if starts_line else piece  # `cat` leaves one for each file


def _decode(stream: io.BufferedIOBase, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """Until the encoding is clear, text is read as UTF-8, where a line in another one shows as undecoded."""

    def text(head: bytes, rest: io.BufferedIOBase) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedReader(_Rejoined(head, rest)), encoding or "utf-8", "kwja.mark", newline="")

    while head := stream.read1(_SAMPLE_BYTES):
        if encoding is None:
            head += stream.read1(_SAMPLE_BYTES) if stream.seekable() and _NOT_PLAIN_ASCII.search(head) else b""
            head += b"" if head.endswith(b"\n") else stream.readline(16 * _PIECE)
        if encoding := _encoding_of(head, encoding):
            yield text(head, stream)
            return
        yield text(head, io.BytesIO())


def _encoding_of(head: bytes, given: str | None) -> str | None:
    """None while it is unclear. Raises for what is not text."""
    if not (first := _NOT_PLAIN_ASCII.search(head)):
        return given
    is_request = b"\nEOD" in head  # so it is neither UTF-16 nor a binary file, whatever its first bytes
    has_nul = b"\0" in head and not is_request
    sample = head if has_nul else head[head.rfind(b"\n", 0, first.start()) + 1 :]
    if not has_nul and _is_long_utf8(sample):
        return given or "utf-8"
    encodings = _NARROW if is_request else _NARROW + _MARKED
    guesses = [_detect(sample, _SAMPLE_BYTES, encodings + _UNMARKED * has_nul)]
    if not guesses[0].is_clear or guesses[0].encoding in _UNMARKED:
        # One bad byte, much ASCII or a long run of kana alone leaves it unsure, but not of the lines' starts.
        starts = [sample] if has_nul else _FROM_NOT_PLAIN_ASCII.findall(sample)[:100]
        guesses += [_detect(start, _LINE_START, _MARKED if has_nul else encodings) for start in starts]
    for kind in filter(_COMPRESSED.match, (guess.kind for guess in guesses[: 1 + has_nul])):
        raise InputError(f"it is compressed ({kind}): unpack it first; kwja reads only files named .gz, .xz and .bz2")
    votes = Counter(guess.encoding for guess in guesses if guess.is_clear and guess.encoding not in _UNMARKED)
    encoding = given or max(votes, key=votes.__getitem__, default=None)
    if has_nul and encoding is None:
        raise InputError("it holds binary data, not text; for UTF-16 without a byte-order mark, name its --encoding")
    return encoding


def _is_long_utf8(sample: bytes) -> bool:
    """It can be nothing else, and chardet's tables would take 30 MB in every worker."""
    text = sample.decode("utf-8", "replace")
    return "\ufffd" not in text and len(sample) - len(text) > _SAMPLE_BYTES // 8


class _Guess(NamedTuple):
    encoding: str | None
    is_clear: bool
    kind: str


def _detect(sample: bytes, size: int, encodings: list[str]) -> _Guess:
    import chardet  # here, as --text has no use for it

    found = chardet.detect(
        sample, max_bytes=size, include_encodings=encodings, no_match_encoding=None, compat_names=False
    )
    is_clear = found["encoding"] is not None and found["confidence"] >= _LEAST_CONFIDENCE
    return _Guess(found["encoding"], is_clear, found["mime_type"] or "")


def read_text(path: Path) -> str:
    """A whole file, with LF line ends."""
    with open_file(path) as file:
        try:
            text = "".join(part.read() for part in _decode(decompress(file, path.name), None))
        except READ_ERRORS as error:
            raise InputError(f"{path}: {error}") from error
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if match := _UNDECODED.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise InputError(f"{path}, line {line}: its encoding is unclear or a byte is damaged: save it as UTF-8")
    return text
