"""KWDLC keeps its discourse labels apart, in disc/: each document as numbered clauses, and labels for their pairs."""

import re
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from kwja.formats.files import read_text
from kwja.formats.knp_reader import Block, read_annotated
from kwja.tasks import discourse
from kwja.text.folding import fold

BASE_PHRASE_LINE = re.compile(r"\+ -?\d+[DPAI]")
_FILES = ("disc_crowdsourcing.txt", "disc_expert.txt")  # the later one wins
_CLAUSE, _PAIR = re.compile(r"^\d+ (.*)", re.MULTILINE), re.compile(r"^(\d+)-(\d+)\s+(\S+)", re.MULTILINE)


class Relations(NamedTuple):
    clauses: list[str]
    pairs: list[tuple[int, int, str]]  # with the top vote


def read_discourse(folder: Path) -> dict[str, Relations]:
    """By document id."""
    found = {}
    for path in filter(Path.exists, map(folder.joinpath, _FILES)):
        for entry in read_text(path).split("# A-ID:")[1:]:
            pairs = [
                (int(one) - 1, int(other) - 1, discourse.known_label(vote)) for one, other, vote in _PAIR.findall(entry)
            ]
            found[entry.split()[0]] = Relations(
                _CLAUSE.findall(entry), [(*pair[:2], pair[2]) for pair in pairs if pair[2]]
            )
    return found


def add_discourse(blocks: list[Block], relations: Relations) -> list[Block] | None:
    """With tags for the clause ends and the relations; None if the clauses are not those of these base phrases."""
    document = read_annotated(blocks)
    places = [(sentence.id, index) for sentence in document.sentences for index in range(len(sentence.base_phrases))]
    ending_at = dict(
        zip(accumulate(len(fold(unit.text).strip()) for unit in document.base_phrases), places, strict=True)
    )
    offsets = list(accumulate(len(fold(clause).strip()) for clause in relations.clauses))
    if not ending_at.keys() >= set(offsets) or any(max(pair[:2]) >= len(offsets) for pair in relations.pairs):
        return None
    ends = [ending_at[offset] for offset in offsets]
    tags: dict[tuple[str, int], list[str]] = {end: [] for end in ends}
    for source, target, label in relations.pairs:
        tags[ends[source]].append("{}/{}/{}".format(*ends[target], label))
    tagged = []
    for block in blocks:
        lines = list(block.lines)
        for index, row in enumerate(row for row, line in enumerate(lines) if BASE_PHRASE_LINE.match(line)):
            if (own := tags.get((block.id, index))) is not None and "<談話関係" not in lines[row]:
                added = "<節-区切>" * ("<節-区切" not in lines[row]) + f"<談話関係:{';'.join(own)}>" * bool(own)
                lines[row] = lines[row].rstrip() + " " * ("<" not in lines[row]) + added
        tagged.append(block._replace(lines=lines))
    return tagged
