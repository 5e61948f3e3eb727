import pytest

import kwja
from kwja.lexicon import paradigms

ROWS = """surface,reading,pos,lemma,entity
マック,まっく,組織名,,ORGANIZATION
京都,みやこ,地名,,
京都府,きょうとふ,地名,,
はなまる,はなまる,組織名,,
ぽぷる,ぽぷる,動詞,,
ヌモる,ぬもる,,,
ぬめげる,ぬめげる,動詞,,
ぴよい,ぴよい,形容詞,,
ズモだ,ずもだ,形容詞,,
行う,おこなう,動詞,,
捗る,はかどる,動詞,,
捗った,ちょくった,動詞,捗ずる,
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "words.csv"
    path.write_text(ROWS, encoding="utf-8")
    return kwja.Analyzer(user_dict=path)


@pytest.mark.parametrize(
    ("text", "surface", "is_word"),
    [
        ("音量をマックスまで上げた。", "マック", False),
        ("胃にスマックをかけた。", "マック", False),
        ("マッキーとマックへ行った。", "マック", True),
        ("マックポテトを食べた。", "マック", True),
        ("東京都に住んでいる。", "京都", False),
        ("東京都府中市に住んでいる。", "京都府", False),
        ("京都に住んでいる。", "京都", True),
        ("昼ははなまるで食べた。", "はなまる", True),
    ],
)
def test_a_word_is_not_found_inside_others(own, text, surface, is_word):
    assert (surface in [word.text for word in own(text).words]) == is_word


@pytest.mark.parametrize(
    ("text", "surface", "reading", "lemma", "form"),
    [
        ("昨日は一日中ぽぷった。", "ぽぷった", "ぽぷった", "ぽぷる", "タ形"),
        ("今日はぽぷらない。", "ぽぷら", "ぽぷら", "ぽぷる", "未然形"),
        ("ここならぽぷれる。", "ぽぷれる", "ぽぷれる", "ぽぷれる", "基本形"),
        ("猫がヌモっている。", "ヌモって", "ぬもって", "ヌモる", "タ系連用テ形"),
        ("床がぬめげたら拭く。", "ぬめげたら", "ぬめげたら", "ぬめげる", "タ系条件形"),
        ("あの歌はぴよかった。", "ぴよかった", "ぴよかった", "ぴよい", "タ形"),
        ("とてもズモな部屋だ。", "ズモな", "ずもな", "ズモだ", "ダ列基本連体形"),
        ("駅まで歩いて行った。", "行った", "いった", "行く", "タ形"),
        ("調査を行った。", "行った", "おこなった", "行う", "タ形"),
        ("仕事が捗った。", "捗った", "ちょくった", "捗ずる", "タ形"),
    ],
)
def test_one_row_covers_all_forms(own, text, surface, reading, lemma, form):
    found = [(word.text, word.reading, word.lemma, word.conjugation_form) for word in own(text).words]
    assert (surface, reading, lemma, form) in found


@pytest.mark.parametrize(
    ("surface", "pos"), [("ひかる", "名詞"), ("ぽぷる", None), ("ぽぷった", "動詞"), ("あおい", None)]
)
def test_other_rows_do_not_conjugate(surface, pos):
    assert not list(paradigms.forms(surface, surface, pos))
