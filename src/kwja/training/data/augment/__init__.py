"""Rewriting gold documents toward what users type. The annotation stays right.

A word that is changed keeps its `end`, by which marks know it; one that is inserted has none.
"""

import random
from collections.abc import Callable

from kwja.document import Document, Sentence
from kwja.training.data.augment import drawl, endings, numbers, punctuation, remarks, speech, spelling

Change = Callable[[Sentence, random.Random], None]


def rewrite(document: Document, rng: random.Random, colloquial_share: float) -> None:
    """The shares are of documents, and then of their sentences. Spelling follows wording, and marks come last."""

    def apply(change: Change, share: float, sentence_share: float = 1.0) -> bool:
        is_drawn = rng.random() < share
        for sentence in document.sentences if is_drawn else ():
            if rng.random() < sentence_share:
                change(sentence, rng)
        return is_drawn

    apply(numbers.write_dates, 0.15)
    apply(numbers.write_times_and_money, 0.3)
    apply(numbers.lengthen, 0.01, 0.3)
    apply(spelling.decorate_names, colloquial_share / 3, 0.5)
    if is_casual := rng.random() < 2 * colloquial_share:
        if rng.random() < 0.6:
            remarks.add(document, rng)
        apply(speech.use_new_verbs, 0.2)
        apply(endings.end_anew, 0.7, 0.5)
        apply(speech.contract, 1.0)
        apply(speech.use_kansai, 0.25)
    if not (apply(spelling.in_hiragana, colloquial_share / 2) or apply(spelling.as_of_old, colloquial_share / 3)):
        apply(spelling.partly_in_kana, 0.06)
        apply(drawl.drawl, 0.3 if is_casual else colloquial_share / 2)
    apply(punctuation.use_commas, 0.08)
    apply(punctuation.add_blanks, 0.08)
    if not apply(punctuation.end_casually, 0.5 if is_casual else 0.04, 0.8):
        apply(punctuation.drop_stop, 0.5 if is_casual else 0.12, 0.7)
    apply(punctuation.add_bullet, 0.04, 0.7)
