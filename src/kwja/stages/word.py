"""The word module: from words to tags, entities, base phrases and the relations between them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Document, Sentence
from kwja.features import document_features
from kwja.features.arrays import Array, concatenate
from kwja.features.document_features import Evidence
from kwja.features.referents import paragraphs
from kwja.features.word_features import WordFeaturizer
from kwja.features.word_windows import join_parts, split_long, window_spans
from kwja.stages.batching import batched
from kwja.tasks import far_links, registry
from kwja.tasks.base import Section, Task, Window
from kwja.tasks.entities import TRANSITIONS
from kwja.text import parentheses
from kwja.text.user_dictionary import UserDictionary

Unit = TypeVar("Unit")
_OF_A_SECTION, _OF_ROWS = (
    ("phrase_states", "phrase_traits", "window_scores"),
    ("referents", "pair_traits", "window_scores"),
)
_ROWS = 64


class Reshaped:
    """A document as the model reads it: parentheses cut out, and over-long sentences in parts."""

    def __init__(self, document: Document, featurize: WordFeaturizer) -> None:
        self._document = document
        self._asides = {sentence: parentheses.cut(sentence) for sentence in document.sentences}
        self._parts = {
            sentence: split_long(sentence, featurize.count_tokens)
            for host, asides in self._asides.items()
            for sentence in (host, *(aside.sentence for aside in asides))
        }
        self.sentences = [part for parts in self._parts.values() for part in parts]

    def restore(self) -> None:
        for sentence, parts in self._parts.items():
            join_parts(sentence, parts)
        if any(self._asides.values()):
            parentheses.splice_all(self._asides)


def windows(sentences: list[Sentence], featurize: WordFeaturizer, text: str = "") -> Iterator[Window]:
    sizes = [featurize.count_tokens(sentence.words) for sentence in sentences]
    numbers = paragraphs(text, [sentence.start for sentence in sentences]) if len(sentences) > 1 else [0]
    for start, first, end in window_spans(sizes, list(numbers)):
        yield Window(sentences[start:end], first - start)


def section_of(text: str, sentences: list[Sentence], evidence: list[Evidence]) -> Section:
    units = [unit for sentence in sentences for unit in sentence.base_phrases]
    return Section(units, document_features.featurize(text, sentences, evidence))


def _may_omit(sentences: list[Sentence]) -> bool:
    """A lone clause has nothing for the document pass to add."""
    return len(sentences) > 1 or any(sum(unit.has("用言") for unit in each.base_phrases) > 1 for each in sentences)


class WordStage:
    def __init__(
        self,
        bundle: Bundle,
        backend: Backend,
        *,
        words_only: bool = False,
        user_dictionary: UserDictionary | None = None,
    ) -> None:
        self._featurize = WordFeaturizer(bundle.tokenizer, bundle.lexicon)
        self._inventory = bundle.inventory
        self._heads = {*bundle.manifest.labels, *bundle.manifest.untrained}
        self._is_format_1 = bundle.manifest.format_version == 1
        self._backend = backend
        self._words_only = words_only
        self._user_dictionary = user_dictionary

    def __call__(self, documents: Sequence[Document], given: Collection[str] = ()) -> None:
        """`given` names the tasks whose layers the documents have already. Base phrases that they have are kept."""
        texts = [document if document.base_phrases else Reshaped(document, self._featurize) for document in documents]
        evidence = self.read_windows(
            [(one.text, own.sentences) for one, own in zip(documents, texts, strict=True)], given
        )
        if on_sections := [] if self._words_only else self._chosen(registry.ON_SECTIONS, given):
            found = zip(documents, texts, evidence, strict=True)
            sections = (
                section_of(document.text, text.sentences, own)
                for document, text, own in found
                if _may_omit(text.sentences)
            )
            for batch in batched(sections, self._backend.batch_size):
                self._read_sections(batch, on_sections)
        for text in texts:
            if isinstance(text, Reshaped):
                text.restore()

    def read_windows(
        self, texts: list[tuple[str, list[Sentence]]], given: Collection[str] = ()
    ) -> list[list[Evidence]]:
        """Everything but the document pass. Gives what that needs of each text's windows."""
        on_words, on_base_phrases = (
            self._chosen(tasks, given) for tasks in (registry.ON_WORDS, registry.ON_BASE_PHRASES)
        )
        evidence: list[list[Evidence]] = [[] for _ in texts]
        states: dict[Sentence, Array] = {}
        owned = (
            (own, window)
            for (text, sentences), own in zip(texts, evidence, strict=True)
            for window in windows(sentences, self._featurize, text)
        )
        for pairs in batched(owned, self._backend.batch_size):
            states |= self._read_words([window.sentences[window.context :] for _, window in pairs], on_words)
            if self._words_only:
                continue
            inputs = [
                {"word_states": np.concatenate([states[sentence] for sentence in window.sentences])}
                | self._featurize.of_base_phrases(window.sentences)
                for _, window in pairs
            ]
            for (own, window), scored in zip(pairs, self._backend.run("base_phrases", inputs), strict=True):
                window.heads, outputs = self._inventory.heads, self._inventory.arrange(scored)
                for task in on_base_phrases:
                    task.decode(window, outputs)
                if "phrase_states" in outputs:  # the graphs of format 1 lack them, and have no document pass
                    own.append(far_links.evidence(window, outputs))
        return evidence

    def _read_words(self, groups: list[list[Sentence]], tasks: list[Task[Window]]) -> dict[Sentence, Array]:
        """Gives each sentence's states. The encoder reads a group at a time, and all are decoded at once."""
        inputs = [self._featurize([word for sentence in group for word in sentence.words]) for group in groups]
        scored = self._backend.run("words", [arrays for arrays, _ in inputs])
        outputs = self._inventory.arrange(concatenate(scored) | {TRANSITIONS: scored[0][TRANSITIONS]})
        window = Window(
            list(chain.from_iterable(groups)),
            heads=self._inventory.heads,
            user_dictionary=self._user_dictionary,
            candidates=[choices for _, own in inputs for choices in own],
            is_format_1=self._is_format_1,
        )
        for task in tasks:
            task.decode(window, outputs)
        return {sentence: outputs["states"][rows] for sentence, rows in window.word_spans()}

    def _read_sections(self, sections: list[Section], tasks: list[Task[Section]]) -> None:
        """Pairs are scored a few rows at a time, as those of a whole section would take much memory."""
        inputs = [section.inputs.arrays for section in sections]
        read = self._backend.run("document", [{name: arrays[name] for name in _OF_A_SECTION} for arrays in inputs])
        parts = [
            [
                {"sources": states["sources"][rows], "targets": states["targets"]}
                | {name: arrays[name][rows] for name in _OF_ROWS}
                for start in range(0, len(arrays["referents"]), _ROWS)
                for rows in [slice(start, start + _ROWS)]
            ]
            for arrays, states in zip(inputs, read, strict=True)
        ]
        outputs = iter(self._backend.run("far_links", list(chain.from_iterable(parts))))
        for section, own in zip(sections, parts, strict=True):
            section.heads, scored = self._inventory.heads, concatenate(list(islice(outputs, len(own))))
            for task in tasks:
                task.decode(section, self._inventory.arrange(scored))

    def _chosen(self, tasks: Sequence[Task[Unit]], given: Collection[str]) -> list[Task[Unit]]:
        """A model that is older than a task has no head for it."""
        return [
            task for task in tasks if task.NAME not in given and all(head.name in self._heads for head in task.HEADS)
        ]
