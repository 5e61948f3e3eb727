"""Fitting documents and sentences of any length into the word model's windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from kwja.document import Sentence, Word

WHOLE_PARAGRAPH = 254  # tokens; a document or paragraph of up to this many is one window
_WINDOW = 176  # attention is quadratic, so longer ones get shorter windows
_SHORTEST = 32  # a shorter paragraph, such as a heading, is read with the next
_CONTEXT, _LONGEST_CONTEXT = 48, 112
_LONGEST_SENTENCE = 220
_PART = 112
_PAUSES = frozenset("、，,。．；;")

CountTokens = Callable[[Sequence[Word]], int]


def window_spans(sizes: Sequence[int], paragraphs: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """For sentences of these token counts and paragraphs: each window's first sentence, first new one, and end."""
    before = list(accumulate(sizes, initial=0))
    bounds = [0]
    for index in range(1, len(sizes)) if before[-1] > WHOLE_PARAGRAPH else ():
        if paragraphs[index] != paragraphs[index - 1] and before[index] - before[bounds[-1]] >= _SHORTEST:
            bounds.append(index)
    for first, last in pairwise([*bounds, len(sizes)]):
        room = WHOLE_PARAGRAPH if before[last] - before[first] <= WHOLE_PARAGRAPH else _WINDOW
        while first < last:
            end = bisect_right(before, before[first] + room, first + 2, last + 1) - 1
            if before[last] - before[end] < _SHORTEST and before[last] - before[first] <= WHOLE_PARAGRAPH:
                end = last
            has_context = first > 0 and sizes[first - 1] <= _LONGEST_CONTEXT
            yield min(bisect_left(before, before[first] - _CONTEXT, 0, first), first - has_context), first, end
            first = end


def split_long(sentence: Sentence, count_tokens: CountTokens) -> list[Sentence]:
    """A sentence itself or, if it is too long for a window, its parts; they end at a pause where there is one."""
    words = sentence.words
    if count_tokens(words) <= _LONGEST_SENTENCE:
        return [sentence]
    bounds, size, pause = [0], 0, 0
    for index, word in enumerate(words):
        size += count_tokens([word])
        if size > _PART:
            bounds.append(pause if pause > bounds[-1] else index)
            size = count_tokens(words[bounds[-1] : index + 1])
        if size > _PART // 4 and (word.text in _PAUSES or word.text.isspace()):
            pause = index + 1
    return [Sentence(words[start:end]) for start, end in pairwise([*bounds, len(words)])]


def join_parts(sentence: Sentence, parts: list[Sentence]) -> None:
    """Give a sentence the analysis of its parts. The root of each depends on the root of the next."""
    sentence.base_phrases = [base_phrase for part in parts for base_phrase in part.base_phrases]
    sentence.entities = [entity for part in parts for entity in part.entities]
    for part, following in pairwise(parts):
        part.base_phrases[-1].parent = following.base_phrases[-1]
        part.base_phrases[-1].dependency_confidence = 0.0
