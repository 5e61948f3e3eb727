"""Weighing the evidence: a screen drops most candidates, and a judge reads the dictionaries for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file, save

from kwja.bundle import SPELLINGS, VERIFIER
from kwja.document import Edit
from kwja.features.arrays import Array
from kwja.proofreading.evidence import lexical_evidence, quick_evidence
from kwja.proofreading.ngrams import NgramCounts
from kwja.proofreading.proposals import Proposer
from kwja.proofreading.referee import log_odds
from kwja.proofreading.scan import THOROUGH, Change, Scan
from kwja.proofreading.spellings import Spellings

SCREENED = -4.5  # the screen's log-odds from which the judge learns
_UNLIKELY = 0.05
_SCREEN_MARGIN = 2.5  # the judge seldom gives a candidate so many times the screen's odds


@dataclass(frozen=True)
class Perceptron:
    """One hidden layer. It runs in double precision, so that a row's result does not depend on the other rows."""

    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def __call__(self, rows: Array) -> Array:
        odds: Array = np.maximum(rows @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return odds


class Examiner:
    """The part of a verifier that needs no fitting."""

    def __init__(self, vocabulary: dict[str, int], counts: NgramCounts, spellings: Spellings) -> None:
        self.counts, self.spellings, self._vocabulary = counts, spellings, vocabulary
        self._propose = Proposer(sorted(vocabulary, key=vocabulary.__getitem__), counts, spellings)

    def __call__(self, scan: Scan) -> tuple[list[tuple[int, Change]], Array]:
        """The candidates with their windows, and the quick evidence on each."""
        found = self._propose(scan)
        evidence = quick_evidence(scan, found, self._vocabulary, self.counts) if found else np.zeros((0, 0))
        return scan.locate(list(found)), evidence


def slack_for(least: float) -> float:
    """The search is thorough where even unlikely candidates are wanted."""
    return THOROUGH * (least < _UNLIKELY)


def full_evidence(window: str, change: Change, quick: Array, screened: float, state: Array) -> Array:
    """The network's `state` tells the judge what kind of text and place this is."""
    return np.concatenate([quick, [screened, *lexical_evidence(window, change)], state])


@dataclass(frozen=True)
class Verifier:
    """It is fitted to one network, and kept in that network's folder."""

    examine: Examiner
    screen: Perceptron
    judge: Perceptron

    @classmethod
    def load(cls, folder: Path, vocabulary: dict[str, int]) -> "Verifier":
        arrays = load_file(folder / VERIFIER)
        spellings = msgspec.json.decode((folder / SPELLINGS).read_bytes(), type=Spellings)
        screen, judge = (
            Perceptron(*(arrays[f"{name}.{field.name}"].astype(np.float64) for field in fields(Perceptron)))
            for name in ("screen", "judge")
        )
        return cls(Examiner(vocabulary, NgramCounts(arrays["counts"]), spellings), screen, judge)

    def save(self, folder: Path) -> None:
        arrays = {
            f"{name}.{field}": np.ascontiguousarray(array, dtype=np.float16)
            for name, perceptron in (("screen", self.screen), ("judge", self.judge))
            for field, array in vars(perceptron).items()
        }
        (folder / VERIFIER).write_bytes(save(arrays | {"counts": self.examine.counts.cells}))
        (folder / SPELLINGS).write_bytes(msgspec.json.encode(self.examine.spellings))

    def __call__(self, windows: Sequence[str], scan: Scan, least: float) -> list[list[Edit]]:
        """For each window, the candidates that may be as sure as `least`. Some are rivals."""
        edits: list[list[Edit]] = [[] for _ in windows]
        candidates, quick = self.examine(scan)
        screened = self.screen(quick) if candidates else np.zeros(0)
        floor = max(log_odds(least / _SCREEN_MARGIN), SCREENED)
        heard = [(*candidates[row], row) for row in np.flatnonzero(screened > floor).tolist()]
        if not heard:
            return edits
        rows = [
            full_evidence(windows[at], change, quick[row], screened[row], scan.state(at, change))
            for at, change, row in heard
        ]
        confidences = np.exp(-np.logaddexp(0, -self.judge(np.array(rows)))).round(6)
        for (at, change, _), confidence in zip(heard, confidences.tolist(), strict=True):
            edits[at].append(Edit(*change, confidence))
        return edits
