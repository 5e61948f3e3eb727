"""The user's own words: kept whole, and read and tagged as given."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kwja.document import Entity, Sentence
from kwja.lexicon import grammar
from kwja.text.folding import fold_grapheme
from kwja.text.graphemes import graphemes


class UserWord(NamedTuple):
    surface: str
    reading: str
    tag: tuple[str, str] | None = None
    lemma: str = ""
    entity: str = ""


def _key(text: str) -> str:
    return "".join(map(fold_grapheme, graphemes(text)))


class UserDictionary:
    def __init__(self, words: Iterable[UserWord]) -> None:
        self.words = {_key(word.surface): word for word in words}
        self._lengths: dict[str, list[int]] = {}  # by first character, longest first
        for first, length in sorted({(key[0], len(key)) for key in self.words}, reverse=True):
            self._lengths.setdefault(first, []).append(length)

    def find(self, folded: str) -> Iterator[tuple[int, int]]:
        """Leftmost longest matches. One may not cut a run of ASCII letters or digits: AI is not found in MAIL."""
        start = 0
        while start < len(folded):
            for length in self._lengths.get(folded[start], ()):
                end = start + length
                is_word = end <= len(folded) and folded[start:end] in self.words
                if is_word and not _within_ascii_word(folded, start) and not _within_ascii_word(folded, end):
                    yield start, end
                    start = end - 1
                    break
            start += 1

    def annotate(self, sentence: Sentence) -> None:
        """Overrule the model's tags and entities, before readings and base phrases are settled."""
        for word in sentence.words:
            if (entry := self.words.get(_key(word.text))) is None:
                continue
            word.reading, word.lemma = entry.reading, entry.lemma
            if entry.tag:
                word.pos, word.subpos = entry.tag
                if not grammar.inflects(*entry.tag):
                    word.conjugation_type = word.conjugation_form = "*"
            if entry.entity:
                others = [entity for entity in sentence.entities if word not in entity.words]
                entities = [*others, Entity(entry.entity, [word])]
                sentence.entities = sorted(entities, key=lambda entity: sentence.words.index(entity.words[0]))


def _within_ascii_word(folded: str, position: int) -> bool:
    pair = folded[max(position - 1, 0) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
