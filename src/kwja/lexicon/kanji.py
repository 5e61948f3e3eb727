"""How single kanji are read inside words: to share a reading out among characters, and to guess one."""

import math
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from kwja.lexicon.kana import UNVOICED, to_hiragana

KANJI = re.compile("[々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
NAMES = ("人名", "地名")
_OLD_AND_NEW = (
    "亞亜惡悪壓圧圍囲爲為醫医壹壱稻稲飮飲隱隠營営榮栄衞衛驛駅悅悦閱閲圓円緣縁艷艶鹽塩奧奥應応橫横歐欧毆殴櫻桜黃黄"
    "溫温穩穏假仮價価畫画會会繪絵壞壊懷懐槪概擴拡殼殻覺覚學学嶽岳樂楽渴渇罐缶卷巻陷陥勸勧寬寛關関歡歓觀観氣気歸帰"
    "龜亀僞偽戲戯犧犠舊旧據拠擧挙虛虚峽峡挾挟狹狭鄕郷敎教曉暁區区驅駆勳勲薰薫徑径莖茎惠恵揭掲溪渓經経螢蛍輕軽繼継"
    "鷄鶏藝芸擊撃缺欠硏研縣県儉倹劍剣險険圈圏檢検獻献權権顯顕驗験嚴厳戶戸吳呉娛娯效効廣広恆恒鑛鉱號号國国黑黒碎砕"
    "濟済齋斎歲歳劑剤雜雑參参棧桟蠶蚕慘惨產産贊賛殘残絲糸齒歯兒児辭辞濕湿實実寫写舍舎釋釈壽寿收収從従澁渋獸獣縱縦"
    "肅粛處処緖緒敍叙將将稱称涉渉燒焼證証奬奨條条狀状乘乗淨浄剩剰疊畳繩縄壤壌孃嬢讓譲釀醸觸触囑嘱眞真寢寝愼慎盡尽"
    "圖図粹粋醉酔穗穂隨随髓髄樞枢數数瀨瀬聲声齊斉靜静淸清靑青稅税竊窃攝摂說説絕絶專専淺浅戰戦踐践錢銭潛潜纖繊禪禅"
    "雙双壯壮爭争莊荘搜捜插挿巢巣曾曽瘦痩裝装總総騷騒增増藏蔵臟臓卽即屬属續続墮堕對対體体帶帯滯滞臺台瀧滝擇択澤沢"
    "脫脱擔担單単膽胆團団斷断彈弾遲遅癡痴蟲虫晝昼鑄鋳廳庁徵徴聽聴敕勅鎭鎮遞逓鐵鉄點点轉転傳伝燈灯當当黨党盜盗鬭闘"
    "鬪闘德徳獨独讀読屆届內内貳弐惱悩腦脳霸覇拜拝廢廃賣売麥麦發発髮髪拔抜晚晩蠻蛮祕秘濱浜甁瓶拂払佛仏倂併竝並餠餅"
    "邊辺邉辺變変辨弁瓣弁辯弁步歩寶宝豐豊襃褒沒没飜翻每毎萬万滿満麵麺默黙彌弥譯訳藥薬與与豫予餘余譽誉搖揺樣様謠謡"
    "來来賴頼亂乱覽覧兩両獵猟綠緑淚涙壘塁禮礼戾戻勵励靈霊齡齢曆暦歷歴戀恋鍊錬爐炉勞労郞郎樓楼錄録灣湾囘回册冊姬姫"
    "銳鋭晉晋巖巌髙高﨑崎嵜崎𠮷吉濵浜𠮟叱塡填剝剥頰頬"
)
_MODERN = str.maketrans(_OLD_AND_NEW[::2], _OLD_AND_NEW[1::2])
_IS_KANA = re.compile("[ぁ-ゔー]").fullmatch
_NO_START = "ぁぃぅぇぉゃゅょっんー"
_DRAWLS = "ぁぃぅぇぉっー"  # which a standard spelling leaves out
_LONGEST_PIECE = 6
_LONGEST_ALIGNED = 32
_CLIPS = re.compile("[つち][かきくけこさしすせそたちつてとはひふへほ]|く[かきくけこ]").match
_HALF_VOICED = dict(zip("はひふへほ", "ぱぴぷぺぽ", strict=True))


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
    if not (entry := _table().get(modern(character)) or _table().get(character)):
        return Sounds()
    on, others, in_names, tenths = entry.split("|")
    return Sounds(tuple(on.split()), tuple(others.split()), tuple(in_names.split()), (int(tenths) + 0.5) / 10)


def modern(text: str) -> str:
    """With today's forms for old and variant kanji: 学校 for 學校."""
    return text.translate(_MODERN)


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
        second = _HALF_VOICED.get(second[0], second[0]) + second[1:]
    return first, second
