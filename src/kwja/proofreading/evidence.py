"""What speaks for and against each candidate, as a row of numbers. A change here calls for fitting verifiers anew."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kwja.features.arrays import Array
from kwja.lexicon import dictionary, sudachi
from kwja.proofreading.ngrams import NgramCounts, code_points, hashes
from kwja.proofreading.proposals import SOURCES
from kwja.proofreading.scan import DELETE, GAP, INSERT, LONGEST, NEVER, REPLACE, Change, Scan, surroundings

_SCRIPTS = np.array([ord("ぁ"), ord("ァ"), ord("㐀")])  # where hiragana, katakana and kanji begin
_UNASKED, _LEAST_LIKELY = -7.0, -12.0  # log-probabilities of a string
_PLENTY = 12.0  # as a log-count
_CHARACTERS = 5e7  # about as many as were counted; only the odds of a longer against a shorter string depend on it
_REACH = 7  # characters on either side that the dictionaries read
_COST_UNIT = 1e4
_TAGS = (
    *("名詞", "助詞", "助動詞", "動詞", "形容詞", "形状詞", "副詞", "接尾辞", "接頭辞", "感動詞", "代名詞"),
    *("固有名詞", "終助詞", "格助詞", "非自立可能"),
)


def quick_evidence(
    scan: Scan, found: Mapping[Change, int], vocabulary: Mapping[str, int], counts: NgramCounts
) -> Array:
    """From the network's scores and the counts. It is cheap enough for every candidate."""
    text, size, width = scan.text, len(found), 2 * GAP + LONGEST
    written = [text[start - GAP : end + GAP] for start, end, _ in found]
    corrected = [text[start - GAP : start] + right + text[end : end + GAP] for start, end, right in found]
    codes = code_points("".join([span.ljust(width, "\n") for span in written + corrected])).reshape(-1, width)
    lengths = np.array(list(map(len, written + corrected))) - 2 * GAP
    fluency = _fluency(codes, lengths, counts)
    own_letters = (codes[:, GAP] * (lengths > 0)).reshape(2, size)
    letters = np.column_stack([codes[:size, GAP - 1], *own_letters, codes[np.arange(size), GAP + lengths[:size]]])
    kinds = np.column_stack([_SCRIPTS.searchsorted(letters, side="right"), *np.minimum(lengths, 3).reshape(2, size)])
    return np.column_stack(
        [
            [_network_scores(scan, change, vocabulary) for change in found],
            scan.doubts[np.array([start for start, _, _ in found])[:, None] + np.arange(-3, 4)],
            fluency[:size],
            fluency[size:] - fluency[:size],
            np.array(list(found.values()))[:, None] >> np.arange(len(SOURCES)) & 1,
            (kinds[:, :, None] == np.arange(4)).reshape(size, -1),
        ]
    )


def _network_scores(scan: Scan, change: Change, vocabulary: Mapping[str, int]) -> tuple[float, ...]:
    """Of the operations and strings that make up a change, whatever proposed it."""
    start, end, right = change
    steps = [(start + at, REPLACE if at < len(right) else DELETE, right[at : at + 1]) for at in range(end - start)]
    if inserted := right[end - start :]:
        steps.append((end, INSERT, inserted))
    operations, strings = [], []
    for place, operation, string in steps:
        operations.append(scan.odds.item(place, operation))
        if string and place in scan.rows and string in vocabulary:
            table = scan.insertions if operation == INSERT else scan.replacements
            strings.append(max(table.item(scan.rows[place], vocabulary[string]), _LEAST_LIKELY))
        elif string:
            strings.append(_UNASKED)
    whole = max(sum(operations) + sum(strings), 2 * NEVER)
    return min(operations), max(operations), sum(strings), min(strings, default=0), whole


def _fluency(codes: Array, lengths: Array, counts: NgramCounts) -> Array:
    """For each length of string: how common those across a span are, and the log-probability that they give it."""
    columns, shorter, probability = [], None, np.zeros(0)
    is_inside = np.arange(codes.shape[1]) < GAP + lengths[:, None]
    for reach, hashed in enumerate(hashes(codes)):
        logs = counts.log_counts(hashed)
        if shorter is None:
            probability = np.exp(logs[:, GAP:]) / _CHARACTERS
        else:
            logs = np.minimum(logs, np.minimum(shorter[:, :-1], shorter[:, 1:]))  # it undoes most false matches
            context = np.expm1(shorter[:, GAP - reach : -1])
            smoothing = 4 + 3 * np.sqrt(context)
            probability = (np.expm1(logs[:, GAP - reach :]) + smoothing * probability) / (context + smoothing)
            columns.append((np.log(probability) * is_inside[:, : probability.shape[1]]).sum(1))
        across, counted = logs[:, GAP - reach : GAP + LONGEST], is_inside[:, GAP - reach : GAP + LONGEST]
        columns += [
            (across * counted).sum(1) / np.maximum(lengths + reach, 1),
            (counted & (across == 0)).sum(1),
            np.where(counted, across, _PLENTY).min(1),
        ]
        shorter = logs
    return np.column_stack(columns)


class _Parse(NamedTuple):
    of_whole: list[float]
    of_span: list[float]
    reading: str
    normal_forms: set[str]  # of the span's word, if it is one word


def lexical_evidence(window: str, change: Change) -> list[float]:
    """How the dictionaries read the place before and after: as a real word, a name, or the same word respelt."""
    start, end, right = change
    lead, rest = surroundings(window, start, end, _REACH)
    before, after = _parse(lead, window[start:end], rest), _parse(lead, right, rest)
    return [
        *before.of_whole,
        *(new - old for old, new in zip(before.of_whole, after.of_whole, strict=True)),
        *before.of_span,
        *after.of_span,
        before.reading == after.reading,
        bool(before.normal_forms & after.normal_forms),
        sorted(right) == sorted(window[start:end]),
    ]


@lru_cache(maxsize=16)  # rival candidates share the text as it is written
def _parse(lead: str, span: str, rest: str) -> _Parse:
    text = f"。{lead}{span}{rest}"
    start, end = 1 + len(lead) - (not span), 1 + len(lead) + max(len(span), 1)  # a gap stands for both its neighbours
    analysis, tokens = dictionary.analyse(dictionary.widen(text)), sudachi.analyse(text)
    starts, costs = analysis.starts.tolist(), ((analysis.word_costs + analysis.connection_costs) / _COST_UNIT).tolist()
    own_costs = [
        cost for cost, at, to in zip(costs, starts, [*starts[1:], len(text)], strict=True) if at <= end and to > start
    ]
    own = [token for token in tokens if token.start < end and token.end > start]
    tags = {own[0].tags[0], *(token.tags[1] for token in own)}
    entries = sudachi.lookup(text[own[0].start : own[-1].end]) if len(own) == 1 else ()
    return _Parse(
        [
            sum(costs),
            max(own_costs, default=0),
            len(costs),
            sum(analysis.unknown.tolist()),
            len(tokens),
            sum(not token.reading for token in tokens),
        ],
        [
            len(own) == 1,
            not all(token.reading for token in own),
            min(own[-1].end - own[0].start, 10),
            min(min(token.end - token.start for token in own), 10),
            bool(entries) and all(entry.normalized_form != entry.dictionary_form for entry in entries),
            *(tag in tags for tag in _TAGS),
        ],
        "".join([token.reading for token in tokens]),
        {entry.normalized_form for entry in entries},
    )
