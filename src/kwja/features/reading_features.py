"""Each word's candidate readings in its context, as input of the word model."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kwja.features.arrays import Arrays, bucket
from kwja.lexicon import kanji, readings
from kwja.lexicon.kana import to_hiragana
from kwja.lexicon.readings import MAX_CANDIDATES, Candidate
from kwja.lexicon.sudachi import Token

CANDIDATE_FEATURE_COUNT = 8192
EVIDENCE_FEATURE_COUNT = 16384
_WIDTH = 5  # of each of the two inputs
_ONLY_CHOICE = array("h", [1] * _WIDTH + [0] * _WIDTH * (2 * MAX_CANDIDATES - 1)).tobytes()

Choices = tuple[tuple[Candidate, ...], bytes]  # with their features, as int16


class ReadingFeaturizer:
    def __init__(self, lexicon: readings.Lexicon) -> None:
        self._lexicon = lexicon
        self._choices = lru_cache(maxsize=1 << 12)(self._describe)

    def __call__(
        self, surfaces: Sequence[str], bounds: Sequence[int], text: str, tokens: Sequence[Token]
    ) -> tuple[Arrays, list[tuple[Candidate, ...]]]:
        """`candidates` and `evidence` [W, MAX_CANDIDATES, 5]. The words stand between `bounds` of Sudachi's text."""
        found, index, choices = [], 0, self._choices
        for surface, start, end in zip(surfaces, bounds, bounds[1:], strict=False):
            if max(surface) < "\u3400" and "々" not in surface:
                found.append(choices(surface))
                continue
            while tokens[index].end <= start:
                index += 1
            found.append(choices(surface, *_hear(text, tokens, index, start, end)))
        candidates, packed = zip(*found, strict=True)
        table = np.frombuffer(b"".join(packed), np.int16).reshape(len(found), MAX_CANDIDATES, 2, _WIDTH)
        arrays = {"candidates": table[:, :, 0].astype(np.int32), "evidence": table[:, :, 1].astype(np.int32)}
        return arrays, list(candidates)

    def _describe(self, surface: str, heard: str = "", fit: str = "") -> Choices:
        candidates = readings.candidates(surface, self._lexicon, heard if readings.is_kana(heard) else "", fit)
        return candidates, _ONLY_CHOICE if len(candidates) == 1 else _features(surface, candidates)


def _hear(text: str, tokens: Sequence[Token], index: int, start: int, end: int) -> tuple[str, str]:
    """Sudachi's reading of a span that starts in the token at `index`, and how its tokens fit the span."""
    first = tokens[index]
    if first.tags[0] == "補助記号":  # it reads signs as きごう
        return "", ""
    is_name = first.tags[1] == "固有名詞"
    if first.start == start and first.end == end:
        return first.reading, "name" if is_name else "word"
    heard, pieces, is_cut = "", 0, False
    while index < len(tokens) and tokens[index].start < end:
        token = tokens[index]
        index += 1
        left, right = max(start, token.start), min(end, token.end)
        if not kanji.KANJI.search(text, left, right) and readings.is_kana(own := to_hiragana(text[left:right])):
            heard += own
            continue
        pieces += 1
        if right - left == token.end - token.start:
            heard += token.reading or "?"
        else:
            is_cut = True
            parts = kanji.align(text[token.start : token.end], token.reading) if token.reading else None
            heard += "".join(parts[left - token.start : right - token.start]) if parts else "?"
    fit = "pieces" if pieces > 1 else "part" if is_cut else "stem"
    return heard, f"{fit} of a name" if is_name else fit


def _features(surface: str, candidates: Sequence[Candidate]) -> bytes:
    total = sum([candidate.seen for candidate in candidates])
    values = []
    for reading, seen, rank, tag, listed_as, rule, guess, is_heard, fit, shape in candidates:
        usage = f"{1 + 4 * seen // total if seen else 0} {min(seen.bit_length(), 3)}"
        own = (
            f"{surface} {reading}",
            f"first {surface[0]}{reading[0]}",
            f"last {reading[-2:]}",
            f"source {usage} {rank} {rule}",
            f"tag {tag}" if tag else "tag",
        )
        evidence = (
            f"{reading} {surface}",
            f"heard {is_heard} {fit} {len(surface) == 1}",
            f"sources {is_heard} {bool(seen)} {bool(total)} {rank} {bool(listed_as)} {bool(rule)}",
            f"listed {listed_as} {guess}",
            f"shape {shape} {min(len(surface), 3)} {is_heard}",
        )
        values += [1 + bucket(text, CANDIDATE_FEATURE_COUNT - 1) for text in own]
        values += [1 + bucket(text, EVIDENCE_FEATURE_COUNT - 1) for text in evidence]
    return array("h", values).tobytes().ljust(len(_ONLY_CHOICE), b"\0")
