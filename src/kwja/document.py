"""An analysed document. Units refer to each other directly, and compare by identity."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

_OPEN_NUMBER = re.compile("\ud800([0-9]+)\ud800")  # no text that is analysed holds a surrogate


@dataclass(slots=True, frozen=True)
class Ruby:
    """A piece of a word with its furigana, which is empty where the text reads itself."""

    text: str
    reading: str


@dataclass(slots=True, eq=False)
class Word:
    """A morpheme. `start` and `end` count code points in the user's own text."""

    text: str
    start: int = 0
    end: int = 0
    standard: str = ""  # the standard spelling: すごい for すごーい
    reading: str = ""
    lemma: str = ""
    pos: str = "*"
    subpos: str = "*"
    conjugation_type: str = "*"
    conjugation_form: str = "*"
    semantics: str = ""  # the dictionary's space-separated items, 代表表記 among them
    homographs: tuple[str, ...] = ()  # the semantics of further entries that fit equally well
    features: tuple[str, ...] = ()

    @property
    def pronunciation(self) -> str:
        """As it is spoken, in katakana: ワ for the particle は, トーキョー for 東京."""
        from kwja.lexicon import speech

        return speech.pronunciation(self.text, self.reading, self.pos, self.conjugation_type, self.conjugation_form)

    @property
    def ruby(self) -> tuple[Ruby, ...]:
        """The text in pieces, with the reading over its kanji and none over its okurigana."""
        from kwja.lexicon import speech

        return speech.ruby(self.text, self.reading)


class _Span:
    __slots__ = ()
    words: list[Word]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


@dataclass(slots=True, eq=False)
class Link:
    """A relation to another base phrase, or to an exophor such as 著者."""

    label: str
    target: "BasePhrase | str" = field(repr=False)
    confidence: float = 1.0


@dataclass(slots=True, eq=False)
class BasePhrase(_Span):
    """One content word with its function words (基本句)."""

    words: list[Word]
    head: Word
    starts_phrase: bool = True
    parent: "BasePhrase | None" = field(default=None, repr=False)
    dependency_type: str = "D"
    dependency_confidence: float = 1.0
    features: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)  # arguments by case, bridging (ノ) and coreference (=)
    discourse: list[Link] = field(default_factory=list)  # between the last base phrases of two clauses

    @property
    def ends_clause(self) -> bool:
        return self.has("節-区切")

    def has(self, *keys: str) -> bool:
        """Whether it has a feature of any of these keys, whatever its value."""
        return any(feature.partition(":")[0] in keys for feature in self.features)


@dataclass(slots=True, eq=False)
class Entity(_Span):
    label: str
    words: list[Word]
    confidence: float = 1.0


@dataclass(slots=True, eq=False)
class Sentence(_Span):
    words: list[Word]
    base_phrases: list[BasePhrase] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    id: str = ""
    comment: str | None = None  # what followed the id in pre-analysed input

    @property
    def phrases(self) -> list[list[BasePhrase]]:
        """The base phrases, grouped into phrases (文節)."""
        phrases: list[list[BasePhrase]] = []
        for base_phrase in self.base_phrases:
            if base_phrase.starts_phrase or not phrases:
                phrases.append([])
            phrases[-1].append(base_phrase)
        return phrases


@dataclass(slots=True, frozen=True)
class Edit:
    """A typo correction: `replacement` stands for `text[start:end]` of the user's text."""

    start: int
    end: int
    replacement: str
    confidence: float = 1.0


@dataclass(slots=True, frozen=True)
class Origin:
    """Where a document's text starts in the input. A long document is analysed as several, each a section of it."""

    source: str = "<text>"
    line: int = 1
    is_escaped: bool = False  # its line ends are not the input's, as in JSONL
    column: int = 0  # characters before it on its line
    index: int = 0  # sections before it
    offset: int = 0  # their characters
    following: str = ""  # the next section's first character
    id_prefix: str = ""  # of its sentences' ids

    @property
    def is_last(self) -> bool:
        return not self.following


@dataclass(slots=True, eq=False)
class Document:
    text: str
    id: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)  # the user's own, carried through from JSONL
    suggestions: list[Edit] = field(default_factory=list)  # the edits, and less sure ones that were not made
    origin: Origin = field(default_factory=Origin)

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    @property
    def base_phrases(self) -> list[BasePhrase]:
        return [base_phrase for sentence in self.sentences for base_phrase in sentence.base_phrases]

    @property
    def entities(self) -> list[Entity]:
        return [entity for sentence in self.sentences for entity in sentence.entities]

    @property
    def corrected_text(self) -> str:
        return apply_edits(self.text, self.edits)

    def sentence_number(self, index: int, first: int = 1) -> str:
        """In the whole document. A later section can't know it yet, so there it is left open for `fill_numbers`."""
        return f"\ud800{first + index}\ud800" if self.origin.index else str(first + index)

    def reset_text(self) -> None:
        """Make the text the words' surfaces end to end, for a document that was given as words."""
        position = 0
        for word in self.words:
            word.start, word.end = position, position + len(word.text)
            position = word.end
        self.text = "".join(sentence.text for sentence in self.sentences)

    def __getstate__(self) -> dict[str, Any]:
        """Links become numbers, as pickle and deepcopy would follow a chain of base phrases by recursion."""
        numbers: dict[Any, int] = {unit: number for number, unit in enumerate(self.base_phrases)}
        sentences = [
            replace(sentence, base_phrases=[replace(unit) for unit in sentence.base_phrases])
            for sentence in self.sentences
        ]
        _redirect(sentences, lambda target: numbers.get(target, target))
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"sentences": sentences}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        units = self.base_phrases
        _redirect(self.sentences, lambda target: units[target] if isinstance(target, int) else target)


def _redirect(sentences: list[Sentence], change: Callable[[Any], Any]) -> None:
    for sentence in sentences:
        for unit in sentence.base_phrases:
            unit.parent = change(unit.parent)
            unit.links = [replace(link, target=change(link.target)) for link in unit.links]
            unit.discourse = [replace(link, target=change(link.target)) for link in unit.discourse]


def fill_numbers(text: str, sentences_before: int) -> str:
    """Complete the sentence numbers in a section's ids or output."""
    return _OPEN_NUMBER.sub(lambda match: str(sentences_before + int(match[1])), text)


def apply_edits(text: str, edits: list[Edit]) -> str:
    """`edits` are in order and don't overlap."""
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join(pieces) + text[position:]
