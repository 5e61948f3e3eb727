"""Word and sentence boundaries, and whether a line end parts two sentences."""

import re
from itertools import pairwise

import numpy as np
import regex

from kwja.document import Document, Sentence, Word
from kwja.features.arrays import Array, Arrays, bucket
from kwja.tasks.base import Items, Stretch
from kwja.tasks.heads import NO, YES, Head
from kwja.text.folding import tidy
from kwja.text.graphemes import graphemes
from kwja.text.layout import Passage

# Each asks about the place before a character. The model never sees line ends, so that wrapped text is analysed as
# if it were not; "line" asks whether a line end, if one were there, would part two sentences.
BOUNDARIES = Head("boundaries", ("word", "sentence", "line"), "character", True)
NAME = "segmentation"
HEADS = (BOUNDARIES,)
GIVEN: tuple[str, ...] = ()
WORD, SENTENCE, LINE = range(3)
_WRAPS_PER_CHARACTER = 0.1  # sampled in training, which sets the prior of "line"
_FULL_LINE_LOGIT, _SHORT_LINE_LOGIT = 1.0, -5.0

_STANDS_ALONE = regex.compile(r"[ \p{So}\p{Extended_Pictographic}\"<>\\]")
_URL = re.compile(r"https?://[\w%#?&=+/.:;,@!$*〜-]*[\w/=#]", re.ASCII)
_BRACKETS = dict(zip("「『(【〈《〔“", "」』)】〉》〕”", strict=True))
_BRACKET = re.compile(f"[{re.escape(''.join(_BRACKETS) + ''.join(_BRACKETS.values()))}]")
_LONGEST_QUOTATION = 300
# Before a blank, a stop or a closing bracket, inside a run of ASCII, and after a ligature such as ㈱.
_STARTS_NO_SENTENCE = re.compile(
    f"[ 。、!?,.{re.escape(''.join(_BRACKETS.values()))}]|(?<=[!-~])[!-'*-~]|(?<=[\u3200-\u33ff])."
)


def targets(stretch: Stretch) -> Arrays:
    sentences = stretch.sentences
    lengths = [[len(graphemes(word.text)) for word in sentence.words] for sentence in sentences]
    word_starts = np.cumsum([0, *(length for sentence in lengths for length in sentence)])
    sentence_starts = np.cumsum([0, *map(sum, lengths)])[:-1]
    target = np.full((word_starts[-1], len(BOUNDARIES.labels)), NO, dtype=np.uint8)
    generator = np.random.default_rng(bucket(stretch.passage.folded, 1 << 32))
    target[:, LINE] = NO * (generator.random(len(target)) < _WRAPS_PER_CHARACTER)
    target[word_starts[:-1], WORD] = YES
    target[sentence_starts, SENTENCE:] = YES
    # Only a line end, which the model does not see, may part such a sentence from the next.
    target[sentence_starts[1:][[not _ends_in_mark(sentence) for sentence in sentences[:-1]]], SENTENCE] = 0
    target[0] = 0
    return BOUNDARIES.gold(target)


def _ends_in_mark(sentence: Sentence) -> bool:
    visible = [word for word in sentence.words if not word.text.isspace()]
    return not visible or (visible[-1].pos == "特殊" and visible[-1].text not in "）)")


def decode(stretch: Stretch, outputs: Arrays) -> None:
    passage, logits = stretch.passage, outputs[BOUNDARIES.name]
    starts_word = word_starts(passage, logits)
    first_words = [0] if stretch.is_one_sentence else [0, *sentence_starts(passage, logits)]
    starts_word[first_words] = True
    stretch.own_words = list(stretch.user_dictionary.find(passage.folded)) if stretch.user_dictionary else []
    for start, end in stretch.own_words:
        starts_word[start:end] = False
        starts_word[[start, end]] = True
    stretch.bounds, stretch.sentences = np.flatnonzero(starts_word).tolist(), []
    characters, starts, starts_sentence = passage.graphemes, passage.starts, set(first_words)
    for start, end in pairwise(stretch.bounds):
        if start in starts_sentence:
            stretch.sentences.append(Sentence([]))
        text = "".join(characters[start:end])
        word = Word(text, starts[start], starts[end - 1] + len(characters[end - 1]), tidy(text))
        stretch.sentences[-1].words.append(word)


def line_breaks(passage: Passage, outputs: Arrays) -> list[int]:
    """The line ends that are not hard wraps."""
    logits = outputs[BOUNDARIES.name]
    return [
        position
        for position, is_full in passage.line_ends
        if logits[position, LINE] > (_FULL_LINE_LOGIT if is_full else _SHORT_LINE_LOGIT)
    ]


def word_starts(passage: Passage, logits: Array) -> Array:
    """True before each grapheme that starts a word, and at the end."""
    starts = np.append(logits[:, WORD] > 0, True)
    starts[0] = True
    for match in _URL.finditer(passage.folded):
        starts[match.start() : match.end()] = False
        starts[[match.start(), match.end()]] = True
    for symbol in _STANDS_ALONE.finditer(passage.folded):
        starts[symbol.start() : symbol.end() + 1] = True
    for position, _ in passage.line_ends:
        if passage.folded[position - 1 : position + 1].isascii():
            starts[position] = True  # English wraps between words
    return starts


def sentence_starts(passage: Passage, logits: Array) -> list[int]:
    """Where each sentence but the first starts."""
    folded = passage.folded
    starts = logits[:, SENTENCE] > 0
    starts[0] = False
    if starts.any():
        for opening, closing in _bracketed(folded):
            starts[opening + 1 : closing + 1] = False
    found = set()
    for position in np.flatnonzero(starts).tolist():
        while folded[position : position + 1] == " ":
            position += 1
        if position < len(folded) and not _STARTS_NO_SENTENCE.match(folded, position):
            found.add(position)
    first_visible = len(folded) - len(folded.lstrip())
    return sorted(found - {first_visible})


def _bracketed(folded: str) -> list[tuple[int, int]]:
    pairs = []
    unclosed: dict[str, list[int]] = {closing: [] for closing in _BRACKETS.values()}
    for match in _BRACKET.finditer(folded):
        if match[0] in _BRACKETS:
            unclosed[_BRACKETS[match[0]]].append(match.start())
        elif unclosed[match[0]]:
            pairs.append((unclosed[match[0]].pop(), match.start()))
    return [(opening, closing) for opening, closing in pairs if closing - opening <= _LONGEST_QUOTATION]


def items(document: Document) -> Items:
    return {
        "sentence": {(sentence.start, sentence.end) for sentence in document.sentences},
        "word": {(word.start, word.end) for word in document.words},
    }


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS
