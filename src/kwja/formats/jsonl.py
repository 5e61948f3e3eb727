"""A document as one line of JSON. docs/formats.md describes the fields."""

from typing import Any

import msgspec

from kwja.document import BasePhrase, Document, Edit, Link, Sentence, Word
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
    own = {
        "format_version": FORMAT_VERSION,
        "id": document.id if document.fields.get("id") is None else document.fields["id"],
        "text": document.text,
        "edits": list(map(_edit, document.edits)),
        "suggestions": list(map(_edit, document.suggestions)),
        "sentences": [_sentence(sentence, addresses) for sentence in document.sentences],
        "coreference_chains": _chains(addresses),
        "discourse_relations": [
            {"source": address, **_link(link, addresses)}
            for unit, address in addresses.items()
            for link in unit.discourse
        ],
    }
    # A field of the user's keeps its value even where its name is taken.
    carried = {
        f"input_{name}" if name in own else name: value for name, value in document.fields.items() if name != "id"
    }
    line = msgspec.json.encode(own | carried).decode()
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


def _sentence(sentence: Sentence, addresses: Addresses) -> Json:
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
                head.name: [_link(link, addresses) for link in unit.links if link.label in head.labels]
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
        "lemma": word.lemma,
        "pos": word.pos,
        "subpos": word.subpos,
        "conjugation_type": word.conjugation_type,
        "conjugation_form": word.conjugation_form,
        "semantics": word.semantics.split(),
        "features": word.features,
    }


def _link(link: Link, addresses: Addresses) -> Json:
    target = {"exophor": link.target} if isinstance(link.target, str) else addresses[link.target]
    return {"label": link.label, "target": target, "confidence": round(link.confidence, 3)}


def _chains(addresses: Addresses) -> list[list[Json]]:
    chain_of = cohesion.chains(list(addresses))
    chains = {id(chain_of[unit]): chain_of[unit] for unit in addresses if unit in chain_of}
    return [
        sorted(
            (addresses[member] for member in chain if not isinstance(member, str)), key=lambda at: tuple(at.values())
        )
        + [{"exophor": exophor} for exophor in sorted({member for member in chain if isinstance(member, str)})]
        for chain in chains.values()
    ]
