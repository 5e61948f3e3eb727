"""Held-out lines with typos put in, on which a verifier and a referee learn to tell right corrections from wrong."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from kwja.evaluation import typo_scores
from kwja.features.char_features import WINDOW
from kwja.formats.gold import read_blocks
from kwja.formats.typo_pairs import read_pairs, split_text
from kwja.proofreading.spellings import Spellings
from kwja.tasks import typo
from kwja.training.data.cache import cached, source_of
from kwja.training.data.typo_knowledge import list_spellings, read_confusions
from kwja.training.data.typo_noise import Noise, clipped
from kwja.training.data.vocabularies import count_words, fold_text
from kwja.training.settings import find_files, share_of

_SENTENCE = re.compile("[^。]+。?")
_LONGEST_LINE = WINDOW - 10  # leaves room for a typo
_WORDS_FROM = 25_000_000  # characters


class Miswriting(msgspec.Struct, kw_only=True):
    text: list[str]
    corpora: list[str]
    typo_pairs: list[str]
    confusions: list[str]
    characters: int
    shares: dict[str, float]
    typo_rate: float
    typo_rates: dict[str, float]
    clipped_rates: dict[str, float]


class Material:
    def __init__(self, settings: Miswriting) -> None:
        self._settings = settings
        self._text, self._corpora = find_files(settings.text, "text"), find_files(settings.corpora)
        self._pairs, confusions = map(find_files, (settings.typo_pairs, settings.confusions))
        self.paths = [*self._text, *self._corpora, *self._pairs, *confusions]
        self._confusions = read_confusions(confusions)
        self._parts = {path: split_text(path) for path in self._text}

    @cached_property
    def counted(self) -> list[str]:
        return [line for part in self._parts.values() for line in part.counted]

    @cached_property
    def words(self) -> Counter[str]:
        return cached(
            "counted words",
            [*self._text, *source_of("text", "formats/typo_pairs.py", "training/data/vocabularies.py")],
            lambda: count_words(_sample(self.counted, _WORDS_FROM, random.Random(0))),
        )

    @cached_property
    def spellings(self) -> Spellings:
        return list_spellings(self.words, self._confusions)

    @cached_property
    def _noise(self) -> Noise:
        pairs = [list(map(fold_text, pair[:2])) for pair in read_pairs(self._pairs) if not pair.held_out]
        real = [(wrong, edit) for wrong, right in pairs for edit in typo.diff(wrong, right)]
        return Noise(self.words, real, self.spellings)

    def lines(self, rng: random.Random) -> Iterator[tuple[str, str]]:
        """With one typo or none, and as they should be. A file that is too short for its share is read twice."""
        settings, chosen = self._settings, []
        clean: dict[Path, list[str]] = {path: part.fitted for path, part in self._parts.items()}
        clean |= {path: typo_scores.gold_sentences(read_blocks(path)) for path in self._corpora}
        for path, lines in clean.items():
            pieces = [piece for line in lines for piece in ([line] if len(line) <= 100 else _SENTENCE.findall(line))]
            usable = [piece for piece in pieces if 3 < len(piece) <= _LONGEST_LINE]
            rate = settings.typo_rate * share_of(path, settings.typo_rates)
            own = _sample(usable * 2, settings.characters * share_of(path, settings.shares), rng)
            chosen += [(line, rate) for line in clipped(map(fold_text, own), path, settings.clipped_rates, rng)]
        for right, rate in rng.sample(chosen, len(chosen)):
            yield (rng.random() < rate and self._noise(right, 1, rng)[0]) or right, right


def _sample(lines: Sequence[str], characters: float, rng: random.Random) -> Iterator[str]:
    for line in rng.sample(lines, len(lines)):
        if characters <= 0:
            return
        characters -= len(line)
        yield line
