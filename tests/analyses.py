"""Analysed documents, written out for tests whose outcome no model should decide."""

from kwja.document import BasePhrase, Document, Entity, Link, Sentence, Word
from kwja.lexicon.grammar import POS_IDS, inflects
from kwja.tasks.cohesion import CASES

NEWS = """
    警視 | 1 体言
    +庁 は/副助詞 | 6 体言 NE:ORGANIZATION:警視庁
    山田/人名//やまだ | 3 体言
    +太郎/人名//たろう | 5 体言 NE:PERSON:山田太郎
    +容疑 | 5 体言
    +者/名詞性名詞接尾辞 を/格助詞 | 6 体言
    逮捕/サ変名詞//たいほ した/動詞/する 。/句点 | - 用言:動 時制:過去 ガ:1 ヲ:5
    山田/人名 | 9 体言 NE:PERSON:山田 =:2
    +容疑 | 9 体言 =:4
    +者/名詞性名詞接尾辞 は/副助詞 | 11 体言
    容疑 を/格助詞 | 11 体言
    認めて/動詞/認める い/動詞性接尾辞/いる ない/形容詞性述語接尾辞 。/句点 | - 用言:動 時制:非過去 否定表現 ガ:9 ヲ:10
    大阪/地名 へ/格助詞 | 13 体言 NE:LOCATION:大阪
    逃げて/動詞/逃げる いた/動詞性接尾辞/いる 。/句点 | - 用言:動 時制:過去 ガ:9
"""
_TAGS = {subpos if subpos != "*" else pos: (pos, subpos) for pos, subpos in POS_IDS}


def build(lines):
    """A line is a base phrase: `words | parent features links NE:class:text`, numbered from 0 through the document.

    A word is `text/tag/lemma/reading`, and ^ marks a head that is not the first. + goes on with a phrase. The parent -
    ends a sentence.
    """
    rows = [[part.split() for part in line.split(" | ")] for line in lines.strip().splitlines()]
    units = [_base_phrase(words) for words, _ in rows]
    document, sentence = Document("", "d"), Sentence([])
    for unit, (_, (parent, *notes)) in zip(units, rows, strict=True):
        sentence.base_phrases.append(unit)
        sentence.words += unit.words
        for note in notes:
            key, _, value = note.partition(":")
            if key == "NE":
                label, _, text = value.partition(":")
                sentence.entities.append(Entity(label, _last_words(sentence, unit, text)))
            elif key in (*CASES, "=", "ノ"):
                unit.links.append(Link(key, units[int(value)] if value.isdigit() else value, 0.9))
            else:
                unit.features.append(note)
        if parent == "-":
            sentence.id = f"d-{len(document.sentences) + 1}"
            document.sentences.append(sentence)
            sentence = Sentence([])
        else:
            unit.parent, unit.dependency_type = units[int(parent.rstrip("P"))], "P" if "P" in parent else "D"
    document.reset_text()
    return document


def _base_phrase(specifications):
    goes_on = specifications[0].startswith("+") and not specifications[0].isascii()
    words = [_word(each.lstrip("^+") if goes_on else each.lstrip("^")) for each in specifications]
    head = next((at for at, each in enumerate(specifications) if each.startswith("^")), 0)
    return BasePhrase(words, words[head], starts_phrase=not goes_on)


def _word(specification):
    text, tag, lemma, reading, *_ = [*specification.split("/"), "", "", ""]
    pos, subpos = _TAGS[tag or "普通名詞"]
    word = Word(text, standard=text, reading=reading or text, lemma=lemma or text, pos=pos, subpos=subpos)
    word.conjugation_type = "母音動詞" if inflects(pos, subpos) else "*"
    word.semantics = "カテゴリ:人" if text == "者" else ""
    return word


def _last_words(sentence, unit, text):
    end = sentence.words.index(unit.head) + 1
    tails = (sentence.words[start:end] for start in reversed(range(end)))
    return next(words for words in tails if "".join(word.text for word in words) == text)
