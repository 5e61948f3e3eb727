"""Readings, chosen among each word's candidates, and the lemma and semantics that follow from them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kwja.document import Document, Word
from kwja.features.arrays import Arrays
from kwja.lexicon import lemmas, readings
from kwja.lexicon.kana import to_hiragana
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head
from kwja.text.folding import fold

READING = Head("reading", tuple(f"candidate {number}" for number in range(readings.MAX_CANDIDATES)))
NAME = "reading"
HEADS = (READING,)
GIVEN: tuple[str, ...] = ()


def gold_readings(word: Word) -> list[str]:
    """The corpora list alternatives with slashes. A reading that only repeats the surface is COPY."""
    surface = to_hiragana(fold(word.standard))
    alternatives = [word.reading] if "/" in fold(word.text) else word.reading.split("/")
    folded = [to_hiragana(fold(reading)) for reading in alternatives]
    return [readings.COPY if reading == surface else reading for reading in folded]


def count_readings(words: Iterable[Word]) -> Counter[tuple[str, str]]:
    """Of each folded surface and reading. The corpora copy some kanji unread; those are left out."""
    pairs = ((fold(word.standard), gold_readings(word)[0]) for word in words)
    return Counter(
        (surface, reading)
        for surface, reading in pairs
        if not surface.isspace() and not readings.KANJI.search(surface if reading == readings.COPY else reading)
    )


def group_readings(counts: Counter[tuple[str, str]]) -> readings.Lexicon:
    lexicon: readings.Lexicon = {}
    for (surface, reading), count in sorted(counts.items()):
        lexicon.setdefault(surface, {})[reading] = count
    return lexicon


def build_lexicon(counts: Counter[tuple[str, str]]) -> readings.Lexicon:
    return {surface: seen for surface, seen in group_readings(counts).items() if _adds_to_dictionary(surface, seen)}


def _adds_to_dictionary(surface: str, seen: dict[str, int]) -> bool:
    with_corpus = readings.candidates(surface, {surface: seen})
    return len(with_corpus) > 1 or with_corpus[0].reading != readings.candidates(surface, {})[0].reading


def targets(window: Window) -> Arrays:
    target = np.zeros((len(window.words), readings.MAX_CANDIDATES), dtype=bool)
    for row, word, choices in zip(target, window.words, window.candidates, strict=True):
        if len(choices) > 1:
            right = gold_readings(word)
            row[: len(choices)] = [choice.reading in right for choice in choices]
    return READING.gold(target)


def decode(window: Window, outputs: Arrays) -> None:
    """Follows `morphology.decode`. A reading or lemma that a word has already is the user's, and stays."""
    scores = outputs[READING.name].tolist()
    for index in range(window.first_word, len(window.words)):
        word = window.words[index]
        word.reading = word.reading or readings.spell(_choose(window.candidates[index], scores[index]), word.standard)
        lemma, word.semantics, word.homographs = lemmas.identify(
            word.standard, word.reading, word.pos, word.subpos, word.conjugation_type, word.conjugation_form
        )
        word.lemma = word.lemma or lemma


def _choose(candidates: Sequence[readings.Candidate], scores: list[float]) -> str:
    totals = [
        score + 2 * each.is_heard - 3 * (not each.seen and not each.rank)
        for each, score in zip(candidates, scores, strict=False)
    ]
    return candidates[totals.index(max(totals))].reading


def items(document: Document) -> Items:
    words = document.words
    return {
        "reading": {(word.start, word.end, fold(word.reading).split("/")[0]) for word in words},
        "lemma": {(word.start, word.end, fold(word.lemma)) for word in words},
    }


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any(word.reading not in ("*", word.text) for word in document.words) else ()
