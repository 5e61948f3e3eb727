"""Universal Dependencies' tags and arcs, by rule. The words are JUMAN's and the arcs follow the base phrases."""

from collections.abc import Iterator
from typing import NamedTuple

from kwja.document import BasePhrase, Sentence, Word

_UPOS = {
    **dict.fromkeys(("句点", "読点", "括弧始", "括弧終"), "PUNCT"),
    **dict.fromkeys(("固有名詞", "地名", "人名", "組織名"), "PROPN"),
    **dict.fromkeys(("判定詞", "助動詞", "動詞性接尾辞", "形容詞性述語接尾辞"), "AUX"),
    **dict.fromkeys(("終助詞", "名詞性述語接尾辞", "形容詞性名詞接尾辞"), "PART"),
    **dict.fromkeys(("名詞", "接頭辞", "接尾辞"), "NOUN"),
    **dict.fromkeys(("副詞", "副詞形態指示詞"), "ADV"),
    **dict.fromkeys(("形容詞", "連体詞"), "ADJ"),
    "特殊": "SYM",
    "動詞": "VERB",
    "数詞": "NUM",
    "名詞形態指示詞": "PRON",
    "連体詞形態指示詞": "DET",
    "助詞": "ADP",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
}
_FUNCTION_RELATIONS = {"PUNCT": "punct", "ADP": "case", "AUX": "aux", "SCONJ": "mark", "PART": "mark", "SYM": "dep"}
_MODIFIER_RELATIONS = {"DET": "det", "ADV": "advmod", "CCONJ": "cc", "INTJ": "discourse"}
_CASE_RELATIONS = {"ガ": "nsubj", "ヲ": "obj", "ガ２": "dislocated"}


class Token(NamedTuple):
    word: Word
    upos: str
    parent: Word | None
    relation: str


def tokens(sentence: Sentence) -> Iterator[Token]:
    """Blanks are no tokens."""
    heads = {
        unit: next((word for word in (unit.head, *unit.words) if not word.text.isspace()), None)
        for unit in sentence.base_phrases
    }
    root = next((head for head in reversed(heads.values()) if head), None)
    for unit, head in heads.items():
        for index, word in enumerate(unit.words):
            if word.text.isspace():
                continue
            upos = _upos(word, unit.words[index - 1] if index else None)
            if word is root:
                yield Token(word, upos, None, "root")
            elif word is head:
                yield Token(word, upos, (unit.parent and heads[unit.parent]) or root, _relation(unit, upos))
            else:
                relation = "cop" if word.pos == "判定詞" else _FUNCTION_RELATIONS.get(upos, "compound")
                yield Token(word, upos, head, relation)


def juman_tags(word: Word) -> list[str]:
    """Those that it has, from the part of speech to the conjugation form."""
    return [tag for tag in (word.pos, word.subpos, word.conjugation_type, word.conjugation_form) if tag != "*"]


def _upos(word: Word, previous: Word | None) -> str:
    if word.subpos == "接続助詞" and previous and previous.conjugation_type != "*":
        return "SCONJ"
    if word.pos == "動詞" and previous and previous.subpos == "サ変名詞":
        return "AUX"
    if word.subpos == "サ変名詞" and "用言表記先頭" in word.features:
        return "VERB"
    return _UPOS.get(word.subpos) or _UPOS[word.pos]


def _relation(unit: BasePhrase, upos: str) -> str:
    parent = unit.parent or unit
    if unit.dependency_type != "D":
        return "appos" if unit.dependency_type == "A" else "conj"
    if upos in _MODIFIER_RELATIONS:
        return _MODIFIER_RELATIONS[upos]
    if not parent.starts_phrase:
        return "nummod" if upos == "NUM" else "compound"
    if unit.has("用言"):
        return "ccomp" if "節-区切:補文" in unit.features else "acl" if parent.has("体言") else "advcl"
    if not parent.has("用言") or unit.has("係"):
        return "amod" if upos == "ADJ" else "nmod"
    cases = [link.label for link in parent.links if link.target is unit]
    return _CASE_RELATIONS.get(cases[0], "obl") if cases else "obl"
