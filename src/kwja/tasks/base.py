"""The protocol of a task, and the three units of text that tasks work on."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from kwja.document import BasePhrase, Document, Sentence, Word
from kwja.features.arrays import Arrays
from kwja.features.document_features import DocumentInputs
from kwja.lexicon.readings import Candidate
from kwja.tasks.heads import Head
from kwja.text.layout import Passage
from kwja.text.user_dictionary import UserDictionary

Items = dict[str, set[Hashable]]  # by score name; the score is the F1 of predicted items against gold ones
Unit_contra = TypeVar("Unit_contra", contravariant=True)


class Unscored(NamedTuple):
    """An item that gives no answer. Where the gold has it, the items that start there are left out of the score."""

    start: int


class Task(Protocol[Unit_contra]):
    """What a task's file defines."""

    @property
    def NAME(self) -> str: ...

    @property
    def HEADS(self) -> tuple[Head, ...]: ...

    @property
    def GIVEN(self) -> tuple[str, ...]:
        """The tasks whose gold it gets when it is scored in the papers' setting."""

    def targets(self, unit: Unit_contra, /) -> Arrays:
        """What its heads should say of an annotated unit."""

    def decode(self, unit: Unit_contra, outputs: Arrays, /) -> None:
        """Write its layer into the unit, which has those of the tasks before it in the registry."""

    def items(self, document: Document, /) -> Items: ...

    def marked(self, document: Document, /) -> Iterable[Head]:
        """The heads for which a KNP document shows that its file is labelled."""


@dataclass
class Stretch:
    """The text that the char model reads at once, and the sentences that are found in it."""

    passage: Passage
    sentences: list[Sentence] = field(default_factory=list)
    is_one_sentence: bool = False
    user_dictionary: UserDictionary | None = None
    own_words: list[tuple[int, int]] = field(default_factory=list)  # in graphemes: those of the user's dictionary
    bounds: list[int] = field(default_factory=list)  # in graphemes: where each word starts, and the last one ends


@dataclass
class Window:
    """Sentences that are decoded at once. The first `context` of them are analysed already, and may be linked to."""

    sentences: list[Sentence]
    context: int = 0
    heads: Mapping[str, Head] = field(default_factory=dict)  # those that the model has learnt, with its own labels
    user_dictionary: UserDictionary | None = None
    candidates: Sequence[tuple[Candidate, ...]] = ()  # each word's possible readings, from the featurizer
    is_format_1: bool = False  # the model has learnt only the candidates of JUMAN, its lexicon and the rules

    @cached_property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    @cached_property
    def base_phrases(self) -> list[BasePhrase]:
        """Not to be read before the chunks are decoded."""
        return [base_phrase for sentence in self.sentences for base_phrase in sentence.base_phrases]

    @cached_property
    def first_base_phrase(self) -> int:
        return sum(len(sentence.base_phrases) for sentence in self.sentences[: self.context])

    def word_spans(self) -> Iterable[tuple[Sentence, slice]]:
        """Each sentence, with its rows in a word head's output. Words are decoded without context."""
        start = 0
        for sentence in self.sentences:
            yield sentence, slice(start, start := start + len(sentence.words))

    def base_phrase_spans(self) -> Iterable[tuple[Sentence, slice]]:
        start = self.first_base_phrase
        for sentence in self.sentences[self.context :]:
            yield sentence, slice(start, start := start + len(sentence.base_phrases))


@dataclass
class Section:
    """All that the document pass reads at once, after the windows have analysed it."""

    base_phrases: list[BasePhrase]
    inputs: DocumentInputs
    heads: Mapping[str, Head] = field(default_factory=dict)
