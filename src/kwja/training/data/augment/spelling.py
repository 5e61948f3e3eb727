"""The same words in other scripts and other times."""

import random
import re

from kwja.document import Sentence, Word
from kwja.formats.gold import symbol
from kwja.lexicon import grammar, kana, old_kanji, readings
from kwja.tasks import normalization
from kwja.training.data.augment.editing import is_hiragana, respell, sync

_LONGEST_IN_HIRAGANA = 30  # words
_TO_OLD_KANJI = str.maketrans({modern: old for old, modern in old_kanji.MODERN_OF.items()})
_TO_LARGE = str.maketrans("っゃゅょ", "つやゆよ")
_TO_HA_ROW = str.maketrans("わいうえお", "はひふへほ")
_A_ROW_OF = {row[4]: row[0] for row in kana.ROWS}
_RESPELT = (
    "よう:やう そう:さう こう:かう ありがとう:ありがたう おかし:をかし まず:まづ いずれ:いづれ ずつ:づつ じゃ:ぢや "
    "わずか:わづか さえ:さへ くらい:くらゐ ぐらい:ぐらゐ ゆえ:ゆゑ なお:なほ つい:つひ まえ:まへ あいだ:あひだ "
    "あるいは:あるひは すなわち:すなはち たとえ:たとへ とおり:とほり"
)
_OLD_STEMS = dict(pair.split(":") for pair in _RESPELT.split())
_OLD_STEM = re.compile(f"(?:{'|'.join(_OLD_STEMS)})(?=$|[だなにでばく])")
_OKURIGANA = re.compile("(?<=[\u3400-\u9fff])[わえ]")


def partly_in_kana(sentence: Sentence, rng: random.Random) -> None:
    for word in sentence.words:
        if (word.pos in ("動詞", "形容詞", "副詞") or word.subpos == "普通名詞") and rng.random() < 0.2:
            _to_hiragana(word)


def in_hiragana(sentence: Sentence, rng: random.Random) -> None:
    """As for children: no kanji, few commas, and at times a blank after each phrase."""
    if len(sentence.words) > _LONGEST_IN_HIRAGANA:
        return
    for word in sentence.words:
        _to_hiragana(word)
    named = {word for entity in sentence.entities for word in entity.words[:-1]}
    is_spaced = rng.random() < 0.2
    for *_, unit in sentence.phrases[:-1]:
        last = unit.words[-1]
        if last not in named and is_spaced and last.pos != "特殊":
            unit.words.append(symbol(" ", "空白"))
        elif last not in named and last.subpos == "読点" and last is not unit.head and rng.random() < 0.5:
            unit.words.pop()
            for entity in sentence.entities:
                entity.words = [word for word in entity.words if word is not last]
    sentence.entities = [entity for entity in sentence.entities if entity.words]
    sync(sentence)


def _to_hiragana(word: Word) -> None:
    if readings.KANJI.search(word.text) and is_hiragana(word.reading):
        word.conjugation_type = grammar.in_kana(word.conjugation_type)
        respell(word, word.reading)


def as_of_old(sentence: Sentence, rng: random.Random) -> None:
    """The kana of before 1946, whose standard spelling is today's; and at times the old kanji, which stay."""
    has_old_kanji = rng.random() < 0.4
    for word in sentence.words:
        if word.text != word.standard or word.conjugation_form == grammar.FUSED_FORM:
            continue
        old = _in_old_kana(word)
        if old != word.text and normalization.operations_for(old, word.standard):
            word.text = old
        if has_old_kanji:
            word.text, word.standard = word.text.translate(_TO_OLD_KANJI), word.standard.translate(_TO_OLD_KANJI)


def _in_old_kana(word: Word) -> str:
    text, kind, form = word.text, word.conjugation_type, word.conjugation_form
    if word.lemma == "いる" and kind == "母音動詞":
        return "ゐ" + text[1:]
    if word.lemma == "おる":
        text = "を" + text[1:]
    elif word.pos != "動詞" and (stem := _OLD_STEM.match(text)):
        text = _OLD_STEMS[stem[0]] + text[stem.end() :]
    if kind.startswith("子音動詞ワ行") and form in ("基本形", "未然形", "基本連用形", "命令形"):
        text = text[:-1] + text[-1].translate(_TO_HA_ROW)
    elif form.endswith(("意志形", "推量形")) and text.endswith("う") and len(text) > 1:
        text = text[:-3] + "せう" if text.endswith("しょう") else text[:-2] + _A_ROW_OF.get(text[-2], text[-2]) + "う"
    if word.pos == "名詞":
        text = re.sub("(?<=[\u3400-\u9fff])い$", "ひ", text)
    return _OKURIGANA.sub(lambda match: match[0].translate(_TO_HA_ROW), text).translate(_TO_LARGE)


def decorate_names(sentence: Sentence, rng: random.Random) -> None:
    """Some names hold a mark that ends no sentence, as those of bands, shows and web sites do."""
    following = dict(zip(sentence.words, sentence.words[1:], strict=False))
    for entity in sentence.entities:
        word = rng.choice((entity.words[0], entity.words[-1]))
        after = following.get(word)
        if entity.label not in ("ORGANIZATION", "ARTIFACT") or after is None or word.pos != "名詞":
            continue
        if after.pos == "助詞" or (after in entity.words and not readings.KANJI.search(word.text)):
            mark = symbol(rng.choice("!！。") if after.pos == "助詞" else rng.choice("!！"), "記号")
            unit = next(unit for unit in sentence.base_phrases if word in unit.words)
            unit.words.insert(unit.words.index(word) + 1, mark)
            entity.words.insert(entity.words.index(word) + 1, mark)
    sync(sentence)
