"""Reading KNP and Juman++ format, through rhoknp."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import rhoknp
from rhoknp.cohesion import RelMode
from rhoknp.props import NamedEntity

from kwja.document import BasePhrase, Document, Entity, Link, Sentence, Word
from kwja.errors import InputError
from kwja.text.folding import tidy

logging.getLogger("rhoknp").setLevel(logging.ERROR)  # it warns of every oddity of the public corpora

_COMMENT = re.compile(r"# S-ID: ?(\S+) ?(.*)")
_PHRASE = re.compile(r"\* (?:\d+ )?(-?\d+)[DPAI](?: |$)")
_UNIT = re.compile(r"[*+](?: (?:\d+ )?-?\d+[DPAI])?(?: <.*| *)$")
_JUMAN_SPACE = re.compile(r"^(?:\\?  ){3}(?=\S)")  # JUMAN and Juman++ 1 escape a space with a backslash
_MAY_BE_ESCAPED = re.compile(r"[\\\u3000”＜＞]")
_DOCUMENT_IDS = (rhoknp.Sentence.SID_PAT_KWDLC, rhoknp.Sentence.SID_PAT_WAC, re.compile(r"(?P<did>.*?)-?\d*$"))


class Block(NamedTuple):
    """The lines of one sentence."""

    line_number: int
    id: str
    comment: str | None
    lines: list[str]
    is_closed: bool = True  # the input did not end before its EOS


def document_id(sentence_id: str) -> str:
    return next(match["did"] for pattern in _DOCUMENT_IDS if (match := pattern.match(sentence_id)))


def blocks(lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    """Group numbered lines, without their line ends, into sentences. One without EOS ends at the next's start."""
    block, has_root = None, False
    for number, line in lines:
        if not line.strip():
            continue
        is_end = line.strip() == "EOS"
        is_comment = line.startswith(("#", ";;")) and not rhoknp.Morpheme.is_morpheme_line(line)
        header, phrase = is_comment and _COMMENT.match(line), _PHRASE.match(line)
        if block and (is_end or (header and block.lines) or (phrase and has_root and not block.id)):
            if block.lines:
                yield block
            block, has_root = None, False
        if not is_end:
            block = block or Block(number, "", None, [])
            has_root |= bool(phrase and phrase[1] == "-1")
            if header:
                block = block._replace(id=header[1], comment=header[2].strip())
            elif not is_comment:
                block.lines.append(line)
    if block and block.lines:
        yield block._replace(is_closed=False)


def group_documents(sentences: Iterable[Block]) -> Iterator[list[Block]]:
    """A document ends where the id's document part changes. A sentence without an id is a document."""
    for _, group in groupby(sentences, key=lambda block: document_id(block.id) if block.id else block.line_number):
        yield list(group)


def _parse(block: Block) -> rhoknp.Sentence:
    try:
        sentence = rhoknp.Sentence.from_knp("\n".join([*block.lines, "EOS"]), post_init=False)
        _ = sentence.morphemes[0]
    except (ValueError, IndexError, AssertionError) as error:
        raise InputError(f"the sentence at line {block.line_number} is not in knp format: {error}") from error
    return sentence


def read_words(block: Block, input_format: str) -> Sentence:
    """Only the surfaces. One process reads for all the workers, so lines are matched, and no more is built of them."""
    words = []
    for line in block.lines:
        line = _JUMAN_SPACE.sub(r"\\␣ \\␣ \\␣ ", line)
        if match := rhoknp.Morpheme.PAT.match(line) or rhoknp.Morpheme.PAT_REPEATED.match(line):
            text = rhoknp.Morpheme.from_jumanpp(line).text if _MAY_BE_ESCAPED.match(line) else match["surf"]
            words.append(Word(text, standard=tidy(text)))
        elif not (line.startswith("@ ") or (input_format == "knp" and _UNIT.match(line))):
            raise InputError(f"the sentence is not in {input_format} format: {line[:100]}")
    if not words:
        raise InputError("the sentence has no words")
    if not block.is_closed and any(word.text == "。" for word in words[:-1]):
        raise InputError("the sentences from here on have no EOS lines between them")
    return Sentence(words, id=block.id, comment=block.comment)


def read_annotated(sentences: list[Block]) -> Document:
    """Every layer of a KNP document, with labels as they are written."""
    parsed = [_parse(block) for block in sentences]
    document = Document("", document_id(sentences[0].id), list(map(_sentence, sentences, parsed)))
    addresses = {
        (sentence.id, index): base_phrase
        for sentence in document.sentences
        for index, base_phrase in enumerate(sentence.base_phrases)
    }
    for sentence, source in zip(document.sentences, parsed, strict=True):
        for base_phrase, unit in zip(sentence.base_phrases, source.base_phrases, strict=True):
            _add_links(base_phrase, unit, sentence.id, addresses)
    document.reset_text()
    return document


def _sentence(block: Block, source: rhoknp.Sentence) -> Sentence:
    morphemes = source.morphemes
    sentence = Sentence(list(map(_word, morphemes)), id=block.id, comment=block.comment)
    words = {id(morpheme): word for morpheme, word in zip(morphemes, sentence.words, strict=True)}
    end = 0
    for unit in source.base_phrases:
        end += len(unit.morphemes)
        base_phrase = BasePhrase([words[id(morpheme)] for morpheme in unit.morphemes], words[id(unit.head)])
        base_phrase.starts_phrase = unit is unit.phrase.base_phrases[0]
        base_phrase.dependency_type = unit.dep_type.value if unit.dep_type else "D"
        base_phrase.features = [key if value is True else f"{key}:{value}" for key, value in unit.features.items()]
        sentence.base_phrases.append(base_phrase)
        label, _, name = str(unit.features.get("NE", "OPTIONAL")).replace(">", r"\>").partition(":")
        # rhoknp finds the words only under a class that it knows.
        if label != "OPTIONAL" and (found := NamedEntity.from_fstring(f"<NE:ARTIFACT:{name}>", morphemes[:end])):
            entity = Entity(label, [words[id(morpheme)] for morpheme in found.morphemes])
            outside = [other for other in sentence.entities if set(other.words).isdisjoint(entity.words)]
            sentence.entities = [*outside, entity]  # of nested entities, the outer one stays
    for base_phrase, unit in zip(sentence.base_phrases, source.base_phrases, strict=True):
        if unit.parent_index is not None and 0 <= unit.parent_index < len(sentence.base_phrases):
            base_phrase.parent = sentence.base_phrases[unit.parent_index]
    return sentence


def _word(morpheme: rhoknp.Morpheme) -> Word:
    word = Word(morpheme.text, standard=tidy(morpheme.text), reading=morpheme.reading, lemma=morpheme.lemma)
    word.pos, word.subpos = morpheme.pos, morpheme.subpos
    word.conjugation_type, word.conjugation_form = morpheme.conjtype, morpheme.conjform
    word.features = tuple(feature for feature in morpheme.features if feature.startswith("用言表記"))
    return word


def _add_links(
    base_phrase: BasePhrase, unit: rhoknp.BasePhrase, sentence_id: str, addresses: dict[tuple[str, int], BasePhrase]
) -> None:
    for tag in unit.rel_tags:
        if tag.is_coreference() and tag.mode in (RelMode.OR, RelMode.AMBIGUOUS):
            continue  # rhoknp, and so the scorer, puts these in no chain
        if tag.base_phrase_index is None:
            base_phrase.links.append(Link(tag.type, tag.target))
        elif target := addresses.get((tag.sid or sentence_id, tag.base_phrase_index)):
            base_phrase.links.append(Link(tag.type, target))
    for target_id, index, label in re.findall(r"([^;/]+)/(\d+)/([^;]+)", str(unit.features.get("談話関係", ""))):
        if target := addresses.get((target_id, int(index))):
            base_phrase.discourse.append(Link(label, target))
