"""Opening text files."""

import gzip
import lzma
from pathlib import Path
from typing import IO, Any

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


def open_binary(path: Path) -> IO[bytes]:
    file: IO[bytes] = _OPENERS.get(path.suffix, open)(path, "rb")
    return file


def read_text(path: Path) -> str:
    with open_binary(path) as file:
        return file.read().decode("utf-8-sig")
