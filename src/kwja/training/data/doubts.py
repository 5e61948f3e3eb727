"""Where a model's own analysis of raw text is not to be learnt from.

It errs in hiragana and at sentence ends without a stop. Words there count only if the dictionaries bear them out,
and such ends only if the writer ended the line.
"""

import re
from functools import lru_cache
from itertools import pairwise

from kwja.document import Document, Sentence, Word
from kwja.features.arrays import Arrays
from kwja.lexicon import conjugated, sudachi
from kwja.tasks.base import Stretch
from kwja.tasks.heads import OPEN
from kwja.tasks.normalization import NORMALIZATION
from kwja.tasks.segmentation import BOUNDARIES, SENTENCE, WORD, shows_its_end
from kwja.text.graphemes import graphemes

_HIRAGANA = re.compile("[ぁ-ゖ]")
_INSIDE_COMPOUND = re.compile("(?<=[ァ-ー\u3400-\u9fff])[ァ-ー\u3400-\u9fff]")
_DEPENDENT = ("助詞", "助動詞", "判定詞", "接尾辞", "特殊")
_LONGEST_SENTENCE = 2000  # characters


@lru_cache(maxsize=1 << 14)
def _is_listed(standard: str, lemma: str, pos: str, conjugation_type: str) -> bool:
    if conjugation_type == "*":
        return conjugated.is_plain_word(standard)
    return conjugated.is_listed(lemma, pos, conjugation_type)


class Doubts:
    """To be gathered before augmentation, while the words have their offsets."""

    def __init__(self, document: Document) -> None:
        self._words: set[Word] = set()
        self._starts: set[Word] = set()  # may not start a word
        self._openings: set[Word] = set()  # may start a sentence
        for sentence in document.sentences:
            self._check_words(sentence, document.text[sentence.start : sentence.end][:_LONGEST_SENTENCE])
            self._check_ends(sentence.words, document.text)

    def _check_words(self, sentence: Sentence, text: str) -> None:
        starts = {sentence.start + token.start for token in sudachi.analyse(text)}
        for before, word in zip([None, *sentence.words], sentence.words, strict=False):
            if not _HIRAGANA.search(word.text):
                continue
            # Sudachi cuts endings off, and many function words in two, so there its boundaries say nothing.
            is_cut = word.pos in ("名詞", "副詞") and not starts.isdisjoint(range(word.start + 1, word.end))
            if is_cut or not _is_listed(word.standard, word.lemma, word.pos, word.conjugation_type):
                self._words.add(word)
            if before and word.start not in starts and not (before.conjugation_type != "*" and word.pos == "接尾辞"):
                self._starts.add(word)

    def _check_ends(self, words: list[Word], text: str) -> None:
        last = words[0]  # the latest that is no mark
        for index, (before, word) in enumerate(pairwise(words), 1):
            last = last if before.pos == "特殊" else before
            is_open = last.conjugation_type != "*" or last.pos == "感動詞" or shows_its_end([last])
            if "\n" in text[before.end : word.start] or (
                is_open and word.pos not in _DEPENDENT and shows_its_end(words[max(index - 3, 0) : index])
            ):
                self._openings.add(word)

    def withdraw(self, stretch: Stretch, targets: Arrays) -> None:
        boundaries, operations = (targets[f"{head.name}.gold"] for head in (BOUNDARIES, NORMALIZATION))
        # Inside compounds the starting model is as right as it can be, and its hesitation is worth keeping.
        boundaries[[match.start() for match in _INSIDE_COMPOUND.finditer(stretch.passage.folded)], WORD] = OPEN
        end = 0
        for word in (word for sentence in stretch.sentences for word in sentence.words):
            start, end = end, end + len(graphemes(word.text))
            if word in self._words:
                boundaries[start : end + 1, WORD], operations[start:end] = 0, False
            if word in self._starts:
                boundaries[start, WORD] = 0
            if word in self._openings:
                boundaries[start, SENTENCE:] = 0
