"""Omitted arguments and coreference, decided again with the whole section in view. Overt arguments stay."""

import numpy as np

from kwja.document import Document, Link
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.features.document_features import CANDIDATES, FORBIDDEN, SPECIALS, Evidence
from kwja.tasks import cohesion
from kwja.tasks.base import Items, Section, Window
from kwja.tasks.heads import Head

FAR_ARGUMENTS = Head("far_arguments", cohesion.CASES[:3], label_axis=1, threshold=0.6)  # [base phrase, label, column]
FAR_COREFERENCE = Head("far_coreference", cohesion.COREFERENCE.labels, label_axis=1, threshold=0.6)
NAME = "far_links"
HEADS = (FAR_ARGUMENTS, FAR_COREFERENCE)
GIVEN = cohesion.GIVEN
_IN_WINDOWS = {FAR_ARGUMENTS: cohesion.ARGUMENTS, FAR_COREFERENCE: cohesion.COREFERENCE}
_SLOTS = {FAR_ARGUMENTS: slice(-1), FAR_COREFERENCE: slice(-1, None)}
_ORDER = {label: index for index, label in enumerate(each for head in cohesion.HEADS for each in head.labels)}
_SURELY_NONE = 0.85
# A text of a few sentences is like those that the windows learnt from, so they keep a share of the vote there.
_SHORT, _WINDOWS_VOTE = 50, 0.5  # base phrases


def evidence(window: Window, outputs: Arrays) -> Evidence:
    new = slice(window.first_base_phrase, None)
    logits = [outputs[near.name][new, : len(far.labels)] for far, near in _IN_WINDOWS.items()]
    return Evidence(outputs["phrase_states"][new], np.concatenate(logits, axis=1), window.first_base_phrase)


def open_slots(section: Section, head: Head) -> Array:
    """[base phrase, label]: those that this pass decides."""
    units = section.base_phrases
    # No labelled document asks about a nominal predicate, and the windows know those better.
    is_target = np.array(
        [
            unit.has("用言") if head is FAR_ARGUMENTS else cohesion.is_target(cohesion.COREFERENCE, unit)
            for unit in units
        ]
    )
    is_open: Array = is_target[:, None] & ~section.inputs.is_settled[:, _SLOTS[head]]
    return is_open


def targets(section: Section) -> Arrays:
    units, arrays = section.base_phrases, section.inputs.arrays
    chain_of, candidates = cohesion.chains(units), arrays["referents"].tolist()
    found: Arrays = {}
    for head, near in _IN_WINDOWS.items():
        is_open = open_slots(section, head)
        is_possible = arrays["window_scores"][:, _SLOTS[head]] > FORBIDDEN / 2
        target = np.zeros((len(units), len(head.labels), SPECIALS + CANDIDATES), dtype=bool)
        target[..., 0] = True
        for row in np.flatnonzero(is_open.any(-1)).tolist():
            offered: list[cohesion.Referent] = [*cohesion.EXOPHORS, *map(units.__getitem__, candidates[row])]
            for slot, right, is_strict in cohesion.right_answers(near, units[row], chain_of):
                if slot < len(head.labels):
                    columns = np.array([referent in right for referent in offered]) & is_possible[row, slot, 1:]
                    target[row, slot, 1:] |= columns
                    target[row, slot, 0] &= not (is_strict and columns.any())
        found |= head.gold(target & is_open[..., None])
    return found


def decode(section: Section, outputs: Arrays) -> None:
    """Mentions of one thing pool their probability, so coreference comes first."""
    units, candidates = section.base_phrases, section.inputs.arrays["referents"]
    things = section.inputs.names.copy()  # the exophors are -1 to -4
    for head in (FAR_COREFERENCE, FAR_ARGUMENTS):
        is_open = open_slots(section, head)
        for unit, own in zip(units, is_open.tolist(), strict=True):
            if unit.links:
                unit.links = [
                    link for link in unit.links if link.label not in head.index or not own[head.index[link.label]]
                ]
        logits = outputs[head.name]
        if len(units) <= _SHORT:
            logits = logits + _WINDOWS_VOTE * (section.inputs.arrays["window_scores"][:, _SLOTS[head]] - logits)
        probabilities = np.exp(log_softmax(logits))
        rows, slots = np.nonzero(is_open & (probabilities[..., 0] < _SURELY_NONE))
        nothing, shares = probabilities[rows, slots, 0], probabilities[rows, slots, 1:]
        offered = np.concatenate([np.tile(-np.arange(1, SPECIALS), (len(rows), 1)), things[candidates[rows]]], axis=1)
        pooled = ((offered[:, :, None] == offered[:, None]) @ shares[..., None])[..., 0]
        best = (pooled + 1e-3 * shares).argmax(-1)
        confidences = pooled[np.arange(len(rows)), best].clip(max=1)
        linked = np.flatnonzero(confidences > nothing * section.heads[head.name].threshold)
        for row, slot, column, confidence in zip(
            *(each[linked].tolist() for each in (rows, slots, best, confidences)), strict=True
        ):
            index = candidates[row, column - SPECIALS + 1] if column >= SPECIALS - 1 else None
            target = cohesion.EXOPHORS[column] if index is None else units[index]
            units[row].links.append(Link(head.labels[slot], target, confidence))
            units[row].links.sort(key=lambda link: _ORDER[link.label])
            if head is FAR_COREFERENCE:
                things[row] = -1 - column if index is None else things[index]


def items(document: Document) -> Items:
    return cohesion.items(document)


def marked(document: Document) -> tuple[Head, ...]:
    return tuple(far for far, near in _IN_WINDOWS.items() if near in cohesion.marked(document))
