"""Prose without labels."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kwja.formats.files import read_text
from kwja.training.settings import Sources, find_files, share_of

_CHUNK = 500  # characters
_STOP = re.compile("[。\n]")


class RawText:
    """Prose in chunks of a few sentences, a paragraph a line."""

    def __init__(self, sources: Sources, *, required: bool = True, read: Callable[[Path], str] = read_text) -> None:
        self.paths = find_files(sources.text, "text" if required else "")
        self.chunks: list[str] = []
        self._shares: list[float] = []
        for path in self.paths:
            self.chunks += in_chunks(read(path))
            share = share_of(path, sources.text_shares)
            self._shares += [share] * (len(self.chunks) - len(self._shares))

    def one_pass(self, rng: random.Random, indices: Sequence[int] | None = None) -> Iterator[str]:
        indices = range(len(self.chunks)) if indices is None else indices
        return (self.chunks[index] for index in rng.sample(indices, len(indices)) if rng.random() < self._shares[index])

    def endless(self, rng: random.Random) -> Iterator[str]:
        while True:
            yield from self.one_pass(rng)


def in_chunks(text: str) -> Iterator[str]:
    for document in text.split("\n\n"):
        start = 0
        while start < len(document):
            stop = _STOP.search(document, start + _CHUNK, start + 4 * _CHUNK)
            end = stop.end() if stop else start + 4 * _CHUNK
            if chunk := document[start:end].strip():
                yield chunk
            start = end
