"""Mentions. A link points at a base phrase such as 者を; a reader wants 山田太郎容疑者."""

from dataclasses import dataclass, field

import regex

from kwja.document import BasePhrase, Sentence, Word

_FORMAL_NOUNS = ("形式名詞", "副詞的名詞")  # こと and ため, which say nothing by themselves
_LONGEST = 60  # base phrases in a mention, so that endless compounds and nested clauses cost linear time
_PARENTHESES = ("(", "（")
_SIGN = regex.compile(r"[\p{L}\p{N}\p{Sc}\p{Sm}\-－#＃@＠.]+")
_NOT_A_NOUN = ("助詞", "判定詞", "助動詞", "接続詞", "特殊")


@dataclass(slots=True, eq=False)
class Mention:
    """A compound noun without its particles; or a whole clause, where that is what a link points at."""

    text: str
    start: int
    end: int
    label: str | None  # the class of the entity that it names
    words: list[Word] = field(repr=False)
    base_phrase: BasePhrase = field(repr=False)  # its last

    @property
    def is_number(self) -> bool:
        return self.base_phrase.head.subpos in ("数詞", "名詞性名詞助数辞")

    @property
    def is_clause(self) -> bool:
        return _stands_for_clause(self.base_phrase)


def is_nominal(unit: BasePhrase) -> bool:
    return "体言" in unit.features and not unit.has("用言")


def has_copula(unit: BasePhrase) -> bool:
    return any(word.pos == "判定詞" for word in unit.words)


def _is_quoting(word: Word) -> bool:
    return word.text in ("と", "って") and word.pos == "助詞"


def _is_clause(unit: BasePhrase) -> bool:
    """A noun with a copula is one only where it is quoted: 彼は学生だと."""
    if "体言" not in unit.features:
        return unit.has("用言")
    return has_copula(unit) and any(map(_is_quoting, unit.words))


def _stands_for_clause(unit: BasePhrase) -> bool:
    return _is_clause(unit) or unit.head.subpos in _FORMAL_NOUNS


def _is_person(word: Word) -> bool:
    categories = next((item for item in word.semantics.split() if item.startswith("カテゴリ:")), ":")
    return "人" in categories.partition(":")[2].split(";") or "人名末尾" in word.semantics or word.subpos == "人名"


def _is_noun_ending(word: Word) -> bool:
    return word.pos == "名詞" or word.subpos.startswith("名詞性")


def _is_punctuation(word: Word) -> bool:
    """Bullets are; the signs of $5, -3 and #tag are not."""
    return word.pos == "特殊" and (word.subpos != "記号" or not _SIGN.fullmatch(word.text))


class SentenceIndex:
    """Where the units of a sentence stand, and the mention that ends in each."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self._words, self._units = sentence, sentence.words, sentence.base_phrases
        self.number = {unit: number for number, unit in enumerate(self._units)}
        self.unit_of = {word: unit for unit in self._units for word in unit.words}
        self._place = {word: place for place, word in enumerate(self._words)}
        self._entity_of = {word: entity for entity in sentence.entities for word in entity.words}
        self.leftmost = list(range(len(self._units)))  # the first base phrase of each one's subtree
        for number, unit in enumerate(self._units):
            if unit.parent in self.number:
                parent = self.number[unit.parent]
                self.leftmost[parent] = min(self.leftmost[parent], self.leftmost[number])
        self._opening: dict[int, int] = {}  # of each closing bracket
        self.aside: dict[Word, Word | None] = {}  # the parenthesis that each word stands in
        unclosed: list[tuple[int, Word | None]] = []
        inside = None
        for place, word in enumerate(self._words):
            if word.subpos == "括弧始":
                unclosed.append((place, inside))
                inside = word if word.text in _PARENTHESES else inside
            self.aside[word] = inside
            if word.subpos == "括弧終" and unclosed:
                self._opening[place], inside = unclosed.pop()

    def titled_names(self) -> dict[BasePhrase, BasePhrase]:
        """For each base phrase of a person's name, the one that ends the name with its title: 者 for 山田容疑者."""
        ends: dict[BasePhrase, BasePhrase] = {}
        names = [entity.words for entity in self.sentence.entities if entity.label == "PERSON"]
        names += [[word] for word in self._words if word.subpos == "人名" and word not in self._entity_of]
        for name in names:
            end = last = self.number[self.unit_of[name[-1]]]
            for number in range(last + 1, min(last + _LONGEST, len(self._units))):
                unit = self._units[number]
                if unit.starts_phrase or self._units[number - 1].dependency_type != "D":
                    break
                if _is_person(self._words[self._noun_end(unit) - 1]) and self._compound_start(number) <= last:
                    end = number
            ends |= {self.unit_of[word]: self._units[end] for word in name}
        return ends

    def mention(self, unit: BasePhrase, label: str | None = None) -> Mention:
        number, end = self.number[unit], self._predicate_end(unit) if _is_clause(unit) else self._noun_end(unit)
        start = self._place[self._units[self._first(number)].words[0]]
        entity = self._entity_of.get(unit.head)
        if entity:
            start = min(start, self._place[entity.words[0]])
            if self.unit_of[entity.words[-1]] is unit:
                end = max(end, self._place[entity.words[-1]] + 1)
        words = self._trim(start, end, unit)
        if self._place[words[0]] < start and words[0].subpos != "括弧始":
            label = None  # a quotation that only ends in a name
        elif entity and entity.words[-1] is words[-1]:
            label = entity.label
        return Mention("".join([word.text for word in words]), words[0].start, words[-1].end, label, words, unit)

    def compound(self, unit: BasePhrase) -> list[Word]:
        """The words of a base phrase up to its head, after those of the compound that it ends."""
        start = self._place[self._units[self._compound_start(self.number[unit])].words[0]]
        return self._trim(start, self._noun_end(unit), unit, whole_quotation=False)

    def predicate(self, unit: BasePhrase) -> list[Word]:
        """The words of a predicate with its auxiliaries, without the particles that tie it to what follows."""
        start = self._place[self.compound(unit)[0]] if "体言" in unit.features else self._place[unit.words[0]]
        return self._trim(start, self._predicate_end(unit), unit, whole_quotation=False)

    def _predicate_end(self, unit: BasePhrase) -> int:
        """It ends before a quotation mark or a quoting と, with its last word that is no particle."""
        end = self._place[unit.head] + 1
        for place in range(end, self._place[unit.words[-1]] + 1):
            word = self._words[place]
            if word.pos == "特殊" or _is_quoting(word):
                break
            if word.pos not in ("助詞", "接続詞") or word.subpos == "終助詞" or word.text == "か":
                end = place + 1
        return end

    def is_fragment(self, unit: BasePhrase) -> bool:
        """Whether a compound goes on after it, as after 警視 in 警視庁."""
        number = self.number[unit]
        return number + 1 < len(self._units) and self._compound_start(number + 1) <= number

    def _first(self, number: int) -> int:
        unit = self._units[number]
        if _stands_for_clause(unit):
            return max(self.leftmost[number], number - _LONGEST)
        first = self._compound_start(number)
        before = self._units[first - 1]
        is_determiner = first > 0 and before.words[-1].subpos == "連体詞形態指示詞"
        return first - 1 if is_determiner and before.parent is unit else first

    def _compound_start(self, number: int) -> int:
        unit, first = self._units[number], number
        while first > max(number - _LONGEST, 0):
            before = self._units[first - 1]
            opening = self._opening.get(self._place[before.words[-1]])
            if not self._units[first].starts_phrase and opening and self._words[opening].text in _PARENTHESES:
                first = self.number[self.unit_of[self._words[opening - 1]]]  # an aside within the compound
            elif (
                self._units[first].starts_phrase
                or self.number.get(before.parent or before, 0) > number
                or (before.parent is unit and before.dependency_type != "D")
            ):
                break
            else:
                first -= 1
        return first

    def _noun_end(self, unit: BasePhrase) -> int:
        end = self._place[unit.head] + 1
        for place in range(end, self._place[unit.words[-1]] + 1):
            if self._words[place].pos in _NOT_A_NOUN:
                break
            end = place + 1 if _is_noun_ending(self._words[place]) else end
        return end

    def _trim(self, start: int, end: int, unit: BasePhrase, *, whole_quotation: bool = True) -> list[Word]:
        """Brackets come in pairs or not at all, and a title or a quotation is taken whole."""
        head, words = self._place[unit.head], self._words
        earliest = self._place[self._units[max(self.number[unit] - _LONGEST, 0)].words[0]]
        closed = set()
        whole_quotation &= unit.has("用言") or (end < len(words) and words[end].subpos == "括弧終")
        for place in range(start, self._place[unit.words[-1]] + 1):
            opening = self._opening.get(place, -1)
            if opening >= earliest and place < end:
                start = min(start, opening)
                closed.add(opening)
            elif earliest <= opening < head and whole_quotation and words[opening].text not in _PARENTHESES:
                start, end = opening + 1, place - (words[place - 1].subpos == "句点" and place - 1 > head)
                break
        for place in range(start, head):
            if words[place].subpos == "括弧始" and place not in closed:
                start = place + 1
        while start < head and start not in closed and _is_punctuation(words[start]):
            start += 1
        return words[start:end]
