"""Dates, times and money in figures and signs: 2026/4/1, 18:30, ¥1,200."""

import random
import re

from kwja.document import Entity, Sentence, Word
from kwja.formats.gold import symbol
from kwja.training.data.augment.editing import UNREAD, named_words, plain_word, respell, sync

_DATE = re.compile(r"\d{4} 年 \d\d? 月( \d\d? 日)?|\d\d? 月 \d\d? 日")
_TIME = re.compile(r"\d\d? 時( \d\d? 分)?")
_YEAR = re.compile(r"\d{4} 年")
_MONEY = re.compile(r"\S+ (円|ドル|ユーロ)")
_SIGNS = {"円": "¥¥￥", "ドル": "$", "ユーロ": "€"}


def write_dates(sentence: Sentence, rng: random.Random) -> None:
    for entity in sentence.entities:
        if entity.label == "DATE" and _DATE.fullmatch(_spaced(entity)):
            separator = rng.choice("///-") if len(entity.words) == 6 else "/"
            width = 2 if separator == "-" else rng.choice((1, 1, 2))
            _rewrite(sentence, entity, [f"{int(word.text):0{width}}" for word in entity.words[::2]], separator)


def write_times_and_money(sentence: Sentence, rng: random.Random) -> None:
    """The corpora have few of either, so some of their many years become times, and prices."""
    for entity in sentence.entities:
        words, spaced = entity.words, _spaced(entity)
        is_spare = entity.label == "DATE" and bool(_YEAR.fullmatch(spaced)) and rng.random() < 0.3
        if (entity.label == "TIME" and _TIME.fullmatch(spaced)) or (is_spare and rng.random() < 0.5):
            if _rewrite(sentence, entity, [str(rng.randrange(24)), f"{rng.randrange(0, 60, 5):02}"], ":"):
                entity.label = "TIME"
        elif is_spare or (entity.label == "MONEY" and words[0].subpos == "数詞" and _MONEY.fullmatch(spaced)):
            sign = symbol(rng.choice(_SIGNS.get(words[-1].text, "¥¥￥$")), "記号")
            amount = rng.randint(1, 999) * 10 ** rng.randint(0, 3)
            if _rewrite(sentence, entity, [rng.choice((f"{amount:,}", f"{amount:,}", str(amount)))], ""):
                unit = next(unit for unit in sentence.base_phrases if words[0] in unit.words)
                unit.words.insert(unit.words.index(words[0]), sign)
                unit.features = [feature for feature in unit.features if feature != "時間"]
                sign.reading, entity.label, entity.words = UNREAD, "MONEY", [sign, *entity.words]
                sync(sentence)


def _spaced(entity: Entity) -> str:
    return " ".join(word.text for word in entity.words)


def _rewrite(sentence: Sentence, entity: Entity, figures: list[str], separator: str) -> bool:
    """Of an entity that is numbers, each with its counter. One figure more than it has numbers joins the last."""
    pairs = list(zip(entity.words[::2], entity.words[1::2], strict=True))
    units = [unit for number, counter in pairs for unit in sentence.base_phrases if {number, counter} <= {*unit.words}]
    if len(units) < len(pairs):
        return False
    entity.words = []
    for index, ((number, counter), unit) in enumerate(zip(pairs, units, strict=True)):
        respell(number, figures[index], UNREAD)
        rest = [symbol(separator, "記号")] if index + 1 < len(figures) else []
        if index + 1 == len(pairs):
            rest += [plain_word(figure, "名詞", "数詞") for figure in figures[index + 1 :]]
        for word in rest:
            word.reading = UNREAD
        place = unit.words.index(counter)
        unit.words[place : place + 1] = rest
        unit.head = number if unit.head is counter else unit.head
        _move_features(counter, [number, *rest][-1])
        entity.words += [number, *rest]
    sync(sentence)
    return True


def _move_features(source: Word, target: Word) -> None:
    target.features = tuple(dict.fromkeys((*target.features, *source.features)))


def lengthen(sentence: Sentence, rng: random.Random) -> None:
    named = named_words(sentence)
    for word in sentence.words:
        if word.text.isdecimal() and word not in named:
            respell(word, str(rng.getrandbits(rng.randint(20, 80))), UNREAD)
