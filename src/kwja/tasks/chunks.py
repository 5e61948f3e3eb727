"""The word features: where base phrases and phrases end, their heads, and the span of each predicate."""

from itertools import pairwise

from kwja.document import BasePhrase, Document, Sentence
from kwja.features.arrays import Arrays
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head

PREDICATE_MARKS = ("用言表記先頭", "用言表記末尾")
WORD_FEATURES = Head("word_features", ("基本句-区切", "文節-区切", "基本句-主辞", *PREDICATE_MARKS), "word", True)
NAME = "chunks"
HEADS = (WORD_FEATURES,)
GIVEN: tuple[str, ...] = ()
_MARKS = ((), PREDICATE_MARKS[:1], PREDICATE_MARKS[1:], PREDICATE_MARKS)


def targets(window: Window) -> Arrays:
    labels = {word: set(word.features) for word in window.words}
    for sentence in window.sentences:
        for phrase in sentence.phrases:
            labels[phrase[-1].words[-1]].add("文節-区切")
            for base_phrase in phrase:
                labels[base_phrase.words[-1]].add("基本句-区切")
                labels[base_phrase.head].add("基本句-主辞")
    return WORD_FEATURES.some_of(list(labels.values()))


def decode(window: Window, outputs: Arrays) -> None:
    """Follows `entities.decode`, as a base phrase has room for one entity tag. Given boundaries are kept."""
    for sentence, rows in window.word_spans():
        base_ends, phrase_ends, heads, firsts, lasts = outputs[WORD_FEATURES.name][rows].T.tolist()
        for word, first, last in zip(sentence.words, firsts, lasts, strict=True):
            word.features = _MARKS[(first > 0) + 2 * (last > 0)]
        if not sentence.base_phrases:
            sentence.base_phrases = [
                BasePhrase(sentence.words[start:end], sentence.words[start], start == 0 or phrase_ends[start - 1] > 0)
                for start, end in pairwise([0, *_ends(sentence, base_ends)])
            ]
        head_logits = dict(zip(sentence.words, heads, strict=True))
        for base_phrase in sentence.base_phrases:
            base_phrase.head = max(base_phrase.words, key=head_logits.__getitem__)


def _ends(sentence: Sentence, logits: list[float]) -> list[int]:
    words = sentence.words
    first_visible = next((index for index, word in enumerate(words) if not word.text.isspace()), len(words))
    ends = {
        end for end in range(first_visible + 1, len(words)) if logits[end - 1] > 0 and not words[end].text.isspace()
    }
    for entity, following in zip(sentence.entities, sentence.entities[1:], strict=False):
        if ends.isdisjoint(range(words.index(entity.words[-1]) + 1, words.index(following.words[-1]) + 1)):
            ends.add(words.index(following.words[0]))
    return [*sorted(ends), len(words)]


def items(document: Document) -> Items:
    phrases = [phrase for sentence in document.sentences for phrase in sentence.phrases]
    found: Items = {mark: {word.start for word in document.words if mark in word.features} for mark in PREDICATE_MARKS}
    found["基本句-区切"] = {(base_phrase.start, base_phrase.end) for base_phrase in document.base_phrases}
    found["文節-区切"] = {(phrase[0].start, phrase[-1].end) for phrase in phrases}
    found["基本句-主辞"] = {base_phrase.head.start for base_phrase in document.base_phrases}
    return {f"word_features/{name}": spans for name, spans in found.items()}


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any(word.features for word in document.words) else ()
