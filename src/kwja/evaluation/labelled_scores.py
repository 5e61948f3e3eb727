"""Scoring text that has some labels, end to end: entities, readings, and who did what."""

import re

from kwja.document import BasePhrase, Document, Link
from kwja.evaluation.tally import Tally
from kwja.formats.labelled import UNSURE, Labelled, Question, Reading
from kwja.lexicon.kana import to_hiragana
from kwja.lexicon.readings import KANJI
from kwja.text.folding import fold


def score(tally: Tally, predicted: Document, gold: Labelled, classes: set[str]) -> None:
    """`classes` are those of entity that the gold's file marks."""
    if gold.entities is not None:
        unsure = [span for span in gold.entities if span.label == UNSURE]
        ours = [
            (entity.start, entity.end, entity.label)
            for entity in predicted.entities
            if entity.label in classes
            and not any(span.start < entity.end and entity.start < span.end for span in unsure)
        ]
        theirs = [(span.start, span.end, span.label) for span in gold.entities if span.label != UNSURE]
        tally.compare({"ner": set(ours)}, {"ner": set(theirs)})
    for span in gold.readings:
        tally.add("reading", _is_read_right(predicted, span), 1, 1)
    for question in gold.questions:
        is_right = is_answered(predicted, question)
        for name in ("links", "anaphors" if question.case == "=" else "omitted_arguments"):
            tally.add(name, is_right, 1, 1)


def _is_read_right(document: Document, span: Reading) -> bool:
    """The words may reach beyond the span. Their kana there must be read as written, and their kanji anyhow."""
    words = [word for word in document.words if word.start < span.end and span.start < word.end]
    if not words:
        return False
    sides = document.text[words[0].start : span.start], document.text[span.end : words[-1].end]
    before, after = (KANJI.sub(".+", re.escape(to_hiragana(side))) for side in sides)
    heard = fold("".join(word.reading for word in words))
    return bool(re.fullmatch(before + re.escape(to_hiragana(fold(span.reading))) + after, heard))


def is_answered(document: Document, question: Question) -> bool:
    """Whether the link, or the coreference links after it, reach a name of the answer before any other name."""
    names = [match.span() for name in question.answers for match in re.finditer(re.escape(name), document.text)]
    named = {word for entity in document.entities for word in entity.words}
    link = link_for(document, question)
    target = link and link.target
    while isinstance(target, BasePhrase):
        if any(start < target.head.end and target.head.start < end for start, end in names):
            return True
        target = (
            None if target.head in named else next((each.target for each in target.links if each.label == "="), None)
        )
    return target in question.answers


def link_for(document: Document, question: Question) -> Link | None:
    asked = [unit for unit in document.base_phrases if unit.start < question.end and question.start < unit.end]
    return next((link for unit in reversed(asked) for link in unit.links if link.label == question.case), None)
