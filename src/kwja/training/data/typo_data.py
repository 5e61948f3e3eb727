"""Examples for the typo module: raw text with fresh typos on every pass, and real pairs."""

import random
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from tokenizers import Tokenizer

from kwja.document import Edit
from kwja.features.arrays import Arrays
from kwja.features.char_features import WINDOW, CharFeaturizer
from kwja.formats.typo_pairs import Pair, split_text
from kwja.tasks import typo
from kwja.training.data.raw_text import RawText
from kwja.training.data.typo_knowledge import list_spellings, read_confusions
from kwja.training.data.typo_noise import Noise, clipped
from kwja.training.data.vocabularies import fold_text
from kwja.training.settings import Settings, find_files

_SENTENCE = re.compile(r"[^。\n]+。?")
_ENDS = tuple("。！？!?」")
_INSERTED_STRINGS = 150


def insertable_strings(words: Counter[str]) -> list[str]:
    return [word for word, _ in words.most_common() if re.fullmatch("[ぁ-ゖ]{2,3}", word)][:_INSERTED_STRINGS]


def text_to_learn(settings: Settings) -> RawText:
    """Without the documents that a verifier is fitted and measured on."""
    rng = random.Random(settings.seed)
    return RawText(
        settings, read=lambda path: "\n".join(clipped(split_text(path).counted, path, settings.clipped_rates, rng))
    )


class TypoExamples:
    def __init__(
        self, text: RawText, words: Counter[str], pairs: list[Pair], tokenizer: Tokenizer, settings: Settings
    ) -> None:
        self._text, self._featurize, self._settings = text, CharFeaturizer(tokenizer, lexical=False), settings
        folded = [(fold_text(pair.wrong), fold_text(pair.right)) for pair in pairs if not pair.held_out]
        self._real = [
            (wrong, typo.diff(wrong, right), right) for wrong, right in folded if 0 < len(wrong) <= 2 * WINDOW
        ]
        real = [(wrong, edit) for wrong, edits, _ in self._real for edit in edits]
        self._noise = Noise(words, real, list_spellings(words, read_confusions(find_files(settings.confusions))))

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
        if text and (sentence is None or len(text) >= wanted or not text.endswith(_ENDS)):
            text = text.removesuffix("。") if rng.random() < 0.1 else text
            yield from (fold_text(text[start : start + WINDOW]) for start in range(0, len(text), WINDOW))
            text, wanted = "", rng.randint(20, WINDOW - 20)
