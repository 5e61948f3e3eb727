"""Stops, blanks and bullets."""

import random

from kwja.document import Sentence, Word
from kwja.formats.gold import symbol
from kwja.text.folding import tidy
from kwja.training.data.augment.editing import UNREAD, named_words, plain_word, respell, sync

_ACADEMIC = {"、": "，", "。": "．"}
_CASUAL_STOPS = (
    "！",
    "！",
    "！",
    "！！",
    "!?",
    "♪",
    "♪",
    "…",
    "……",
    "・・・",
    "☆",
    "★",
    "♡",
    "❤",
    "✨",
    "💦",
    "🎉",
    "👍",
)
_FACES = [chr(code) for code in range(0x1F600, 0x1F650)]
_LAUGHS = ("笑", "笑", "笑", "笑笑", "w", "w", "ｗ", "ww", "www", "ｗｗｗ", "泣", "汗", "orz")
_ASIDES = ("笑", "笑", "笑", "泣", "汗", "涙", "爆", "苦笑", "照", "怒")
_EYES = ("^^", "^^", "＾＾", "><", "TT", ";;", "・・", "--", "≧≦", "´`", "゜゜", "@@", "oo")
_MOUTHS = ("", "_", "_", "o", "ω", "▽", "∀", "Д", "-", ".", "ー")
_ARMS = (("", ""), ("", ""), ("", ""), ("＼", "／"), ("m", "m"), ("", "/"), ("", "ﾉ"), ("ヽ", "ノ"))
_BULLETS = ("・", "*", "-", "#", "●", "■", "※", ">", "@")


def use_commas(sentence: Sentence, rng: random.Random) -> None:
    for word in sentence.words:
        if word.text in _ACADEMIC:
            respell(word, _ACADEMIC[word.text])


def drop_stop(sentence: Sentence, rng: random.Random) -> None:
    last = sentence.base_phrases[-1]
    stop = last.words[-1]
    if stop.subpos == "句点" and stop is not last.head and stop not in named_words(sentence):
        last.words.pop()
        sync(sentence)


def end_casually(sentence: Sentence, rng: random.Random) -> None:
    if sentence.words[-1].text == "。":
        drop_stop(sentence, rng)
        sentence.base_phrases[-1].words += _casual_stop(rng)
        sync(sentence)


def _casual_stop(rng: random.Random) -> list[Word]:
    blank = [symbol(rng.choice(" 　"), "空白")]
    marks = rng.choices(
        (
            rng.choice(_CASUAL_STOPS),
            rng.choices(_FACES, k=rng.choice((1, 1, 2))),
            [rng.choice(_LAUGHS)],
            [rng.choice(("({})", "（{}）")).format(rng.choice(_ASIDES))],
            [_kaomoji(rng)],
            [],
        ),
        weights=(5, 2, 4, 1, 2, 3),
    )[0]
    words = [symbol(mark, "記号") for mark in marks]
    for word in words:
        word.standard = tidy(word.text)
        if any(map(str.isalpha, word.text)):
            word.reading = UNREAD
    if words and words[0].text[0] in "(（" and rng.random() < 0.3:
        words.append(symbol("。", "句点"))
    return words + blank if not words or rng.random() < 0.15 else words


def _kaomoji(rng: random.Random) -> str:
    eyes, (left, right) = rng.choice(_EYES), rng.choice(_ARMS)
    face = eyes[0] + (rng.choice(_MOUTHS) or "_" * (eyes[0] not in "^＾>")) + eyes[1]
    cheek = rng.choice(("", "", "*"))
    return f"{left}({cheek}{face}{cheek or rng.choice(('', '', ';'))}){right}"


def add_bullet(sentence: Sentence, rng: random.Random) -> None:
    marks = [symbol(rng.choice(_BULLETS), "記号"), symbol(" ", "空白")][: rng.randint(1, 2)]
    if rng.random() < 0.5:
        number = rng.randint(1, 9)
        if rng.random() < 0.3:
            marks = [plain_word(chr(ord("①") + number - 1), "名詞", "数詞")]
        else:
            marks = [
                plain_word(str(number), "名詞", "数詞"),
                *[symbol(".", "記号")] * rng.randint(0, 1),
                symbol(" ", "空白"),
            ]
        marks[0].reading = UNREAD
    sentence.base_phrases[0].words[:0] = marks
    sync(sentence)


def add_blanks(sentence: Sentence, rng: random.Random) -> None:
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
    sync(sentence)


def _is_latin(word: Word) -> bool:
    return word.text[0] < "\u0250" or "Ａ" <= word.text[0] <= "ｚ"
