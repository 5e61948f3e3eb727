"""Candidates for kanji that an input method chose wrongly: the same sounds, converted anew."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from kwja.features.arrays import Array
from kwja.lexicon import sudachi
from kwja.proofreading.ngrams import NgramCounts, code_points, hashes
from kwja.proofreading.scan import LONGEST, REPLACE, Change, Scan, surroundings
from kwja.proofreading.spellings import Spellings

_WIDTH = 2 + LONGEST + 2
_SUSPECT, _POSSIBLE = -4.5, -7.0  # the network's log-odds; the scan's slack counts twice for the latter
_RARE = 2.5  # the mean log-count of the strings of three around a kanji
_GAIN = 1.0  # by which another spelling must raise that


def reconversions(scan: Scan, counts: NgramCounts, spellings: Spellings) -> Iterator[Change]:
    """Where the network suspects a kanji, every spelling of its word. Where it is rare, the more common ones."""
    text, codes, odds = scan.text, code_points(scan.text), scan.odds[:, REPLACE] + scan.slack
    places = np.flatnonzero((codes >= ord("㐀")) & (codes <= ord("鿿")) & (odds + scan.slack > _POSSIBLE))
    around = codes[places[:, None] + np.arange(-2, 3)]
    commonness = _commonness(around, np.ones(len(places)), counts)
    is_taken = (odds[places] > _SUSPECT) | (commonness < _RARE)
    places, around, bars = places[is_taken], around[is_taken], commonness[is_taken] + _GAIN

    alike = [spellings.alike(text[place]) for place in places.tolist()]
    letters, owners = "".join(alike), np.arange(len(places)).repeat(np.array(list(map(len, alike)), dtype=int))
    changed = around[owners]
    changed[:, 2] = code_points(letters)
    for index in np.flatnonzero(_commonness(changed, np.ones(len(owners)), counts) > bars[owners]).tolist():
        place = places.item(owners[index])
        yield place, place + 1, letters[index]

    doubtful, done = [], 0
    for place, bar in zip(places.tolist(), bars.tolist(), strict=True):
        if place >= done:
            done, changes = _of_words(text, place, spellings)
            doubtful += [(change, -1 if odds[place] > _SUSPECT else bar) for change in changes]
    spans = [text[start - 2 : start] + right + text[end : end + 2] for (start, end, right), _ in doubtful]
    changed = code_points("".join([span.ljust(_WIDTH) for span in spans])).reshape(-1, _WIDTH)
    gained = _commonness(changed, np.array(list(map(len, spans))) - 4, counts).tolist()
    yield from (change for (change, bar), own in zip(doubtful, gained, strict=True) if own > bar)


def _commonness(codes: Array, lengths: Array, counts: NgramCounts) -> Array:
    """Of spans that have two characters before them."""
    (triples,) = islice(hashes(codes), 2, 3)
    touches = np.arange(triples.shape[1]) < lengths[:, None] + 2
    means: Array = (counts.log_counts(triples) * touches).sum(1) / (lengths + 2)
    return means


def _of_words(text: str, place: int, spellings: Spellings) -> tuple[int, list[Change]]:
    """Where the word at a place ends. Its other spellings, and those of it together with a neighbour."""
    before, after = surroundings(text, place, place + 1, 4)
    start, tokens = place - len(before), sudachi.analyse(before + text[place] + after)
    at, changes = sum(start + token.end <= place for token in tokens), []
    for first, last in ((at, at), (at - 1, at), (at, at + 1)):
        if first >= 0 and last < len(tokens) and tokens[first].reading and tokens[last].reading:
            reading = "".join([token.reading for token in tokens[first : last + 1]])
            words = spellings.homophones.get(reading, "").split() + [reading] * (first == last and len(reading) < 4)
            span = start + tokens[first].start, start + tokens[last].end
            changes += [(*span, word) for word in words if len(word) <= LONGEST]
    return start + tokens[at].end, changes
