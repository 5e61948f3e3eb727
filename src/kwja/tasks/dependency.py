"""Dependencies between base phrases: always a tree, with every arc pointing right and none crossing."""

import math

import numpy as np

from kwja.document import Document
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head

ARCS = Head("arcs", ())  # [dependent, parent]
TYPES = Head("dependency_types", ("D", "P", "A", "I"), "base_phrase")
NAME = "dependency"
HEADS = (ARCS, TYPES)
GIVEN = ("chunks",)


def targets(window: Window) -> Arrays:
    base_phrases = window.base_phrases
    position = {base_phrase: index for index, base_phrase in enumerate(base_phrases)}
    arcs = np.zeros((len(base_phrases), len(base_phrases)), dtype=bool)
    for index, base_phrase in enumerate(base_phrases):
        if base_phrase.parent is not None and position.get(base_phrase.parent, 0) > index:
            arcs[index, position[base_phrase.parent]] = True
    return ARCS.gold(arcs) | TYPES.one_of([base_phrase.dependency_type for base_phrase in base_phrases])


def decode(window: Window, outputs: Arrays) -> None:
    arcs = log_softmax(outputs[ARCS.name])
    types = outputs[TYPES.name].argmax(-1).tolist()
    for sentence, rows in window.base_phrase_spans():
        scores = arcs[rows, rows]
        for index, parent in enumerate(best_tree(scores)):
            base_phrase = sentence.base_phrases[index]
            base_phrase.parent = sentence.base_phrases[parent]
            base_phrase.dependency_type = TYPES.labels[types[rows.start + index]]
            base_phrase.dependency_confidence = math.exp(scores[index, parent])
        sentence.base_phrases[-1].parent, sentence.base_phrases[-1].dependency_type = None, "D"


def best_tree(scores: Array) -> list[int]:
    """The parent of each node but the last, for `scores` [dependent, parent]."""
    parents: list[int] = scores[:-1].argmax(-1).tolist()
    return parents if is_tree(parents) else _search(scores)


def is_tree(parents: list[int]) -> bool:
    open_parents: list[int] = []
    for index, parent in enumerate(parents):
        while open_parents and open_parents[-1] == index:
            open_parents.pop()
        if parent <= index or (open_parents and parent > open_parents[-1]):
            return False
        open_parents.append(parent)
    return True


def _search(scores: Array) -> list[int]:
    """best[i, j] scores nodes i..j headed by j: its leftmost child k heads i..k, and j heads the rest."""
    size = len(scores)
    best = np.zeros((size, size))
    leftmost_child = np.zeros((size, size), dtype=int)
    for width in range(1, size):
        starts = np.arange(size - width)[:, None]
        children, ends = starts + np.arange(width), starts + width
        totals = best[starts, children] + scores[children, ends] + best[children + 1, ends]
        best[starts, ends] = totals.max(-1, keepdims=True)
        leftmost_child[starts, ends] = starts + totals.argmax(-1, keepdims=True)
    parents = [0] * (size - 1)
    spans = [(0, size - 1)]
    while spans:
        start, end = spans.pop()
        if start < end:
            child = int(leftmost_child[start, end])
            parents[child] = end
            spans += [(start, child), (child + 1, end)]
    return parents


def items(document: Document) -> Items:
    arcs = [
        (
            base_phrase.start,
            base_phrase.end,
            base_phrase.parent and base_phrase.parent.start,
            base_phrase.dependency_type,
        )
        for base_phrase in document.base_phrases
    ]
    return {"las": set(arcs), "uas": {arc[:3] for arc in arcs}}


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any(unit.parent for unit in document.base_phrases) else ()
