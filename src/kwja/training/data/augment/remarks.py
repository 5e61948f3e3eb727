"""Short remarks, made of a document's own words: 本を読め！ さむっ！ The corpora have few."""

import random
from dataclasses import replace

from kwja.document import BasePhrase, Document, Link, Sentence, Word
from kwja.formats.gold import symbol
from kwja.tasks.chunks import PREDICATE_MARKS
from kwja.training.data.augment import drawl, endings
from kwja.training.data.augment.editing import conjugate, is_regular, named_words, plain_word, respell, sync
from kwja.training.data.augment.predicates import can_command, function_word

_OF_A_SENTENCE = ["時制:非過去", "節-主辞", "節-区切", "レベル:C"]
_CASES = ("ガ", "ヲ", "ニ")
_INTERJECTIONS = ("え", "あ", "うわ", "わあ", "おお", "ああ", "あれ")


def add(document: Document, rng: random.Random) -> None:
    """After some of the sentences, each repeating one of its predicates."""
    sentences = []
    for sentence in document.sentences:
        sentences.append(sentence)
        named = named_words(sentence)
        units = [unit for unit in sentence.base_phrases if unit.starts_phrase and unit.head is unit.words[0]]
        units = [unit for unit in units if unit.has("用言") and named.isdisjoint(unit.words)]
        adjectives = [unit for unit in units if _can_exclaim(unit.head)]
        verbs = [unit for unit in units if _can_order(unit)]
        if adjectives and rng.random() < 0.7:
            sentences.append(_exclaim(sentence, rng.choice(adjectives), rng))
        elif verbs and rng.random() < 0.7:
            remark = _repeat(sentence, rng.choice(verbs), ["用言:動", "動態述語"], "をにでへ")
            endings.end_anew(remark, rng)
            sentences.append(remark)
    document.sentences = sentences


def _can_exclaim(word: Word) -> bool:
    is_adjective = word.pos == "形容詞" and word.conjugation_type.startswith("イ形容詞") and is_regular(word)
    return is_adjective and word.lemma not in ("ない", "無い", "いい", "よい", "良い")


def _can_order(unit: BasePhrase) -> bool:
    is_active = not any(word.lemma in ("れる", "られる", "せる", "させる") for word in unit.words)
    is_action = unit.has("動態述語") and not unit.has("可能表現") and unit.head.lemma not in ("いう", "よる")
    return is_active and is_action and can_command(unit.head)


def _copy(word: Word) -> Word:
    return replace(word, start=0, end=0)


def _repeat(sentence: Sentence, unit: BasePhrase, features: list[str], particles: str) -> Sentence:
    """Its head in the plain form, after the word and particle before it where those depend on it."""
    head = _copy(unit.head)
    head.features = PREDICATE_MARKS
    conjugate(head, "基本形")
    last = BasePhrase([head, symbol("。", "句点")], head, features=[*features, *_OF_A_SENTENCE])
    last.links = [replace(link) for link in unit.links if link.label in _CASES]
    remark = Sentence([], [last])
    before = sentence.base_phrases[sentence.base_phrases.index(unit) - 1]
    is_simple = before.parent is unit and before.starts_phrase and named_words(sentence).isdisjoint(before.words)
    if is_simple and before.head.subpos in ("普通名詞", "サ変名詞") and before.words[-1].text in particles:
        words = list(map(_copy, before.words))
        first = BasePhrase(words, words[before.words.index(before.head)], parent=last, features=["体言"])
        first.links = [Link("=", before)]
        last.links = [replace(link, target=first) if link.target is before else link for link in last.links]
        remark.base_phrases.insert(0, first)
    sync(remark)
    return remark


def _exclaim(sentence: Sentence, unit: BasePhrase, rng: random.Random) -> Sentence:
    remark = _repeat(sentence, unit, ["用言:形", "状態述語"], "がはも")
    first, last = remark.base_phrases[0], remark.base_phrases[-1]
    adjective = last.head
    if first is not last and len(first.words) > 1 and first.words[-1] is not first.head and rng.random() < 0.5:
        first.words.pop()  # speech drops the particle
    if first is last and rng.random() < 0.4:
        cry = plain_word(rng.choice(_INTERJECTIONS), "感動詞", "*")
        remark.base_phrases.insert(0, BasePhrase([cry, symbol("、", "読点")], cry, parent=last, features=["修飾"]))
    if rng.random() < 0.5 and conjugate(adjective, "語幹"):
        respell(adjective, rng.choice((adjective.text, adjective.reading)), adjective.reading)
        adjective.text += rng.choice("っっっッ")
    elif drawl.is_plain_adjective(adjective) and drawl.fuse(adjective, rng) and rng.random() < 0.5:
        last.words.insert(1, function_word(rng.choice("なよわ"), "*"))
    if rng.random() < 0.5:
        last.words[-1] = symbol("！", "記号")
    sync(remark)
    return remark
