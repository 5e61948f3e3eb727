"""Named entities: BIO tags under a CRF. The classes are IREX's eight, and any more that a model was taught."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from kwja.document import Document, Entity, Word
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.tasks.alphanumerics import HOUR, ON_THE_HOUR
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head
from kwja.tasks.number_phrases import DATE
from kwja.text.folding import fold


def tags_of(classes: Iterable[str]) -> tuple[str, ...]:
    return ("O", *(f"{mark}-{name}" for name in classes for mark in "BI"))


def classes_of(tags: Sequence[str]) -> tuple[str, ...]:
    return tuple(tag[2:] for tag in tags if tag[0] == "B")


IREX = ("ORGANIZATION", "PERSON", "LOCATION", "ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT")
ENTITIES = Head("entities", tags_of(IREX), "word", extensible=True)
NAME = "entities"
HEADS = (ENTITIES,)
GIVEN = ("chunks",)
TRANSITIONS = "entity_transitions"  # [from, to]; a sentence starts and ends as if beside an O
_ADDRESS = re.compile(r"://|\w[@＠]\w")
_MAY_BE_SETTLED = re.compile(r"\d{4}[-/－／]\d|\d[:：]\d\d")
_TIME, _TO = f"{HOUR}:[0-5][0-9]", "(?: ?[-‐–−~〜] ?|から)"
# Another pair of figures may be a ratio, a score or a verse.
_TIME_OF_DAY = re.compile(f"(?<![0-9:+])(?:({_TIME}){_TO}({_TIME})|({ON_THE_HOUR.pattern}))(?![0-9:])")


@cache
def forbidden(tags: tuple[str, ...]) -> Array:
    """[from, to]"""
    return np.array([[to[0] == "I" and to[2:] != source[2:] for to in tags] for source in tags])


def targets(window: Window) -> Arrays:
    tags = {
        word: f"{'I' if index else 'B'}-{entity.label}"
        for sentence in window.sentences
        for entity in sentence.entities
        for index, word in enumerate(entity.words)
    }
    return window.heads.get(ENTITIES.name, ENTITIES).one_of([tags.get(word, "O") for word in window.words])


def decode(window: Window, outputs: Arrays) -> None:
    if ENTITIES.name not in window.heads:
        return
    tags, emissions = window.heads[ENTITIES.name].labels, log_softmax(outputs[ENTITIES.name])
    for sentence, rows in window.word_spans():
        if _MAY_BE_SETTLED.search(sentence.text):
            _settle_figures(sentence.words, emissions[rows], tags)
    if addresses := [row for row, word in enumerate(window.words) if _ADDRESS.search(word.text)]:
        emissions[np.ix_(addresses, [tag[2:] in IREX for tag in tags])] = -np.inf
    # Where O leads by more than the transitions could make up, it is on the best path: search only between those.
    margin = _decisive_margin(outputs[TRANSITIONS][~forbidden(tags)])
    unsettled = (emissions[:, 0] - emissions[:, 1:].max(-1) < margin).tolist()
    transitions = np.where(forbidden(tags), -np.inf, outputs[TRANSITIONS])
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


def _settle_figures(words: list[Word], emissions: Array, tags: tuple[str, ...]) -> None:
    """2026/4/1 is a date wherever it stands, and 9:00 and both ends of 7:15〜8:45 are times."""
    texts = [fold(word.text) for word in words]
    text, row_at = "".join(texts), {start: row for row, start in enumerate(accumulate(map(len, texts), initial=0))}
    spans = [("DATE", *date.span()) for date in DATE.finditer(text) if date[2] != "."]  # with dots, perhaps a version
    spans += [("TIME", *time.span(group)) for time in _TIME_OF_DAY.finditer(text) for group in (1, 2, 3) if time[group]]
    for label, start, end in spans:
        if f"B-{label}" in tags and start in row_at and end in row_at:
            rows = emissions[row_at[start] : row_at[end]]
            begins, goes_on = tags.index(f"B-{label}"), tags.index(f"I-{label}")
            may_go_on = label == "TIME" and rows[0].argmax() == goes_on  # 午前9:00
            rows[:] = -np.inf
            rows[0, begins] = rows[0 if may_go_on else 1 :, goes_on] = 0


def _decisive_margin(transitions: Array) -> float:
    # Forcing an O into an entity also turns the I after it into a B, so this is generous rather than a strict bound.
    return 4.0 + 2 * float(np.ptp(transitions))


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
        label = window.heads[ENTITIES.name].labels[tag]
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


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if document.entities else ()
