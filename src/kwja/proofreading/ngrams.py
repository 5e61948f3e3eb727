"""How often strings of up to five characters occur in edited text, in two bytes a string."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kwja.features.arrays import Array

ORDER = 5
_PROBES = 3
_LEVELS = 32  # of a count's logarithm. The other eleven bits of a cell tell its string from others
_STEP = 0.5  # nats a level
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORTH = (100.0, 4.0, 2.0, 1.3, 1.0)  # of an occurrence, by length, when not all strings fit
_LIKE = np.arange(0x80, dtype=np.uint64)  # all digits count as one character, and so do Latin letters of one case
_LIKE[ord("0") : ord("9") + 1], _LIKE[ord("A") : ord("Z") + 1], _LIKE[ord("a") : ord("z") + 1] = map(ord, "0Aa")


def code_points(text: str) -> Array:
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64)
    is_ascii = codes < len(_LIKE)
    codes[is_ascii] = _LIKE[codes[is_ascii]]
    return codes


def hashes(codes: Array) -> Iterator[Array]:
    """For each length, of the strings that start at each place along the last axis."""
    hashed = np.ones_like(codes)
    for skipped in range(ORDER):
        hashed = (hashed[..., : codes.shape[-1] - skipped] + codes[..., skipped:]) * _MULTIPLIER
        hashed ^= hashed >> np.uint64(29)
        yield hashed


@dataclass(frozen=True)
class NgramCounts:
    """A hash table without keys: about one absent string in 700 is taken for another."""

    cells: Array  # uint16

    @classmethod
    def count(cls, text: str, size: int) -> "NgramCounts":
        """The commonest strings of a folded text, in `size` cells."""
        keys, counts, worths = [], [], []
        for hashed, worth in zip(hashes(code_points(text)), _WORTH, strict=True):
            distinct, times = np.unique(hashed, return_counts=True)
            keys.append(distinct[times > 1])
            counts.append(times[times > 1])
            worths.append(counts[-1] * worth)
        order = np.argsort(-np.concatenate(worths), kind="stable")[: size + size // 10]
        levels = np.minimum(np.rint(np.log(np.concatenate(counts)[order]) / _STEP), _LEVELS - 1).astype(np.uint16)
        table = cls(np.zeros(size, dtype=np.uint16))
        places, marks = table._places(np.concatenate(keys)[order])
        for waiting in np.array_split(np.arange(len(order)), 200):  # the commonest choose first
            for probe in places:
                free = waiting[table.cells[probe[waiting]] == 0]
                placed = free[np.unique(probe[free], return_index=True)[1]]
                table.cells[probe[placed]] = marks[placed] | levels[placed]
                waiting = np.setdiff1d(waiting, placed, assume_unique=True)
        return table

    def _places(self, hashed: Array) -> tuple[list[Array], Array]:
        mixed = hashed * _MULTIPLIER
        first, step = (mixed >> np.uint64(32)).astype(np.uint32), (hashed >> np.uint64(32)).astype(np.uint32)
        size = np.uint32(len(self.cells))
        marks = hashed.astype(np.uint16) & np.uint16(0x10000 - _LEVELS)
        return [(first + np.uint32(probe) * step) % size for probe in range(_PROBES)], marks

    def log_counts(self, hashed: Array) -> Array:
        """Zero for a string that was too rare to keep."""
        places, marks = self._places(hashed)
        levels = np.zeros(hashed.shape, dtype=np.uint16)
        for probe in places:
            level = self.cells.take(probe) ^ marks
            np.maximum(levels, level * (level < _LEVELS), out=levels)
        return levels * _STEP
