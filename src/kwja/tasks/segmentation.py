"""Word and sentence boundaries, and whether a line end parts two sentences."""

import re
from itertools import pairwise

import numpy as np
import regex

from kwja.document import Document, Sentence, Word
from kwja.features.arrays import Array, Arrays, bucket
from kwja.lexicon import sudachi
from kwja.tasks import alphanumerics, normalization
from kwja.tasks.base import Items, Stretch
from kwja.tasks.heads import NO, YES, Head
from kwja.text import emoticons, english
from kwja.text.folding import fold, tidy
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
_BRACKETS = dict(zip("「『(【〈《〔“", "」』)】〉》〕”", strict=True))
_BRACKET = re.compile(f"[{re.escape(''.join(_BRACKETS) + ''.join(_BRACKETS.values()))}]")
_AFTER_A_STOP = re.compile("(?<=。)[^かがさだっでとなにのはへまもやよらを]")  # no particle, so the stop ends no name
_STOP_LOGIT = -4.0  # training shows names with a stop inside far more often than text does
_PAUSE = " .…‥・"  # opens the next sentence, and is none by itself
_LONGEST_QUOTATION = 300
# Before a blank, a stop or a closing bracket, inside a run of ASCII, and between two English words.
_STARTS_NO_SENTENCE = re.compile(
    f"[ 。、!?,.{re.escape(''.join(_BRACKETS.values()))}]|(?<=[!-~])(?<![^!-~][!?])[!-'*-~]|(?<=[a-z,] )[a-z]"
)
_SUPERSCRIPTS_OR_ENCLOSED = regex.compile(r"[²³¹⁰⁴-⁹]+|[\u2460-\u249b\u24ea-\u24ff\u2776-\u2793]")
_LAUGH = re.compile("笑+|w+|草")
_QUOTED_ADJECTIVE = re.compile("(?<=い)って")  # いいって, which looks like a verb's form
_RECALLING = re.compile("(?<=[ただす])っけ")  # だっけ, which looks like a drawled だけ
_OF_A_SENTENCE = ("動詞", "助動詞", "形容詞", "形状詞", "感動詞")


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
    target[sentence_starts[1:][[not shows_its_end(sentence.words) for sentence in sentences[:-1]]], SENTENCE] = 0
    target[0] = 0
    return BOUNDARIES.gold(target)


def shows_its_end(words: list[Word]) -> bool:
    """By a mark, a laugh, a final particle or a polite form; or by a blank after any other predicate."""
    last = next((word for word in reversed(words) if not word.text.isspace()), None)
    if last is None:
        return True
    if last.pos == "特殊":
        return last.text not in "）)、,，"
    if last.subpos == "終助詞" or last.text == "か" or _LAUGH.fullmatch(fold(last.text)):
        return True
    is_polite = last.lemma in ("ます", "です", "くださる", "下さる") or last.conjugation_form.startswith("デス列")
    is_polite |= last.lemma == "ぬ" and any(word.lemma == "ます" for word in words[-3:])
    return is_polite or (last.conjugation_type != "*" and last is not words[-1])


def decode(stretch: Stretch, outputs: Arrays) -> None:
    passage, logits = stretch.passage, outputs[BOUNDARIES.name]
    faces = emoticons.find(passage.folded)
    starts_word = word_starts(passage, logits, faces)
    for place in normalization.swallowed_particles(passage, starts_word, outputs):
        _make_word(starts_word, place, place + 1)
    first_words = [0] if stretch.is_one_sentence else [0, *sentence_starts(passage, logits, faces)]
    starts_word[first_words] = True
    if stretch.user_dictionary:
        stretch.own_words = list(stretch.user_dictionary.find(passage.folded, np.flatnonzero(starts_word).tolist()))
    for start, end in stretch.own_words:
        _make_word(starts_word, start, end)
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


def _make_word(starts: Array, start: int, end: int) -> None:
    starts[start:end] = False
    starts[[start, end]] = True


def word_starts(passage: Passage, logits: Array, faces: list[tuple[int, int]]) -> Array:
    """True before each grapheme that starts a word, and at the end."""
    folded = passage.folded
    starts = np.append(logits[:, WORD] > 0, True)
    starts[0] = True
    alphanumerics.settle(folded, starts)
    for quote in _QUOTED_ADJECTIVE.finditer(folded):
        adjective, *rest = sudachi.tokens_from(folded, quote.start() - 1)
        if adjective.start < quote.start() - 1 == adjective.end - 1 and rest[0].reading == quote[0]:
            starts[quote.start() - 1] = False
            starts[quote.start() : quote.start() + 2] = True, False
    for particle in _RECALLING.finditer(folded):
        if sudachi.tokens_from(folded, particle.start())[0].reading == particle[0]:
            _make_word(starts, *particle.span())
    if _SUPERSCRIPTS_OR_ENCLOSED.search("".join(passage.graphemes)):  # folding hides them from the model
        for number in _SUPERSCRIPTS_OR_ENCLOSED.finditer("".join([each[0] for each in passage.graphemes])):
            _make_word(starts, *number.span())
    for address in alphanumerics.ADDRESS.finditer(folded):
        _make_word(starts, *address.span())
    for symbol in _STANDS_ALONE.finditer(folded):
        starts[symbol.start() : symbol.end() + 1] = True
    for start, end in faces:
        _make_word(starts, start, end)
        starts[start + 1 : end] = [" " in folded[place - 1 : place + 1] for place in range(start + 1, end)]
    for position, _ in passage.line_ends:
        if folded[position - 1 : position + 1].isascii():
            starts[position] = True  # English wraps between words
    return starts


def sentence_starts(passage: Passage, logits: Array, faces: list[tuple[int, int]]) -> list[int]:
    """Where each sentence but the first starts. Blanks and faces belong to the one before."""
    folded = passage.folded
    starts = logits[:, SENTENCE] > 0
    starts[0] = False
    for match in _AFTER_A_STOP.finditer(folded):
        starts[match.start()] = logits[match.start(), SENTENCE] > _STOP_LOGIT
    starts[english.sentence_starts(folded)] = True
    if starts.any():
        for opening, closing in _bracketed(folded):
            starts[opening + 1 : closing + 1] = False
    face_ends = {place: end for start, end in faces for place in range(start, end)}
    found = set()
    for position in np.flatnonzero(starts).tolist():
        while position in face_ends or folded[position : position + 1] == " ":
            position = face_ends.get(position, position + 1)
        if position < len(folded) and _may_start_sentence(folded, position):
            found.add(position)
    return [end for start, end in pairwise([0, *sorted(found)]) if folded[start:end].strip(_PAUSE)]


def _may_start_sentence(folded: str, position: int) -> bool:
    if _STARTS_NO_SENTENCE.match(folded, position):
        return False
    if folded[position - 1] == " ":
        return not english.is_abbreviation(folded, position)
    is_unmarked = "ぁ" <= folded[position - 1] <= "ん"
    if not is_unmarked and (folded[position - 1] not in "!?" or "ぁ" <= folded[position - 2] <= "ん"):
        return True
    last, *rest = sudachi.tokens_from(folded, position - 1)
    if not is_unmarked:
        return not (last.tags[1] == "固有名詞" and last.reading)  # Yahoo!ニュース
    if position + sudachi.REACH > len(folded) and not any(token.tags[0] in _OF_A_SENTENCE for token in rest):
        return False  # an afterthought: 行きたいんですよ私
    if folded.endswith(("すか", "たか", "んか"), 0, position):
        return True
    return last.tags[1] not in ("副助詞", "接続助詞") and not folded.endswith("いうか", 0, position)  # 車とか電車とか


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
