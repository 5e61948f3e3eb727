"""Readings of the numbers in a tagged sentence, which follow a grammar more closely than a model learns it."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from kwja.document import Word
from kwja.lexicon import counters, kanji, sudachi
from kwja.lexicon.kana import HALF_VOICED
from kwja.lexicon.numbers import digit_by_digit, read_number, to_arabic
from kwja.lexicon.old_kanji import modernize
from kwja.text.folding import fold

_ROMAN = "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ"
_STARTS = frozenset(f"0123456789０１２３４５６７８９〇一二三四五六七八九十百千何数幾{_ROMAN}")
_DIGITS = "0-9一二三四五六七八九"
_REACH = 12  # words on each side that a date or a telephone number may take
_DASH = "[-‐‑–−ー]"
_CODE = re.compile(rf"[0-9]{{2,4}}(?:{_DASH}[0-9]{{2,4}}){{2,}}|0[0-9]+{_DASH}[0-9]+|(?<=〒)[0-9]+{_DASH}[0-9]+")
DATE = re.compile(r"(?<![0-9/])([12][0-9]{3})([-/.])(0?[1-9]|1[0-2])\2(0?[1-9]|[12][0-9]|3[01])(?![0-9/])")
_MONTH_AND_DAY = re.compile("(?<![0-9/])(0?[1-9]|1[0-2])(/)(0?[1-9]|[12][0-9]|3[01])(?![0-9/])")
_SPLIT_FRACTION = re.compile("(?<![^ ])(?<!/ )([1-9]) / ([2-9]|10{1,4})(?: ([^/ ]+))?$")
_TIME = re.compile("(?<![0-9:])([01]?[0-9]|2[0-4])(:)([0-5][0-9])(?::([0-5][0-9]))?(?![0-9:])")
_NATIVE_WORD = re.compile(f"{kanji.KANJI.pattern}[ぁ-ん]")  # 30過ぎ is not clipped as 30地点 is
_IN_A_ROW = re.compile("一二|二三|三四|四五|五六|六七|七八|八九")
_SPAN_OF_TIME = re.compile("中|間|目|分|[あ当]たり|[でも]|[おご]|半|ずつ|だけ|かけ|かか|に?[0-9一二三何数]")
_MINUTES_BEFORE = re.compile("(?:時|時間|約|あと|徒歩|歩いて|車で|まで|毎日|たった|わずか)$")
_MINUTES_AFTER = re.compile("間|後|前|ほど|程|[くぐ]らい|以[内上]|かか|おき|ごと|遅[れ刻]|待|経|過ぎ|ずつ|だけ|休憩")
_WHAT_TIME = re.compile("何時(?:まで|から|ごろ)?")  # いつ is written in kana today
_THROUGHOUT = re.compile(f"[日年晩]( ?)中(?: |$)(?![{_DIGITS}十何])")  # 一日中, but not 1日中3回
_BODY_HEAT = re.compile("^[^緯経]*(?:3[4-9]|4[0-2]|三十?[四五六七八九]|四[十〇][一二]?)度$")  # 38度5分 has tenths
_PARTS_AFTER = re.compile(f"咲き|丈|袖|刈り|粥|目|[{_DIGITS}]厘")


def correct(words: Sequence[Word], readings: list[str], in_dates: Collection[Word] = ()) -> None:
    """`readings` are the model's choices. Only `in_dates` tells a date, 4/5, from a fraction."""
    for index, word in enumerate(words):
        if word.standard[:1] in _STARTS and word.subpos not in kanji.NAMES:
            before, after = (
                [modernize(fold(each.standard)) for each in part]
                for part in (words[max(index - _REACH, 0) : index], words[index + 1 : index + _REACH])
            )
            _correct_one(words, readings, index, "".join(before), after, is_date=word in in_dates)
            if word.standard in ("一", "1", "１") and (span := _THROUGHOUT.match(" ".join(after))):
                last = index + 1 + len(span[1])
                readings[last] = readings[last].replace("ちゅう", "じゅう")
            if before[-1:] == ["-"] and word.standard[0].isdecimal():
                _correct_dash(words, readings, index - 1)
            elif before[-1:] in (["〜"], ["~"]) and "".join(before[-2:-1])[-1:].isdecimal():
                readings[index - 1] = "から"
            elif before[-1:] == ["/"] and word not in in_dates:
                _correct_fraction(readings, index, [*before[-3:], fold(word.standard), *after[:1]])


def _correct_dash(words: Sequence[Word], readings: list[str], index: int) -> None:
    """Of one before a number. The model chooses well between から and の, but knows no other use."""
    if index and (words[index - 1].pos == "助詞" or words[index - 1].subpos in ("括弧始", "読点")):
        readings[index] = "まいなす"
    elif not index or (words[index - 1].text.isdecimal() and readings[index - 1].endswith(("ねん", "がつ"))):
        readings[index] = words[index].standard  # perhaps a bullet; or in a date


def _correct_fraction(readings: list[str], index: int, around: list[str]) -> None:
    """One in three words, which end at `index`. It is spoken from its denominator on."""
    if (fraction := _SPLIT_FRACTION.search(" ".join(around))) and int(fraction[1]) < int(fraction[2]):
        part, whole, following = fraction.groups("")
        readings[index - 2 : index + 1] = read_number(whole) + "ぶん", "の", read_number(part)
        if counters.is_counter(following):
            readings[index : index + 2] = counters.count(part, following, is_ordinal=True)


def _correct_one(
    words: Sequence[Word], readings: list[str], index: int, before: str, after: list[str], *, is_date: bool
) -> None:
    word = words[index]
    number = modernize(fold(word.standard))
    if not word.standard.strip(_ROMAN):
        values = [_ROMAN.index(each) + 1 for each in word.standard]
        number = str(sum(-value if value < next_one else value for value, next_one in pairwise([*values, 0])))
    is_arabic = number[0].isascii()
    if not (plain := read_number(number)):
        if number == "十分" and (_MINUTES_BEFORE.search(before) or _MINUTES_AFTER.match("".join(after))):
            readings[index] = counters.read_counted(number)
        elif _WHAT_TIME.fullmatch(number) and not "".join(after).startswith(("も", "でも", "の間", "しか")):
            readings[index] = "なんじ" + number[2:]
        elif is_arabic or word.subpos == "数詞":
            readings[index] = _read_compound(number, is_date=is_date) or readings[index]
        return
    if is_arabic and (fixed := _in_a_pattern(before, number, "".join(after), is_date=is_date)):
        readings[index] = fixed
    elif after and _may_count(number, word, after[0], words[index + 1]):
        chosen = readings[index], readings[index + 1]
        readings[index : index + 2] = _count(before, number, after[0], "".join(after[1:]), chosen)
    elif is_arabic or (len(number) > 1 and word.subpos == "数詞" and not re.match(plain[:2], readings[index])):
        is_unit = after and words[index + 1].pos in ("名詞", "接尾辞") and not _NATIVE_WORD.match(after[0])
        following = readings[index + 1] if is_unit else ""
        readings[index] = "ぜろ" if number == "0" else counters.clip(plain, following, is_loan=True)[0]
    elif readings[index].endswith("っ") and not (after and re.match("[か-とぱ-ぽ]", readings[index + 1])):
        readings[index] = plain


def _may_count(number: str, word: Word, counter: str, following: Word) -> bool:
    if following.subpos == "名詞性名詞助数辞":
        return word.subpos == "数詞" or number not in "何数幾"
    is_noun = following.pos in ("名詞", "接尾辞", "特殊", "未定義語") and following.subpos not in kanji.NAMES
    return is_noun and word.subpos == "数詞" and counters.is_counter(counter)


def _count(before: str, number: str, counter: str, after: str, chosen: tuple[str, str]) -> tuple[str, str]:
    """The model decides only what the grammar leaves open."""
    plain, is_kanji = read_number(number), not number[0].isascii()
    if counter == "分" and re.match(f"の[{_DIGITS}十百]", after) and not before.endswith("時"):
        return plain, "ぶん"
    is_tenths = before.endswith(("割", "寸")) or (len(number) == 1 and number != "十" and _BODY_HEAT.match(before))
    if counter == "分" and (is_tenths or _PARTS_AFTER.match(after) or (is_kanji and chosen[1] == "ぶ")):
        return "く" if plain == "きゅう" else plain, "ぶ"
    if counter == "日" and plain == "いち":
        is_chosen = (chosen[0] == "つい" or chosen[1] == "たち") and not _SPAN_OF_TIME.match(after)
        if re.search("(?<![かカヵケヶ箇])月の?$", before) or after.startswith(("付", "(")) or is_chosen:
            return "つい", "たち"
    if counter == "つ" and kanji.KANJI.match(after) and (listed := sudachi.lookup(number + counter + after[0])):
        return chosen if listed[0].reading.startswith("".join(chosen)) else counters.count(number, counter)  # 四つ葉
    if counter == "月" and is_kanji and chosen[1] == "つき":
        return {"いち": "ひと", "に": "ふた", "さん": "み"}.get(plain, plain), "つき"
    is_label = counter in ("年", "月", "時", "条", "号") or before.endswith(("月", "第"))
    if not is_label and (_IN_A_ROW.fullmatch(number) or _is_estimate(before, number)):  # two or three
        first = read_number(number[:-1]).replace("よん", "し")
        if counter == "日":
            return first + read_number(number[-1]), "にち"
        last, sound = counters.count(number[-1], counter, chosen[1], is_ordinal=True)
        return first + last, sound
    if counters.is_counter(counter):
        return counters.count(number, counter, is_ordinal=before.endswith("第"))
    on, sound = kanji.sounds(counter[0]).on, chosen[1]
    if kanji.KANJI.match(counter) and not kanji.unvoiced(sound).startswith(on) and not sound.startswith(on):
        return chosen if is_kanji or chosen[0] in ("ひと", "ふた") else (plain, sound)  # a native word: ひとえ
    if kanji.KANJI.match(counter) and sound[:1] in HALF_VOICED.values() and not plain.endswith("ん"):
        sound = kanji.unvoiced(sound)
    return counters.count(number, counter, sound)


def _is_estimate(before: str, number: str) -> bool:
    """The second digit of 二、三日."""
    pair = to_arabic(before[-3:] + number)
    return (
        len(number) == 1 and before.endswith(("、", ",")) and bool(re.fullmatch("[^0-9]?(12|23|34|45|56|67|78)", pair))
    )


def _patterns(*, is_date: bool) -> list[tuple[re.Pattern[str], str]]:
    """Each with the unit of each of its groups."""
    return [(DATE, "年 月日"), (_TIME, "時 分秒"), *[(_MONTH_AND_DAY, "月 日")] * is_date]


def _in_a_pattern(before: str, number: str, after: str, *, is_date: bool) -> str:
    """The reading of a part of a date, a time of day or a telephone number."""
    text, span = before + number + after, (len(before), len(before) + len(number))
    for pattern, units in _patterns(is_date=is_date):
        for match in pattern.finditer(text):
            for group, unit in enumerate(units, 1):
                if match.span(group) == span:
                    return _with_unit(number, unit)
    is_code = any(match.start() <= span[0] < match.end() for match in _CODE.finditer(text))
    return digit_by_digit(number) if is_code and number.isdecimal() else ""


def _with_unit(number: str, unit: str) -> str:
    return "ついたち" if unit == "日" and int(number) == 1 else "".join(counters.count(number, unit))


def _read_compound(word: str, *, is_date: bool) -> str:
    """JUMAN makes one word of 3分の1, of 10キロ and of 2026.4.1."""
    for pattern, units in _patterns(is_date=is_date):
        if match := pattern.fullmatch(word):
            parts = [(number, unit) for number, unit in zip(match.groups(), units, strict=True) if number]
            return "".join([_with_unit(*part) for part in parts if part[1] != " " and part != ("00", "分")])
    if re.fullmatch(r"[0-9]+(\.[0-9]+){2,}", word):
        *firsts, last = word.split(".")
        return "".join(["".join(counters.count(each, "点")) for each in firsts]) + read_number(last)
    if (fraction := re.fullmatch("(.+)分の(.+)|([0-9]+)/([0-9]+)", word)) is not None:
        whole, part = map(read_number, (fraction[1] or fraction[4], fraction[2] or fraction[3]))
        return whole and part and f"{whole}ぶんの{part}"
    if (prefixed := re.fullmatch("(.+?)(キロ|センチ)", word)) and read_number(prefixed[1]):
        return "".join(counters.count(prefixed[1], prefixed[2], {"キロ": "きろ", "センチ": "せんち"}[prefixed[2]]))
    return counters.read_counted(word)
