"""Discourse relations, from a clause to a later one. A clause is known by its last base phrase."""

from itertools import combinations

import numpy as np

from kwja.document import BasePhrase, Document, Link
from kwja.features.arrays import Arrays, log_softmax
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head

NO_RELATION = "談話関係なし"
_LABELS = (NO_RELATION, "原因・理由", "目的", "条件", "根拠", "対比", "逆接")
DISCOURSE = Head("discourse", _LABELS, threshold=0.4)  # [from, to, label]
NAME = "discourse"
HEADS = (DISCOURSE,)
GIVEN = ("chunks", "phrase_features")
_EXPERT_LABELS = {"逆接・譲歩": "逆接", "その他根拠": "根拠"}


def known_label(label: str) -> str | None:
    """The experts' labels carry a direction, and two have other names."""
    label = label.partition("(")[0].partition(":")[0]
    label = _EXPERT_LABELS.get(label, label)
    return label if label in DISCOURSE.index else None


def _clause_ends(window: Window) -> list[int]:
    return [index for index, base_phrase in enumerate(window.base_phrases) if base_phrase.ends_clause]


def targets(window: Window) -> Arrays:
    """A distribution, as a link's confidence may be its share of a vote."""
    base_phrases = window.base_phrases
    shares = np.zeros((len(base_phrases), len(base_phrases), len(DISCOURSE.labels)), dtype=np.float16)
    for source, target in combinations(_clause_ends(window), 2):
        for link in base_phrases[source].discourse:
            if link.target is base_phrases[target]:
                shares[source, target, DISCOURSE.index[link.label]] += link.confidence
        shares[source, target, 0] += max(1 - shares[source, target].sum(), 0)
    return DISCOURSE.gold(shares)


def decode(window: Window, outputs: Arrays) -> None:
    base_phrases = window.base_phrases
    for base_phrase in base_phrases[window.first_base_phrase :]:
        base_phrase.discourse = []
    ends = _clause_ends(window)
    if len(ends) < 2 or (head := window.heads.get(DISCOURSE.name)) is None:
        return
    probabilities = np.exp(log_softmax(outputs[DISCOURSE.name][ends][:, ends]))
    confidences = probabilities[..., 1:].max(-1)
    related = confidences > probabilities[..., 0] * head.threshold
    for source, target in np.argwhere(related).tolist():
        if source < target and ends[target] >= window.first_base_phrase:
            label = DISCOURSE.labels[1 + probabilities[source, target, 1:].argmax()]
            link = Link(label, base_phrases[ends[target]], float(confidences[source, target]))
            base_phrases[ends[source]].discourse.append(link)


def items(document: Document) -> Items:
    return {
        "discourse": {
            (base_phrase.end, link.target.end, link.label)
            for base_phrase in document.base_phrases
            for link in base_phrase.discourse
            if isinstance(link.target, BasePhrase) and link.label != NO_RELATION
        }
    }


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any(unit.discourse for unit in document.base_phrases) else ()
