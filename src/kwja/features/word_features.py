"""The input of the word model: subword pieces, the dictionary's view of each word, and how base phrases match."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from kwja.document import Sentence, Word
from kwja.features import advice
from kwja.features.arrays import Array, Arrays, bucket
from kwja.features.reading_features import ReadingFeaturizer
from kwja.features.vocabulary import BOS, EOS, UNK
from kwja.lexicon import dictionary, readings, sudachi
from kwja.lexicon.old_kanji import modernize
from kwja.text.folding import fold

MAX_PIECES = 8  # a longer word keeps its first and last pieces
_MAX_LENGTH = 48
# Category, domain, kinds of entry; context ids of MeCab's first and last token; its part of speech; how it split.
_SIZES = (256, 64, 256, dictionary.CONTEXT_IDS, dictionary.CONTEXT_IDS, dictionary.POS_IDS, 8)
_OFFSETS = 1 + np.cumsum([0, *_SIZES[:-1]])
FEATURE_COUNT = 1 + sum(_SIZES)
MATCH_CODES = 32
_CATEGORY = re.compile(r"カテゴリ:[^ ;]+|人名:[^ :]+(?::[姓名])?|地名:国|地名|組織名")
_DOMAIN = re.compile(r"ドメイン:[^ ;]+|自動獲得:[^ ]+")


class WordType(NamedTuple):
    """What is known of a spelling without its context."""

    folded: str
    shown: str  # without the middle of a very long word
    wide: str
    piece_ids: tuple[int, ...]
    packed: bytes  # int32: three dictionary features


class WordInputs(NamedTuple):
    arrays: Arrays
    readings: list[tuple[readings.Candidate, ...]]  # of each word, the candidates that the arrays describe


class WordFeaturizer:
    def __init__(self, tokenizer: Tokenizer, lexicon: readings.Lexicon) -> None:
        self._tokenizer = tokenizer
        self._readings = ReadingFeaturizer(lexicon)
        self.describe = lru_cache(maxsize=1 << 13)(self._describe)

    def count_tokens(self, words: Sequence[Word]) -> int:
        return sum([len(self.describe(word.standard).piece_ids) for word in words])

    def __call__(self, words: Sequence[Word]) -> WordInputs:
        """`token_ids` and `token_words` [T]; `first_pieces` and `last_pieces` [W]; the others [W, ...]."""
        types = [self.describe(word.standard) for word in words]
        arrays, bounds, text, tokens = _for_encoder(types)
        choices, candidates = self._readings([word_type.folded for word_type in types], bounds.tolist(), text, tokens)
        return WordInputs(arrays | choices, candidates)

    def of_spellings(self, spellings: Sequence[str]) -> Arrays:
        """What the encoder alone takes."""
        arrays = _for_encoder(list(map(self.describe, spellings)))[0]
        return {name: arrays[name] for name in ("token_ids", "token_words", "features", "advice")}

    def of_base_phrases(self, sentences: Sequence[Sentence]) -> Arrays:
        """Word indices `firsts`, `heads`, `lasts` [P]; `sentence_numbers` [P], from 1; `matches` [P, P]."""
        rows, heads, contents = [], [], []
        first = 0
        for number, sentence in enumerate(sentences, 1):
            for base_phrase in sentence.base_phrases:
                words = base_phrase.words
                head = words.index(base_phrase.head)
                rows.append((first, first + head, first + len(words) - 1, number))
                spellings = [self.describe(word.standard).folded for word in words[: head + 1]]
                heads.append(spellings[-1])
                contents.append("".join(spellings))
                first += len(words)
        table = np.array(rows, dtype=np.int32).T.copy()
        arrays = dict(zip(("firsts", "heads", "lasts", "sentence_numbers"), table, strict=True))
        return arrays | {"matches": _match_codes(heads, contents)}

    def _describe(self, standard: str) -> WordType:
        folded = fold(standard)
        shown = folded if len(folded) <= _MAX_LENGTH else folded[: _MAX_LENGTH // 2] + folded[-_MAX_LENGTH // 2 :]
        ids = self._tokenizer.encode(shown.replace(" ", "▁")).ids
        ids = [max(piece_id, UNK) for piece_id in ids] or [UNK]  # a user's "<pad>" is text
        if len(ids) > MAX_PIECES:
            ids = ids[: MAX_PIECES // 2] + ids[-MAX_PIECES // 2 :]
        packed = np.array(_dictionary_features(shown), np.int32).tobytes()
        return WordType(folded, shown, dictionary.widen(shown), tuple(ids), packed)


def _for_encoder(types: list[WordType]) -> tuple[Arrays, Array, str, list[sudachi.Token]]:
    """Also the words' bounds in the text that Sudachi has read, that text, and its analysis."""
    counts = np.array([len(word_type.piece_ids) for word_type in types])
    last_pieces = counts.cumsum()
    packed = np.frombuffer(b"".join([word_type.packed for word_type in types]), np.int32).reshape(len(types), -1)
    features = np.concatenate([packed, _mecab_features([word_type.wide for word_type in types])], axis=1)
    token_words = np.zeros(last_pieces[-1] + 2, dtype=np.int32)
    token_words[1:-1] = np.arange(1, len(types) + 1).repeat(counts)  # 0 stands for no word
    token_ids = [BOS, *chain.from_iterable([word_type.piece_ids for word_type in types]), EOS]
    bounds = np.cumsum([0, *[len(word_type.shown) for word_type in types]])
    text = modernize("".join([word_type.shown for word_type in types]))
    tokens = sudachi.analyse(text)
    arrays = {
        "token_ids": np.array(token_ids, dtype=np.int32),
        "token_words": token_words,
        "first_pieces": (last_pieces - counts + 1).astype(np.int32),
        "last_pieces": last_pieces.astype(np.int32),
        "features": (features + _OFFSETS).astype(np.int32),
        "advice": advice.of_spans(tokens, bounds[:-1], bounds[1:]),
    }
    return arrays, bounds, text, tokens


def _dictionary_features(surface: str) -> list[int]:
    entries = dictionary.lookup(surface)
    semantics = " ".join([entry.semantics for entry in entries[:3]])
    category, domain = _CATEGORY.search(semantics), _DOMAIN.search(semantics)
    kinds = sorted({entry.pos + entry.subpos for entry in entries if entry.conjugation_form != "語幹"})
    texts = (category[0] if category else "", domain[0] if domain else "", "".join(kinds))
    return [bucket(text, size) for text, size in zip(texts, _SIZES, strict=False)]


def _mecab_features(surfaces: list[str]) -> Array:
    """MeCab's analysis with the given word boundaries kept; it may split a word further."""
    analysis = dictionary.analyse(" ".join(surfaces))
    bounds = analysis.starts.searchsorted(np.cumsum([0, *[len(surface) + 1 for surface in surfaces]]))
    first, last = np.minimum(bounds[:-1], len(analysis.starts) - 1), bounds[1:] - 1
    split = np.minimum(np.maximum(last - first, 0), 3) + 4 * (analysis.unknown[last] == 1)
    pos_ids = analysis.pos_ids[last] % dictionary.POS_IDS
    return np.array([analysis.context_ids[first], analysis.context_ids[last], pos_ids, split]).T


def _match_codes(heads: list[str], contents: list[str]) -> Array:
    """Bits: the same head; so have the base phrases before; characters within, around, or partly the other's."""
    numbers: dict[str, int] = {}
    head_ids = np.array([numbers.setdefault(head, len(numbers)) for head in heads])
    same_head = head_ids[:, None] == head_ids
    codes: Array = same_head.astype(np.uint8)
    codes[1:, 1:] += same_head[:-1, :-1] * np.uint8(2)
    characters, columns = np.unique(np.frombuffer("".join(contents).encode("utf-32-le"), "<u4"), return_inverse=True)
    holds = np.zeros((len(contents), len(characters) + -len(characters) % 64), dtype=bool)
    holds[np.arange(len(contents)).repeat([len(content) for content in contents]), columns] = True
    # Sets of bits, as a matrix product would wake BLAS's threads, which then spin.
    is_kanji = np.arange(holds.shape[1]) >= characters.searchsorted(0x3400)
    every, kanji = (np.packbits(each, axis=1).view(np.uint64).T for each in (holds, holds & is_kanji))
    within = ~(every[:, :, None] & ~every[:, None]).any(0)
    codes += within * np.uint8(4) + within.T * np.uint8(8) + (kanji[:, :, None] & kanji[:, None]).any(0) * np.uint8(16)
    return codes
