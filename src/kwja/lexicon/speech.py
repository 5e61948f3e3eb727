"""What follows from a word's reading: how it is pronounced, and its furigana."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from kwja.document import Ruby
from kwja.lexicon import kanji
from kwja.lexicon.kana import VOWEL_OF, to_hiragana, to_katakana

_CHARACTER = re.compile("(?s).[\u3099\u309aﾞﾟ\ufe00-\ufe0f\U000e0100-\U000e01ef]*")
_IS_KANA = re.compile("[ぁ-ゔー]+").fullmatch
_HAS_KANA = re.compile("[ぁ-ゔ]").search
_SAME_SOUND = str.maketrans("ぢづをゐゑゔ", "じずおいえヴ")
_OLD_ENDINGS = str.maketrans("はひふへほ", "わいうえお")
_HOLDS_PARTICLES = ("助詞", "接続詞", "副詞", "判定詞", "助動詞", "指示詞", "連体詞")
_TOPIC = re.compile("(?<![はっ])は$|(?<=[でとにて])は")
_GREETING = re.compile("(?<=[ちん])は(?=[ー〜]*$)")


def _plain(characters: list[str]) -> str:
    return to_hiragana("".join([unicodedata.normalize("NFKC", each)[0] for each in characters]))


@lru_cache(maxsize=1 << 12)
def ruby(text: str, reading: str) -> tuple[Ruby, ...]:
    characters = _CHARACTER.findall(text)
    plain = _plain(characters)
    if _IS_KANA(plain) or not reading or _plain(_CHARACTER.findall(reading)) == plain or not _HAS_KANA(reading):
        return (Ruby(text, ""),)
    pieces = kanji.align(plain, reading) if _HAS_KANA(plain) else None
    if pieces is None:
        return (Ruby(text, reading),)
    found = []
    for is_read, run in groupby(range(len(plain)), lambda at: plain[at] != pieces[at] and not _IS_KANA(plain[at])):
        places = list(run)
        span = slice(places[0], places[-1] + 1)
        found.append(Ruby("".join(characters[span]), "".join(pieces[span]) * is_read))
    return tuple(found)


@lru_cache(maxsize=1 << 12)
def pronunciation(text: str, reading: str, pos: str, conjugation_type: str, form: str) -> str:
    if not _HAS_KANA(reading):
        return reading
    plain, ending = _plain(_CHARACTER.findall(text)), ""
    if pos in _HOLDS_PARTICLES and "は" in plain:
        reading = "わ" if reading == "は" else _TOPIC.sub("わ", reading)
    elif pos == "感動詞":
        reading = _GREETING.sub("わ", reading)
    elif pos == "助詞" and reading in ("へ", "へと", "への"):
        reading = "え" + reading[1:]
    if "動詞" in conjugation_type and "ワ行" in conjugation_type and len(reading) > 1:
        reading = reading[:-1] + reading[-1].translate(_OLD_ENDINGS)
        if reading.endswith("いう") and plain.endswith(("いう", "いふ", "言う", "言ふ", "云う", "云ふ")):
            return to_katakana(reading[:-2]) + "ユー"
        if form == "基本形":  # 思う ends in a vowel of its own, and 思おう in a long one
            plain, reading, ending = plain[:-1], reading[:-1], reading[-1]
    parts = _morphs(plain, reading, is_verb=pos == "動詞")
    return to_katakana(("".join(map(_lengthen, parts)) + ending).translate(_SAME_SOUND))


def _morphs(plain: str, reading: str, *, is_verb: bool) -> list[str]:
    """The stretches within which two vowels become a long one: 子牛 and 招いて have none."""
    pieces = kanji.align(plain, reading) if kanji.KANJI.search(plain) else None
    if pieces is None:
        return [reading]
    parts: list[str] = []
    was_whole = False
    for character, piece in zip(kanji.spelt_out(plain), pieces, strict=True):
        on, others, _, _ = kanji.sounds(character)
        is_whole = bool(piece) and kanji.is_form_of(piece, on + others[: 2 if piece in "いう" else None])
        if not parts or (was_whole and (is_whole or is_verb)):
            parts.append(piece)
        else:
            parts[-1] += piece
        was_whole = is_whole
    return parts


def _lengthen(kana: str) -> str:
    spoken = ""
    for letter in kana:
        vowel = VOWEL_OF.get(spoken[-1:])
        spoken += "ー" if vowel and (letter == vowel or vowel + letter in ("おう", "えい")) else letter
    return spoken
