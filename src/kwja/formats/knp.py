"""Writing KNP and Juman++ format, through rhoknp. Its units are built piece by piece, so that pieces can be cached."""

from collections.abc import Iterator
from functools import lru_cache

import rhoknp
from rhoknp.cohesion import RelTag
from rhoknp.props import DepType, FeatureDict, SemanticsDict

from kwja.document import BasePhrase, Document, Entity, Link, Sentence, Word
from kwja.lexicon import grammar
from kwja.version import __version__

# A link resolves by its ids, so its target text may be made harmless.
_SAFE_TARGET = str.maketrans('"<>', "”＜＞")
_UNTAGGED = ("未定義語", 15, "その他", 1, "*", 0, "*", 0)

Addresses = dict[BasePhrase, tuple[str, int]]


def comment_line(sentence: Sentence) -> str:
    comment = f"kwja:{__version__}" if sentence.comment is None else sentence.comment
    return f"# S-ID:{sentence.id} {comment}".rstrip(" ") + "\n"


def to_knp(document: Document) -> str:
    addresses = {
        base_phrase: (sentence.id, index)
        for sentence in document.sentences
        for index, base_phrase in enumerate(sentence.base_phrases)
    }
    return "".join(["".join(_sentence_lines(sentence, addresses)) for sentence in document.sentences])


def to_jumanpp(document: Document, *, tagged: bool = True) -> str:
    """Without `tagged`, as the original's seq2seq module writes it: readings, lemmas and 代表表記 only."""
    write = _jumanpp_line if tagged else _untagged_line
    return "".join(
        comment_line(sentence) + "".join(map(write, sentence.words)) + "EOS\n" for sentence in document.sentences
    )


def _sentence_lines(sentence: Sentence, addresses: Addresses) -> Iterator[str]:
    yield comment_line(sentence)
    phrases = sentence.phrases
    phrase_of = {base_phrase: index for index, phrase in enumerate(phrases) for base_phrase in phrase}
    # A final backslash would swallow the tag's bracket.
    entities = {entity.words[-1]: entity for entity in sentence.entities if not entity.words[-1].text.endswith("\\")}
    for phrase in phrases:
        parent = phrase[-1].parent
        yield _phrase_line(phrase_of[parent] if parent else -1, phrase[-1].dependency_type)
        for base_phrase in phrase:
            lines, entity = [], None
            for word in base_phrase.words:
                marks = ("基本句-主辞", *word.features) if word is base_phrase.head else word.features
                lines.append(_knp_line(_fields(word), marks))
                entity = entities.get(word, entity)
            yield _base_phrase_line(base_phrase, entity, addresses)
            yield from lines
    yield "EOS\n"


@lru_cache(maxsize=1 << 10)
def _phrase_line(parent: int, dependency_type: str) -> str:
    phrase = rhoknp.Phrase(parent, DepType(dependency_type))
    phrase.base_phrases = []
    return phrase.to_knp()


def _base_phrase_line(base_phrase: BasePhrase, entity: Entity | None, addresses: Addresses) -> str:
    tags = [_rel_tag(link, addresses).to_fstring() for link in base_phrase.links]
    if entity:
        tags.append(FeatureDict(NE=f"{entity.label}:{entity.text}").to_fstring())
    tags.append(_feature_tags(*base_phrase.features))
    if base_phrase.discourse:
        targets = [(link.target, link.label) for link in base_phrase.discourse if isinstance(link.target, BasePhrase)]
        relations = ";".join("{}/{}/{}".format(*addresses[target], label) for target, label in targets)
        tags.append(FeatureDict({"談話関係": relations}).to_fstring())
    arc = _arc(addresses[base_phrase.parent][1] if base_phrase.parent else -1, base_phrase.dependency_type)
    return f"{arc} {''.join(tags)}".rstrip(" ") + "\n"


@lru_cache(maxsize=1 << 10)
def _arc(parent: int, dependency_type: str) -> str:
    unit = rhoknp.BasePhrase(parent, DepType(dependency_type))
    unit.morphemes = []
    return unit.to_knp().rstrip()


@lru_cache(maxsize=1 << 12)
def _feature_tags(*features: str) -> str:
    pairs = (feature.partition(":") for feature in features)
    return FeatureDict({key: value or True for key, _, value in pairs}).to_fstring()


def _rel_tag(link: Link, addresses: Addresses) -> RelTag:
    if isinstance(link.target, str):
        return RelTag(link.label, link.target, None, None, None)
    return RelTag(link.label, link.target.head.text.translate(_SAFE_TARGET), *addresses[link.target], None)


_Fields = tuple[str, str, str, tuple[str, str], tuple[str, str], tuple[str, ...]]


def _fields(word: Word) -> _Fields:
    tag, conjugation = (word.pos, word.subpos), (word.conjugation_type, word.conjugation_form)
    return word.text, word.reading, word.lemma, tag, conjugation, (word.semantics, *word.homographs)


def _morpheme(fields: _Fields, marks: tuple[str, ...] = ()) -> rhoknp.Morpheme:
    text, reading, lemma, tag, conjugation, senses = fields
    (pos_id, subpos_id), (type_id, form_id) = grammar.POS_IDS[tag], grammar.CONJUGATION_IDS[conjugation]
    tags = (tag[0], pos_id, tag[1], subpos_id, conjugation[0], type_id, conjugation[1], form_id)
    morpheme, *homographs = (
        rhoknp.Morpheme(text, reading, lemma, *tags, SemanticsDict.from_sstring(sense)) for sense in senses
    )
    morpheme.features.update(dict.fromkeys(marks, True))
    morpheme.homographs = homographs
    return morpheme


@lru_cache(maxsize=1 << 12)
def _knp_line(fields: _Fields, marks: tuple[str, ...]) -> str:
    return _morpheme(fields, marks).to_knp()


def _jumanpp_line(word: Word) -> str:
    return _cached_jumanpp_line(_fields(word))


@lru_cache(maxsize=1 << 12)
def _cached_jumanpp_line(fields: _Fields) -> str:
    morpheme = _morpheme(fields)
    morpheme.semantics.nil = not morpheme.semantics
    return morpheme.to_jumanpp()


def _untagged_line(word: Word) -> str:
    canonical = next((item for item in word.semantics.split() if item.startswith("代表表記:")), SemanticsDict.NIL)
    semantics = SemanticsDict.from_sstring(canonical)
    return rhoknp.Morpheme(word.text, word.reading, word.lemma, *_UNTAGGED, semantics).to_jumanpp()
