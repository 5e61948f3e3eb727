"""What the network makes of a batch of windows, laid end to end so that they can be worked on at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from kwja.backends import Backend
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.proofreading.ngrams import ORDER
from kwja.tasks import typo

GAP = ORDER - 1  # line ends around each window, so that no counted string reaches from one into the next
LONGEST = 6  # characters that a change may take out, and put in
DELETE, REPLACE, INSERT = range(3)
NEVER, SUSPECT = -16.0, -3.0  # as log-odds
THOROUGH = 2.0  # the slack of a thorough scan

Change = tuple[int, int, str]  # a span of a scan's text, and what is to stand there


@dataclass(frozen=True)
class Scan:
    text: str
    starts: list[int]  # of the windows in the text
    states: list[Array]  # of each window's tokens
    odds: Array  # [characters, 3]: the log-odds of each operation against leaving the place alone
    rows: dict[int, int]  # of the suspect places, in the next two
    replacements: Array  # [suspects, vocabulary]: log-probabilities
    insertions: Array
    slack: float  # in log-odds: how much less suspect than usual a place may be, and still be looked at

    @classmethod
    def of(cls, windows: Sequence[str], outputs: Sequence[Arrays], backend: Backend, slack: float = 0.0) -> "Scan":
        """`outputs` are the network's for each window. It is asked for its strings where it suspects a typo."""
        text = "".join(["\n" * GAP + window for window in windows]) + "\n" * GAP
        starts = list(accumulate([len(window) + GAP for window in windows[:-1]], initial=GAP))
        odds = np.full((len(text), 3), NEVER)
        asked, places = [], []
        for start, window, arrays in zip(starts, windows, outputs, strict=True):
            operations, inserts = arrays[typo.OPERATION.name][1:-1], arrays[typo.INSERTS.name][1:]
            own = odds[start : start + len(window) + 1]
            own[:-1, :INSERT] = operations[:, 1:] - operations[:, :1]
            own[:, INSERT] = inserts[:, 1] - inserts[:, 0]
            if len(suspects := np.flatnonzero(np.maximum(own[:, REPLACE], own[:, INSERT]) > SUSPECT - slack)):
                asked.append({"states": arrays["states"], "positions": (suspects + 1).astype(np.int32)})
                places += (suspects + start).tolist()
        answers = backend.run("corrections", asked)
        replacements, insertions = (
            log_softmax(np.concatenate([answer[head.name] for answer in answers] or [np.zeros((0, 1))]))
            for head in (typo.REPLACEMENT, typo.INSERTION)
        )
        states, rows = [arrays["states"] for arrays in outputs], {place: row for row, place in enumerate(places)}
        return cls(text, starts, states, np.maximum(odds, NEVER), rows, replacements, insertions, slack)

    @cached_property
    def doubts(self) -> Array:
        """The highest log-odds at each place."""
        highest: Array = np.maximum.reduce(list(self.odds.T))
        return highest

    def state(self, window: int, change: Change) -> Array:
        """The network's, at a located change."""
        state: Array = self.states[window][change[0] + 1]
        return state

    def locate(self, changes: Sequence[Change]) -> list[tuple[int, Change]]:
        """Each change's window, and the change with offsets into that."""
        windows = (np.searchsorted(self.starts, [start for start, _, _ in changes], side="right") - 1).tolist()
        return [
            (window, (start - self.starts[window], end - self.starts[window], right))
            for window, (start, end, right) in zip(windows, changes, strict=True)
        ]


def surroundings(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    """Up to `reach` characters of its window on either side of a span."""
    return text[max(start - reach, 0) : start].rpartition("\n")[2], text[end : end + reach].partition("\n")[0]
