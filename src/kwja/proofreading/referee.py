"""A second hearing for the verifier's candidates, by a word model's encoder, which knows the language far better."""

import math
from collections.abc import Sequence
from dataclasses import replace

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Edit
from kwja.features.referee_features import versions
from kwja.features.word_features import WordFeaturizer

_SUREST = 1 - 1e-4
_MOST_HEARD = 24  # in a window, which bounds the time that gibberish takes


def log_odds(confidence: float) -> float:
    bounded = min(max(confidence, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


def to_hear(edits: list[Edit], least: float) -> list[Edit]:
    return sorted((edit for edit in edits if edit.confidence > least), key=lambda edit: -edit.confidence)[:_MOST_HEARD]


class Referee:
    def __init__(self, bundle: Bundle, backend: Backend) -> None:
        self._featurize, self._backend = WordFeaturizer(bundle.tokenizer, {}), backend
        self.least = bundle.manifest.thresholds["referee"]  # the verifier's confidence from which it hears a candidate

    def __call__(self, windows: Sequence[str], candidates: list[list[Edit]]) -> list[list[Edit]]:
        """Those that it has heard, with its own confidence."""
        heard = [to_hear(edits, self.least) for edits in candidates]
        inputs = [
            version
            for window, edits in zip(windows, heard, strict=True)
            for edit in edits
            for version in versions(self._featurize, window, edit, log_odds(edit.confidence))
        ]
        shares = [arrays["shares"].item() for arrays in self._backend.run("referee", inputs)]
        odds = (written + corrected for written, corrected in zip(shares[::2], shares[1::2], strict=True))
        return [
            [replace(edit, confidence=round(0.5 + math.tanh(next(odds) / 2) / 2, 6)) for edit in edits]
            for edits in heard
        ]
