"""The documents that the char and word modules learn from, each with the marks of what is labelled in it."""

import json
import pickle
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from typing import Any

from kwja.document import Document, Link
from kwja.errors import InputError
from kwja.formats import knp_reader, labelled
from kwja.formats.files import read_text
from kwja.formats.gold import read_blocks, reduce_labels
from kwja.tasks import discourse
from kwja.training.data.cache import cached, source_of
from kwja.training.data.marks import marks_of
from kwja.training.data.partial import Labeller
from kwja.training.data.raw_text import in_chunks
from kwja.training.settings import Settings, find_files, share_of

_PARSING = ("document.py", "formats/knp_reader.py")
ANALYSING = (*_PARSING, "formats/labelled.py", "lexicon", "text", "features", "tasks", "stages")
_MARKING = tuple(f"training/data/{name}.py" for name in ("marks", "partial", "raw_text", "ruby"))
_OWN_LABELS = sorted(Path(str(files("kwja.labels"))).glob("*.jsonl.gz"))
_MOST_REHEARSED = 200_000  # characters


class Corpus:
    """Documents are kept pickled: unpickling is the quickest way to a fresh copy that augmentation may change."""

    def __init__(self, paths: Sequence[Path], settings: Settings, labeller: Labeller, *, endless: bool = True) -> None:
        self.paths, self.endless = list(paths), endless
        self.marked_heads: set[str] = set()  # those that have a label somewhere
        self.entity_classes: set[str] = set()
        self._pickles: list[bytes] = []
        self._shares: list[float] = []
        self._characters = 0.0  # in a pass
        votes = _read_votes(find_files(settings.discourse_votes))
        for path in paths:
            if labelled.is_labelled_text(path) or ".txt" in path.suffixes:
                name = f"analysed {labeller.fingerprint} {settings.as_irex}"
                inputs = [path, *source_of(*ANALYSING, *_MARKING)]
                documents = cached(name, inputs, partial(_analyse, path, labeller, settings.as_irex))
            else:
                documents = _read_gold(path, labeller, votes)
            if not documents:
                raise InputError(f"{path} holds no documents")
            for marks in map(marks_of, documents):
                self.marked_heads |= marks.heads | {name for name, _, _ in marks.slots}
                self.entity_classes |= marks.classes
            self._add(documents, share_of(path, settings.corpus_shares))
        if settings.rehearsal and endless:
            wanted = min(int(settings.steps * settings.batch_tokens * settings.rehearsal), _MOST_REHEARSED)
            name = f"rehearsal {labeller.fingerprint} {wanted}"
            inputs = [*_OWN_LABELS, *source_of(*ANALYSING, *_MARKING)]
            documents = cached(name, inputs, lambda: list(labeller.analyse(_rehearsal_texts(wanted))))
            size = sum(len(document.text) for document in documents)
            self._add(documents, self._characters / size * settings.rehearsal / (1 - settings.rehearsal))

    def _add(self, documents: list[Document], share: float) -> None:
        self._pickles += map(pickle.dumps, documents)
        self._shares += [share] * len(documents)
        self._characters += share * sum(len(document.text) for document in documents)

    def __len__(self) -> int:
        return len(self._pickles)

    def __getitem__(self, index: int) -> Document:
        document: Document = pickle.loads(self._pickles[index])
        return document

    def __iter__(self) -> Iterator[Document]:
        return map(self.__getitem__, range(len(self)))

    def order(self, rng: random.Random) -> Iterator[int]:
        """Of one pass if the corpus is for validation; else of pass after pass, each file getting its share."""
        yield from () if self.endless else range(len(self))
        while self.endless:
            drawn = [index for index, share in enumerate(self._shares) for _ in range(int(share + rng.random()))]
            yield from rng.sample(drawn, len(drawn))


def _rehearsal_texts(characters: int) -> list[labelled.Labelled]:
    texts = [record.text for path in _OWN_LABELS for record in labelled.read_labelled(path)]
    lines = [line for text in texts for line in re.findall(r"(?s).{1,150}(?:。|\Z)", text)]
    random.Random(0).shuffle(lines)
    return [
        labelled.Labelled(line)
        for line, size in zip(lines, accumulate(map(len, lines)), strict=True)
        if size - len(line) <= characters
    ]


def _analyse(path: Path, labeller: Labeller, as_irex: bool) -> list[Document]:
    if not labelled.is_labelled_text(path):
        return list(labeller.analyse(list(map(labelled.Labelled, in_chunks(read_text(path))))))
    records = labelled.read_labelled(path)
    return list(labeller.analyse(labelled.as_irex(records) if as_irex else records))


Votes = dict[str, dict[str, Any]]  # by document id


def _read_votes(paths: list[Path]) -> Votes:
    records = (json.loads(line) for path in paths for line in read_text(path).splitlines())
    return {record["doc_id"]: record for record in records if record["tagged"]}


def parse_gold(path: Path) -> list[Document]:
    def parse() -> list[Document]:
        try:
            return list(map(knp_reader.read_annotated, read_blocks(path)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    return list(map(reduce_labels, cached("parsed", [path, *source_of(*_PARSING)], parse)))


def _read_gold(path: Path, labeller: Labeller, votes: Votes) -> list[Document]:
    documents = parse_gold(path)
    labeller.complete_gold(documents)
    for document in documents:
        # Only some documents of a corpus have discourse labels: one without any is unlabelled, unless it was voted on.
        marks, name = marks_of(document), {discourse.DISCOURSE.name}
        is_labelled = document.id in votes or discourse.marked(document)
        replace(marks, heads=marks.heads | name if is_labelled else marks.heads - name).attach(document)
        if document.id in votes:
            _add_votes(document, votes[document.id])
    return documents


def _add_votes(document: Document, record: dict[str, Any]) -> None:
    """Make each voted pair's label half its tag and half the crowd's vote."""
    if record["source"] != "crowd" or not record["all_boundaries_match"]:
        return
    sentences = {sentence.id: sentence for sentence in document.sentences}
    ends = [sentences[clause["sid"]].base_phrases[clause["base_phrase"]] for clause in record["clauses"]]
    for relation in record["relations"]:
        source, target = (ends[index] for index in relation["clauses"])
        votes = {label: int(count) for label, _, count in (vote.rpartition(":") for vote in relation["raw"])}
        for link in source.discourse:
            link.confidence /= 1 + (link.target is target)
        source.discourse += [
            Link(label, target, count / sum(votes.values()) / 2)
            for label, count in votes.items()
            if label in discourse.DISCOURSE.labels[1:]
        ]
