"""Predicates as they are spoken, in the words and tags of JUMAN's dictionary: 買っちゃ|う, 読ん|どいて, 待って|る."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import product

from kwja.document import BasePhrase, Sentence, Word
from kwja.lexicon import grammar, kana, sudachi
from kwja.training.data.augment.drawl import fuse
from kwja.training.data.augment.editing import conjugate, is_regular, named_words, respell, sync
from kwja.training.data.augment.predicates import CHA, LAST_OF_PREDICATE, TE, can_command, function_word, mark_predicate

_KANSAI_COPULA = {
    **dict.fromkeys(("基本形", "デス列基本形"), "ヤ列基本形"),
    **dict.fromkeys(("ダ列タ形", "デス列タ形"), "ヤ列タ形"),
    **dict.fromkeys(("ダ列基本推量形", "デス列基本推量形"), "ヤ列基本省略推量形"),
}
_SHORTER = {
    "デス列基本形": "デス列音便基本形",
    "デス列基本推量形": "デス列基本省略推量形",
    "デアル列基本形": "基本形",
    "ダ列基本推量形": "ダ列基本省略推量形",
    "意志形": "省略意志形",
}


def _joints(sentence: Sentence) -> Iterator[tuple[BasePhrase, Word, Word]]:
    """Each conjugated word with the function word after it, which the caller may replace."""
    named = named_words(sentence)
    for unit in sentence.base_phrases:
        index = 0
        while (index := index + 1) < len(unit.words):
            word, after = unit.words[index - 1 : index + 1]
            if word.conjugation_type != "*" and after is not unit.head and after not in named and is_regular(word):
                yield unit, word, after
    sync(sentence)


def _replace(unit: BasePhrase, old: Word, new: Word | None) -> None:
    place = unit.words.index(old)
    unit.words[place : place + 1] = [new] if new and new.text else []
    if LAST_OF_PREDICATE in old.features:
        mark_predicate(unit)


def _slur(word: Word) -> None:
    """Use its spoken ending, if it has one."""
    for spoken, written in grammar.SPOKEN_ENDINGS.get((word.conjugation_type, word.conjugation_form), ())[:1]:
        if word.text.endswith(written):
            respell(word, word.text.removesuffix(written) + spoken, word.reading[:-1] + spoken[-1])


def _attach(unit: BasePhrase, word: Word, after: Word, lemmas: tuple[str, str]) -> None:
    """Fuse て or で with the suffix after it: 置い|とく, 読ん|どく."""
    new = function_word(lemmas[word.text.endswith("で")], after.conjugation_form)
    if new.text and conjugate(word, "タ接連用形"):
        _replace(unit, after, new)


def contract(sentence: Sentence, rng: random.Random) -> None:
    for unit, word, after in _joints(sentence):
        form, suffix = word.conjugation_form, after.lemma if after.pos == "接尾辞" else ""
        if rng.random() < 0.2:
            continue
        if form == TE and suffix == "いる" and rng.random() < 0.85:
            _replace(unit, after, function_word("る", after.conjugation_form))
        elif form == TE and suffix == "しまう" and word.text.endswith("て") and rng.random() < 0.1:
            _attach(unit, word, after, ("ちまう", "ちまう"))
        elif form == TE and suffix == "しまう" and conjugate(word, CHA):
            _replace(unit, after, function_word("う", after.conjugation_form))
        elif form == TE and suffix == "おく":
            _attach(unit, word, after, ("とく", "どく"))
        elif after.text == "は" and form.endswith("連用テ形"):
            if conjugate(word, CHA) or conjugate(word, "ダ列タ系連用ジャ形"):
                _replace(unit, after, None)
        elif after.lemma == "のだ" and after.text.startswith("の") and after.conjugation_form != "ダ列基本連体形":
            respell(after, "ん" + after.text[1:])
    for _, word, after in _joints(sentence):
        is_negated = after.lemma == "ない" and word.conjugation_form == "未然形"
        is_slurred = word.conjugation_type == "子音動詞ラ行" or word.lemma in ("られる", "くれる")
        if rng.random() < 0.5 and (
            (is_negated and is_slurred) or (after.text in ("の", "な") and after.subpos == "終助詞")
        ):
            _slur(word)
    for word in sentence.words:
        if word.lemma == "ない" and word.conjugation_form == "基本条件形":
            conjugate(word, "音便条件形２")
        elif word.lemma == "ない" and word.conjugation_form == "基本形" and rng.random() < 0.25:
            fuse(word, rng)
        elif word.conjugation_form in _SHORTER and rng.random() < 0.2:
            conjugate(word, _SHORTER[word.conjugation_form])


def use_kansai(sentence: Sentence, rng: random.Random) -> None:
    for unit, word, after in _joints(sentence):
        if after.lemma == "ない" and word.conjugation_form == "未然形" and after.conjugation_form in ("基本形", "タ形"):
            is_past = after.conjugation_form == "タ形"
            negative = function_word("ぬ", "タ形" if is_past else "音便基本形")
            start = rng.choice(("", "へ", "ひ" if kana.VOWEL_OF.get(word.reading[-1]) == "い" else "へ"))
            respell(negative, start + "ん" + "かった" * is_past)
            _replace(unit, after, negative)
        elif after.lemma in ("いる", "る") and word.conjugation_form == TE and rng.random() < 0.5:
            _attach(unit, word, after, ("とる", "どる"))
    for word in sentence.words:
        kind, form = word.conjugation_type, word.conjugation_form
        if kind == "子音動詞ワ行" and word.pos == "動詞" and form in ("タ形", TE) and conjugate(word, "基本形"):
            word.conjugation_type = "子音動詞ワ行文語音便形"
            conjugate(word, form)
        elif form in _KANSAI_COPULA and conjugate(word, _KANSAI_COPULA[form]):
            unit = next(unit for unit in sentence.base_phrases if word in unit.words)
            unit.features = [feature for feature in unit.features if feature != "敬語:丁寧表現"]
    last = sentence.base_phrases[-1]
    if len(last.words) > 1 and last.words[-1].subpos == "句点" and rng.random() < 0.6:
        form = last.words[-2].conjugation_form
        if form.endswith(("基本形", "タ形")) and last.words[-2].lemma != "ます":
            particles = ("で", "ん", "わ", "な") if form == "ヤ列基本形" else ("で", "ねん", "わ", "やん")
            last.words.insert(-1, function_word(rng.choice(particles), "*"))
            sync(sentence)


@cache
def _new_verbs() -> list[str]:
    """The verbs of two katakana and る in Sudachi's dictionary: バズる, ディスる."""
    letters = kana.to_katakana("".join(kana.ROWS) + "やゆよわ")
    firsts = [*letters, *map("".join, product("キシチジテデフ", "ャュョィァ"))]
    spellings = (first + second + "る" for first, second in product(firsts, letters))
    return [each for each in spellings if any(entry.tags[4] == "五段-ラ行" for entry in sudachi.lookup(each))]


def use_new_verbs(sentence: Sentence, rng: random.Random) -> None:
    named = named_words(sentence)
    for unit in sentence.base_phrases:
        verb, form = unit.head, unit.head.conjugation_form
        is_free = unit.starts_phrase and verb is unit.words[0] and verb not in named and not unit.has("可能表現")
        is_alike = verb.conjugation_type.startswith("子音動詞") and form in grammar.ENDINGS["子音動詞ラ行"]
        if is_free and is_alike and form != "語幹" and can_command(verb) and rng.random() < 0.5:
            lemma = rng.choice(_new_verbs())
            verb.conjugation_type, verb.conjugation_form = "子音動詞ラ行", "基本形"
            respell(verb, lemma, kana.to_hiragana(lemma))
            conjugate(verb, form)
