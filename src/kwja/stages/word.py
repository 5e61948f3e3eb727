"""The word module: from words to tags, entities, base phrases and the relations between them."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Document, Sentence
from kwja.features.arrays import Arrays
from kwja.features.word_features import WordFeaturizer
from kwja.features.word_windows import join_parts, split_long, window_spans
from kwja.stages.batching import batched
from kwja.tasks import chunks, cohesion, dependency, discourse, entities, morphology, phrase_features, reading
from kwja.tasks.base import Window
from kwja.text import parentheses
from kwja.text.user_dictionary import UserDictionary

BASE_PHRASE_TASKS = (phrase_features, dependency, cohesion, discourse)
TASKS = (morphology, reading, entities, chunks, *BASE_PHRASE_TASKS)
HEADS = tuple(head for task in TASKS for head in task.HEADS)


class Given(IntEnum):
    """How much of a document's analysis is kept. Evaluation gives gold layers; users give words."""

    WORDS = 0
    BOUNDARIES = 1  # of base phrases, but not their heads
    BASE_PHRASES = 2
    FEATURES = 3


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
        self._thresholds = bundle.manifest.thresholds
        self._backend = backend
        self._words_only = words_only
        self._user_dictionary = user_dictionary

    def __call__(self, documents: Sequence[Document], given: Given = Given.WORDS) -> None:
        reshaped = [Reshaped(document, self._featurize) for document in documents if given is Given.WORDS]
        all_windows = (window for text in reshaped or documents for window in windows(text.sentences, self._featurize))
        for batch in batched(all_windows, self._backend.batch_size):
            outputs = self._backend.run("words", [self._featurize(window.words) for window in batch])
            for window, arrays in zip(batch, outputs, strict=True):
                self._decode_words(window, arrays, given)
            if not self._words_only:
                self._analyse_base_phrases(batch, outputs, given)
        for text in reshaped:
            text.restore()

    def _decode_words(self, window: Window, outputs: Arrays, given: Given) -> None:
        morphology.decode(window, outputs)
        entities.decode(window, outputs)
        if self._user_dictionary:
            for sentence in window.sentences[window.context :]:
                self._user_dictionary.annotate(sentence)
        reading.decode(window, outputs, [self._featurize.describe(word.standard).readings for word in window.words])
        if given < Given.BASE_PHRASES:
            chunks.decode(window, outputs, keep_boundaries=given is Given.BOUNDARIES)

    def _analyse_base_phrases(self, batch: list[Window], word_outputs: list[Arrays], given: Given) -> None:
        inputs = [
            {"word_states": outputs["states"]} | self._featurize.of_base_phrases(window.sentences)
            for window, outputs in zip(batch, word_outputs, strict=True)
        ]
        for window, outputs in zip(batch, self._backend.run("base_phrases", inputs), strict=True):
            window.thresholds = self._thresholds
            for task in BASE_PHRASE_TASKS:
                if task is not phrase_features or given < Given.FEATURES:
                    task.decode(window, outputs)
