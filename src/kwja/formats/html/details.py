"""The data from which `view.js` answers a choice. Words and base phrases are numbered through the document."""

import msgspec

from kwja.document import BasePhrase, Document, Word
from kwja.formats.html import labels
from kwja.formats.html.lists import marks
from kwja.formats.html.things import Things
from kwja.formats.universal import juman_tags
from kwja.meaning.mentions import Mention
from kwja.meaning.outline import CASES, Outline

Range = tuple[int, int]  # half-open


class _Link(msgspec.Struct, omit_defaults=True):
    label: str
    name: str
    look: str  # overt, omitted or related
    confidence: float
    unit: int | None = None
    words: Range | None = None


class _Unit(msgspec.Struct, omit_defaults=True):
    words: Range
    head: int
    sentence: int
    parent: int | None
    dependency: str = "D"
    lemma: str = ""  # of its event
    predicate: Range | None = None
    marks: list[str] = []
    links: list[_Link] = []


def to_json(document: Document, outline: Outline, things: Things, numbers: dict[Word, int]) -> str:
    """Safe inside a script element."""
    units = {unit: number for number, unit in enumerate(document.base_phrases)}

    def span(words: list[Word]) -> Range:
        return numbers[words[0]], numbers[words[-1]] + 1

    def link(label: str, name: str, look: str, confidence: float, words: list[Word], unit: BasePhrase) -> _Link:
        return _Link(label, name, look, round(confidence, 2), units[unit], span(words))

    def describe(unit: BasePhrase, sentence: int) -> _Unit:
        described = _Unit(
            span(unit.words),
            numbers[unit.head],
            sentence,
            units[unit.parent] if unit.parent else None,
            unit.dependency_type,
        )
        if event := outline.event(unit):
            described.lemma, described.predicate, described.marks = event.lemma, span(event.words), marks(event)
            for case, arguments in event.arguments.items():
                for one in arguments:
                    look = "omitted" if one.omitted else "overt"
                    described.links.append(
                        link(case, one.name, look, one.confidence, one.mention.words, one.mention.base_phrase)
                        if one.mention
                        else _Link(case, one.name, look, round(one.confidence, 2))
                    )
        for other in unit.links + unit.discourse:
            target = other.target
            if other.label in CASES or other.label == "=":
                continue
            if isinstance(target, str):
                described.links.append(_Link(other.label, target, "related", round(other.confidence, 2)))
            elif other.label == "ノ":
                words = outline.mention(target).words
                described.links.append(link("ノ", outline.name(target), "related", other.confidence, words, target))
            else:
                described.links.append(
                    link(other.label, target.text, "related", other.confidence, target.words, target)
                )
        return described

    # A word stands for the shortest mention that it is in: 日本 in 日本政府 for the country.
    mentions = [(mention, number) for number, thing in enumerate(things.all) for mention in thing.mentions]
    mentions.sort(key=lambda pair: -len(pair[0].words))
    thing_of = {word: number for mention, number in mentions for word in _own_words(mention)}
    class_of = {word: labels.class_name(entity.label) for entity in document.entities for word in entity.words}
    tags: dict[tuple[str, str], int] = {}
    data = {
        "words": [
            (
                word.reading,
                word.lemma,
                tags.setdefault(("・".join(juman_tags(word)), class_of.get(word, "")), len(tags)),
                number,
                thing_of.get(word),
            )
            for unit, number in units.items()
            for word in unit.words
        ],
        "tags": list(tags),
        "units": [
            describe(unit, number)
            for number, sentence in enumerate(document.sentences)
            for unit in sentence.base_phrases
        ],
        "things": [
            {
                "name": thing.name,
                "label": thing.label and labels.class_name(thing.label),
                "mentions": [(*span(mention.words), numbers[mention.base_phrase.head]) for mention in thing.mentions],
                "omissions": [(units[event.base_phrase], case) for event, case in thing.omissions],
            }
            for thing in things.all
        ],
        "roles": labels.ROLES,
        "marks": labels.MARKS,
        "exophors": labels.EXOPHORS,
    }
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _own_words(mention: Mention) -> list[Word]:
    """The words of a clause don't stand for it, as they have things of their own to show."""
    return [mention.base_phrase.head] if mention.is_clause else mention.words
