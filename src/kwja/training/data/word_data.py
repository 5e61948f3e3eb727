"""Examples for the word module, and for pretraining its encoder."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
from tokenizers import Tokenizer

from kwja.document import Word
from kwja.features.arrays import Array, Arrays
from kwja.features.vocabulary import MASK
from kwja.features.word_features import WordFeaturizer
from kwja.lexicon import dictionary
from kwja.lexicon.readings import Lexicon
from kwja.stages.word import windows
from kwja.tasks import cohesion, phrase_features, reading, registry
from kwja.tasks.base import Window
from kwja.tasks.heads import Head, leave_open
from kwja.training.data import augment
from kwja.training.data.corpus import Corpus
from kwja.training.data.marks import IS_KNP, Marks, marks_of
from kwja.training.data.raw_text import RawText
from kwja.training.data.vocabularies import fold_text
from kwja.training.settings import Settings

_FOLDS = 5
_COMMONEST_TO_RARE = 90
_JOINED_SHARE = 0.12
_PRETRAIN_WORDS = 110
_MASKED_SHARE = 0.2


def count_readings(corpus: Corpus, inherited: Lexicon) -> tuple[Lexicon, list[Lexicon]]:
    """The model's lexicon, and one for each fold of the corpus that leaves that fold out.

    A document must not find its own readings in the lexicon, or the model would learn to trust it blindly.
    """
    counts = [
        reading.count_readings(
            word
            for document in map(corpus.__getitem__, range(fold, len(corpus), _FOLDS))
            for word in document.words
            if marks_of(document).has(reading.READING, word.end)
        )
        for fold in range(_FOLDS)
    ]
    known = Counter({(surface, text): count for surface, seen in inherited.items() for text, count in seen.items()})
    # The larger count stands, so that training on the same corpus again changes nothing.
    everything = sum(counts, Counter[tuple[str, str]]()) | known
    return reading.build_lexicon(everything), [reading.group_readings(everything - own) for own in counts]


class WordExamples:
    def __init__(
        self, corpus: Corpus, tokenizer: Tokenizer, lexicons: list[Lexicon], heads: dict[str, Head], settings: Settings
    ) -> None:
        self._corpus, self._heads, self._settings = corpus, heads, settings
        self._featurizers = [WordFeaturizer(tokenizer, lexicon) for lexicon in lexicons]

    def __call__(self, rng: random.Random) -> Iterator[Arrays]:
        generator = np.random.default_rng(rng.getrandbits(64))
        dropout = self._settings.token_dropout * self._corpus.endless
        for index in self._corpus.order(rng):
            documents = [self._corpus[index]]
            marks = marks_of(documents[0])
            if self._settings.augment and self._corpus.endless:
                if marks.heads and rng.random() < _JOINED_SHARE:
                    other = self._corpus[rng.randrange(index % _FOLDS, len(self._corpus), _FOLDS)]
                    documents += [other] if marks_of(other) == marks else []
                for document in documents:
                    augment.rewrite(document, rng, colloquial_share=0.08)
            featurize = self._featurizers[index % len(self._featurizers)]
            for window in windows([sentence for document in documents for sentence in document.sentences], featurize):
                example = self._example(Window(window.sentences, heads=self._heads), featurize, marks)
                dropped = generator.random(len(example["token_ids"])) < dropout
                example["token_ids"][dropped & (example["token_words"] > 0)] = MASK
                yield example

    def _example(self, window: Window, featurize: WordFeaturizer, marks: Marks) -> Arrays:
        example, window.candidates = featurize(window.words)
        example |= featurize.of_base_phrases(window.sentences)
        heads = [unit.head for unit in window.base_phrases]
        for tasks, words in ((registry.ON_WORDS, window.words), (registry.ON_BASE_PHRASES, heads)):
            units = [word.end for word in words]
            for task in tasks:
                example |= task.targets(window)
                for head in task.HEADS:
                    own = self._heads.get(head.name, head)
                    marks.open_the_rest(own, example[f"{head.name}.gold"], units, self._settings.trusted)
        for head in () if marks.heads else cohesion.HEADS:
            target = example[f"{head.name}.gold"]
            leave_open(target, target[..., 0] > 0)  # a question's answer that lies outside this window
        example[IS_KNP] = np.array([bool(marks.heads)], dtype=np.float32)
        if not self._settings.nominal_predicates:
            example[f"{cohesion.ARGUMENTS.name}.gold"][[not unit.has("用言") for unit in window.base_phrases]] = False
        return example


def positive_weights(corpus: Corpus, most: float) -> Array:
    """Rare features count as much as common ones in the score, so their few examples weigh more."""
    counts = Counter(feature for document in corpus for unit in document.base_phrases for feature in unit.features)
    seen = np.array([counts[label] + 1 for label in phrase_features.FEATURES.labels], dtype=np.float32)
    weights: Array = np.sqrt(seen.max() / _COMMONEST_TO_RARE / seen).clip(1, most)
    return weights


class PretrainExamples:
    """Raw text, split by MeCab, with whole words masked."""

    def __init__(self, text: RawText, tokenizer: Tokenizer) -> None:
        self._text, self._featurize = text, WordFeaturizer(tokenizer, {})

    def __call__(self, rng: random.Random) -> Iterator[Arrays]:
        generator = np.random.default_rng(rng.getrandbits(64))
        for chunk in self._text.endless(rng):
            words = [Word(text, standard=text) for text in dictionary.tokenize(fold_text(chunk.replace("\n", "")))]
            parts = -(-len(words) // _PRETRAIN_WORDS)
            for part in range(parts):
                example = self._featurize(words[part * len(words) // parts : (part + 1) * len(words) // parts]).arrays
                token_ids, token_words, features = example["token_ids"], example["token_words"], example["features"]
                draws = np.append(1, generator.random(len(features)))
                positions = np.flatnonzero(draws[token_words] < _MASKED_SHARE).astype(np.int32)
                answers = token_ids[positions]
                token_ids[positions] = MASK
                features[draws[1:] < _MASKED_SHARE] = 0
                arrays = {"token_ids": token_ids, "token_words": token_words, "features": features}
                yield arrays | {"positions": positions, "pieces.index": answers}
