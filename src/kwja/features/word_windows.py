"""Fitting documents and sentences of any length into the word model's windows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from kwja.document import Sentence, Word

WHOLE_DOCUMENT = 254  # tokens; a document of up to this many is one window
_WINDOW = 160  # attention is quadratic, so longer documents get shorter windows
_CONTEXT = 48
_LONGEST_SENTENCE = 220
_PART = 112
_PAUSES = frozenset("、，,。．；;")

CountTokens = Callable[[Sequence[Word]], int]


def window_spans(sizes: list[int]) -> Iterator[tuple[int, int, int]]:
    """For sentences of these token counts: each window's first sentence, first new sentence, and end."""
    if sum(sizes) <= WHOLE_DOCUMENT:
        yield from [(0, 0, len(sizes))] if sizes else []
        return
    first = 0
    while first < len(sizes):
        start, end, size = first, first + 1, sizes[first]
        if start > 0 and size + sizes[start - 1] <= WHOLE_DOCUMENT:
            start -= 1
            while start > 0 and sum(sizes[start - 1 : first]) <= _CONTEXT:
                start -= 1
        size += sum(sizes[start:first])
        while end < len(sizes) and size + sizes[end] <= _WINDOW:
            size += sizes[end]
            end += 1
        yield start, first, end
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
