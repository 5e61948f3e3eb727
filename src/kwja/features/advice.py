"""Sudachi's analysis as model input: a second opinion, from a dictionary that knows today's words and names."""

from functools import lru_cache

import numpy as np

from kwja.features.arrays import Array, bucket
from kwja.lexicon.sudachi import Token

FEATURE_COUNT = 4096
_LONGEST = 7
_PLACES = 4  # whether a token starts there, and whether one ends there
_KINDS = FEATURE_COUNT // _PLACES - 1


@lru_cache(maxsize=1 << 12)
def _describe(tags: tuple[str, ...], is_known: bool, length: int) -> tuple[int, ...]:
    """Hashes of names, which stay the same when the dictionary changes."""
    views = (f"tag {tags[:4]} {is_known}", f"form {tags[4:]}", f"length {tags[:2]} {is_known} {length}")
    return (*(bucket(view, _KINDS) for view in views), bucket(f"last {tags[:2]} {tags[5]}", _KINDS))


def of_spans(tokens: list[Token], starts: Array, ends: Array) -> Array:
    """[spans, 4], for words or characters: three views of the token that each starts in, and one of its last."""
    rows = [
        (start, end, *_describe(tags, bool(reading), min(end - start, _LONGEST)))
        for start, end, tags, reading in tokens
    ]
    table = np.array(rows, dtype=np.int32)
    first, last = (table[np.minimum(table[:, 1].searchsorted(places), len(table) - 1)] for places in (starts + 1, ends))
    first[:, 5] = last[:, 5]
    place = (first[:, 0] == starts) + 2 * (last[:, 1] == ends)
    features: Array = ((first[:, 2:] + 1) * _PLACES + place[:, None]).astype(np.int32)
    return features
