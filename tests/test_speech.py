import json

import pytest

from kwja.document import Word
from kwja.lexicon import kanji


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("食べる", "たべる", "食[た]べる"),
        ("取り扱い", "とりあつかい", "取[と]り扱[あつか]い"),
        ("お茶", "おちゃ", "お茶[ちゃ]"),
        ("大人しい", "おとなしい", "大人[おとな]しい"),
        ("可愛い", "かわいい", "可愛[かわい]い"),
        ("言い合い", "いいあい", "言[い]い合[あ]い"),
        ("物の怪", "もののけ", "物[もの]の怪[け]"),
        ("消しゴム", "けしごむ", "消[け]しゴム"),
        ("缶ﾋﾞｰﾙ", "かんびーる", "缶[かん]ﾋﾞｰﾙ"),
        ("葛\U000e0100飾", "かつしか", "葛\U000e0100飾[かつしか]"),
        ("凄ーい", "すごい", "凄[すご]ーい"),
        ("Tシャツ", "てぃーしゃつ", "T[てぃー]シャツ"),
        ("2024", "にせんにじゅうよん", "2024[にせんにじゅうよん]"),
        ("推し活", "ふぁん", "推し活[ふぁん]"),
        ("コーヒー", "こーひー", "コーヒー"),
        ("ｑｗｅ", "qwe", "ｑｗｅ"),
        ("。", "。", "。"),
    ],
)
def test_ruby(text, reading, expected):
    pieces = Word(text, reading=reading).ruby
    assert "".join(piece.text + f"[{piece.reading}]" * bool(piece.reading) for piece in pieces) == expected


@pytest.mark.parametrize(
    "row",
    [
        "は は 助詞 * * ワ",
        "へ へ 助詞 * * エ",
        "を を 助詞 * * オ",
        "葉 は 名詞 * * ハ",
        "または または 助詞 * * マタワ",
        "こんにちは こんにちは 感動詞 * * コンニチワ",
        "あはは あはは 感動詞 * * アハハ",
        "東京 とうきょう 名詞 * * トーキョー",
        "先生 せんせい 名詞 * * センセー",
        "今日 きょう 名詞 * * キョー",
        "子牛 こうし 名詞 * * コウシ",
        "場合 ばあい 名詞 * * バアイ",
        "鼻血 はなぢ 名詞 * * ハナジ",
        "大きい おおきい 形容詞 イ形容詞イ段 基本形 オーキー",
        "思う おもう 動詞 子音動詞ワ行 基本形 オモウ",
        "思ふ おもふ 動詞 子音動詞ワ行 基本形 オモウ",
        "思おう おもおう 動詞 子音動詞ワ行 意志形 オモオー",
        "言う いう 動詞 子音動詞ワ行 基本形 ユー",
        "招いて まねいて 動詞 子音動詞カ行 タ系連用テ形 マネイテ",
        "、 、 特殊 * * 、",
    ],
)
def test_pronunciation(row):
    text, reading, pos, conjugation_type, form, expected = row.split()
    word = Word(text, reading=reading, pos=pos, conjugation_type=conjugation_type, conjugation_form=form)
    assert word.pronunciation == expected


def test_alignment_follows_sound_changes():
    assert kanji.align("學校", "がっこう") == ("がっ", "こう")
    assert kanji.align("人々", "ひとびと") == ("ひと", "びと")
    assert kanji.align("食べる", "のむ") is None


def test_jsonl_has_both(analyzer):
    document = analyzer("猫は 東京へ行く。")
    words = [word for sentence in json.loads(document.to_json())["sentences"] for word in sentence["words"]]
    assert "".join(word["pronunciation"] for word in words) == "ネコワ トーキョーエイク。"
    assert "".join(piece["text"] for word in words for piece in word["ruby"]) == document.text
    assert words[-2]["ruby"] == [{"text": "行", "reading": "い"}, {"text": "く", "reading": ""}]
