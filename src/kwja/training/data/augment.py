"""Rewriting gold documents toward what users type. The annotation stays right."""

import random

from kwja.document import BasePhrase, Document, Sentence, Word
from kwja.formats.gold import symbol
from kwja.lexicon import grammar, kana, readings
from kwja.tasks import normalization

_ACADEMIC = {"、": "，", "。": "．"}
_CASUAL_STOPS = ("！", "！", "！！", "♪", "…", "☆", "🎉", "😊", "！？")
_BULLETS = ("・", "*", "-", "#", "●", "■", "※", ">", "@")


def rewrite(document: Document, rng: random.Random, colloquial_share: float) -> None:
    for share, change in ((0.08, _use_commas), (0.08, _add_blanks), (0.06, _spell_in_kana), (colloquial_share, _drawl)):
        if rng.random() < share:
            for sentence in document.sentences:
                change(sentence, rng)
    for share, change in ((0.12, drop_stop), (0.04, _end_casually), (0.04, _add_bullet)):
        if rng.random() < share:
            for sentence in document.sentences:
                if rng.random() < 0.7:
                    change(sentence, rng)


def _respell(word: Word, text: str) -> None:
    word.text = word.standard = word.reading = word.lemma = text


def _sync(sentence: Sentence) -> None:
    sentence.words = [word for base_phrase in sentence.base_phrases for word in base_phrase.words]


def _use_commas(sentence: Sentence, rng: random.Random) -> None:
    for word in sentence.words:
        if word.text in _ACADEMIC:
            _respell(word, _ACADEMIC[word.text])


def drop_stop(sentence: Sentence, rng: random.Random) -> None:
    last = sentence.base_phrases[-1]
    stop = last.words[-1]
    if (
        stop.subpos == "句点"
        and stop is not last.head
        and all(stop not in entity.words for entity in sentence.entities)
    ):
        last.words.pop()
        _sync(sentence)


def _end_casually(sentence: Sentence, rng: random.Random) -> None:
    if sentence.words[-1].text == "。":
        drop_stop(sentence, rng)
        sentence.base_phrases[-1].words += [symbol(mark, "記号") for mark in rng.choice(_CASUAL_STOPS)]
        _sync(sentence)


def _add_bullet(sentence: Sentence, rng: random.Random) -> None:
    marks = [symbol(rng.choice(_BULLETS), "記号"), symbol(" ", "空白")][: rng.randint(1, 2)]
    if rng.random() < 0.4:
        number = Word(str(rng.randint(1, 9)), pos="名詞", subpos="数詞")
        number.standard = number.text
        marks = [number, *[symbol(".", "記号")] * rng.randint(0, 1), symbol(" ", "空白")]
    sentence.base_phrases[0].words[:0] = marks
    _sync(sentence)


def _add_blanks(sentence: Sentence, rng: random.Random) -> None:
    """Around Latin text as technical writers do, after the stop, and now and then anywhere."""
    named = {word for entity in sentence.entities for word in entity.words[:-1]}
    following = dict(zip(sentence.words, sentence.words[1:], strict=False))
    anywhere = rng.choice((0.02, 0.1, 0.4))
    for base_phrase in sentence.base_phrases:
        words = []
        for word in base_phrase.words:
            after = following.get(word)
            share = 0.5 if after is None else 0.8 if _is_latin(word) or _is_latin(after) else anywhere
            words += [word, symbol(" ", "空白")] if word not in named and rng.random() < share else [word]
        base_phrase.words = words
    _sync(sentence)


def _is_latin(word: Word) -> bool:
    return word.text[0] < "\u0250" or "Ａ" <= word.text[0] <= "ｚ"


def _spell_in_kana(sentence: Sentence, rng: random.Random) -> None:
    for word in sentence.words:
        is_common = word.pos in ("動詞", "形容詞", "副詞") or word.subpos == "普通名詞"
        if is_common and rng.random() < 0.2 and readings.KANJI.search(word.text) and _is_kana(word.reading):
            word.text = word.standard = word.reading


def _is_kana(text: str) -> bool:
    return bool(text) and all("ぁ" <= character <= "ゖ" for character in text)


def _drawl(sentence: Sentence, rng: random.Random) -> None:
    """Pseudo-denormalization: spell some words as they are spoken, keeping their standard spelling."""
    for base_phrase in sentence.base_phrases:
        for word in base_phrase.words:
            if word.standard == word.text and rng.random() < _drawl_share(word, base_phrase):
                _drawl_word(word, rng, word is not base_phrase.words[0] or not base_phrase.starts_phrase)
    last = sentence.base_phrases[-1]
    if (
        rng.random() < 0.15
        and len(last.words) > 1
        and last.words[-1].subpos == "句点"
        and grammar.inflects(last.words[-2].pos, last.words[-2].subpos)
    ):
        particle = Word("", pos="助詞", subpos="終助詞")
        _respell(particle, rng.choice(("よ", "ね", "な", "なあ", "ねえ")))
        _drawl_word(particle, rng, in_compound=False)
        last.words.insert(-1, particle)
        _sync(sentence)


def _drawl_share(word: Word, base_phrase: BasePhrase) -> float:
    if word.pos == "感動詞" or word.subpos == "終助詞" or word.conjugation_type.startswith("イ形容詞"):
        return 0.6
    if word.pos == "副詞" or (base_phrase.parent is None and word.conjugation_type != "*"):
        return 0.25
    return 0.03 if word.pos not in ("特殊", "助詞") else 0.005


def _drawl_word(word: Word, rng: random.Random, in_compound: bool) -> None:
    is_plain_adjective = word.conjugation_type.startswith("イ形容詞") and word.conjugation_form == "基本形"
    if is_plain_adjective and _is_kana(word.reading) and rng.random() < 0.5:
        word.text = word.standard = word.reading
        if len(word.text) > 1 and word.text[-2] in kana.ROW_OF and rng.random() < 0.6:
            vowel = 1 if kana.VOWEL_OF[word.text[-2]] in "いう" else 3
            word.standard = word.reading = word.text[:-2] + kana.ROW_OF[word.text[-2]][vowel] + kana.ROWS[0][vowel]
            word.conjugation_form = "基本形" if word.standard == word.text else grammar.FUSED_FORM
            word.text = word.standard[:-1] + rng.choice(
                ("ー", "ー", "〜", word.standard[-1], kana.SMALL[word.standard[-1]])
            )
            return
    text = word.standard
    mark = rng.choice(("ー", "ー", "〜")) * rng.choice((1, 1, 1, 2, 3))
    spellings = []
    if word.pos == "名詞":
        spellings += (
            [kana.VOICED[text[0]] + text[1:]] if in_compound and _is_kana(text) and text[0] in kana.VOICED else []
        )
    elif _is_kana(text[-1]):
        small_vowel = kana.SMALL.get(kana.VOWEL_OF.get(text[-1], ""), "")
        spellings += [
            text + mark,
            text + mark,
            text[:-1] + mark + text[-1],
            text + small_vowel,
            text + small_vowel + mark,
        ]
        spellings += [text + "っ", text[:1] + rng.choice((mark, "っ")) + text[1:]]
    if word.pos != "名詞" or _is_kana(text):
        for index in range(1, len(text)):
            if text[index] in kana.ROWS[0]:
                spellings += [text[:index] + swap + text[index + 1 :] for swap in (mark[0], kana.SMALL[text[index]])]
    spellings = [
        spelling for spelling in spellings if spelling != text and normalization.operations_for(spelling, text)
    ]
    word.text = rng.choice(spellings or [text])


def heading(sentence: Sentence, rng: random.Random) -> Sentence | None:
    """A noun phrase of the sentence, as words only."""
    ends = [index for index, base_phrase in enumerate(sentence.base_phrases) if base_phrase.head.pos == "名詞"]
    if not ends:
        return None
    start = end = rng.choice(ends)
    inside = {sentence.base_phrases[end]}
    while start and sentence.base_phrases[start - 1].parent in inside:
        start -= 1
        inside.add(sentence.base_phrases[start])
    words = [word for base_phrase in sentence.base_phrases[start : end + 1] for word in base_phrase.words]
    return Sentence(words[: words.index(sentence.base_phrases[end].head) + 1])
