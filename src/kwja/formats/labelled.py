"""Text with some of its labels, as annotation tools export it: entities, readings, or who did what."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, zip_longest
from pathlib import Path

import msgspec

from kwja.errors import InputError
from kwja.formats.files import read_text
from kwja.tasks.entities import IREX

_NAMES = {
    "PERSON": "PERSON 人名",
    "LOCATION": "GPE LOC 地名",
    "ORGANIZATION": "ORG 法人名 政治的組織名 その他の組織名",
    "ARTIFACT": "PRODUCT WORK_OF_ART 製品名",
}
_AS_IREX = {label: name for name, labels in _NAMES.items() for label in labels.split()}
_NO_ENTITY = ("TITLE_AFFIX", "CARDINAL", "PHONE")
UNSURE = "?"  # the label of a span that may or may not be an entity
_NOT_IN_A_CLASS = frozenset(' \t\r\n\u3000:<>"\\|=')  # KNP's and CoNLL-U's own signs


class Span(msgspec.Struct, frozen=True):
    start: int
    end: int
    label: str


class Reading(msgspec.Struct, frozen=True):
    start: int
    end: int
    reading: str


class Question(msgspec.Struct):
    """About a predicate's argument in `case`, or about an anaphor."""

    start: int
    end: int
    answers: list[str]  # the names of one entity, or an exophor
    case: str = "="


class Labelled(msgspec.Struct):
    text: str
    entities: list[Span] | None = None  # None where they are not labelled
    readings: list[Reading] = []
    questions: list[Question] = []
    names: list[list[str]] = []  # for each person or thing, the strings that name it
    genre: str = ""


class _Line(msgspec.Struct):
    text: str
    entities: list[Span | list[str]] | None = None
    readings: list[Reading] = []
    questions: list[Question] | None = None
    genre: str = ""


def is_labelled_text(path: Path) -> bool:
    return not {".jsonl", ".tsv"}.isdisjoint(path.suffixes)


def read_labelled(path: Path) -> list[Labelled]:
    lines, is_table = read_text(path).split("\n"), ".tsv" in path.suffixes
    columns = lines[0].split("\t") if is_table else []
    records = []
    for number, line in enumerate(lines[is_table:], 1 + is_table):
        try:
            if line.strip():
                row = dict(zip_longest(columns, line.split("\t"), fillvalue=""))
                records.append(_checked(_from_row(row) if is_table else _from_json(line)))
        except KeyError as error:
            raise InputError(f"{path}: expected the columns text and spans, not {', '.join(columns)}") from error
        except (ValueError, msgspec.DecodeError) as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return records


def _from_json(line: str) -> Labelled:
    found = msgspec.json.decode(line, type=_Line)
    if found.questions is not None:
        names = [each for each in found.entities or () if isinstance(each, list)]
        return Labelled(found.text, None, found.readings, found.questions, names, found.genre)
    if found.entities is None and not found.readings:
        raise ValueError("expected entities, readings or questions beside the text")
    if found.entities is None:
        return Labelled(found.text, None, found.readings)
    return Labelled(found.text, msgspec.convert(found.entities, list[Span]), found.readings)


def _from_row(row: dict[str, str]) -> Labelled:
    if "text_by_phrase" in row:
        phrases, sounds = row["text_by_phrase"].split("|"), row["reading_by_phrase"].split("|")
        spans = pairwise(accumulate(map(len, phrases), initial=0))
        return Labelled(
            "".join(phrases), None, [Reading(*span, each) for span, each in zip(spans, sounds, strict=True)]
        )
    fields = (span.split(":") for span in row["spans"].split())
    return Labelled(row["text"], None, [Reading(int(start), int(end), sound) for start, end, *_, sound in fields])


def _checked(record: Labelled) -> Labelled:
    spans: list[Span | Reading | Question] = [*(record.entities or ()), *record.readings, *record.questions]
    for span in spans:
        if not 0 <= span.start < span.end <= len(record.text):
            raise ValueError(f"{span.start}:{span.end} is no span of the text; offsets count characters from 0")
    for entity in record.entities or ():
        if not entity.label or not _NOT_IN_A_CLASS.isdisjoint(entity.label):
            raise ValueError(f"KNP format has no room for the class {entity.label!r}: use letters, digits and _")
    return record


def entity_classes(records: list[Labelled]) -> set[str]:
    """Those that a file marks. It says nothing about any other."""
    return {entity.label for record in records for entity in record.entities or ()} - {UNSURE}


def as_irex(records: list[Labelled]) -> list[Labelled]:
    """From OntoNotes' or Stockmark's classes. One that has no single match, or other spans, becomes UNSURE."""
    if entity_classes(records) <= set(IREX):
        return records

    def renamed(entities: list[Span]) -> Iterator[Span]:
        kept = (entity for entity in entities if entity.label not in _NO_ENTITY)
        return (Span(entity.start, entity.end, _AS_IREX.get(entity.label, UNSURE)) for entity in kept)

    return [
        msgspec.structs.replace(record, entities=record.entities and list(renamed(record.entities)))
        for record in records
    ]
