"""Examples for the char module."""

import random
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from tokenizers import Tokenizer

from kwja.document import Sentence
from kwja.features.arrays import Arrays
from kwja.features.char_features import CharFeaturizer, char_windows
from kwja.formats.gold import inline_parentheses, symbol
from kwja.tasks import normalization, segmentation
from kwja.text.folding import fold_grapheme
from kwja.text.graphemes import graphemes
from kwja.training.data import augment
from kwja.training.data.corpus import Corpus


class CharExamples:
    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, augmented: bool) -> None:
        self._corpus, self._featurize, self._augmented = corpus, CharFeaturizer(tokenizer, lexical=True), augmented

    def __call__(self, rng: random.Random) -> Iterator[Arrays]:
        generator = np.random.default_rng(rng.getrandbits(64))
        for index in self._corpus.endless_order(rng):
            document = self._corpus[index]
            inline_parentheses(document)
            sentences = document.sentences
            if self._augmented:
                augment.rewrite(document, rng, colloquial_share=0.2)
                sentences = _rearrange(sentences, rng)
            yield from self._windows(sentences, generator)

    def _windows(self, sentences: list[Sentence], generator: np.random.Generator) -> Iterator[Arrays]:
        words = [word for sentence in sentences for word in sentence.words]
        folded = "".join(fold_grapheme(grapheme) for word in words for grapheme in graphemes(word.text))
        unmarked = {after for before, after in pairwise(sentences) if not _ends_in_mark(before)}
        targets = segmentation.targets(sentences, unmarked, generator) | normalization.targets(words)
        for start, _, _, end in char_windows(len(folded)):
            yield self._featurize(folded[start:end]) | {name: rows[start:end] for name, rows in targets.items()}


def _ends_in_mark(sentence: Sentence) -> bool:
    visible = [word for word in sentence.words if not word.text.isspace()]
    return not visible or (visible[-1].pos == "特殊" and visible[-1].text not in "）)")


def _rearrange(sentences: list[Sentence], rng: random.Random) -> list[Sentence]:
    """Add what the corpora lack: headings, lines without a stop, and dialogue."""
    draw = rng.random()
    if draw < 0.12:
        headings = [augment.heading(rng.choice(sentences), rng) for _ in range(rng.randint(1, 3))]
        sentences = sentences + [heading for heading in headings if heading]
        return rng.sample(sentences, len(sentences))
    if draw < 0.2:
        for sentence in sentences:
            _quote(sentence, rng)
    return sentences


def _quote(sentence: Sentence, rng: random.Random) -> None:
    """Make it a line of dialogue or, if it quotes with と, make what it quotes a sentence in brackets."""
    words = sentence.words
    quoting = [
        index
        for index in range(1, len(words) - 1)
        if words[index].text == "と" and words[index - 1].conjugation_type != "*" and words[index].subpos == "格助詞"
    ]
    if not quoting and rng.random() < 0.5:
        augment.drop_stop(sentence, rng)
    end = rng.choice(quoting) if quoting else len(sentence.words)
    stop = [symbol(rng.choice("。。！？"), "句点")] if quoting else []
    if quoting or rng.random() < 0.6:
        sentence.words = [
            symbol("「", "括弧始"),
            *sentence.words[:end],
            *stop,
            symbol("」", "括弧終"),
            *sentence.words[end:],
        ]
