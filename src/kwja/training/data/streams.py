"""Endless streams of batches, for a DataLoader."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import load_file
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from kwja.errors import InputError
from kwja.features.arrays import Arrays, collate

Examples = Callable[[random.Random], Iterator[Arrays]]
_PREFETCHED = 8


def by_length(examples: Iterator[Arrays], batch_tokens: int) -> Iterator[list[Arrays]]:
    """Group examples into classes of length. All the batches of a class have the same size, bar the last."""
    waiting: dict[int, list[Arrays]] = {}
    for example in examples:
        length = len(example["token_ids"])
        length += -length % (16 if length <= 176 else 64)
        group = waiting.setdefault(length, [])
        group.append(example)
        if (len(group) + 1) * length > batch_tokens:
            yield waiting.pop(length)
    yield from waiting.values()


def padded(examples: list[Arrays]) -> Arrays:
    """A batch of one of few shapes, as a CPU compiles each matrix product of bfloat16 for its shape."""
    batch = collate(examples)
    extras: dict[tuple[int, ...], int] = {}  # axes that count the same thing vary alike from example to example
    for name, array in batch.items():
        widths = [(0, 0)]
        for sizes in zip(*(example[name].shape for example in examples), strict=True):
            variation = tuple(size - sizes[0] for size in sizes)
            step = 16 if max(sizes) > 48 else 8
            widths.append((0, extras.setdefault(variation, -max(sizes) % step * any(variation))))
        batch[name] = np.pad(array, widths)
    return batch


def batches(examples: Examples, batch_tokens: int) -> Examples:
    return lambda rng: map(padded, by_length(examples(rng), batch_tokens))


def repeated(source: Examples, tokens: int) -> Examples:
    """The first batches again and again, for a frozen encoder to read each once."""

    def again(rng: random.Random) -> Iterator[Arrays]:
        kept, room = [], tokens
        for batch in source(rng):
            yield batch
            kept.append(batch)
            if (room := room - batch["token_ids"].size) <= 0:
                break
        while True:
            yield from rng.sample(kept, len(kept))

    return again


def with_teacher_labels(gold: Examples, folder: Path, gold_share: float) -> Examples:
    """Mix in the batches that `kwja train label` has written."""
    if not any(folder.glob("*.safetensors")):
        raise InputError(f"{folder} holds no labels: make them with `kwja train label`")

    def mixed(rng: random.Random) -> Iterator[Arrays]:
        gold_batches = gold(rng)
        worker = get_worker_info()
        while True:
            # Listed on every pass, as the teachers may still be writing.
            paths = sorted(folder.glob("*.safetensors"))
            paths = (paths[worker.id :: worker.num_workers] if worker else paths) or paths
            for path in rng.sample(paths, len(paths)):
                yield load_file(path)
                if rng.random() < gold_share:
                    yield next(gold_batches)

    return mixed


class _Stream(IterableDataset[Any]):
    def __init__(self, source: Callable[[random.Random], Iterator[Any]], seed: str) -> None:
        self._source, self._seed = source, seed

    def __iter__(self) -> Iterator[Any]:
        worker = get_worker_info()
        return self._source(random.Random(f"{self._seed}/{worker.id if worker else 0}"))


def loader(source: Callable[[random.Random], Iterator[Any]], seed: str, workers: int) -> DataLoader[Any]:
    return DataLoader(
        _Stream(source, seed),
        batch_size=None,
        num_workers=workers,
        multiprocessing_context="fork" if workers else None,  # the sources are closures over large tables
        prefetch_factor=_PREFETCHED if workers else None,
        pin_memory=torch.cuda.is_available(),
    )
