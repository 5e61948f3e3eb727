"""The user's own words: kept whole, and read and tagged as given."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kwja.document import Entity, Sentence, Word
from kwja.lexicon import dictionary, grammar, paradigms
from kwja.text.folding import fold_grapheme, tidy
from kwja.text.graphemes import graphemes
from kwja.text.word_edges import is_own_word


class UserWord(NamedTuple):
    surface: str
    reading: str
    tag: tuple[str, str] | None = None
    lemma: str = ""
    entity: str = ""


def _key(text: str) -> str:
    return "".join(map(fold_grapheme, graphemes(text)))


def _inflections(word: UserWord) -> Iterator[tuple[str, paradigms.Form]]:
    for form in paradigms.forms(tidy(word.surface), word.reading, word.tag[0] if word.tag else None):
        yield _key(form.surface), form


class UserDictionary:
    def __init__(self, words: Iterable[UserWord]) -> None:
        self.words = {_key(word.surface): word for word in words}
        self._forms: dict[str, list[tuple[UserWord, paradigms.Form]]] = {}
        self._shared: set[str] = set()  # forms that are other words too, as 行った is of both 行う and 行く
        for word in self.words.values():
            for key, form in _inflections(word):
                if self.words.get(key, word) is word:  # a form's own row comes first
                    self._forms.setdefault(key, []).append((word, form))
                if key not in self.words and any(entry.lemma != word.surface for entry in dictionary.lookup(key)):
                    self._shared.add(key)
        self._whole = (self.words.keys() | self._forms.keys()) - self._shared
        self._lengths: dict[str, list[int]] = {}  # by first character, longest first
        for first, length in sorted({(key[0], len(key)) for key in self._whole}, reverse=True):
            self._lengths.setdefault(first, []).append(length)

    def find(self, folded: str, bounds: Sequence[int] = ()) -> Iterator[tuple[int, int]]:
        """Leftmost longest matches that are no part of another word. `bounds` are those of the model's words."""
        start = 0
        while start < len(folded):
            for length in self._lengths.get(folded[start], ()):
                end = start + length
                if end <= len(folded) and folded[start:end] in self._whole and is_own_word(folded, start, end, bounds):
                    yield start, end
                    start = end - 1
                    break
            start += 1

    def annotate(self, sentence: Sentence) -> None:
        """Overrule the model's tags and entities, before readings and base phrases are settled."""
        for word in sentence.words:
            key = _key(word.text)
            if (entry := self._conjugate(word, key) if key in self._forms else self._tag(word, key)) is None:
                continue
            if entry.entity:
                others = [entity for entity in sentence.entities if word not in entity.words]
                entities = [*others, Entity(entry.entity, [word])]
                sentence.entities = sorted(entities, key=lambda entity: sentence.words.index(entity.words[0]))

    def _tag(self, word: Word, key: str) -> UserWord | None:
        if entry := self.words.get(key):
            word.reading, word.lemma = entry.reading, entry.lemma
        if entry and entry.tag:
            word.pos, word.subpos = entry.tag
            if not grammar.inflects(*entry.tag):
                word.conjugation_type = word.conjugation_form = "*"
        return entry

    def _conjugate(self, word: Word, key: str) -> UserWord | None:
        """The model chooses among the forms that have this spelling, and says whose a shared one is."""

        def misfit(choice: tuple[UserWord, paradigms.Form]) -> tuple[bool, bool]:
            form = choice[1]
            return form.conjugation_type != word.conjugation_type, form.conjugation_form != word.conjugation_form

        entry, form = choice = min(self._forms[key], key=misfit)
        if key in self._shared and misfit(choice)[0]:
            return None
        word.reading, word.lemma, word.pos, word.subpos = form.reading, entry.lemma, form.pos, "*"
        word.conjugation_type, word.conjugation_form = form.conjugation_type, form.conjugation_form
        return entry
