"""A document as one line of JSON. docs/formats.md describes the fields."""

from typing import Any

import msgspec

from kwja.document import BasePhrase, Document, Edit, Link, Sentence, Word
from kwja.meaning.chains import Chain
from kwja.meaning.mentions import Mention
from kwja.meaning.outline import Argument, Event, Outline
from kwja.tasks import cohesion

FORMAT_VERSION = 1

Json = dict[str, Any]
Addresses = dict[BasePhrase, Json]


def to_json(document: Document) -> str:
    addresses = {
        base_phrase: {"sentence": number, "base_phrase": index}
        for number, sentence in enumerate(document.sentences)
        for index, base_phrase in enumerate(sentence.base_phrases)
    }
    outline = Outline(document)
    numbers = {chain: number for number, chain in enumerate(outline.chains)}
    own = {
        "format_version": FORMAT_VERSION,
        "id": document.id if document.fields.get("id") is None else document.fields["id"],
        "text": document.text,
        "edits": list(map(_edit, document.edits)),
        "suggestions": list(map(_edit, document.suggestions)),
        "sentences": [_sentence(sentence, addresses, outline) for sentence in document.sentences],
        "coreference_chains": _coreference_chains(addresses),
        "discourse_relations": [
            {"source": address, **_link(link, addresses, outline)}
            for unit, address in addresses.items()
            for link in unit.discourse
        ],
        "chains": [_chain(chain, addresses) for chain in outline.chains],
        "events": [_event(event, addresses, numbers) for event in outline.events],
    }
    # A field of the user's keeps its value even where its name is taken.
    for name, value in document.fields.items():
        if name != "id":
            free = name
            while free in own or (free != name and free in document.fields):
                free = f"input_{free}"
            own[free] = value
    line = msgspec.json.encode(own).decode()
    for separator in "\x85\u2028\u2029":  # some readers end a line there
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def _edit(edit: Edit) -> Json:
    return {
        "start": edit.start,
        "end": edit.end,
        "replacement": edit.replacement,
        "confidence": round(edit.confidence, 3),
    }


def _sentence(sentence: Sentence, addresses: Addresses, outline: Outline) -> Json:
    position = {word: index for index, word in enumerate(sentence.words)}

    def span(words: list[Word]) -> Json:
        text, indices = "".join([word.text for word in words]), [position[words[0]], position[words[-1]] + 1]
        return {"text": text, "start": words[0].start, "end": words[-1].end, "words": indices}

    def base_phrase(unit: BasePhrase) -> Json:
        return span(unit.words) | {
            "head": position[unit.head],
            "parent": unit.parent and addresses[unit.parent]["base_phrase"],
            "dependency_type": unit.dependency_type,
            "confidence": round(unit.dependency_confidence, 3),
            "features": unit.features,
            **{
                head.name: [_link(link, addresses, outline) for link in unit.links if link.label in head.labels]
                for head in cohesion.HEADS
            },
        }

    return span(sentence.words) | {
        "id": sentence.id,
        "words": list(map(_word, sentence.words)),
        "phrases": [span([word for unit in phrase for word in unit.words]) for phrase in sentence.phrases],
        "base_phrases": list(map(base_phrase, sentence.base_phrases)),
        "entities": [
            span(entity.words) | {"label": entity.label, "confidence": round(entity.confidence, 3)}
            for entity in sentence.entities
        ],
    }


def _word(word: Word) -> Json:
    fields = {"text": word.text, "start": word.start, "end": word.end, "standard": word.standard}
    if word.pos == "*":
        return fields
    return fields | {
        "reading": word.reading,
        "pronunciation": word.pronunciation,
        "ruby": word.ruby,
        "lemma": word.lemma,
        "pos": word.pos,
        "subpos": word.subpos,
        "conjugation_type": word.conjugation_type,
        "conjugation_form": word.conjugation_form,
        "semantics": word.semantics.split(),
        "features": word.features,
    }


def _link(link: Link, addresses: Addresses, outline: Outline) -> Json:
    target = {"exophor": link.target} if isinstance(link.target, str) else addresses[link.target]
    mention = None if isinstance(link.target, str) else _mention(outline.mention(link.target), addresses)
    return {"label": link.label, "target": target, "confidence": round(link.confidence, 3), "mention": mention}


def _mention(mention: Mention, addresses: Addresses) -> Json:
    span = {"text": mention.text, "start": mention.start, "end": mention.end, "label": mention.label}
    return span | addresses[mention.base_phrase]


def _chain(chain: Chain, addresses: Addresses) -> Json:
    mentions = [_mention(mention, addresses) for mention in chain.mentions]
    return {"name": chain.name, "label": chain.label, "exophor": chain.exophor, "mentions": mentions}


def _event(event: Event, addresses: Addresses, chain_numbers: dict[Chain, int]) -> Json:
    def argument(filler: Argument) -> Json:
        return {
            "name": filler.name,
            "mention": filler.mention and _mention(filler.mention, addresses),
            "exophor": filler.exophor,
            "chain": filler.chain and chain_numbers[filler.chain],
            "omitted": filler.omitted,
            "confidence": round(filler.confidence, 3),
        }

    return {
        "text": event.text,
        "start": event.start,
        "end": event.end,
        **addresses[event.base_phrase],
        "lemma": event.lemma,
        "kind": event.kind,
        "voice": event.voice,
        "tense": event.tense,
        "negated": event.negated,
        "arguments": {case: list(map(argument, fillers)) for case, fillers in event.arguments.items()},
    }


def _coreference_chains(addresses: Addresses) -> list[list[Json]]:
    chain_of = cohesion.chains(list(addresses))
    chains = {id(chain_of[unit]): chain_of[unit] for unit in addresses if unit in chain_of}
    return [
        sorted(
            (addresses[member] for member in chain if not isinstance(member, str)), key=lambda at: tuple(at.values())
        )
        + [{"exophor": exophor} for exophor in sorted({member for member in chain if isinstance(member, str)})]
        for chain in chains.values()
    ]
