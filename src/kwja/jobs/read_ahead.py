"""Keeping a pipe drained. A client that writes a whole request before it reads would wait for us as we for it."""

import io
import os
import threading
from collections import deque
from typing import Any

_CAPACITY = 64 << 20  # bytes
_CHUNK = 1 << 16


class ReadAhead(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self._chunks: deque[bytes | OSError] = deque()
        self._size = 0
        self._changed = threading.Condition()
        threading.Thread(target=self._fill, args=(descriptor,), daemon=True).start()

    def _fill(self, descriptor: int) -> None:
        chunk: bytes | OSError = b"?"
        while chunk and isinstance(chunk, bytes):
            try:
                chunk = os.read(descriptor, _CHUNK)
            except OSError as error:
                chunk = error
            with self._changed:
                self._chunks.append(chunk)
                self._size += len(chunk) if isinstance(chunk, bytes) else 0
                self._changed.notify()
                self._changed.wait_for(lambda: self._size < _CAPACITY)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._chunks)
            chunk = self._chunks.popleft()
            if isinstance(chunk, OSError):
                self._chunks.append(b"")
                raise chunk
            data, rest = chunk[: len(buffer)], chunk[len(buffer) :]
            if rest or not chunk:  # the end stays the end
                self._chunks.appendleft(rest)
            self._size -= len(data)
            self._changed.notify()
        buffer[: len(data)] = data
        return len(data)
