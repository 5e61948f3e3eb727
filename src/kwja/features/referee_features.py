"""The input of the referee: the words around a proposed correction, as they are written and as they would be."""

import numpy as np

from kwja.document import Edit
from kwja.features.arrays import Array, Arrays
from kwja.features.word_features import WordFeaturizer
from kwja.lexicon import dictionary

_BEFORE, _AFTER = 14, 10  # characters


def versions(featurize: WordFeaturizer, text: str, edit: Edit, odds: float) -> list[Arrays]:
    """`text` is folded, and `odds` are the verifier's log-odds.

    `marks` [T, 2] say which pieces differ from the other version's, and which are those or next to them.
    `claims` [2] are -1 for the written version or 1 for the corrected one, and the odds.
    """
    before, after = text[max(edit.start - _BEFORE, 0) : edit.start], text[edit.end : edit.end + _AFTER]
    pair = [
        featurize.of_spellings(dictionary.tokenize(before + middle + after) or [" "])
        for middle in (text[edit.start : edit.end], edit.replacement)
    ]
    one, other = (arrays["token_ids"] for arrays in pair)
    opening = _shared(one, other)
    closing = _shared(one[opening:][::-1], other[opening:][::-1])
    for arrays, sign in zip(pair, (-1, 1), strict=True):
        size = len(arrays["token_ids"])
        marks = np.zeros((size, 2), dtype=np.float32)
        marks[opening : size - closing, 0] = marks[opening - 1 : size - closing + 1, 1] = 1
        arrays |= {"marks": marks, "claims": np.array([sign, odds], dtype=np.float32)}
    return pair


def _shared(one: Array, other: Array) -> int:
    size = min(len(one), len(other))
    return int(np.append(one[:size] == other[:size], False).argmin())
