"""Running windows through a backend without holding them all."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from kwja.backends import Backend
from kwja.features.arrays import Arrays
from kwja.features.char_features import CharFeaturizer, CharWindow, char_windows, sentence_windows

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def run_char_windows(
    backend: Backend, featurize: CharFeaturizer, texts: list[str], *, by_sentence: bool = False
) -> Iterator[list[tuple[int, CharWindow, Arrays]]]:
    """Batches of windows over folded texts: each with its text's index and the model's outputs."""
    windows = (
        (index, window)
        for index, text in enumerate(texts)
        for window in (sentence_windows(text) if by_sentence else char_windows(len(text)))
    )
    for batch in batched(windows, backend.batch_size):
        outputs = backend.run(
            "characters", [featurize(texts[index][window.start : window.end]) for index, window in batch]
        )
        yield [(index, window, arrays) for (index, window), arrays in zip(batch, outputs, strict=True)]
