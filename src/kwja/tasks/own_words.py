"""The words of the user's dictionary, which overrule the tags and entities that the model has given them."""

from kwja.document import Document
from kwja.features.arrays import Arrays
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head

NAME = "own_words"
HEADS: tuple[Head, ...] = ()
GIVEN: tuple[str, ...] = ()


def targets(window: Window) -> Arrays:
    return {}


def decode(window: Window, outputs: Arrays) -> None:
    if window.user_dictionary:
        for sentence in window.sentences:
            window.user_dictionary.annotate(sentence)


def items(document: Document) -> Items:
    return {}


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS
