"""A network's outputs, their labels, and the form of their targets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from kwja.features.arrays import Array, Arrays

NO, YES, OPEN = 1, 2, 3  # in a multilabel target, where 0 is left out of the loss
_NEVER = -1e4


@dataclass(frozen=True)
class Head:
    """An output of a network. One at a level is a plain classifier there; the others are built by name."""

    name: str
    labels: tuple[str, ...]
    level: Literal["character", "word", "base_phrase"] | None = None
    multilabel: bool = False
    label_axis: int = -1
    extensible: bool = False  # a model may have labels of its own
    threshold: float | None = None  # until dev chooses one: an answer must be this many times as likely as none

    @cached_property
    def index(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self.labels)}

    def one_of(self, labels: Sequence[str | None]) -> Arrays:
        """A target with a row a label, True where right. A row without a known label is left out of the loss."""
        target = np.zeros((len(labels), len(self.labels)), dtype=bool)
        for row, label in enumerate(labels):
            if label in self.index:
                target[row, self.index[label]] = True
        return self.gold(target)

    def some_of(self, label_sets: Sequence[Iterable[str]]) -> Arrays:
        target = np.full((len(label_sets), len(self.labels)), NO, dtype=np.uint8)
        for row, labels in enumerate(label_sets):
            target[row, [self.index[label] for label in labels if label in self.index]] = YES
        return self.gold(target)

    def gold(self, target: Array) -> Arrays:
        return {f"{self.name}.gold": target}


def leave_open(target: Array, rows: Array) -> None:
    """Say that the answers in `rows` are unknown. Training then keeps there what the starting model says."""
    target[rows & target.any(-1)] = True if target.dtype == bool else OPEN if target.dtype == np.uint8 else -1


class Inventory:
    """The heads that a model has learnt. Its manifest names their labels, which need not be the code's."""

    def __init__(
        self,
        heads: Iterable[Head],
        labels: Mapping[str, Sequence[str]] | None = None,
        thresholds: Mapping[str, float] | None = None,
    ) -> None:
        """Without `labels`, all of `heads` as they are."""
        self.heads: dict[str, Head] = {}
        self._columns: dict[str, Array] = {}
        for head in heads:
            own = head.labels if labels is None else labels.get(head.name)
            if own is None:
                continue
            if tuple(own) != head.labels and not head.extensible:
                self._columns[head.name] = np.array([own.index(each) if each in own else -1 for each in head.labels])
            self.heads[head.name] = replace(
                head,
                labels=tuple(own) if head.extensible else head.labels,
                threshold=(thresholds or {}).get(head.name, head.threshold),
            )

    def arrange(self, outputs: Arrays) -> Arrays:
        """Put logits in the order of the code's labels. A label that the model lacks never wins."""
        for name in self._columns.keys() & outputs.keys():
            columns, axis = self._columns[name], self.heads[name].label_axis
            logits = np.where(columns < 0, _NEVER, np.moveaxis(outputs[name], axis, -1)[..., columns])
            outputs = outputs | {name: np.moveaxis(logits, -1, axis)}
        return outputs
