"""The input of the document pass: for each base phrase, its likely referents and how it stands to each of them."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from kwja.document import Sentence
from kwja.features import referents
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.features.referents import Places, Referents

CANDIDATES = 40
SPECIALS = 5  # the columns before the candidates: nothing, and the exophors
SLOTS = 4  # ガ, ヲ, ニ and coreference
UNSEEN, FORBIDDEN = -8.0, -1e4  # log probabilities: of what the window did not see, and of what can't be the answer
_BLOCK = 12  # base phrases of a sentence that share their candidates
_FARTHEST = 300


def _buckets(edges: tuple[int, ...]) -> Array:
    return np.searchsorted(edges, np.arange(_FARTHEST + 1), side="right").astype(np.int16)


_DISTANCE = _buckets((2, 3, 4, 6, 9, 14, 22, 36, 60, 120))
_GAP, _FEW = _buckets((1, 2, 3, 4, 6, 10, 20)), _buckets((1, 2, 3, 5, 9))
_PAIR_SHAPES = (
    (2, 11, 8),  # ahead or behind; in base phrases; in sentences
    (16, 2, 2, 2),  # which strings match; inner; seen by the window; the name's latest mention
    (7, len(referents.PARTICLES), 2),  # in the tree; its particle; the nearest topic
    (7, 7, 6),  # how lately its name was a subject, and a topic; how often it has occurred
    (4, 4, 3, 5),  # blank lines between; nouns that the paragraphs share; line ends between; quotations
    (referents.GENDERS, referents.GENDERS, referents.POINTERS, referents.ENTITY_KINDS, 2),  # and the last character
    (2, 2, 2, 2, 2, referents.ENTITY_KINDS),  # the subject of the parent, of the predicates around; first; first person
)
_UNIT_SHAPES = ((2, 2, 2, 4), (6, 2, referents.ENTITY_KINDS), (6, 6, 2))
PAIR_FEATURE_COUNT = sum(map(prod, _PAIR_SHAPES))
UNIT_FEATURE_COUNT = referents.HASHES + sum(map(prod, _UNIT_SHAPES))


class Evidence(NamedTuple):
    """What a window says of its new base phrases."""

    states: Array
    logits: Array  # [new base phrase, slot, SPECIALS + base phrase]
    context: int  # the base phrases before the new ones


class DocumentInputs(NamedTuple):
    arrays: Arrays
    names: Array  # equal for base phrases that spell the same name
    is_settled: Array  # [base phrase, slot]: the window has found the argument beside its predicate


def featurize(text: str, sentences: Sequence[Sentence], windows: Sequence[Evidence]) -> DocumentInputs:
    units = referents.describe(sentences)
    places, rows = referents.locate(text, sentences, units.start), np.arange(len(units.start))
    scores, firsts, ends = _gather(windows)
    best = scores.argmax(-1)
    chosen = np.where(best < SPECIALS, -1, best - SPECIALS + firsts[:, None])
    subjects = np.where(units.is_predicate, chosen[:, 0], -1)
    is_settled = (chosen >= 0) & ((units.parent[chosen] == rows[:, None]) | (units.parent[:, None] == chosen))
    is_settled[:, -1] = False

    starts_block = (rows - units.sentence.searchsorted(units.sentence)) % _BLOCK == 0
    block = starts_block.cumsum() - 1
    history = _History(units, block, subjects)
    by_block = _candidates(units, np.flatnonzero(starts_block), block, chosen, history)
    candidates, is_present = np.maximum(by_block, 0)[block], (by_block >= 0)[block]

    is_seen = (candidates >= firsts[:, None]) & (candidates < ends[:, None])
    columns = np.where(is_seen, candidates - firsts[:, None] + SPECIALS, 0)
    of_candidates = np.where(is_seen[..., None], scores[rows[:, None], :, columns], UNSEEN).transpose(0, 2, 1)
    window_scores = np.maximum(np.concatenate([scores[..., :SPECIALS], of_candidates], axis=-1), UNSEEN)
    window_scores[..., SPECIALS:] += FORBIDDEN * (~is_present | (candidates == rows[:, None]))[:, None]
    window_scores[:, -1, SPECIALS:] += FORBIDDEN * (candidates > rows[:, None])
    arrays = {
        "phrase_states": np.concatenate([window.states for window in windows]),
        "phrase_traits": _unit_features(units, places, is_settled),
        "referents": candidates.astype(np.int32),
        "pair_traits": _pair_features(units, places, candidates, is_seen, subjects, history.of(by_block)[:, block]),
        "window_scores": window_scores.astype(np.float32),
    }
    # Two 彼 or two 同社 need not be one.
    return DocumentInputs(arrays, np.where(units.pointer % 2, units.name.max() + 1 + rows, units.name), is_settled)


def _gather(windows: Sequence[Evidence]) -> tuple[Array, Array, Array]:
    """Every base phrase's log probabilities, and where its window starts and ends."""
    counts = np.array([len(window.states) for window in windows])
    ends = counts.cumsum()
    logits = np.full((ends[-1], SLOTS, max(window.logits.shape[-1] for window in windows)), FORBIDDEN, np.float32)
    for window, end in zip(windows, ends.tolist(), strict=True):
        logits[end - len(window.states) : end, :, : window.logits.shape[-1]] = log_softmax(window.logits)
    firsts = ends - counts - [window.context for window in windows]
    return logits, firsts.repeat(counts), ends.repeat(counts)


class _History:
    """For each block and name: the last sentence before it that has the name as a subject, or as a topic."""

    def __init__(self, units: Referents, block: Array, subjects: Array) -> None:
        self._units, nominal = units, np.flatnonzero(units.is_nominal)
        self.latest = np.full((3, block[-1] + 2, units.name.max() + 1), -_FARTHEST, dtype=np.int32)
        predicates = np.flatnonzero(subjects >= 0)
        topics = nominal[units.particle[nominal] == referents.TOPIC]
        self.latest[0, block[predicates] + 1, units.name[subjects[predicates]]] = units.sentence[predicates]
        self.latest[1, block[topics] + 1, units.name[topics]] = units.sentence[topics]
        self.latest[2, block[nominal] + 1, units.name[nominal]] = nominal  # and its last mention, as a base phrase
        np.maximum.accumulate(self.latest, axis=1, out=self.latest)
        order = units.stem.argsort(kind="stable")
        self.mentions = np.empty_like(order)  # of its first word, so far
        self.mentions[order] = np.arange(len(order)) - units.stem[order].searchsorted(units.stem[order])

    def of(self, by_block: Array) -> Array:
        """[4, block, candidate]"""
        latest = self.latest[:, np.arange(len(by_block))[:, None], self._units.name[by_block]]
        return np.concatenate([latest, self.mentions[by_block][None]])


def _candidates(units: Referents, starts: Array, block: Array, chosen: Array, history: _History) -> Array:
    """[block, CANDIDATES], with -1 for none: the windows' choices, near nouns, and farther ones that stand out."""
    rows = np.arange(len(block))
    is_marked = (units.particle == referents.TOPIC) | (units.particle == referents.SUBJECT)
    standing = (
        1.2 * is_marked + np.array([0, 1.4, 1.1, 0.2])[units.entity_kind] + 0.25 * np.minimum(history.mentions, 4)
    )
    standing += units.is_first_person + (units.sentence == 0) - 1.0 * units.is_inner
    priority = standing.astype(np.float32) - np.log(np.abs(rows - starts[:, None] - _BLOCK // 3, dtype=np.float32) + 2)
    priority += history.latest[0, :-1][:, units.name] >= 0
    priority -= 2 * (history.latest[2, :-1][:, units.name] > rows) * (rows < starts[:, None])
    gaps = units.sentence[starts, None] - units.sentence
    priority += 1.5 * (gaps == 0)
    priority[(gaps < 0) | (units.is_nominal == 0)] = -np.inf
    # A noun can corefer with its name's last mention, however far that is.
    namesakes = history.latest[2, block, units.name]
    for sources, bonus in ((namesakes[:, None], 10), (chosen, 20)):
        row, slot = np.nonzero((sources >= 0) & (units.is_nominal | units.is_predicate)[:, None].astype(bool))
        priority[block[row], sources[row, slot]] = bonus
    best = np.full((len(starts), CANDIDATES), -1)
    found = np.sort(np.argsort(-priority, axis=1, kind="stable")[:, :CANDIDATES], axis=1)
    best[:, : found.shape[1]] = np.where(np.isfinite(np.take_along_axis(priority, found, 1)), found, -1)
    return best


def _pack(shapes: Sequence[Sequence[int]], tables: Sequence[Sequence[Array]], first: int = 0) -> Array:
    """One feature for each table of values that count together."""
    columns = []
    for shape, values in zip(shapes, tables, strict=True):
        code = values[0].astype(np.int16)
        for size, value in zip(shape[1:], values[1:], strict=True):
            code = code * size + value
        columns.append((code + first).astype(np.int16))
        first += prod(shape)
    return np.stack(columns, axis=-1)


def _near(buckets: Array, distances: Array) -> Array:
    return buckets.take(distances, mode="clip")


def _unit_features(units: Referents, places: Places, is_settled: Array) -> Array:
    is_quoted = places.quotation > 0
    is_narrated = np.full(len(is_quoted), (units.is_first_person * ~is_quoted).any())
    opens = [np.append(True, numbers[1:] != numbers[:-1]) * 1 for numbers in (units.sentence, *places[:2])]
    of_paragraph = units.sentence - units.sentence[opens[2] > 0][opens[2].cumsum() - 1]
    tables = (
        (is_quoted, is_narrated, is_settled[:, 0], opens[0] + opens[1] + opens[2]),
        (_near(_FEW, np.bincount(units.stem)[units.stem] - 1), units.is_inner, units.entity_kind),
        (_near(_FEW, units.sentence), _near(_FEW, of_paragraph), units.parent == np.arange(len(is_quoted))),
    )
    hashes = np.stack([units.head_hash, units.tail_hash, units.tag_hash], axis=-1, dtype=np.int32)
    return np.concatenate([hashes, _pack(_UNIT_SHAPES, tables, referents.HASHES)], axis=-1)


def _pair_features(
    units: Referents, places: Places, candidates: Array, is_seen: Array, subjects: Array, history: Array
) -> Array:
    rows = np.arange(len(candidates))
    own, other = Referents(*(column[:, None] for column in units)), Referents(*np.array(units).take(candidates, axis=1))
    distances, gaps = rows[:, None] - candidates, own.sentence - other.sentence
    matches = (
        (own.name == other.name)
        + 2 * (own.head == other.head)
        + 4 * (own.stem == other.stem)
        + 8 * ((own.entity == other.entity) & (own.entity > 0))
    )
    grandparents = units.parent[units.parent][:, None]
    relations = [other.parent == rows[:, None], own.parent == candidates, other.parent == own.parent]
    relations += [
        other.parent == grandparents,
        candidates == grandparents,
        (distances > 0) & (other.parent > rows[:, None]),
    ]
    tree = np.select(relations, range(1, 7)) * (gaps == 0)
    is_topic = (units.particle == referents.TOPIC) & (units.is_nominal > 0)
    is_nearest_topic = candidates == _last_before(is_topic)[:, None]
    recency = [np.where(sentence < 0, 0, 1 + _near(_FEW, own.sentence - sentence)) for sentence in history[:2]]

    names = np.append(np.where(subjects >= 0, units.name[subjects], -1), -1)
    following = len(rows) - 1 - _last_before(units.is_predicate[::-1] > 0)[::-1]
    is_subject = [other.name == names[at][:, None] for at in (units.parent, _last_before(subjects >= 0), following)]
    is_first = other.stem == units.stem[is_topic.argmax()]
    same_end = own.last_character == other.last_character
    tables = (
        (distances > 0, _near(_DISTANCE, np.abs(distances)), _near(_GAP, gaps)),
        (matches, other.is_inner, is_seen, history[2] <= candidates),
        (tree, other.particle, is_nearest_topic),
        (*recency, _near(_FEW, history[3])),
        _layout_features(units, places, candidates),
        (own.gender, other.gender, own.pointer, other.entity_kind, same_end),
        (*is_subject, is_first, other.is_first_person, other.entity_kind),
    )
    return _pack(_PAIR_SHAPES, tables)


def _last_before(is_marked: Array) -> Array:
    """For each place, the last marked one before it, or -1."""
    return np.append(-1, np.maximum.accumulate(np.where(is_marked, np.arange(len(is_marked)), -1))[:-1])


def _layout_features(units: Referents, places: Places, candidates: Array) -> tuple[Array, ...]:
    """A blank line may part two paragraphs or two texts. Those of one text share nouns."""
    paragraph, quotation = places.paragraph[:, None], places.quotation[:, None]
    shared = np.zeros_like(candidates)
    if places.paragraph.max() > places.paragraph.min():
        own = np.unique(places.paragraph, return_inverse=True)[1]
        holds = np.zeros((own.max() + 1, units.name.max() + 1), dtype=np.float32)
        holds[own[units.is_nominal > 0], units.name[units.is_nominal > 0]] = 1
        holds = holds[:, holds.sum(0) > 1]
        shared = (holds @ holds.T).astype(int)[own[:, None], own[candidates]].clip(max=3)
    theirs = places.quotation[candidates]
    return (
        np.abs(paragraph - places.paragraph[candidates]).clip(max=3),
        shared * (paragraph != places.paragraph[candidates]),
        np.abs(places.line[:, None] - places.line[candidates]).clip(max=2),
        (quotation > 0) + 2 * (theirs > 0) + ((quotation == theirs) & (theirs > 0)),
    )
