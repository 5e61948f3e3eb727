"""Named arrays: what featurizers, backends and tasks pass to each other."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


def bucket(text: str, size: int) -> int:
    """A hash that is the same in every process."""
    return zlib.crc32(text.encode()) % size


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(-1, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return result


def concatenate(parts: Sequence[Arrays]) -> Arrays:
    return parts[0] if len(parts) == 1 else {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def collate(examples: Sequence[Arrays]) -> Arrays:
    """Stack examples, padding every axis with zeros. In every array, inputs and targets alike, zero is harmless."""
    batch = {}
    for name, first in examples[0].items():
        arrays = [example[name] for example in examples]
        shape = map(max, zip(*(array.shape for array in arrays), strict=True))
        padded = np.zeros((len(arrays), *shape), dtype=first.dtype)
        for row, array in zip(padded, arrays, strict=True):
            row[tuple(map(slice, array.shape))] = array
        batch[name] = padded
    return batch


def batch_by_length(lengths: Iterable[int], budget: int) -> Iterator[list[int]]:
    """Group indices of like length, each group holding at most `budget` tokens once padded."""
    group: list[int] = []
    for index, length in sorted(enumerate(lengths), key=lambda pair: pair[1]):
        if group and (len(group) + 1) * length > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
