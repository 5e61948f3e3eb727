"""How a number and its counter sound together: いっぽん, さんぼん, よにん, ようか."""

import re
from functools import lru_cache

from kwja.lexicon.kana import HALF_VOICED, VOICED, to_hiragana
from kwja.lexicon.numbers import read_number, to_arabic


def _table(text: str) -> dict[str, str]:
    return {name: item.rpartition(":")[2] for item in text.split() for name in item.rpartition(":")[0].split(",")}


# Those that have one usual reading after a number. The model reads the others.
_SINO_JAPANESE = _table(
    "本:ほん 匹,疋:ひき 杯:はい 分:ふん 発:はつ 泊:はく 歩:ほ 票:ひょう 俵:ひょう 遍:へん 編,篇,片,辺:へん 敗:はい "
    "服:ふく 版,班:はん 派,波:は 拍:はく 個,箇:こ 回:かい 階:かい 軒,件:けん 巻,缶,貫:かん 曲,局:きょく 機,期,基:き "
    "校,項:こう 戸:こ 課:か 区,句:く 級,球:きゅう 脚:きゃく ヶ月,ケ月,か月,カ月,ヵ月,箇月:かげつ "
    "ヶ所,ケ所,か所,カ所,ヵ所,箇所,個所:かしょ ヶ国,ケ国,か国,カ国,ヵ国,箇国:かこく ヶ年,か年,カ年:かねん 歳,才:さい "
    "冊:さつ 足:そく 隻,席:せき 週,周:しゅう 周年:しゅうねん 章,勝,升:しょう 社:しゃ 種:しゅ 種類:しゅるい "
    "世:せい 世紀:せいき 戦,銭:せん 層,艘:そう 色,食:しょく 尺:しゃく 寸:すん 作:さく 頭,等:とう 通:つう 点:てん "
    "着:ちゃく 丁:ちょう 体:たい 滴:てき 人:にん 日:にち 月:がつ 年:ねん 時:じ 次,字:じ 円:えん 畳,条:じょう 枚:まい "
    "台,代:だい 番:ばん 倍:ばい 秒:びょう 度:ど 名:めい 位:い 号:ごう 部:ぶ 羽,把,話:わ 割:わり 問:もん 列:れつ "
    "段:だん 両:りょう 輪:りん 面:めん 行:ぎょう 合:ごう 品:ひん "
    "項目:こうもく 種目:しゅもく 品目:ひんもく 課目,科目:かもく 世代:せだい"
)
_NATIVE = _table(
    "粒:つぶ 晩:ばん 口:くち 箱:はこ 皿:さら 袋:ふくろ 組:くみ 言:こと 切れ:きれ 束:たば 桁:けた 駅:えき 部屋:へや "
    "通り:とおり 株:かぶ 坪:つぼ 息:いき 回り:まわり 握り:にぎり 房:ふさ 枠:わく 柱:はしら 筋:すじ 鉢:はち 瓶:びん "
    "玉:たま 山:やま 幕:まく"
)
_UNITS = _table(
    "%:ぱーせんと °C:ど °:ど m:めーとる km:きろめーとる cm:せんちめーとる mm:みりめーとる nm:なのめーとる "
    "μm:まいくろめーとる m2:へいほうめーとる km2:へいほうきろめーとる cm2:へいほうせんちめーとる m3:りっぽうめーとる "
    "ha:へくたーる g:ぐらむ kg:きろぐらむ mg:みりぐらむ t:とん L,l:りっとる mL,ml:みりりっとる dL,dl:でしりっとる "
    "cc:しーしー kcal:きろかろりー W:わっと kW:きろわっと kWh:きろわっとじ V:ぼると mAh:みりあんぺああわー Hz:へるつ "
    "kHz:きろへるつ MHz:めがへるつ GHz:ぎがへるつ KB,kB:きろばいと MB:めがばいと GB:ぎがばいと TB:てらばいと "
    "dB:でしべる hPa:へくとぱすかる ms:みりびょう px:ぴくせる pt:ぽいんと"
)
_SOUNDS = _SINO_JAPANESE | _NATIVE | _UNITS | {"つ": "つ"}
_ENDINGS = _table(
    "間:かん 目:め 前:まえ 後:ご 生:せい 度:ど 組:ぐみ 分:ぶん 半:はん 建て,建:だて 戦:せん 代:だい 手:て 付,付け:づけ"
)
_COUNTER = re.compile(f"({'|'.join(sorted(_SOUNDS, key=len, reverse=True))})({'|'.join(_ENDINGS)})?")

_PLAIN = ("いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう", "じゅう")
_THINGS = dict(zip(_PLAIN, ("ひと", "ふた", "みっ", "よっ", "いつ", "むっ", "なな", "やっ", "ここの"), strict=False))
_DAYS = dict(zip(_PLAIN[1:], ("ふつ", "みっ", "よっ", "いつ", "むい", "なの", "よう", "ここの", "とお"), strict=True))
_DAYS |= {"じゅうよん": "じゅうよっ", "にじゅう": "はつ", "にじゅうよん": "にじゅうよっ"}
_LAST_DIGITS = {
    "月": {"よん": "し", "なな": "しち", "きゅう": "く"},
    "時": {"よん": "よ", "なな": "しち", "きゅう": "く"},
    "日": {"よん": "よっ", "なな": "しち", "きゅう": "く"},
    **{counter: {"よん": "よ"} for counter in "年円人次字畳"},
}
_VOICED_AFTER_N = "本匹疋杯遍俵階軒足升尺"  # さんぼん; other h sounds become p: さんぷん
_CLIPPED = (
    ("かきくけこはひふへほぱぴぷぺぽ", "いち ろく はち じゅう ゃく"),
    ("さしすせそたちつてと", "いち はち じゅう"),
)
_CLIPPED_BY_LOANS = (
    ("きろ", "ろく じゅう ゃく"),
    ("せんち", "いち はち じゅう"),
    ("せんと", "いち はち じゅう"),
    ("とん", "いち はち じゅう"),
)


def is_counter(text: str) -> bool:
    return bool(_COUNTER.fullmatch(text))


@lru_cache(maxsize=1 << 10)
def count(number: str, counter: str, sound: str = "", *, is_ordinal: bool = False) -> tuple[str, str]:
    """The readings of an NFKC number and its counter. `sound` is that of a counter that is not listed."""
    digits = to_arabic(number)
    reading = read_number((digits.lstrip("0") or "0") if digits.isdecimal() else number)
    if not (known := _COUNTER.fullmatch(counter)):
        return clip(reading, sound, is_loan=len(counter) > 1 or to_hiragana(counter) == sound)
    counter, ending = known[1], _ENDINGS.get(known[2], "")
    if counter == "日" and reading in _DAYS:
        return _DAYS[reading], "か" + ending
    if counter == "つ":
        return _THINGS.get(reading, reading), "つ" + ending
    if counter == "歳" and number == "二十" and not ending:
        return "はた", "ち"
    if counter == "人" and number == "七":
        return "しち", "にん" + ending
    if reading in ("いち", "に") and not is_ordinal:
        if counter == "人" and known[2] != "前":
            return _THINGS[reading], "り" + ending
        if counter in _NATIVE:
            return _THINGS[reading], _NATIVE[counter] + ending
    for last, changed in _LAST_DIGITS.get(counter, {}).items():
        if reading.endswith(last):
            return reading.removesuffix(last) + changed, ("か" if changed == "よっ" else _SOUNDS[counter]) + ending
    reading, sound = clip(reading, _SOUNDS[counter], is_loan=counter in _UNITS or counter in _NATIVE)
    if reading.endswith("ん") and counter in _SINO_JAPANESE:
        if counter in _VOICED_AFTER_N:
            sound = sound if reading.endswith("よん") else VOICED[sound[0]] + sound[1:]
        elif not reading.endswith("よん") or counter in "分発":
            sound = HALF_VOICED.get(sound[0], sound[0]) + sound[1:]
    return reading, sound + ending


def clip(reading: str, sound: str, *, is_loan: bool = False) -> tuple[str, str]:
    """Before a voiceless consonant, some numbers end in っ. Few do so before a loan or a word of its own."""
    endings = next((endings for initials, endings in _CLIPPED if sound[:1] and sound[0] in initials), "")
    if is_loan and endings:
        others = "" if sound[0] in HALF_VOICED else "じゅう"
        endings = next((endings for start, endings in _CLIPPED_BY_LOANS if sound.startswith(start)), others)
    if not reading.endswith(tuple(endings.split())):
        return reading, sound
    return reading[:-1] + "っ", HALF_VOICED.get(sound[0], sound[0]) + sound[1:]


def read_counted(word: str) -> str:
    """Of a number and a listed counter in one NFKC word; nothing for another word."""
    for end in range(len(word) - 1, 0, -1) if read_number(word[0]) else ():
        if is_counter(word[end:]) and read_number(word[:end]):
            return "".join(count(word[:end], word[end:]))
    return ""
