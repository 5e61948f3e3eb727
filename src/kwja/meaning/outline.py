"""A document's mentions, chains and events. Each is worked out on first use, in time linear in the document."""

from dataclasses import dataclass, field
from functools import cached_property

from kwja.document import BasePhrase, Document, Link, Sentence, Word
from kwja.meaning import predicates
from kwja.meaning.chains import Chain, named_chain
from kwja.meaning.mentions import Mention, SentenceIndex, has_copula, is_nominal
from kwja.tasks import cohesion
from kwja.tasks.cohesion import Referent

# The models link seven cases. These others are read off the particles of a predicate's dependents.
_MARKED_CASES = {"から": "カラ", "へ": "ヘ", "まで": "マデ", "より": "ヨリ"}
_SPEAKERS = ("著者", "読者")  # the other exophors are nobody in particular
CASES = (*cohesion.CASES, *_MARKED_CASES.values())


@dataclass(slots=True, eq=False)
class Argument:
    name: str  # its chain's name; without a chain, its mention's text or the exophor
    mention: Mention | None  # None for an exophor, such as 著者
    omitted: bool
    confidence: float
    chain: Chain | None = field(repr=False)
    exophor: str | None = None


@dataclass(slots=True, eq=False)
class Event:
    """A predicate with its arguments. `text`, `start` and `end` are of the predicate as written."""

    text: str
    start: int
    end: int
    lemma: str
    kind: predicates.Kind
    voice: predicates.Voice
    tense: predicates.Tense | None
    negated: bool
    arguments: dict[str, list[Argument]]  # by case; several where they are coordinated
    words: list[Word] = field(repr=False)
    base_phrase: BasePhrase = field(repr=False)
    sentence: Sentence = field(repr=False)

    def name(self, case: str) -> str:
        """Who or what fills a case, in words; empty where nothing does."""
        return "、".join([argument.name for argument in self.arguments.get(case, ())])


class Outline:
    def __init__(self, document: Document) -> None:
        self._indices = [SentenceIndex(sentence) for sentence in document.sentences if sentence.base_phrases]
        self._index_of = {unit: index for index in self._indices for unit in index.number}
        self._name_ends = {unit: end for index in self._indices for unit, end in index.titled_names().items()}
        self._people = set(self._name_ends.values())
        self._mentions: dict[BasePhrase, Mention] = {}

    def mention(self, unit: BasePhrase) -> Mention:
        """The mention that a link to this base phrase means."""
        unit = self._name_ends.get(unit, unit)
        if unit not in self._mentions:
            self._mentions[unit] = self._index_of[unit].mention(unit, "PERSON" if unit in self._people else None)
        return self._mentions[unit]

    def chain(self, referent: Referent) -> Chain | None:
        return self._chain_of.get(referent if isinstance(referent, str) else self._name_ends.get(referent, referent))

    def name(self, referent: Referent) -> str:
        if chain := self.chain(referent):
            return chain.name
        return referent if isinstance(referent, str) else self.mention(referent).text

    @cached_property
    def chains(self) -> list[Chain]:
        """In the order of their first mentions."""
        return list(dict.fromkeys(self._chain_of[unit] for unit in self._index_of if unit in self._chain_of))

    @cached_property
    def _chain_of(self) -> dict[Referent, Chain]:
        members_of = cohesion.chains(list(self._index_of), self._name_ends)
        groups: dict[int, list[BasePhrase]] = {}
        for unit in self._index_of:
            if unit in members_of:
                groups.setdefault(id(members_of[unit]), []).append(unit)
        chain_of: dict[Referent, Chain] = {}
        for units in groups.values():
            members, mentions = members_of[units[0]], list(map(self.mention, units))
            # 警視 of each 警視庁 is linked too, but is nothing that the text speaks of.
            whole = [one for one in mentions if one.label or not self._is_fragment(one.base_phrase)]
            exophor = next((speaker for speaker in _SPEAKERS if speaker in members), None)
            if whole and (len(mentions) > 1 or exophor):
                referents: list[Referent] = [*units, *(speaker for speaker in _SPEAKERS if speaker in members)]
                chain_of |= dict.fromkeys(referents, named_chain(mentions, exophor))
        return chain_of

    def _is_fragment(self, unit: BasePhrase) -> bool:
        return self._index_of[unit].is_fragment(unit)

    @cached_property
    def events(self) -> list[Event]:
        found = (self.event(unit) for unit in self._index_of if self._tells_something(unit))
        return [event for event in found if event]

    def _tells_something(self, unit: BasePhrase) -> bool:
        """Not 担当 of 担当者, nor an adjective that serves as an adverb.

        Without a subject or an object, it has to end its sentence and be no bare noun: that leaves out headings, and
        the verbs of によると and に対する, which serve as particles.
        """
        kind = predicates.kind(unit)
        if kind is None or kind == "noun" or (kind == "adjective" and "修飾" in unit.features):
            return False
        if unit.head.pos in ("特殊", "判定詞"):  # ですね。 by itself
            return False
        if any(link.label in ("ガ", "ヲ", "ガ２") for link in unit.links):
            return not self._is_fragment(unit)
        is_last = unit.parent is None or any(word.subpos == "句点" for word in unit.words)  # also in a quotation
        return is_last and (kind != "copula" or has_copula(unit))

    def event(self, unit: BasePhrase) -> Event | None:
        """Of any predicate, also one that `events` leaves out."""
        if (kind := predicates.kind(unit)) is None:
            return None
        index = self._index_of[unit]
        noun, words = index.compound(unit), index.predicate(unit)
        return Event(
            text="".join([word.text for word in words]),
            start=words[0].start,
            end=words[-1].end,
            lemma=predicates.lemma(unit, noun),
            kind=kind,
            voice=predicates.voice(unit),
            tense=predicates.tense(unit),
            negated=predicates.is_negated(unit),
            arguments=self._arguments(unit),
            words=words,
            base_phrase=unit,
            sentence=index.sentence,
        )

    def _arguments(self, predicate: BasePhrase) -> dict[str, list[Argument]]:
        links = [link for link in predicate.links if link.label in cohesion.CASES]
        taken = {link.target for link in links}
        links += [link for link in self._marked_links.get(predicate, ()) if link.target not in taken]
        arguments: dict[str, list[Argument]] = {}
        for link in sorted(links, key=lambda link: CASES.index(link.label)):
            own = arguments.setdefault(link.label, [])
            if isinstance(link.target, str):
                chain = self.chain(link.target)
                own.append(Argument(self.name(link.target), None, True, link.confidence, chain, link.target))
                continue
            fillers = [one for one in self._conjuncts(link.target, predicate) if one is link.target or one not in taken]
            ends = [end for one in fillers for end in (one, self._name_ends.get(one, one))]
            omitted = not any(end.parent is predicate or predicate.parent is end for end in ends)
            own += [
                Argument(self.name(one), self.mention(one), omitted, link.confidence, self.chain(one))
                for one in fillers
            ]
        return arguments

    @cached_property
    def _marked_links(self) -> dict[BasePhrase, list[Link]]:
        links: dict[BasePhrase, list[Link]] = {}
        for unit in self._index_of:
            if unit.parent and unit.dependency_type == "D" and is_nominal(unit) and not unit.has("係"):
                cases = [_MARKED_CASES.get(word.text) for word in unit.words if word.subpos == "格助詞"]
                if cases and cases[0]:
                    links.setdefault(unit.parent, []).append(Link(cases[0], unit, unit.dependency_confidence))
        return links

    @cached_property
    def _coordinations(self) -> dict[BasePhrase, list[BasePhrase]]:
        """The nouns that each is coordinated with, itself among them, from the last to the first."""
        groups: dict[BasePhrase, list[BasePhrase]] = {}
        for unit, index in reversed(self._index_of.items()):
            parent = unit.parent
            if unit.dependency_type != "P" or parent is None or not (is_nominal(unit) and is_nominal(parent)):
                continue
            if index.aside[unit.head] is index.aside[parent.head]:  # an aside shares its host's arc
                groups[unit] = groups.setdefault(parent, [parent])
                groups[unit].append(unit)
        return groups

    def _conjuncts(self, target: BasePhrase, predicate: BasePhrase) -> list[BasePhrase]:
        """A predicate within one conjunct, as 走る in 猫と走る犬, speaks of that one alone."""
        group, index = self._coordinations.get(target, [target]), self._index_of[target]
        first, last = index.leftmost[index.number[group[-1]]], index.number[group[0]]
        return [target] if first <= index.number.get(predicate, -1) <= last else group[::-1]
