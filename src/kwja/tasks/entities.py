"""Named entities of the eight IREX classes: BIO tags under a CRF."""

import numpy as np

from kwja.document import Document, Entity
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.tasks.base import Head, Items, Window

CLASSES = ("ORGANIZATION", "PERSON", "LOCATION", "ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT")
ENTITIES = Head("entities", ("O", *(f"{mark}-{name}" for name in CLASSES for mark in "BI")), "word")
HEADS = (ENTITIES,)
TRANSITIONS = "entity_transitions"  # [from, to]; a sentence starts and ends as if beside an O
FORBIDDEN = np.array([[to[0] == "I" and to[2:] != source[2:] for to in ENTITIES.labels] for source in ENTITIES.labels])


def targets(window: Window) -> Arrays:
    tags = {
        word: f"{'I' if index else 'B'}-{entity.label}"
        for sentence in window.sentences
        for entity in sentence.entities
        for index, word in enumerate(entity.words)
    }
    return ENTITIES.one_of([tags.get(word, "O") for word in window.words])


def decode(window: Window, outputs: Arrays) -> None:
    emissions = log_softmax(outputs[ENTITIES.name])
    transitions = outputs[TRANSITIONS]
    # Where O leads by more than the transitions could make up, it is on the best path: search only between those.
    unsettled = (emissions[:, 0] - emissions[:, 1:].max(-1) < _decisive_margin(transitions)).tolist()
    transitions = np.where(FORBIDDEN, -np.inf, transitions)
    for sentence, rows in window.word_spans():
        sentence.entities = []
        start = rows.start
        for end in range(rows.start, rows.stop + 1):
            if end < rows.stop and unsettled[end]:
                continue
            if start < end:
                path = viterbi(emissions[start:end], transitions)
                sentence.entities += _entities(window, start, path, emissions)
            start = end + 1


def _decisive_margin(transitions: Array) -> float:
    # Forcing an O into an entity also turns the I after it into a B, so this is generous rather than a strict bound.
    return 4.0 + 2 * float(np.ptp(transitions[~FORBIDDEN]))


def viterbi(emissions: Array, transitions: Array) -> list[int]:
    """The best tags for `emissions` [W, C], between two Os."""
    scores = [transitions[0] + emissions[0]]
    for row in emissions[1:]:
        scores.append((scores[-1][:, None] + transitions).max(0) + row)
    path = [0]
    for score in reversed(scores):
        path.append(int((score + transitions[:, path[-1]]).argmax()))
    return path[:0:-1]


def _entities(window: Window, offset: int, path: list[int], emissions: Array) -> list[Entity]:
    entities: list[Entity] = []
    for index, tag in enumerate(path, offset):
        label = ENTITIES.labels[tag]
        if label[0] == "B":
            entities.append(Entity(label[2:], []))
        if tag:
            entities[-1].words.append(window.words[index])
            entities[-1].confidence = min(entities[-1].confidence, float(np.exp(emissions[index, tag])))
    for entity in entities:
        visible = [index for index, word in enumerate(entity.words) if not word.text.isspace()]
        entity.words = entity.words[visible[0] : visible[-1] + 1] if visible else []
    return [entity for entity in entities if entity.words]


def items(document: Document) -> Items:
    return {"ner": {(entity.start, entity.end, entity.label) for entity in document.entities}}
