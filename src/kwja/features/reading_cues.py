"""A linear model's vote on readings, beside the word model's.

It knows words one by one (寿司 is ずし after a noun), from far more text than an encoder is trained on.
scripts/build_reading_weights.py fits it.
"""

import re
from array import array
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from kwja.document import Word
from kwja.features.arrays import Array
from kwja.lexicon import dictionary, kanji
from kwja.lexicon.kana import to_hiragana
from kwja.lexicon.old_kanji import modernize
from kwja.lexicon.readings import Candidate, shape_of

WEIGHTS = Path(kanji.__file__).with_name("reading_weights.npy")
UNIT = 1 / 16  # of a stored weight
OWN = 9  # cues of a candidate that need no context
ROWS = 1 << 19
_TOPICS = 3  # content words on each side
_STEPS, _NO_TOPICS = np.arange(_TOPICS), np.zeros(_TOPICS, np.uint32)
_MIXER = np.uint32(0x9E3779B1)
_OKURIGANA = re.compile("(?<=[^ぁ-ゔ])[ぁ-ゔ]+$")
_SCRIPTS = re.compile(f"({kanji.KANJI.pattern})|([ぁ-ゔ])|([ァ-ー])|([0-9０-９])|.", re.DOTALL)
_IN_COMPOUNDS = ("名詞", "接頭辞", "接尾辞", "未定義語")
_EDGE = Word("", pos="特殊", subpos="句点")


def _hashes(*texts: str) -> bytes:
    return array("I", [crc32(text.encode()) for text in texts]).tobytes()


def _origin(text: str) -> str:
    """Whether it is a native or a Sino-Japanese word, which is what お and ご, or おお and だい, go by."""
    entries = dictionary.lookup(text) if kanji.KANJI.match(text) else ()
    return shape_of(text, entries[0].reading).removesuffix("゛") if entries else ""


@lru_cache(maxsize=1 << 12)
def _as_neighbour(text: str, pos: str, subpos: str, form: str) -> bytes:
    """Four cues for the next word's reading and four for the last one's; the stem; whether it joins either."""
    text = modernize(text)
    stem = _OKURIGANA.sub("", text) if form != "*" else text
    first, last = (match.lastindex if (match := _SCRIPTS.match(end)) else 0 for end in (text[:1], text[-1:]))
    length = f"{min(len(text), 3)} {_origin(text)}"
    is_nominal = pos in _IN_COMPOUNDS and form == "*" and subpos not in ("副詞的名詞", "形式名詞")
    return _hashes(
        *(f"<{pos} {subpos} {form}", f"<script {last} {length} {pos}", f"<{text}", f"<char {text[-1:]}"),
        *(f">{pos} {subpos}", f">script {first} {length} {pos}", f">{stem}", f">char {text[:1]}"),
        f"topic {stem}" if first in (1, 3) else "",
        f"joins next {is_nominal or form in ('語幹', '基本連用形')}",
        f"joins last {pos in _IN_COMPOUNDS and first != 2}",
    )


@lru_cache(maxsize=1 << 12)
def _own(text: str, choices: tuple[Candidate, ...], pos: str, subpos: str, conjugation_type: str) -> bytes:
    """OWN cues a candidate. The first three are also crossed with the context."""
    text = modernize(text)
    ending = match[0] if (match := _OKURIGANA.search(text)) else ""
    inflects = bool(ending) and not (conjugation_type.startswith("ナ") and ending[0] in "だでなにの")
    is_lone, odds = len(text) == 1, round(kanji.on_odds(text))
    rows = b""
    for reading, _, rank, tag, listed_as, rule, guess, is_heard, fit, shape in choices:
        fits_tags = tag.startswith(pos), tag.startswith(pos + subpos), tag.endswith(conjugation_type)
        stem = f"{text.removesuffix(ending)} {reading.removesuffix(to_hiragana(ending))}"
        ends_on = len(text) > 1 and not rank and not listed_as and reading.endswith(kanji.sounds(text[-1]).on)
        rows += _hashes(
            f"{stem} {inflects}",
            f"shape {shape} {is_lone} {pos}",
            f"heard {is_heard} {fit} {shape} {min(len(text), 3)} {ends_on}",
            f"word {text} {reading}",
            f"tags {stem} {pos} {subpos} {conjugation_type}",
            f"heard {stem} {is_heard} {fit}",
            f"sources {is_heard} {fit} {rank} {bool(listed_as)} {rule} {fits_tags}",
            f"listed {listed_as} {pos} {subpos} {is_heard}",
            f"guess {guess} {subpos in kanji.NAMES and subpos} {bool(guess) and odds} {min(len(text), 3)}",
        )
    return rows


def cues(sentences: Sequence[Sequence[Word]], asked: Mapping[Word, tuple[Candidate, ...]]) -> Array:
    """[candidates, cues]: hashes, for some words of tagged sentences, in their order."""
    words = [*(word for sentence in sentences for word in (_EDGE, _EDGE, *sentence)), _EDGE, _EDGE]
    packed = [_as_neighbour(word.standard, word.pos, word.subpos, word.conjugation_form) for word in words]
    near = np.frombuffer(b"".join(packed), np.uint32).reshape(len(words), -1)
    places = np.array([place for place, word in enumerate(words) if word in asked])
    last, following = near[places - 1], near[places + 1]
    with_topic = near[:, 8].nonzero()[0]
    nearest = [with_topic.searchsorted(places)[:, None] + _STEPS, with_topic.searchsorted(places, "right")[:, None]]
    around = np.concatenate([_NO_TOPICS, with_topic, _NO_TOPICS])[
        np.hstack([nearest[0], nearest[1] + _TOPICS + _STEPS])
    ]
    sentence_of = np.arange(len(sentences) + 1).repeat([*(len(sentence) + 2 for sentence in sentences), 2])
    topics = near[around, 8] * (sentence_of[around] == sentence_of[places, None])
    joins = [last[:, 9], last[:, 9] ^ following[:, 10] >> 1]
    pairs = [near[places - 2, 2] ^ last[:, 2] >> 1, near[places + 2, 6] ^ following[:, 6] >> 1]
    columns = [*joins, last[:, :4], following[:, 4:8], *pairs, topics]
    context = np.column_stack(columns).repeat([len(choices) for choices in asked.values()], axis=0)
    packed = [
        _own(word.standard, choices, word.pos, word.subpos, word.conjugation_type) for word, choices in asked.items()
    ]
    own = np.frombuffer(b"".join(packed), np.uint32).reshape(len(context), OWN)
    mixed = own[:, :3] * _MIXER
    crossed = [(mixed[:, :1] + context) * (context > 0), mixed[:, 1:2] + context[:, :10], mixed[:, 2:] + context[:, :2]]
    return np.concatenate([own, *crossed], axis=1)


def locate(hashes: Array) -> tuple[Array, Array]:
    """A cue's row in the table, and the byte that tells it from others of that row."""
    return hashes & (ROWS - 1), (hashes >> 24).astype(np.int8)


@cache
def _table() -> Array:
    table: Array = np.load(WEIGHTS)  # int8 [ROWS, 2]: that byte, and the weight
    return table


def votes(hashes: Array) -> Array:
    """Each candidate's log odds."""
    rows, checks = locate(hashes)
    found = _table().take(rows, axis=0)
    sums: Array = (found[..., 1] * (found[..., 0] == checks)).sum(-1) * UNIT
    return sums
