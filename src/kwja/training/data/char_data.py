"""Examples for the char module."""

import random
from collections.abc import Iterator

from tokenizers import Tokenizer

from kwja.document import Sentence
from kwja.features.arrays import Arrays
from kwja.features.char_features import CharFeaturizer, char_windows
from kwja.formats.gold import inline_parentheses, symbol
from kwja.tasks import registry
from kwja.tasks.base import Stretch
from kwja.tasks.segmentation import BOUNDARIES
from kwja.text.folding import fold_graphemes
from kwja.text.graphemes import graphemes
from kwja.text.layout import Passage
from kwja.training.data import augment
from kwja.training.data.augment.punctuation import drop_stop
from kwja.training.data.corpus import Corpus
from kwja.training.data.doubts import Doubts
from kwja.training.data.marks import Marks, marks_of
from kwja.training.settings import Settings


class CharExamples:
    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, settings: Settings) -> None:
        self._corpus, self._featurize = corpus, CharFeaturizer(tokenizer, lexical=True)
        self._augmented, self._trusted = settings.augment and corpus.endless, settings.trusted

    def __call__(self, rng: random.Random) -> Iterator[Arrays]:
        for index in self._corpus.order(rng):
            document = self._corpus[index]
            marks = marks_of(document)
            is_weak = BOUNDARIES.name in self._trusted and BOUNDARIES.name not in marks.heads
            doubts = Doubts(document) if is_weak else None
            inline_parentheses(document)
            sentences = document.sentences
            if self._augmented:
                augment.rewrite(document, rng, colloquial_share=0.2)
                sentences = _rearrange(sentences, rng)
            yield from self._windows(sentences, marks, doubts)

    def _windows(self, sentences: list[Sentence], marks: Marks, doubts: Doubts | None) -> Iterator[Arrays]:
        characters = [each for sentence in sentences for word in sentence.words for each in graphemes(word.text)]
        folded = fold_graphemes(characters)
        stretch = Stretch(Passage(characters, list(range(len(characters))), folded), sentences)
        targets = {name: rows for task in registry.ON_CHARACTERS for name, rows in task.targets(stretch).items()}
        for head in registry.HEADS["char"]:
            marks.open_the_rest(head, targets[f"{head.name}.gold"], stretch.passage.starts, self._trusted)
        if doubts:
            doubts.withdraw(stretch, targets)
        for start, _, _, end in char_windows(len(folded)):
            yield self._featurize(folded[start:end]) | {name: rows[start:end] for name, rows in targets.items()}


def _rearrange(sentences: list[Sentence], rng: random.Random) -> list[Sentence]:
    """Add what the corpora lack: headings, lines without a stop, and dialogue."""
    draw = rng.random()
    if draw < 0.12:
        headings = [_heading(rng.choice(sentences), rng) for _ in range(rng.randint(1, 3))]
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
        drop_stop(sentence, rng)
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


def _heading(sentence: Sentence, rng: random.Random) -> Sentence | None:
    """A noun phrase of the sentence, as words only."""
    ends = [index for index, base_phrase in enumerate(sentence.base_phrases) if base_phrase.head.pos == "名詞"]
    if not ends:
        return None
    start = end = rng.choice(ends)
    inside = {sentence.base_phrases[end]}
    while start and sentence.base_phrases[start - 1].parent in inside:
        start -= 1
        inside.add(sentence.base_phrases[start])
    words = [word for base_phrase in sentence.base_phrases[start : end + 1] for word in base_phrase.words]
    return Sentence(words[: words.index(sentence.base_phrases[end].head) + 1])
