"""Words spelt as they are drawled: すごーい, ありがとぉ, すげー."""

import random

from kwja.document import BasePhrase, Sentence, Word
from kwja.lexicon import grammar, kana
from kwja.tasks import normalization
from kwja.training.data.augment.editing import is_hiragana, plain_word, sync


def drawl(sentence: Sentence, rng: random.Random) -> None:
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
        particle = plain_word(rng.choice(("よ", "ね", "な", "なあ", "ねえ")), "助詞", "終助詞")
        _drawl_word(particle, rng, in_compound=False)
        last.words.insert(-1, particle)
        sync(sentence)


def _drawl_share(word: Word, base_phrase: BasePhrase) -> float:
    if word.pos == "感動詞" or word.subpos == "終助詞" or word.conjugation_type.startswith("イ形容詞"):
        return 0.6
    if word.pos == "副詞" or (base_phrase.parent is None and word.conjugation_type != "*"):
        return 0.25
    return 0.03 if word.pos not in ("特殊", "助詞") else 0.005


def _drawl_word(word: Word, rng: random.Random, in_compound: bool) -> None:
    if is_plain_adjective(word) and rng.random() < 0.5 and fuse(word, rng):
        return
    text = word.standard
    mark = rng.choice(("ー", "ー", "〜")) * rng.choice((1, 1, 1, 2, 3))
    spellings = []
    if word.pos == "名詞":
        spellings += (
            [kana.VOICED[text[0]] + text[1:]] if in_compound and is_hiragana(text) and text[0] in kana.VOICED else []
        )
    elif is_hiragana(text[-1]):
        small_vowel = kana.SMALL.get(kana.VOWEL_OF.get(text[-1], ""), "")
        spellings += [
            text + mark,
            text + mark,
            text[:-1] + mark + text[-1],
            text + small_vowel,
            text + small_vowel + mark,
        ]
        spellings += [text + "っ", text[:1] + rng.choice((mark, "っ")) + text[1:]]
    if word.pos != "名詞" or is_hiragana(text):
        for index in range(1, len(text)):
            if text[index] in kana.ROWS[0]:
                spellings += [text[:index] + swap + text[index + 1 :] for swap in (mark[0], kana.SMALL[text[index]])]
    spellings = [
        spelling for spelling in spellings if spelling != text and normalization.operations_for(spelling, text)
    ]
    word.text = rng.choice(spellings or [text])


def is_plain_adjective(word: Word) -> bool:
    is_plain = word.conjugation_type.startswith("イ形容詞") and word.conjugation_form == "基本形"
    return is_plain and word.text.endswith("い") and is_hiragana(word.reading) and len(word.reading) > 1


def fuse(word: Word, rng: random.Random) -> bool:
    """Fuse the last two vowels of a plain adjective: すげー, さみー, おいしー, 痛ぇ."""
    before = word.reading[-2]
    if before not in kana.ROW_OF:
        return False
    vowel = 1 if kana.VOWEL_OF[before] in "いう" else 3
    ending = kana.ROW_OF[before][vowel] + kana.ROWS[0][vowel]
    reading, spelling = word.reading[:-2] + ending, rng.choice((word.standard, word.reading))
    if reading != word.reading:
        word.conjugation_form = grammar.FUSED_FORM
    if spelling[-2] != before and vowel == 3:
        word.standard, lengthened = spelling[:-1] + "え", ""
    else:
        word.standard, lengthened = (spelling if spelling[-2] == before else reading)[:-2] + ending, "ーー〜"
    word.reading = reading
    word.text = word.standard[:-1] + rng.choice((*lengthened, ending[-1], kana.SMALL[ending[-1]]))
    return True
