"""How single kanji are read inside words: to share a reading out among characters, and to guess one."""

import math
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from kwja.lexicon.kana import HALF_VOICED, UNVOICED, to_hiragana
from kwja.lexicon.old_kanji import modernize

KANJI = re.compile("[々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
NAMES = ("人名", "地名")
_IS_KANA = re.compile("[ぁ-ゔー]").fullmatch
_NO_START = "ぁぃぅぇぉゃゅょっんー"
_DRAWLS = "ぁぃぅぇぉっー"  # which a standard spelling leaves out
_LONGEST_PIECE = 6
_LONGEST_ALIGNED = 32
_CLIPS = re.compile("[つち][かきくけこさしすせそたちつてとはひふへほ]|く[かきくけこ]").match


class Sounds(NamedTuple):
    on: tuple[str, ...] = ()  # the commonest first
    others: tuple[str, ...] = ()
    in_names: tuple[str, ...] = ()  # first and later in a person's name, and the same in a place's
    on_share: float = 0.5  # of the compounds that it is in


@cache
def _table() -> dict[str, str]:
    return msgspec.json.decode(Path(__file__).with_name("kanji_readings.json").read_bytes(), type=dict[str, str])


@lru_cache(maxsize=1 << 11)
def sounds(character: str) -> Sounds:
    if not (entry := _table().get(modernize(character)) or _table().get(character)):
        return Sounds()
    on, others, in_names, tenths = entry.split("|")
    return Sounds(tuple(on.split()), tuple(others.split()), tuple(in_names.split()), (int(tenths) + 0.5) / 10)


def unvoiced(reading: str) -> str:
    return UNVOICED.get(reading[:1], reading[:1]) + reading[1:]


def is_form_of(piece: str, readings: tuple[str, ...]) -> bool:
    """Whether it is one of them, perhaps voiced at the start or clipped to っ at the end."""
    plain = unvoiced(piece)
    if piece in readings or plain in readings:
        return True
    return piece[-1] == "っ" and any(each[:-1] in (piece[:-1], plain[:-1]) for each in readings)


def spelt_out(surface: str) -> str:
    """With the kanji that 々 repeats."""
    return re.sub("(.)々", r"\1\1", surface) if "々" in surface else surface


@lru_cache(maxsize=1 << 11)
def align(surface: str, reading: str) -> tuple[str, ...] | None:
    """The part of the reading that each character of an NFKC surface stands for.

    Kana stand for themselves. Where a word is read as a whole (大人), the parts are arbitrary and may be empty.
    """
    if len(surface) > _LONGEST_ALIGNED:
        return None
    ways: dict[int, tuple[float, tuple[str, ...]]] = {0: (0, ())}  # by how much of the reading they spell
    for character in to_hiragana(spelt_out(surface)):
        before, ways = ways, {}
        for start, (cost, pieces) in before.items():
            for piece, extra in _pieces(character, reading[start : start + _LONGEST_PIECE + 1]):
                end = start + len(piece)
                if end not in ways or cost + extra < ways[end][0]:
                    ways[end] = (cost + extra, (*pieces, piece))
    return ways[len(reading)][1] if len(reading) in ways else None


def _pieces(character: str, ahead: str) -> list[tuple[str, float]]:
    """The starts of `ahead` that the character may stand for, each with a cost."""
    if _IS_KANA(character):
        is_alike = unvoiced(ahead[:1]) == unvoiced(character) or character + ahead[:1] in ("けか", "けが")  # 三ケ月
        return [(ahead[0], ahead[0] != character)] if is_alike else [("", 4.0)] * (character in _DRAWLS)
    on, others, _, _ = sounds(character)
    found = [("", 6.0)]
    for end in range(1, min(len(ahead), _LONGEST_PIECE) + 1):
        piece, splits_a_sound = ahead[:end], end < len(ahead) and ahead[end] in _NO_START
        is_known = piece == character or is_form_of(piece, on) or is_form_of(piece, others)
        found.append((piece, (0 if is_known else 3 + abs(end - 2) / 2) + 2 * splits_a_sound))
    return found


def on_odds(surface: str) -> float:
    """The log odds that an unknown compound of these kanji is Sino-Japanese."""
    shares = [sounds(character).on_share for character in KANJI.findall(surface)]
    return sum([math.log(share / (1 - share)) for share in shares])


def guess(surface: str, style: str) -> str:
    """Kanji by kanji, in the style "on", "kun" or one of NAMES. What can't be read is copied."""
    reading, surface = "", spelt_out(surface)
    for place, character in enumerate(surface):
        on, others, in_names, _ = sounds(character)
        if not in_names:
            reading += to_hiragana(character)
        elif style == "on" and on:
            reading = "".join(joined(reading, on[0])) if place and KANJI.match(surface, place - 1) else reading + on[0]
        else:
            sound = in_names[2 * NAMES.index(style) + (place > 0)] if style in NAMES else (others or on)[0]
            sound = unvoiced(sound) if not place and unvoiced(sound) in others else sound
            reading += sound[:1] + sound[1:].removesuffix(surface[place + 1 : place + 2])  # 付け is not つけけ
    return reading


def joined(first: str, second: str) -> tuple[str, str]:
    """Two on readings as they sound in one word: がっこう, はっぴょう, しんぱい."""
    if len(first) > 1 and _CLIPS(first[-1] + second[0]):
        first = first[:-1] + "っ"
    if first.endswith(("っ", "ん")):
        second = HALF_VOICED.get(second[0], second[0]) + second[1:]
    return first, second
