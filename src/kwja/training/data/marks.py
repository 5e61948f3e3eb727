"""Which of a training document's layers are its file's own labels. The others are a model's analysis."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from kwja.document import Document
from kwja.features.arrays import Array
from kwja.tasks import entities
from kwja.tasks.heads import Head, leave_open

_KEY = "marks"  # in Document.fields
IS_KNP = "is_knp"  # in an example: whether its file has whole layers


@dataclass
class Marks:
    """A word is known by its `end` and a base phrase by its head's, which augmentation leaves alone."""

    heads: frozenset[str] = frozenset()  # labelled throughout
    slots: set[tuple[str, int, int]] = field(default_factory=set)  # of other heads: name, unit, and which of its rows
    classes: frozenset[str] = frozenset()  # of entities: all of theirs are marked
    unsure: set[int] = field(default_factory=set)  # words that may be an entity of any class

    def attach(self, document: Document) -> None:
        document.fields[_KEY] = self

    def has(self, head: Head, unit: int, row: int = 0) -> bool:
        return head.name in self.heads or (head.name, unit, row) in self.slots

    def open_the_rest(self, head: Head, target: Array, units: Sequence[int], trusted: Collection[str] = ()) -> None:
        """Leave open what the file does not say. For `trusted` heads, the analysis counts as its labels."""
        if head.name in trusted:
            return
        if head.name == entities.ENTITIES.name:
            self._open_other_classes(head, target, units)
        elif head.name not in self.heads:
            rows = range(target.shape[1] if target.ndim > 2 else 1)
            silent = np.array([[not self.has(head, unit, row) for row in rows] for unit in units])
            leave_open(target, silent.reshape(target.shape[:-1]))

    def _open_other_classes(self, head: Head, target: Array, units: Sequence[int]) -> None:
        is_other = np.array([tag[2:] not in self.classes for tag in head.labels])
        target[(target & is_other).any(-1)] = is_other
        target[[unit in self.unsure for unit in units]] = True


def marks_of(document: Document) -> Marks:
    marks: Marks = document.fields[_KEY]
    return marks
