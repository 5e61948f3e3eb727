"""Gold documents and raw text, as training and evaluation read them."""

import json
import pickle
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from kwja.document import Document, Link
from kwja.formats.files import read_text
from kwja.formats.gold import HAS_DISCOURSE, gold_document, read_blocks
from kwja.tasks import discourse
from kwja.training.data.cache import cached
from kwja.training.settings import Sources, find_files

_CHUNK = 500  # characters


class Corpus:
    """Gold documents, kept pickled: unpickling is the quickest way to a fresh copy that augmentation may change."""

    def __init__(self, sources: Sources, *, required: bool = True) -> None:
        self.paths = find_files(sources.corpora, "corpora" if required else "")
        votes = find_files(sources.discourse_votes)

        def parse() -> list[bytes]:
            documents = [gold_document(blocks) for path in self.paths for blocks in read_blocks(path)]
            for path in votes:
                _add_votes({document.id: document for document in documents}, path)
            return [pickle.dumps(document) for document in documents]

        self._pickles = cached("corpus", self.paths + votes, parse)

    def __len__(self) -> int:
        return len(self._pickles)

    def __getitem__(self, index: int) -> Document:
        document: Document = pickle.loads(self._pickles[index])
        return document

    def __iter__(self) -> Iterator[Document]:
        return map(self.__getitem__, range(len(self)))

    def endless_order(self, rng: random.Random) -> Iterator[int]:
        while True:
            yield from rng.sample(range(len(self)), len(self))


def _add_votes(documents: dict[str, Document], path: Path) -> None:
    """Make each voted pair's label half its tag and half the crowd's vote."""
    for record in map(json.loads, read_text(path).splitlines()):
        document = documents.get(record["doc_id"])
        if document is None or not record["tagged"]:
            continue
        document.fields[HAS_DISCOURSE] = True
        if record["source"] != "crowd" or not record["all_boundaries_match"]:
            continue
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


class RawText:
    """Prose in chunks of a few sentences, a paragraph a line."""

    def __init__(self, sources: Sources, *, required: bool = True) -> None:
        self.paths = find_files(sources.text, "text" if required else "")
        self.chunks: list[str] = []
        self._shares: list[float] = []
        for path in self.paths:
            self.chunks += _chunks(read_text(path))
            share = sources.text_shares.get(path.name.split(".")[0], 1.0)
            self._shares += [share] * (len(self.chunks) - len(self._shares))

    def one_pass(self, rng: random.Random, indices: Sequence[int] | None = None) -> Iterator[str]:
        indices = range(len(self.chunks)) if indices is None else indices
        return (self.chunks[index] for index in rng.sample(indices, len(indices)) if rng.random() < self._shares[index])

    def endless(self, rng: random.Random) -> Iterator[str]:
        while True:
            yield from self.one_pass(rng)


def _chunks(text: str) -> Iterator[str]:
    for document in text.split("\n\n"):
        start = 0
        while start < len(document):
            end = document.find("。", start + _CHUNK) + 1 or len(document)
            if chunk := document[start:end].strip():
                yield chunk
            start = end
