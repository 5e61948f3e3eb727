"""Predicate-argument structures, bridging and coreference: each slot selects a base phrase, an exophor or nothing."""

import re
from collections.abc import Iterator

import numpy as np

from kwja.document import BasePhrase, Document, Link
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head

CASES = ("ガ", "ヲ", "ニ", "ガ２", "デ", "ト", "時間")
EXOPHORS = ("著者", "読者", "不特定:人", "不特定:物")
SPECIALS = 1 + len(EXOPHORS)  # the columns of each head: nothing, the exophors, then the base phrases
ARGUMENTS = Head("arguments", CASES, label_axis=1, threshold=0.8)  # [base phrase, label, column]
BRIDGING = Head("bridging", ("ノ",), label_axis=1, threshold=0.5)
COREFERENCE = Head("coreference", ("=",), label_axis=1, threshold=0.55)
NAME = "cohesion"
HEADS = (ARGUMENTS, BRIDGING, COREFERENCE)
GIVEN = ("chunks", "phrase_features")

_NOMINAL_PREDICATES = frozenset(("非用言格解析:動", "非用言格解析:形"))
_PREDICATES = _NOMINAL_PREDICATES | {"用言:動", "用言:形", "用言:判"}
_COREFERENT = ("=", "=構")
_ACCEPTED_AS = {"判ガ": "ガ", "ノ？": "ノ", "=構": "="}
_EXOPHOR_NUMBER = re.compile(r"\d+$")

Referent = BasePhrase | str


def is_target(head: Head, base_phrase: BasePhrase) -> bool:
    features = base_phrase.features
    if head is ARGUMENTS:
        return not _PREDICATES.isdisjoint(features)
    return "体言" in features and (head is COREFERENCE or _NOMINAL_PREDICATES.isdisjoint(features))


def chains(
    base_phrases: list[BasePhrase], stand_ins: dict[BasePhrase, BasePhrase] | None = None
) -> dict[Referent, list[Referent]]:
    """The coreference chain of each referent that is in one. A base phrase's stand-in takes over its links."""
    stand_ins = stand_ins or {}
    chain_of: dict[Referent, list[Referent]] = {}
    for base_phrase in base_phrases:
        for link in base_phrase.links:
            if link.label not in _COREFERENT:
                continue
            source = stand_ins.get(base_phrase, base_phrase)
            chain = chain_of.setdefault(source, [source])
            if (
                isinstance(link.target, str)
                and link.target.startswith("不特定")
                and link.target[-1] not in "0123456789０１２３４５６７８９"
            ):
                chain.append(link.target)  # someone unspecified is a different one each time, unless numbered
                continue
            target = link.target if isinstance(link.target, str) else stand_ins.get(link.target, link.target)
            other = chain_of.setdefault(target, [target])
            if other is not chain:
                other += chain
                chain_of.update({member: other for member in chain if chain_of.get(member) is chain})
    return chain_of


def right_answers(
    head: Head, base_phrase: BasePhrase, chain_of: dict[Referent, list[Referent]]
) -> Iterator[tuple[int, set[Referent], bool]]:
    """For each gold link: its slot, what fills it, and whether it must be filled.

    As in scoring, any coreferent of a gold answer is right, and so is a loose (≒) answer.
    """
    for link in base_phrase.links + ([Link("=", base_phrase)] if head is COREFERENCE else []):
        label = link.label.removesuffix("≒")
        if (slot := head.index.get(_ACCEPTED_AS.get(label, label))) is not None:
            chain = chain_of.get(link.target, [link.target])
            right = {_EXOPHOR_NUMBER.sub("", each) if isinstance(each, str) else each for each in chain}
            yield slot, right, link.label in head.labels


def targets(window: Window) -> Arrays:
    base_phrases = window.base_phrases
    chain_of = chains(base_phrases)
    referents: list[Referent] = [*EXOPHORS, *base_phrases]
    columns = {referent: column for column, referent in enumerate(referents, 1)}
    sentence_ends = np.cumsum([len(sentence.base_phrases) for sentence in window.sentences])
    arrays: Arrays = {}
    for head in HEADS:
        target = np.zeros((len(base_phrases), len(head.labels), SPECIALS + len(base_phrases)), dtype=bool)
        for row, base_phrase in enumerate(base_phrases):
            if not is_target(head, base_phrase):
                continue
            end = row if head is COREFERENCE else sentence_ends[sentence_ends.searchsorted(row, side="right")]
            target[row, :, 0] = True
            for slot, right, is_strict in right_answers(head, base_phrase, chain_of):
                for column in filter(None, map(columns.get, right)):
                    if column < SPECIALS + end and column != SPECIALS + row:
                        target[row, slot, column] = True
                        target[row, slot, 0] &= not is_strict
        arrays |= head.gold(target)
    return arrays


def decode(window: Window, outputs: Arrays) -> None:
    """Follows `phrase_features.decode`, whose features say which base phrases are targets."""
    base_phrases = window.base_phrases
    referents: list[Referent] = [*EXOPHORS, *base_phrases]
    for base_phrase in base_phrases[window.first_base_phrase :]:
        base_phrase.links = []
    for head in HEADS:
        rows = [row for row in range(window.first_base_phrase, len(base_phrases)) if is_target(head, base_phrases[row])]
        if not rows or head.name not in window.heads:
            continue
        probabilities: Array = np.exp(log_softmax(outputs[head.name][rows]))
        best, confidences = probabilities[..., 1:].argmax(-1), probabilities[..., 1:].max(-1)
        filled = np.nonzero(confidences > probabilities[..., 0] * window.heads[head.name].threshold)
        for row, slot, column, confidence in zip(
            filled[0].tolist(), filled[1].tolist(), best[filled].tolist(), confidences[filled].tolist(), strict=True
        ):
            base_phrases[rows[row]].links.append(Link(head.labels[slot], referents[column], confidence))


def items(document: Document) -> Items:
    return {}  # a link may be right in several ways: cohesion-tools scores them, in `evaluation.cohesion_scores`


def marked(document: Document) -> tuple[Head, ...]:
    labels = {link.label for unit in document.base_phrases for link in unit.links}
    return tuple(head for head in HEADS if not labels.isdisjoint(head.labels))
