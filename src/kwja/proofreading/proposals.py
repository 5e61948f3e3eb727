"""Candidate corrections, from the network and from what is known of Japanese spelling."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from kwja.lexicon import sudachi
from kwja.proofreading.ngrams import NgramCounts, code_points, hashes
from kwja.proofreading.reconversion import reconversions
from kwja.proofreading.scan import DELETE, GAP, INSERT, LONGEST, REPLACE, SUSPECT, Change, Scan
from kwja.proofreading.spellings import KATAKANA_WORD, Spellings
from kwja.tasks import typo

SOURCES = ("network", "joined", "swap", "repeat", "homophone", "confusion", "katakana")

# The network's log-odds from which a source looks at a place.
_STRING, _DELETION, _JOINED, _SWAP, _CONFUSION = -5.0, -4.0, SUSPECT + 1, -7.0, -6.0
_LEAST_LIKELY_STRING = -4.5  # as a log-probability, however sure the operation is
_REPEAT = re.compile(f"([{typo.JAPANESE}]{{2,{LONGEST}}})\\1")


class Proposer:
    def __init__(self, strings: Sequence[str], counts: NgramCounts, spellings: Spellings) -> None:
        """`strings` are the network's vocabulary."""
        self._strings, self._counts, self._spellings = strings, counts, spellings

    def __call__(self, scan: Scan) -> dict[Change, int]:
        """Each as the least edit that makes it, with a bit for each of SOURCES that proposed it."""
        text = scan.text
        found: dict[Change, int] = {}
        sources = (
            self._network,
            self._joined,
            self._swaps,
            _repeats,
            lambda scan: reconversions(scan, self._counts, self._spellings),
            self._confusions,
            self._katakana,
        )
        for bit, source in enumerate(sources):
            for start, end, proposed in source(scan):
                after = text[end : end + GAP].partition("\n")[0]
                edit = typo.trim(start, text[start:end] + after, proposed + after)
                wrong, right = text[edit.start : edit.end], edit.replacement
                if len(wrong) <= LONGEST >= len(right) and typo.may_change(wrong, right):
                    change = edit.start, edit.end, right
                    found[change] = found.get(change, 0) | 1 << bit
        return found

    def _network(self, scan: Scan) -> Iterator[Change]:
        odds, places = scan.odds + scan.slack, list(scan.rows)
        yield from ((place, place + 1, "") for place in np.flatnonzero(odds[:, DELETE] > _DELETION).tolist())
        for operation, strings in ((REPLACE, scan.replacements), (INSERT, scan.insertions)):
            least = np.maximum(_STRING - odds[places, operation], _LEAST_LIKELY_STRING).astype(strings.dtype)
            for index in np.flatnonzero(strings > least[:, None]).tolist():
                row, string = divmod(index, strings.shape[1])
                yield places[row], places[row] + (operation == REPLACE), self._strings[string]

    def _joined(self, scan: Scan) -> Iterator[Change]:
        """The likeliest operation on each of a few characters in a row."""
        odds, steps = scan.odds, {}
        for place in np.flatnonzero(np.maximum(odds[:, DELETE], odds[:, REPLACE]) > _JOINED).tolist():
            replaces = odds[place, REPLACE] > odds[place, DELETE]
            steps[place] = self._strings[scan.replacements[scan.rows[place]].argmax()] if replaces else ""
        for place, right in steps.items():
            end = place + 1
            while end in steps and end - place < 4:
                right, end = right + steps[end], end + 1
                yield place, end, right

    def _swaps(self, scan: Scan) -> Iterator[Change]:
        """Two kana whose strings of three are about as common in the other order."""
        codes, is_doubted = code_points(scan.text), scan.doubts > _SWAP - scan.slack
        is_kana = (codes >= ord("ぁ")) & (codes <= ord("ー"))
        places = np.flatnonzero(is_kana[:-1] & is_kana[1:] & (is_doubted[:-1] | is_doubted[1:]))
        (triples,) = islice(hashes(codes[places[:, None, None] + np.array([[-1, 0, 1, 2], [-1, 1, 0, 2]])]), 2, 3)
        written, swapped = self._counts.log_counts(triples).sum(2).T
        for place in places[swapped > written - 1].tolist():
            yield place, place + 2, scan.text[place + 1] + scan.text[place]

    def _confusions(self, scan: Scan) -> Iterator[Change]:
        is_doubted = scan.doubts > _CONFUSION - scan.slack
        for place in np.flatnonzero(is_doubted[:-3] | is_doubted[1:-2] | is_doubted[2:-1] | is_doubted[3:]).tolist():
            yield from self._spellings.confused(scan.text, place)

    def _katakana(self, scan: Scan) -> Iterator[Change]:
        """The words nearest to one that the dictionary lacks."""
        for match in KATAKANA_WORD.finditer(scan.text):
            if not sudachi.lookup(word := match[0]):
                swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
                shortened = (word[:at] + word[at + 1 :] for at in range(len(word)))
                for other in (*filter(sudachi.lookup, [*swapped, *shortened]), *self._spellings.near(word)):
                    yield *match.span(), other


def _repeats(scan: Scan) -> Iterator[Change]:
    return ((match.end(1), match.end(), "") for match in _REPEAT.finditer(scan.text))
