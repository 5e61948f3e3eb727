"""Who did what, as CSV: a row for each predicate. docs/formats.md describes the columns."""

import csv
import io
from collections.abc import Iterator
from itertools import accumulate

from kwja.document import Document, Word
from kwja.meaning.outline import CASES, Event, Outline

_COLUMNS = (
    *("document", "sentence_id", "start", "end", "predicate", "lemma", "kind", "voice", "tense", "negated"),
    *(*CASES, "omitted", "confidence", "sentence"),
)
HEAD = "\ufeff" + ",".join(_COLUMNS) + "\n"  # without the mark, Excel takes it for the system's own encoding
_CONTEXT = 300  # characters of a sentence on either side of the predicate, as every row repeats it
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def to_events(document: Document) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    for event, sentence in _with_sentences(Outline(document).events):
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in _row(document, event, sentence))
    return table.getvalue()


def _with_sentences(events: list[Event]) -> Iterator[tuple[Event, str]]:
    sentence, text = None, ""
    places: dict[Word, int] = {}
    for event in events:
        if event.sentence is not sentence:
            sentence, text = event.sentence, event.sentence.text
            lengths = accumulate((len(word.text) for word in sentence.words), initial=0)
            places = dict(zip(sentence.words, lengths, strict=False))
        start, end = max(places[event.words[0]] - _CONTEXT, 0), places[event.words[-1]] + _CONTEXT
        yield event, "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def _row(document: Document, event: Event, sentence: str) -> tuple[str | float | None, ...]:
    arguments = {case: fillers[0] for case, fillers in event.arguments.items()}
    confidence = min((argument.confidence for argument in arguments.values()), default=None)
    offset = document.origin.offset
    return (
        *(document.id, event.sentence.id, offset + event.start, offset + event.end),
        *(event.text, event.lemma, event.kind, event.voice, event.tense, event.negated),
        *map(event.name, CASES),
        " ".join(case for case, argument in arguments.items() if argument.omitted),
        confidence and round(confidence, 3),
        sentence,
    )


def _as_text(cell: str) -> str:
    """On one line, and never a formula to a spreadsheet."""
    cell = " ".join(cell.splitlines())
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
