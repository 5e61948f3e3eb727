"""The people and things of a document: its chains, and the names that it mentions once."""

from dataclasses import dataclass, field

from kwja.document import Document
from kwja.formats.html.labels import QUANTITIES
from kwja.meaning.chains import Chain
from kwja.meaning.mentions import Mention
from kwja.meaning.outline import Event, Outline


@dataclass(slots=True, eq=False)
class Thing:
    name: str
    label: str | None
    mentions: list[Mention] = field(default_factory=list)
    omissions: list[tuple[Event, str]] = field(default_factory=list)  # where it fills a case unsaid

    @property
    def count(self) -> int:
        return len(self.mentions) + len(self.omissions)


class Things:
    """Chains of one proper name count as one thing, as a reader would look for them under it."""

    def __init__(self, document: Document, outline: Outline) -> None:
        self._by_key: dict[object, Thing] = {}
        self._of: dict[Mention | Chain, Thing] = {}
        for chain in outline.chains:
            self._of[chain] = self._add(chain, chain.name, chain.mentions)
        named = {word for entity in document.entities for word in entity.words}
        for unit in document.base_phrases:
            is_name = unit.head in named or unit.head.subpos == "人名"
            if is_name and (mention := outline.mention(unit)).label and mention not in self._of:
                self._add(mention, mention.text, [mention])
        for event in outline.events:
            for case, arguments in event.arguments.items():
                for argument in arguments:
                    if argument.omitted and (referent := argument.chain or argument.mention):
                        if isinstance(referent, Mention) and referent not in self._of:
                            self._add(referent, referent.text, [referent])
                        self._of[referent].omissions.append((event, case))
        for thing in self._by_key.values():
            thing.mentions.sort(key=lambda mention: mention.start)
        self.all = sorted(self._by_key.values(), key=lambda thing: (-thing.count, thing.mentions[0].start))

    def _add(self, source: Chain | Mention, name: str, mentions: list[Mention]) -> Thing:
        thing = self._by_key.setdefault(name if source.label else source, Thing(name, source.label))
        thing.mentions += mentions
        self._of |= dict.fromkeys(mentions, thing)
        return thing

    def listed(self) -> list[tuple[int, Thing]]:
        """With their numbers in `all`. Dates, amounts and clauses are not what a text is about."""
        return [
            (number, thing)
            for number, thing in enumerate(self.all)
            if thing.label not in QUANTITIES
            and any(one.text == thing.name and not (one.is_clause or one.is_number) for one in thing.mentions)
        ]
