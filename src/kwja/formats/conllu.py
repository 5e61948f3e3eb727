"""CoNLL-U. The words are JUMAN's and the arcs follow the base phrases; see docs/formats.md."""

import unicodedata
from collections.abc import Iterator

from kwja.document import BasePhrase, Document, Sentence, Word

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
_SAFE_MISC = str.maketrans("|= ", "｜＝＿")


def to_conllu(document: Document) -> str:
    origin, sentences = document.origin, [sentence for sentence in document.sentences if sentence.text.strip()]
    lines = [f"# newdoc id = {' '.join(document.id.split())}\n"] if sentences and origin.index == 0 else []
    for sentence in sentences:
        after = document.text[sentence.end : sentence.end + 1] or origin.following
        ends_document = origin.is_last and sentence is sentences[-1]
        lines += _lines(sentence, origin.offset, is_spaced=ends_document or after.isspace())
    return "".join(unicodedata.normalize("NFC", line) for line in lines)  # as UD requires


def _lines(sentence: Sentence, offset: int, *, is_spaced: bool) -> Iterator[str]:
    """Blanks are no words here: they show as the lack of SpaceAfter=No."""
    words = [word for word in sentence.words if not word.text.isspace()]
    numbers = {word: number for number, word in enumerate(words, 1)}
    spaced = {word for word, after in zip(sentence.words, sentence.words[1:], strict=False) if after.text.isspace()}
    spaced.update(words[-1:] if is_spaced else ())
    tags = {
        word: f"{'I' if at else 'B'}-{entity.label}"
        for entity in sentence.entities
        for at, word in enumerate(entity.words)
    }
    heads = {
        unit: next((word for word in (unit.head, *unit.words) if word in numbers), None)
        for unit in sentence.base_phrases
    }
    root = next(head for head in reversed(heads.values()) if head)
    text = "".join(word.text + " " * (word in spaced) for word in words).rstrip()
    yield f"# sent_id = {sentence.id}\n# text = {text}\n"
    for unit, head in heads.items():
        for index, word in enumerate(unit.words):
            if word not in numbers:
                continue
            upos = _upos(word, unit.words[index - 1] if index else None)
            if word is root:
                parent, relation = 0, "root"
            elif word is head:
                parent, relation = numbers[(unit.parent and heads[unit.parent]) or root], _relation(unit, upos)
            else:
                parent, relation = (
                    numbers[head or root],
                    "cop" if word.pos == "判定詞" else _FUNCTION_RELATIONS.get(upos, "compound"),
                )
            xpos = "-".join(
                tag for tag in (word.pos, word.subpos, word.conjugation_type, word.conjugation_form) if tag != "*"
            )
            misc = [f"NE={tags[word]}"] if word in tags else []
            misc += [f"Reading={word.reading.translate(_SAFE_MISC)}", *["SpaceAfter=No"] * (word not in spaced)]
            misc.append(f"TokenRange={offset + word.start}:{offset + word.end}")
            columns = (numbers[word], word.text, word.lemma, upos, xpos, "_", parent, relation, "_", "|".join(misc))
            yield "\t".join(map(str, columns)) + "\n"
    yield "\n"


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
