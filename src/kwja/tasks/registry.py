"""The tasks of each graph, in the order in which they decode. A new task is its file and a line here."""

from typing import Any

from kwja.tasks import (
    chunks,
    cohesion,
    dependency,
    discourse,
    entities,
    far_links,
    morphology,
    normalization,
    own_words,
    phrase_features,
    reading,
    segmentation,
    typo,
)
from kwja.tasks.base import Section, Stretch, Task, Window
from kwja.tasks.heads import Head

ON_CHARACTERS: tuple[Task[Stretch], ...] = (segmentation, normalization)
ON_WORDS: tuple[Task[Window], ...] = (morphology, entities, own_words, reading, chunks)
ON_BASE_PHRASES: tuple[Task[Window], ...] = (phrase_features, dependency, cohesion, discourse)
ON_SECTIONS: tuple[Task[Section], ...] = (far_links,)
WORD_TASKS = (*ON_WORDS, *ON_BASE_PHRASES)
TASKS: tuple[Task[Any], ...] = (*ON_CHARACTERS, *WORD_TASKS)

HEADS: dict[str, tuple[Head, ...]] = {  # by module
    "typo": typo.HEADS,
    "char": tuple(head for task in ON_CHARACTERS for head in task.HEADS),
    "word": tuple(head for task in WORD_TASKS for head in task.HEADS),
    "document": tuple(head for task in ON_SECTIONS for head in task.HEADS),  # a part of the word module, trained apart
    "pretrain": (Head("pieces", ()),),
}
