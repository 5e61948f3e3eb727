"""Chat, reviews and fiction: the rules, the lexicon's part in decoding, and the rewrites that the models learn from."""

import pickle
import random

import numpy as np
import pytest
from test_properties import check_knp
from test_text import words

from kwja.document import Sentence, Word
from kwja.lexicon import conjugated, grammar
from kwja.tasks import morphology, normalization
from kwja.tasks.base import Window
from kwja.training.data import augment


@pytest.mark.parametrize(
    ("surface", "pos", "conjugation_type", "form", "lemma"),
    [
        ("止まん", "動詞", "子音動詞ラ行", "未然形", "止まる"),
        ("すん", "動詞", "サ変動詞", "基本形", "する"),
        ("らん", "接尾辞", "母音動詞", "未然形", "られる"),
        ("へんかった", "助動詞", "助動詞ぬ型", "タ形", "ぬ"),
        ("言うた", "動詞", "子音動詞ワ行文語音便形", "タ形", "言う"),
        ("ひでえ", "形容詞", "イ形容詞アウオ段", "エ基本形", "ひどい"),
        ("つええ", "形容詞", "イ形容詞アウオ段", "エ基本形", "つよい"),
        ("痛え", "形容詞", "イ形容詞アウオ段", "エ基本形", "痛い"),
        ("だりい", "形容詞", "イ形容詞アウオ段", "エ基本形", "だるい"),
        ("ディスった", "動詞", "子音動詞ラ行", "タ形", "ディスる"),
        ("讀んだ", "動詞", "子音動詞マ行", "タ形", "讀む"),
    ],
)
def test_lemmas_of_spoken_forms(surface, pos, conjugation_type, form, lemma):
    assert conjugated.lemma_of(surface, pos, conjugation_type, form) == lemma
    assert conjugated.is_listed(lemma, pos, conjugation_type)


@pytest.mark.parametrize(
    ("surface", "form", "chosen"),
    [
        ("働いたら", "タ系条件形", "子音動詞カ行"),
        ("浴びたら", "タ系条件形", "母音動詞"),
        ("ぽぬいたら", "タ系条件形", "母音動詞"),
    ],
)
def test_a_conjugation_that_makes_a_word_wins(surface, form, chosen):
    """The model leans to 母音動詞, which stands unless only another type gives a word."""
    outputs = {head.name: np.zeros((1, len(head.labels)), dtype=np.float32) for head in morphology.HEADS}
    for head, label, logit in [
        (morphology.POS, "動詞-*", 20),
        (morphology.FORM, form, 20),
        (morphology.TYPE, "母音動詞", 20),
        (morphology.TYPE, "子音動詞カ行", 15),
    ]:
        outputs[head.name][0, head.index[label]] = logit
    word = Word(surface, standard=surface)
    morphology.decode(Window([Sentence([word])]), outputs)
    assert (word.conjugation_type, word.conjugation_form) == (chosen, form)


@pytest.mark.parametrize(
    "face",
    ["(^_^)", "(*^▽^*)", "＼(^o^)／", "(>_<)", "(´・ω・`)", "(T_T)", "m(__)m", "(￣ー￣)", "(ﾟДﾟ)", "（笑）", "^^"],
)
def test_a_face_is_one_word(analyzer, face):
    document = analyzer(f"やっと終わりました{face}")
    assert words(document)[-1] == face
    check_knp(document)


@pytest.mark.parametrize(
    "text", ["条件(a)を見る。", "角(α, β)を測る。", "本当(要確認)らしい。", "中略(...)する。", "符号(+/-)を書く。"]
)
def test_other_parentheses_are_no_face(analyzer, text):
    assert {"(", ")"} <= set(words(analyzer(text)))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [("②15人が来た。", ["②", "15"]), ("答えは10²³だ。", ["10", "²³"]), (f"鍵は{'9071' * 60}だ。", ["9071" * 60])],
)
def test_runs_of_digits(analyzer, text, numbers):
    assert [word for word in words(analyzer(text)) if word.isdigit()] == numbers


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is raining. ", "Take an umbrella! ", "傘は玄関にある。"],
        ["I met Mr. Brown in the U.S. Army. ", "He was kind."],
        ["We can start at ten.\n", "会議室は三階にあり、昼まで予約してあります。"],
        ["Yahoo!天気で予報を見た。"],
        ["Acme Inc. が新製品を出した。"],
    ],
)
def test_english_sentences_and_names(analyzer, sentences):
    assert [each.text for each in analyzer("".join(sentences)).sentences] == [each.strip("\n") for each in sentences]


@pytest.mark.parametrize(
    ("old", "modern"),
    [("思ふ", "思う"), ("ゐた", "いた"), ("やうな", "ような"), ("でせう", "でしょう"), ("待つて", "待って")],
)
def test_old_kana_can_be_normalized(old, modern):
    assert normalization.apply(old, normalization.operations_for(old, modern)) == modern


def test_rewritten_documents_stay_well_formed(golds):
    rng, forms = random.Random(0), set()
    for stored in list(map(pickle.dumps, golds)) * 150:
        document = pickle.loads(stored)
        augment.rewrite(document, rng, colloquial_share=0.5)
        units = document.base_phrases
        assert document.words == [word for unit in units for word in unit.words]
        assert all(unit.head in unit.words for unit in units)
        assert all(isinstance(link.target, str) or link.target in units for unit in units for link in unit.links)
        for sentence in document.sentences:
            for entity in sentence.entities:
                assert sentence.words[sentence.words.index(entity.words[0]) :][: len(entity.words)] == entity.words
        for unit in units:
            for word in unit.words:
                assert normalization.operations_for(word.text, word.standard)
                if word.conjugation_type != "*":
                    assert grammar.fits(word.standard, word.conjugation_type, word.conjugation_form)
                    forms.add(word.conjugation_form)
            if unit.head.conjugation_form == "命令形":
                assert unit.has("モダリティ-命令", "モダリティ-依頼Ａ")
                assert not unit.has("時制")
            if any(word.text in ("へん", "ひん") for word in unit.words):
                assert unit.has("否定表現")
    assert {"命令形", "タ系連用チャ形", "タ接連用形", "エ基本形"} <= forms
