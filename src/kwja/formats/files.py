"""Opening files, and turning their bytes into text."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kwja.errors import InputError

READ_ERRORS = (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error)
UNDECODED = re.compile("[\udc80-\udcff]")  # what stands for a byte that the encoding has no character for
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_JAPANESE = re.compile("[\u3000-\u9fff\uff01-\uff9f]")
_KANA = re.compile("[ぁ-ヶ]")
_OTHER_ENCODINGS = ["cp932", "euc_jp", "utf_16"]
_SAMPLE_BYTES = 1 << 16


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


def decode(stream: io.BufferedIOBase, encoding: str | None, newline: str | None = None) -> io.TextIOWrapper:
    """Lazily, so that it serves a pipe that stays open. Bytes that can't be decoded come out as UNDECODED."""
    head = b""
    if encoding is None:
        head = stream.read1(_SAMPLE_BYTES)
        head += b"" if head.endswith(b"\n") else stream.readline(256 * _SAMPLE_BYTES)
        encoding = _encoding_of(head)
    return io.TextIOWrapper(io.BufferedReader(_Rejoined(head, stream)), encoding, "surrogateescape", newline)


def _encoding_of(head: bytes) -> str:
    # UTF-8 with a stray byte is often valid CP932 too, and would silently turn into nonsense.
    as_utf8 = head.decode("utf_8", "surrogateescape")[:_SAMPLE_BYTES]
    is_utf8 = 2 * len(UNDECODED.findall(as_utf8)) <= len(_JAPANESE.findall(as_utf8))
    encoding = "utf_8" if is_utf8 else _other_encoding(head)
    if encoding != "utf_16" and head.count(0) > 8 + len(head) // 500 and b"\nEOD" not in head:
        raise InputError(
            "it holds binary data, not text; if it is UTF-16 without a byte-order mark, name its --encoding"
        )
    return encoding


def _other_encoding(head: bytes) -> str:
    from charset_normalizer import from_bytes  # here, as most input has no use for it

    whole_units = head[:-1] if len(head) % 2 and head.endswith(b"\n") else head  # a UTF-16 line end is two bytes
    match = from_bytes(whole_units, cp_isolation=_OTHER_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    # One bad request must not settle the encoding of all that follow it.
    evidence = _KANA if b"\nEOD" in head else _JAPANESE
    return match.encoding if match and (evidence.search(str(match)) or (b"\0" in head and match.bom)) else "utf_8"


def lines(text: io.TextIOWrapper, limit: int) -> Iterator[str]:
    """With their line ends, and without a byte-order mark. A line is cut after `limit` characters."""
    line = text.readline(limit).removeprefix("\ufeff")
    while line:
        yield line
        while len(line) >= limit - 1 and not line.endswith(("\n", "\r")):
            line = text.readline(limit)
        line = text.readline(limit)


def read_text(path: Path) -> str:
    """A whole file, with LF line ends."""
    with open_file(path) as file:
        try:
            text = decode(decompress(file, path.name), None).read().removeprefix("\ufeff")
        except (*READ_ERRORS, InputError) as error:
            raise InputError(f"{path}: {error}") from error
    if match := UNDECODED.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise InputError(f"{path}, line {line}: it is not text in UTF-8, UTF-16, CP932 or EUC-JP")
    return text
