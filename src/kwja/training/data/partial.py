"""Completing documents that have only some layers: a model analyses them, and their own labels overrule it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from kwja import catalogue
from kwja.backends.onnx import OnnxBackend
from kwja.bundle import Bundle
from kwja.document import BasePhrase, Document, Entity, Link, Word
from kwja.features.word_features import WordFeaturizer
from kwja.formats.labelled import UNSURE, Labelled, Question, Span, entity_classes
from kwja.stages.char import CharStage
from kwja.stages.word import Reshaped, WordStage
from kwja.tasks import chunks, cohesion, entities, phrase_features, reading, registry
from kwja.text.folding import tidy
from kwja.training.data.marks import Marks
from kwja.training.data.ruby import read_as_marked


class Labeller:
    def __init__(self, word_model: Bundle, char_model: Bundle | None = None) -> None:
        self._word_model, self._char_model = word_model, char_model or catalogue.bundled("char")
        self.fingerprint = self._word_model.fingerprint + self._char_model.fingerprint

    @cached_property
    def _word(self) -> WordStage:
        return WordStage(self._word_model, OnnxBackend(self._word_model))

    @cached_property
    def _char(self) -> CharStage:
        return CharStage(self._char_model, OnnxBackend(self._char_model))

    @cached_property
    def _featurize(self) -> WordFeaturizer:
        return WordFeaturizer(self._word_model.tokenizer, self._word_model.lexicon)

    def complete_gold(self, documents: list[Document]) -> None:
        """For the documents of one KNP file, which has a layer if any of them shows it."""
        heads = {head.name for document in documents for task in registry.TASKS for head in task.marked(document)}
        # Other tasks' targets are read off these two layers.
        if lacking := [task for task in (chunks, phrase_features) if task.HEADS[0].name not in heads]:
            self._word(documents, {task.NAME for task in registry.WORD_TASKS if task not in lacking})
        classes = {entity.label for document in documents for entity in document.entities}
        classes |= set() if classes.isdisjoint(entities.IREX) else set(entities.IREX)
        for document in documents:
            Marks(frozenset(heads | {chunks.WORD_FEATURES.name}), classes=frozenset(classes)).attach(document)

    def analyse(self, records: Sequence[Labelled]) -> Iterable[Document]:
        classes = frozenset(entity_classes(list(records)))
        for record in records:
            self._char([document := Document(record.text)])
            _part_words(document, {place for span in record.entities or () for place in (span.start, span.end)})
            document.sentences = Reshaped(document, self._featurize).sentences
            self._word([document])
            marks = Marks()
            if record.entities is not None:
                marks.classes = classes
                _mark_entities(document, record.entities, marks)
            for word in read_as_marked(document, record.readings, self._featurize):
                marks.slots.add((reading.READING.name, word.end, 0))
            _mark_links(document, record, marks)
            marks.attach(document)
            if document.sentences:
                yield document


def _part_words(document: Document, places: set[int]) -> None:
    """An entity starts and ends with a word."""
    for sentence in document.sentences if places else ():
        words = []
        for word in sentence.words:
            bounds = [word.start, *sorted(place for place in places if word.start < place < word.end), word.end]
            if len(bounds) == 2 or document.text[word.start : word.end] != word.text:
                words.append(word)
                continue
            spans = pairwise(bounds)
            words += [Word(text := document.text[start:end], start, end, tidy(text)) for start, end in spans]
        sentence.words = words


def _mark_entities(document: Document, spans: list[Span], marks: Marks) -> None:
    """Of nested entities, the outer one stays."""
    for sentence in document.sentences:
        own: list[Entity] = []
        taken: set[Word] = set()
        for span in sorted(spans, key=lambda span: (span.start, -span.end)):
            words = [word for word in sentence.words if span.start <= word.start < span.end]
            visible = [word for word in words if not word.text.isspace()]
            if not visible or not taken.isdisjoint(words):
                continue
            taken.update(words)
            rest = document.text[span.start : visible[0].start] + document.text[visible[-1].end : span.end]
            if span.label == UNSURE or rest.strip():  # or it reaches out of the sentence
                marks.unsure.update(word.end for word in words)
            else:
                own.append(Entity(span.label, words[words.index(visible[0]) : words.index(visible[-1]) + 1]))
        others = [
            each for each in sentence.entities if each.label not in marks.classes and taken.isdisjoint(each.words)
        ]
        sentence.entities = sorted(own + others, key=lambda entity: entity.start)


def mentions(document: Document, names: Sequence[str], span: tuple[int, int]) -> list[BasePhrase]:
    """Where a name ends, in this span of the text; and after a person's, where the title ends."""
    names = sorted(filter(None, names), key=len, reverse=True)
    units = sorted(document.base_phrases, key=lambda unit: unit.head.start)
    starts, found = [unit.head.start for unit in units], []
    for match in re.compile("|".join(map(re.escape, names))).finditer(document.text, *span) if names else ():
        unit = units[bisect_left(starts, match.end()) - 1]
        if unit.head.end > match.start() and unit.head.start < match.end():
            found.append(last := unit)
            while unit.head.subpos == "人名" and last.parent and not last.parent.starts_phrase:
                last = last.parent
            found.append(last)
    return list(dict.fromkeys(found))


def answer(document: Document, question: Question, span: tuple[int, int]) -> BasePhrase | None:
    """Link the base phrase that is asked about, which this gives. The question is about this span of the text."""
    head = next((head for head in cohesion.HEADS if question.case in head.index), None)
    start, end = span[0] + question.start, span[0] + question.end
    asked = [unit for unit in document.base_phrases if unit.start < end and start < unit.end]
    unit = next((unit for unit in reversed(asked) if head and cohesion.is_target(head, unit)), None)
    if unit:
        answers: list[cohesion.Referent] = [name for name in question.answers if name in cohesion.EXOPHORS]
        answers += [each for each in mentions(document, question.answers, span) if each is not unit]
        unit.links = [link for link in unit.links if link.label != question.case]
        unit.links += [Link(question.case, each) for each in answers]
    return unit


def _mark_links(document: Document, record: Labelled, marks: Marks) -> None:
    for question in record.questions:
        if unit := answer(document, question, (0, len(record.text))):
            slots = ((head.name, head.index[question.case]) for head in cohesion.HEADS if question.case in head.index)
            marks.slots.update((name, unit.head.end, slot) for name, slot in slots)
