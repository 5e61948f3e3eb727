"""The word module: from words to tags, entities, base phrases and the relations between them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Document, Sentence
from kwja.features import document_features
from kwja.features.arrays import Arrays, concatenate
from kwja.features.document_features import Evidence
from kwja.features.word_features import WordFeaturizer
from kwja.features.word_windows import join_parts, split_long, window_spans
from kwja.stages.batching import batched
from kwja.tasks import far_links, registry
from kwja.tasks.base import Section, Task, Window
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


def windows(sentences: list[Sentence], featurize: WordFeaturizer) -> Iterator[Window]:
    for start, first, end in window_spans([featurize.count_tokens(sentence.words) for sentence in sentences]):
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
        evidence = self.read_windows([text.sentences for text in texts], given)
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

    def read_windows(self, texts: list[list[Sentence]], given: Collection[str] = ()) -> list[list[Evidence]]:
        """Everything but the document pass. Gives what that needs of each text's windows."""
        on_words, on_base_phrases = (
            self._chosen(tasks, given) for tasks in (registry.ON_WORDS, registry.ON_BASE_PHRASES)
        )
        evidence: list[list[Evidence]] = [[] for _ in texts]
        owned = (
            (own, window)
            for text, own in zip(texts, evidence, strict=True)
            for window in windows(text, self._featurize)
        )
        for pairs in batched(owned, self._backend.batch_size):
            batch, inputs = [window for _, window in pairs], []
            for window in batch:
                window.heads, window.user_dictionary = self._inventory.heads, self._user_dictionary
                window.is_format_1 = self._is_format_1
                arrays, window.candidates = self._featurize(window.words)
                inputs.append(arrays)
            outputs = self._run("words", inputs, batch, on_words)
            if self._words_only:
                continue
            inputs = [
                {"word_states": arrays["states"]} | self._featurize.of_base_phrases(window.sentences)
                for window, arrays in zip(batch, outputs, strict=True)
            ]
            for (own, window), arrays in zip(
                pairs, self._run("base_phrases", inputs, batch, on_base_phrases), strict=True
            ):
                if "phrase_states" in arrays:  # the graphs of format 1 lack them, and have no document pass
                    own.append(far_links.evidence(window, arrays))
        return evidence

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

    def _run(self, graph: str, inputs: list[Arrays], batch: list[Window], tasks: list[Task[Window]]) -> list[Arrays]:
        outputs = list(map(self._inventory.arrange, self._backend.run(graph, inputs)))
        for window, arrays in zip(batch, outputs, strict=True):
            for task in tasks:
                task.decode(window, arrays)
        return outputs
