"""What the tasks share."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from kwja.document import BasePhrase, Sentence, Word
from kwja.features.arrays import Array

Items = dict[str, set[Hashable]]  # by score name; the score is the F1 of predicted items against gold ones


@dataclass(frozen=True)
class Head:
    """An output of a network. One at a level is a plain classifier there; the others are built by name."""

    name: str
    labels: tuple[str, ...]
    level: Literal["character", "word", "base_phrase"] | None = None
    multilabel: bool = False

    @cached_property
    def index(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self.labels)}

    def one_of(self, labels: Sequence[str | None]) -> dict[str, Array]:
        """A target with a row a label, True where right. A row without a known label is left out of the loss."""
        target = np.zeros((len(labels), len(self.labels)), dtype=bool)
        for row, label in enumerate(labels):
            if label in self.index:
                target[row, self.index[label]] = True
        return self.gold(target)

    def some_of(self, label_sets: Sequence[Iterable[str]]) -> dict[str, Array]:
        """A multilabel target: 2 for yes, 1 for no, and 0 where it is left out of the loss."""
        target = np.ones((len(label_sets), len(self.labels)), dtype=np.uint8)
        for row, labels in enumerate(label_sets):
            target[row, [self.index[label] for label in labels if label in self.index]] = 2
        return self.gold(target)

    def gold(self, target: Array) -> dict[str, Array]:
        return {f"{self.name}.gold": target}


@dataclass
class Window:
    """The sentences that the word model reads at once. The first `context` of them are analysed already."""

    sentences: list[Sentence]
    context: int = 0
    thresholds: dict[str, float] = field(default_factory=dict)

    @cached_property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    @cached_property
    def base_phrases(self) -> list[BasePhrase]:
        """Not to be read before the chunks are decoded."""
        return [base_phrase for sentence in self.sentences for base_phrase in sentence.base_phrases]

    @cached_property
    def first_word(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences[: self.context])

    @cached_property
    def first_base_phrase(self) -> int:
        return sum(len(sentence.base_phrases) for sentence in self.sentences[: self.context])

    def word_spans(self) -> Iterable[tuple[Sentence, slice]]:
        """Each sentence to analyse, with its rows in a word head's output."""
        start = self.first_word
        for sentence in self.sentences[self.context :]:
            yield sentence, slice(start, start := start + len(sentence.words))

    def base_phrase_spans(self) -> Iterable[tuple[Sentence, slice]]:
        start = self.first_base_phrase
        for sentence in self.sentences[self.context :]:
            yield sentence, slice(start, start := start + len(sentence.base_phrases))
