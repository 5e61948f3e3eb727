"""What the document pass knows of each base phrase as a possible referent, apart from the encoder's states."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kwja.document import Sentence
from kwja.features.arrays import Array, bucket

HASHES = 8192
PARTICLES = ("", "は", "が", "も", "の", "を", "に")
TOPIC, SUBJECT = PARTICLES.index("は"), PARTICLES.index("が")
ENTITY_KINDS = GENDERS = POINTERS = 4
_KIND_OF_ENTITY = {"PERSON": 1, "ORGANIZATION": 2}
_PARTICLE_OF = {particle: index for index, particle in enumerate(PARTICLES)}
# The characters that tell a person's gender: in nouns, and at the end of given names.
_FEMALE, _MALE = (
    re.compile("[女母姉妹妻娘婦嬢姫婆妃嫁]|ママ|おば|夫人"),
    re.compile("[男父兄弟夫爺彼僕俺婿]|息子|パパ|おじ|少年|青年"),
)
_FEMALE_NAME = re.compile("[子美香花奈菜江恵代里紀織衣愛乃穂絵理由沙紗咲音葉佳華枝莉梨みかなえりこミカナエリコ]$")
_MALE_NAME = re.compile("[郎朗太夫雄男介助彦也哉樹平斗輔一二三吉蔵造治司志史人之明作次助衛門翔大健誠博隆浩雅聡]$")
_FIRST_PERSON = frozenset(("私", "わたし", "あたし", "わたくし", "僕", "ぼく", "俺", "おれ", "わし", "弊社", "当社"))
_LINE_END, _BLANK_LINE, _QUOTE = re.compile(r"\n\s*"), re.compile(r"\n[^\S\n]*\n\s*"), re.compile("「[^「」]*」")


class Referents(NamedTuple):
    """An element a base phrase."""

    sentence: Array
    parent: Array  # itself, for a root
    start: Array  # in the text
    is_nominal: Array
    is_predicate: Array
    is_inner: Array  # of a compound
    entity_kind: Array
    # Equal numbers mean equal strings: of the compound so far, its first word, the entity in it, and the head.
    name: Array
    stem: Array
    entity: Array
    head: Array
    particle: Array
    gender: Array
    pointer: Array  # whether 同, その or a pronoun points elsewhere
    is_first_person: Array
    last_character: Array
    head_hash: Array
    tail_hash: Array
    tag_hash: Array


@lru_cache(maxsize=1 << 12)
def _describe(lemma: str, tag: str, before: str, tail: str) -> tuple[int, ...]:
    is_name = tag == "人名"
    is_female = (_FEMALE_NAME if is_name else _FEMALE).search(lemma)
    gender = 1 if is_female else 2 if (_MALE_NAME if is_name else _MALE).search(lemma) else 3 * is_name
    is_pronoun = lemma in ("彼", "彼女", "かれ") or tag == "名詞形態指示詞"
    pointer = 1 if "同" in (lemma[:1], before) else 2 if before in ("その", "この") else 3 * is_pronoun
    hashes = [1 + bucket(text, HASHES - 1) for text in (lemma, f"tail {tail}", f"tag {tag} {gender} {pointer}")]
    particle = _PARTICLE_OF.get(tail.rstrip("、，, ")[-1:], 0)
    return particle, gender, pointer, lemma in _FIRST_PERSON, ord(lemma[-1:] or " "), *hashes


def describe(sentences: Sequence[Sentence]) -> Referents:
    rows: list[tuple[int, ...]] = []
    numbers: dict[str, int] = {"": 0}
    for number, sentence in enumerate(sentences):
        units = sentence.base_phrases
        place = {unit: index for index, unit in enumerate(units, len(rows))}
        entities = {word: each for each in sentence.entities for word in each.words}
        name = stem = entity = before = ""
        kind = 0
        for unit, following in zip(units, [*units[1:], None], strict=True):
            head, words, features = unit.head, unit.words, unit.features
            at = words.index(head)
            content = (
                "".join([word.standard for word in words[: at + 1] if word.pos != "特殊"]) if at else head.standard
            )
            if unit.starts_phrase:
                name, stem, entity, kind = "", content, "", 0
            name += content
            if found := entities.get(head) or entities.get(words[0]):
                entity, kind = found.text, _KIND_OF_ENTITY.get(found.label, 3)
            tail = "".join([word.standard for word in words[at + 1 :]])
            rows.append(
                (
                    number,
                    place[unit.parent or unit],
                    head.start,
                    "体言" in features,
                    "用言:動" in features or "用言:形" in features or "用言:判" in features,
                    following is not None and not following.starts_phrase,
                    kind,
                    *[numbers.setdefault(text, len(numbers)) for text in (name, stem, entity, head.standard)],
                    *_describe(head.lemma, head.subpos, words[at - 1].standard if at else before, tail[:8]),
                )
            )
            before = words[-1].standard
    return Referents(*np.array(rows, dtype=np.int32).T.copy())


class Places(NamedTuple):
    line: Array
    paragraph: Array  # blank lines part them
    quotation: Array  # its number, or 0 outside one


def locate(text: str, sentences: Sequence[Sentence], starts: Array) -> Places:
    """A line end inside a sentence is a hard wrap, and counts for nothing."""
    firsts = {sentence.start for sentence in sentences}
    lines = [
        match.start()
        for match in _LINE_END.finditer(text)
        if not firsts.isdisjoint(range(match.start(), match.end() + 1))
    ]
    edges = np.searchsorted([edge for match in _QUOTE.finditer(text) for edge in match.span()], starts, side="right")
    return Places(np.searchsorted(lines, starts), paragraphs(text, starts), edges * (edges % 2))


def paragraphs(text: str, starts: Sequence[int] | Array) -> Array:
    """How many blank lines stand before each place."""
    return np.searchsorted([match.start() for match in _BLANK_LINE.finditer(text)], starts)
