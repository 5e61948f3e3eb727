"""Examples for the word module, and for pretraining its encoder."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
from tokenizers import Tokenizer

from kwja.document import BasePhrase, Sentence, Word
from kwja.features.arrays import Array, Arrays
from kwja.features.vocabulary import MASK
from kwja.features.word_features import WordFeaturizer
from kwja.formats.gold import HAS_DISCOURSE
from kwja.lexicon import dictionary
from kwja.lexicon.readings import Lexicon
from kwja.stages.word import windows
from kwja.tasks import chunks, cohesion, dependency, discourse, entities, morphology, phrase_features, reading
from kwja.tasks.base import Window
from kwja.training.data import augment
from kwja.training.data.cache import cached
from kwja.training.data.corpus import Corpus, RawText
from kwja.training.data.vocabularies import fold_text
from kwja.training.settings import Settings

_FOLDS = 5
_JOINED_SHARE = 0.12
_PRETRAIN_WORDS = 110
_MASKED_SHARE = 0.2


class WordExamples:
    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, inherited: Lexicon, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        folds = (map(corpus.__getitem__, range(fold, len(corpus), _FOLDS)) for fold in range(_FOLDS))
        counts = cached("readings", corpus.paths, lambda: list(map(reading.count_readings, folds)))
        known = Counter({(surface, text): count for surface, seen in inherited.items() for text, count in seen.items()})
        # The larger count stands, so that training on the same corpus again changes nothing.
        everything = sum(counts, Counter[tuple[str, str]]()) | known
        self.lexicon = reading.build_lexicon(everything)
        # A document must not find its own readings in the lexicon, or the model would learn to trust it blindly.
        self._featurizers = [WordFeaturizer(tokenizer, reading.group_readings(everything - own)) for own in counts]

    def __call__(self, rng: random.Random) -> Iterator[Arrays]:
        generator = np.random.default_rng(rng.getrandbits(64))
        for index in self._corpus.endless_order(rng):
            indices = [index]
            if self._settings.augment and rng.random() < _JOINED_SHARE:
                indices.append(rng.randrange(index % _FOLDS, len(self._corpus), _FOLDS))
            documents = [self._corpus[index] for index in indices]
            for document in documents if self._settings.augment else ():
                augment.rewrite(document, rng, colloquial_share=0.06)
            labelled = {
                unit for document in documents if document.fields[HAS_DISCOURSE] for unit in document.base_phrases
            }
            featurize = self._featurizers[index % _FOLDS]
            sentences: list[Sentence] = [sentence for document in documents for sentence in document.sentences]
            for window in windows(sentences, featurize):
                example = self._example(Window(window.sentences), featurize, labelled)
                dropped = generator.random(len(example["token_ids"])) < self._settings.token_dropout
                example["token_ids"][dropped & (example["token_words"] > 0)] = MASK
                yield example

    def _example(self, window: Window, featurize: WordFeaturizer, labelled: set[BasePhrase]) -> Arrays:
        example = featurize(window.words) | featurize.of_base_phrases(window.sentences)
        for task in (morphology, entities, chunks, phrase_features, dependency):
            example |= task.targets(window)
        example |= reading.targets(window, [featurize.describe(word.standard).readings for word in window.words])
        example |= cohesion.targets(window, self._settings.nominal_predicates)
        return example | discourse.targets(window, labelled)


def positive_weights(corpus: Corpus) -> Array:
    """Rare features count as much as common ones in the score, so their few examples weigh more."""
    counts = Counter(feature for document in corpus for unit in document.base_phrases for feature in unit.features)
    seen = np.array([counts[label] + 1 for label in phrase_features.FEATURES.labels], dtype=np.float32)
    return np.sqrt(1500 / seen).clip(1, 12)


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
                example = self._featurize(words[part * len(words) // parts : (part + 1) * len(words) // parts])
                token_ids, token_words, features = example["token_ids"], example["token_words"], example["features"]
                draws = np.append(1, generator.random(len(features)))
                positions = np.flatnonzero(draws[token_words] < _MASKED_SHARE).astype(np.int32)
                answers = token_ids[positions]
                token_ids[positions] = MASK
                features[draws[1:] < _MASKED_SHARE] = 0
                arrays = {"token_ids": token_ids, "token_words": token_words, "features": features}
                yield arrays | {"positions": positions, "pieces.index": answers}
