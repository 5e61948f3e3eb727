"""The input of the char and typo models: characters, with MeCab's analysis for the model to correct."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from kwja.features import advice
from kwja.features.arrays import Array, Arrays, bucket
from kwja.features.vocabulary import BOS, EOS, UNK
from kwja.lexicon import dictionary, old_kanji, sudachi

WINDOW = 160
_MARGIN = 12
_SENTENCES = re.compile("(?s).{1,24}[^。]*。?[」』)]*")  # a short one is read with the next
# Script; context id; then, by place in the token: part of speech, length, word cost, connection cost, and nothing
# more. That last table keeps its size for the models of format 1, whose last four rows serve as well as any.
_SIZES = (256, dictionary.CONTEXT_IDS, 4 * dictionary.POS_IDS, 4 * 16, 4 * 16, 4 * 16, 4 * 8)
_OFFSETS = 1 + np.cumsum([0, *_SIZES[:-1]])
FEATURE_COUNT = 1 + sum(_SIZES)
# For segmentation also: the longest listed words that end at, start at and span each place; then hashed n-grams.
_LONGEST_LISTED = 8
_NGRAM_BUCKETS = 16381
LEXICAL_FEATURE_COUNT = FEATURE_COUNT + _LONGEST_LISTED**2 + _LONGEST_LISTED + _NGRAM_BUCKETS
_MAY_START_COMPOUND = re.compile(r"[ァ-ヴ\u3400-\u9fff]")
# The dictionaries know few words in old kanji, and a ligature such as ㈱ is a word, not a sign like an emoji.
_FAMILIAR = str.maketrans(old_kanji.MODERN_OF) | {
    code: unicodedata.normalize("NFKC", chr(code)).lstrip("(")[0] for code in range(0x3220, 0x3400)
}


class CharWindow(NamedTuple):
    """The model reads `start:end`, and is believed for `core_start:core_end`."""

    start: int
    core_start: int
    core_end: int
    end: int


def sentence_windows(text: str) -> Iterator[CharWindow]:
    """Attention is quadratic, and a typo shows within its sentence. So these end at full stops, and don't overlap."""
    for match in _SENTENCES.finditer(text):
        yield from char_windows(match.end(), match.start())


def char_windows(last: int, first: int = 0) -> Iterator[CharWindow]:
    core_start = first
    while core_start < last:
        start = max(core_start - _MARGIN, first)
        end = min(start + WINDOW, last)
        core_end = end if end == last else end - _MARGIN
        yield CharWindow(start, core_start, core_end, end)
        core_start = core_end


@lru_cache(maxsize=1 << 14)
def _script(character: str) -> int:
    category = unicodedata.category(character)
    script = unicodedata.name(character, "?").split()[0] if category[0] == "L" else ""
    return bucket(category + script, _SIZES[0])


class CharFeaturizer:
    def __init__(self, tokenizer: Tokenizer, *, lexical: bool) -> None:
        self._lexical = lexical
        self.vocabulary: dict[str, int] = tokenizer.get_vocab()

    def __call__(self, text: str) -> Arrays:
        """`text` is folded, a character a grapheme. Gives `token_ids` [T + 2] and `features`, `advice` [T + 2, F]."""
        if self._lexical:
            text = text.translate(_FAMILIAR)
        features = np.zeros((len(text) + 2, len(_SIZES) + 4 * self._lexical), dtype=np.int32)
        features[1:-1, : len(_SIZES)] = _mecab_features(text)
        if self._lexical:
            features[1:-1, len(_SIZES) :] = _lexical_features(dictionary.widen(text))
        token_ids = [BOS, *[self.vocabulary.get(character, UNK) for character in text], EOS]
        arrays = {"token_ids": np.array(token_ids, dtype=np.int32), "features": features}
        return arrays | {"advice": _advice(text)} if self._lexical else arrays


def _mecab_features(text: str) -> Array:
    analysis = dictionary.analyse(dictionary.widen(text))
    positions = np.arange(len(text))
    token = analysis.starts.searchsorted(positions, side="right") - 1
    ends = np.append(analysis.starts[1:], len(text))
    place = (positions == analysis.starts[token]) + 2 * (positions + 1 == ends[token])
    of_tokens = np.array(
        [
            analysis.pos_ids % dictionary.POS_IDS,
            np.minimum(ends - analysis.starts, 7) + 8 * (analysis.unknown == 1),
            np.minimum(np.maximum(analysis.word_costs // 1200, 0), 15),
            np.minimum(np.maximum(analysis.connection_costs // 1000 + 10, 0), 15),
            np.full_like(ends, 7),
        ]
    ).T
    columns = (list(map(_script, text)), analysis.context_ids[token], 4 * of_tokens[token] + place[:, None])
    features: Array = np.column_stack(columns) + _OFFSETS
    return features


def _advice(text: str) -> Array:
    places = np.arange(len(text))
    rows = advice.of_spans(sudachi.analyse(text), places, places + 1)
    padded = np.zeros((len(text) + 2, rows.shape[1]), dtype=np.int32)
    padded[1:-1] = rows
    return padded


def _lexical_features(wide: str) -> Array:
    """Of the place before each character. MeCab's best path alone hides that ティーカップ is ティー and カップ."""
    ending, starting, spanning = ([0] * (len(wide) + 1) for _ in range(3))
    for start, end in dictionary.listed_spans(wide, [match.start() for match in _MAY_START_COMPOUND.finditer(wide)]):
        starting[start] = length = min(end - start, _LONGEST_LISTED - 1)
        ending[end] = ending[end] or length
        for inside in range(start + 1, end):
            spanning[inside] = max(spanning[inside], length)
    listed = np.array([ending, starting, spanning])[:, :-1]
    codes = np.frombuffer(f"  {wide} ".encode("utf-32-le"), "<u4").astype(np.int64)
    pairs = codes[:-1] * 1_000_003 + codes[1:]
    ngrams = (
        np.array([pairs[1:-1], pairs[:-2] * 65_599 + pairs[2:]]) % _NGRAM_BUCKETS + _LONGEST_LISTED**2 + _LONGEST_LISTED
    )
    table: Array = np.array([listed[0] * _LONGEST_LISTED + listed[1], listed[2] + _LONGEST_LISTED**2, *ngrams])
    return table.T + FEATURE_COUNT
