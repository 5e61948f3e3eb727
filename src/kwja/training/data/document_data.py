"""Examples for the document pass. The word model is frozen, so it reads each text once."""

import random
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kwja.backends.onnx import OnnxBackend
from kwja.bundle import Bundle
from kwja.catalogue import bundled
from kwja.document import BasePhrase, Document, Link
from kwja.errors import InputError
from kwja.features.arrays import Arrays
from kwja.features.document_features import SPECIALS, Evidence
from kwja.features.word_features import WordFeaturizer
from kwja.formats import labelled
from kwja.formats.gold import join_texts
from kwja.formats.labelled import Labelled
from kwja.stages.char import CharStage
from kwja.stages.word import Reshaped, WordStage, section_of
from kwja.tasks import far_links
from kwja.tasks.base import Section
from kwja.training.data.cache import cached, source_of
from kwja.training.data.corpus import ANALYSING, parse_gold
from kwja.training.data.partial import answer, mentions

_JOINED = (1, 1, 1, 1, 1, 1, 1, 1, 8)  # corpus documents in an example: half of them stand among unrelated ones
_JOINED_LABELLED = (1, 1, 1, 1, 2)
_BLANK_LINE_SHARE = 0.3  # of labelled documents whose line ends become blank lines, as between users' paragraphs


class Read(NamedTuple):
    """A text as the windows have left it, with its labels: the gold's links, or else its labelled parts."""

    document: Document
    evidence: list[Evidence]
    parts: list[tuple[int, Labelled]]  # with where each starts


def read_examples(path: Path, model: Bundle, share: float = 1.0) -> list[Arrays]:
    """Of that share of the file's documents, as reading them is the dearer part of training."""
    found = cached(
        f"windows {model.fingerprint} {share}", [path, *source_of(*ANALYSING)], partial(_read, path, model, share)
    )
    return list(map(_example, found))


def _groups(count: int, sizes: Sequence[int], share: float, rng: random.Random) -> Iterator[list[int]]:
    order = rng.sample(range(count), round(count * share))
    while order:
        yield [order.pop() for _ in range(min(rng.choice(sizes), len(order)))]


def _read(path: Path, model: Bundle, share: float) -> list[Read]:
    word, rng = WordStage(model, OnnxBackend(model)), random.Random(0)
    if not labelled.is_labelled_text(path):
        golds = parse_gold(path)
        return [
            _read_gold([golds[index] for index in group], word) for group in _groups(len(golds), _JOINED, share, rng)
        ]
    records = labelled.read_labelled(path)
    if not any(record.questions for record in records):
        raise InputError(f"{path} has no questions to learn from")
    char, featurize = CharStage(bundled("char"), OnnxBackend(bundled("char"))), WordFeaturizer(model.tokenizer, {})
    found = []
    for group in _groups(len(records), _JOINED_LABELLED, share, rng):
        document, parts = Document(""), []
        for record in map(records.__getitem__, group):
            parts.append(
                (len(document.text), _with_blank_lines(record, rng) if rng.random() < _BLANK_LINE_SHARE else record)
            )
            document.text += parts[-1][1].text + "\n\n"
        char([document])
        document.sentences = Reshaped(document, featurize).sentences
        found.append(Read(document, _compact(word.read_windows([(document.text, document.sentences)])[0]), parts))
    return found


def _compact(evidence: list[Evidence]) -> list[Evidence]:
    return [
        Evidence(states.astype(np.float16), logits.astype(np.float16), context) for states, logits, context in evidence
    ]


def _with_blank_lines(record: Labelled, rng: random.Random) -> Labelled:
    ends = [match.start() for match in re.finditer("(?<!\n)\n(?!\n)", record.text) if rng.random() < 0.7]
    text = "\n".join(record.text[start:end] for start, end in pairwise([0, *ends, len(record.text)]))
    moved = [
        labelled.Question(
            each.start + (shift := bisect_left(ends, each.start)), each.end + shift, each.answers, each.case
        )
        for each in record.questions
    ]
    return Labelled(text, questions=moved, names=record.names)


def _read_gold(golds: list[Document], word: WordStage) -> Read:
    document = join_texts(golds)
    links = [unit.links for unit in document.base_phrases]
    evidence = word.read_windows([(document.text, document.sentences)], [*far_links.GIVEN, "morphology", "reading"])[0]
    for unit, own in zip(document.base_phrases, links, strict=True):
        unit.links = own
    return Read(document, _compact(evidence), [])


def _example(read: Read) -> Arrays:
    section = section_of(read.document.text, read.document.sentences, read.evidence)
    targets = _partial_targets(section, read) if read.parts else far_links.targets(section)
    return section.inputs.arrays | targets


def _partial_targets(section: Section, read: Read) -> Arrays:
    """Beside the answers, the labels say where not to link: what they pass over is no omitted person or thing."""
    units = section.base_phrases
    row_of = {unit: row for row, unit in enumerate(units)}
    for unit in units:
        unit.links = []
    asked = {
        (row_of[unit], label) for start, record in read.parts for unit, label in _link(read.document, start, record)
    }
    targets = far_links.targets(section)
    choices = section.inputs.arrays["window_scores"].argmax(-1)
    has_subject = np.array([(row, "ガ") in asked for row in range(len(units))])
    is_namesake = section.inputs.names[section.inputs.arrays["referents"]] == section.inputs.names[:, None]
    labels = [(head, slot, label) for head in far_links.HEADS for slot, label in enumerate(head.labels)]
    for (head, slot, label), chosen in zip(labels, choices.T, strict=True):
        target = targets[f"{head.name}.gold"][:, slot]
        is_open = np.asarray(target.any(-1))
        is_asked = np.array([(row, label) in asked for row in range(len(units))])
        silent = np.zeros_like(target)
        silent[:, 0] = silent[np.arange(len(units)), chosen] = True
        if label == "=":
            silent[:, SPECIALS:] |= is_namesake
        elif label == "ガ":
            silent[chosen > 0] = False
        else:
            silent[has_subject, :SPECIALS] = True
        target[~is_asked] = (silent | target)[~is_asked] & is_open[~is_asked, None]
        target[is_asked & target[:, 0]] = False  # the answer is not among the candidates
    return targets


def _link(document: Document, start: int, record: Labelled) -> Iterator[tuple[BasePhrase, str]]:
    """Write a part's labels as links, and give the slots that they settle."""
    span = (start, start + len(record.text))
    for names in record.names:
        for earlier, later in pairwise(mentions(document, names, span)):
            later.links.append(Link("=", earlier))
            if later.parent is None or later.parent.starts_phrase:  # within a compound, the corpora's habit stands
                yield later, "="
    for question in record.questions:
        if unit := answer(document, question, span):
            yield unit, question.case
