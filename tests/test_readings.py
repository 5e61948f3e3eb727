import random
from pathlib import Path

import pytest

from kwja.document import Word
from kwja.lexicon import counters, latin, numbers, readings
from kwja.lexicon.transliteration import from_english, from_romaji
from kwja.tasks import number_phrases

GRID = [line.split() for line in (Path(__file__).parent / "data/counters.txt").read_text("utf-8").splitlines()[1:]]
NUMBERS = [*zip([*map(str, range(1, 11)), "100"], "一二三四五六七八九十百", strict=True), ("何",)]


def read(analyzer, marked):
    """The reading of what stands in square brackets."""
    start, end = marked.index("["), marked.index("]") - 1
    words = analyzer(marked.replace("[", "").replace("]", "")).words
    return "".join(word.reading for word in words if start < word.end and word.start < end)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [("17日([水])に届く。", "すい"), ("1/18（[木]・祝）に届く。", "もく"), ("飲み物([水])が届く。", "みず")],
)
def test_a_weekday_follows_a_date(analyzer, marked, expected):
    assert read(analyzer, marked) == expected


def test_the_grid_of_numbers_and_counters(analyzer):
    cases = [
        (frame.format(f"[{number}]"), right.split("/"))
        for frame, *cells in GRID
        for spellings, right in zip(NUMBERS, cells, strict=True)
        for number in spellings
        if right != "-"
    ]
    wrong = []
    for marked, right in cases:
        heard = read(analyzer, marked.replace("]", "") + "]")
        wrong += [(marked, heard)] * (not heard.startswith(tuple(right)))
    assert len(wrong) <= len(cases) // 200, wrong


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4 月 1 日", "し がつ つい たち"),
        ("1 日 3 回", "いち にち さん かい"),
        ("14 日間", "じゅうよっ かかん"),
        ("二十 日", "はつ か"),
        ("21 人", "にじゅういち にん"),
        ("2 人前", "に にんまえ"),
        ("二十 歳", "はた ち"),
        ("7 時 08 分", "しち じ はっ ぷん"),
        ("9 時間", "く じかん"),
        ("数百 本", "すうひゃっ ぽん"),
        ("1,000 匹", "せん びき"),
        ("2 箱", "ふた はこ"),
        ("3 項目", "さん こうもく"),
        ("3 曲目", "さん きょくめ"),
        ("1 品", "いっ ぴん"),
        ("第 2 組", "第 に くみ"),
        ("10 %", "じゅっ ぱーせんと"),
        ("6 kg", "ろっ きろぐらむ"),
        ("3 割 5 分", "さん わり ご ぶ"),
        ("3 分 の 1", "さん ぶん の いち"),
        ("3分の1", "さんぶんのいち"),
        ("二 、 三 日", "二 、 さん にち"),
        ("四五 人", "しご にん"),
        ("2026 / 4 / 1", "にせんにじゅうろくねん / しがつ / ついたち"),
        ("9 : 30", "くじ : さんじゅっぷん"),
        ("10:05", "じゅうじごふん"),
        ("5 〜 6 人", "ご から ろく にん"),
        ("17:00", "じゅうしちじ"),
        ("37 度 9 分", "さんじゅうなな ど く ぶ"),
        ("北緯 35 度 6 分", "北緯 さんじゅうご ど ろっ ぷん"),
        ("1 / 3 本", "さんぶん の いっ ぽん"),
        ("3 / 4", "よんぶん の さん"),
        ("1 / 2 / 3", "いち / に / さん"),
        ("03 - 1234 - 5678", "ぜろさん - いちにさんよん - ごろくななはち"),
        ("ⅩⅣ 世", "じゅうよん せい"),
        ("① 本", "① 本"),
    ],
)
def test_number_phrases(text, expected):
    def tagged(text):
        if text[0].isnumeric() or text[0] == "数":
            return Word(text, standard=text, pos="名詞", subpos="数詞")
        return Word(text, standard=text, pos="接尾辞", subpos="名詞性名詞助数辞" if counters.is_counter(text) else "*")

    chosen = text.split()
    number_phrases.correct(list(map(tagged, text.split())), chosen)
    assert " ".join(chosen) == expected


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("6000万", "ろくせんまん"),
        ("1000万", "いっせんまん"),
        ("1兆", "いっちょう"),
        ("10.5", "じゅってんご"),
        ("何千", "なんぜん"),
    ],
)
def test_sound_changes_within_a_number(number, expected):
    assert numbers.read_number(number) == expected


def test_a_number_reads_alike_in_digits_and_in_kanji():
    def in_kanji(number):
        digits = zip(
            f"{number:04}".translate(str.maketrans("123456789", "一二三四五六七八九")), [*"千百十", ""], strict=True
        )
        return "".join(digit * (digit != "一" or not unit) + unit for digit, unit in digits if digit != "0")

    for number in random.Random(0).sample(range(1, 10000), 300):
        assert numbers.read_number(str(number)) == numbers.read_number(in_kanji(number))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("QZX", "きゅーぜっとえっくす"),
        ("US", "ゆーえす"),
        ("TableCat", "てーぶるきゃっと"),
        ("Kuroshippo", "くろしっぽ"),
        ("is", "いず"),
        ("node", "のーど"),
        ("metadata", "めたでーた"),
        ("Daigo", "だいご"),
    ],
)
def test_latin_words(word, expected):
    assert latin.read(word) == expected


def test_any_letters_become_kana():
    rng = random.Random(0)
    assert (from_english("blocking"), from_romaji("blocking")) == ("ぶろっきんぐ", "")
    for _ in range(500):
        word = "".join(rng.choices("abcdefghijklmnopqrstuvwxyzaeiouéßTX", k=rng.randint(1, 12)))
        assert readings.is_kana(latin.read(word)) or set(word) == {"ß"}, word


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("上司に[忖度]する。", "そんたく"),
        ("どうも[有り難う]ございます。", "ありがとう"),
        ("[30過ぎ]の男だ。", "さんじゅうすぎ"),
        ("あの犬は[強そうだ]。", "つよそうだ"),
        ("[睡眠不足]が続く。", "すいみんぶそく"),
        ("[圖書館]で讀む。", "としょかん"),
        ("[日暮里]に着いた。", "にっぽり"),
        ("[CPU]が熱い。", "しーぴーゆー"),
        ("[Google]で調べる。", "ぐーぐる"),
        ("[第3四半期]の売上が伸びた。", "だいさんしはんき"),
        ("[四つ葉]のクローバーを探す。", "よつば"),
        ("りんごを[三つ]購入した。", "みっつ"),
        ("結果は[11/3]に発表する。", "じゅういちがつ/みっか"),
        ("[2031-05-08]に入社した。", "にせんさんじゅういちねん-ごがつ-ようか"),
        ("[2031.5.8]に入社した。", "にせんさんじゅういちねんごがつようか"),
        ("版は[2.10.4]です。", "にてんじゅってんよん"),
        ("[一日中]雨だった。", "いちにちじゅう"),
        ("ここは[一年中]観光客が多い。", "いちねんじゅう"),
        ("[1日中止]になった。", "いちにちちゅうし"),
        ("気温は[-8]度だった。", "まいなすはち"),
        ("We will [leave] at noon.", "leave"),
    ],
)
def test_in_sentences(analyzer, marked, expected):
    assert read(analyzer, marked) == expected


def test_odd_surfaces_have_candidates():
    rng = random.Random(0)
    for _ in range(500):
        surface = "".join(
            rng.choices("一二十何数万〇々ヶ人日分生學𠮷龥01.,/aZéーっあカ(笑 ", k=rng.choice([1, 2, 3, 4, 60]))
        )
        found = readings.candidates(surface, {})
        assert 0 < len(found) <= readings.MAX_CANDIDATES
        assert all(candidate.reading for candidate in found), surface
