"""Examples for the typo module: raw text with fresh typos on every pass, and real pairs."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from kwja.document import Edit
from kwja.errors import InputError
from kwja.formats.files import read_text
from kwja.tasks import typo
from kwja.text.arrays import Arrays, bucket
from kwja.text.char_features import WINDOW, CharFeaturizer
from kwja.training.corpus import RawText
from kwja.training.settings import Settings
from kwja.training.typo_noise import Noise
from kwja.training.vocabularies import fold_text

_SENTENCE = re.compile(r"[^。\n]+。?")
_INSERTED_STRINGS = 150
_HELD_OUT_WITHIN = 5000  # lines of a file, so that a large one loses few


class Pair(NamedTuple):
    wrong: str
    right: str
    held_out: bool  # for choosing the threshold


def read_pairs(paths: Sequence[Path]) -> list[Pair]:
    """JSONL with `pre_text` and `post_text`, as JWTD v2 is. Pairs of one commit or page are held out together."""
    pairs = []
    for path in paths:
        for number, line in enumerate(read_text(path).rstrip().split("\n"), 1):
            try:
                record = json.loads(line)
                group = str(record.get("commit") or record.get("page") or record["post_text"])
                pairs.append(
                    Pair(record["pre_text"], record["post_text"], bucket(group, 3) == 0 and number <= _HELD_OUT_WITHIN)
                )
            except (ValueError, KeyError, AttributeError) as error:
                raise InputError(f"{path}, line {number}: expected JSON with pre_text and post_text") from error
    return pairs


def insertable_strings(words: Counter[str]) -> list[str]:
    return [word for word, _ in words.most_common() if re.fullmatch("[ぁ-ゖ]{2,3}", word)][:_INSERTED_STRINGS]


class TypoExamples:
    def __init__(
        self, text: RawText, words: Counter[str], pairs: list[Pair], tokenizer: Tokenizer, settings: Settings
    ) -> None:
        self._text, self._featurize, self._settings = text, CharFeaturizer(tokenizer, lexical=False), settings
        folded = [(fold_text(pair.wrong), fold_text(pair.right)) for pair in pairs if not pair.held_out]
        self._real = [
            (wrong, typo.diff(wrong, right), right) for wrong, right in folded if 0 < len(wrong) <= 2 * WINDOW
        ]
        self._noise = Noise(words, [(wrong, edit) for wrong, edits, _ in self._real for edit in edits])

    def __call__(self, rng: random.Random) -> Iterator[Arrays]:
        generator = np.random.default_rng(rng.getrandbits(64))
        for chunk in self._text.endless(rng):
            for clean in _windows(chunk, rng):
                if self._real and rng.random() < self._settings.pair_share:
                    wrong, edits, right = rng.choice(self._real)
                    yield self._example(wrong, edits) if rng.random() < 0.7 else self._example(right, [])
                    continue
                wrong, edits = self._noise(
                    clean, generator.poisson(len(clean) / self._settings.characters_per_typo), rng
                )
                if wrong:
                    yield self._example(wrong, edits)

    def _example(self, text: str, edits: list[Edit]) -> Arrays:
        return self._featurize(text) | typo.targets(len(text), edits, self._featurize.vocabulary)


def _windows(chunk: str, rng: random.Random) -> Iterator[str]:
    """Runs of sentences. Some lose their last stop or are cut short, as users' lines and the model's windows are."""
    text, wanted = "", rng.randint(20, WINDOW - 20)
    for sentence in [*_SENTENCE.findall(chunk), None]:
        text += sentence or ""
        if text and (sentence is None or len(text) >= wanted):
            text = text.removesuffix("。") if rng.random() < 0.1 else text
            yield from (fold_text(text[start : start + WINDOW]) for start in range(0, len(text), WINDOW))
            text, wanted = "", rng.randint(20, WINDOW - 20)
