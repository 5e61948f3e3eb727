"""Text as users write it, on the bundled models."""

import unicodedata

import pytest
from conftest import TEXT
from test_properties import check_knp, check_structure

import kwja
from kwja.features.word_windows import WHOLE_PARAGRAPH, window_spans


def words(document):
    return [word.text for word in document.words]


def tags(document):
    return [(word.reading, word.pos, word.subpos) for word in document.words if word.pos != "特殊"]


def test_a_full_analysis(analyzer):
    parsed = analyzer(TEXT).to_rhoknp()
    assert [(entity.category.value, entity.text) for entity in parsed.named_entities] == [
        ("PERSON", "太郎"),
        ("ORGANIZATION", "京都大学"),
    ]
    assert [clause.text for clause in parsed.clauses] == ["太郎は京都大学に行った。", "彼は図書館で本を借りた。"]
    borrowed = parsed.base_phrases[-1].pas
    assert [argument.base_phrase.text for argument in borrowed.get_arguments("ヲ")] == ["本を"]
    assert [unit.text for unit in parsed.sentences[1].base_phrases[0].get_coreferents()] == ["太郎は"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["会場は   二階です。"],
        ["重さは5\xa0kgだった。 ", "箱は軽かった。"],
        ["母は「もう遅い。早く寝なさい。」と言って電気を消した。"],
        ["詳細は https://example.com/a_b?x=1&y=2#top を見てください。"],
        ["看板に Do not enter. と書いてあった。"],
        ["ゆうやけ組。の新曲が来月出る。"],
        ["㍿みどり商会と㈱あおば工業が提携した。"],
        ["電池がすぐ切れた"],
        ["!!"],
        ["値は三．五で，設定.jsonに書く．", "彼は帰った．", "雨だった．"],
        ["EOD"],
        ["本研究では，新しい手法を提案する．", "実験により，その有効性を確かめた．"],
    ],
)
def test_sentences_within_a_line(analyzer, sentences):
    assert [sentence.text for sentence in analyzer("".join(sentences)).sentences] == sentences


@pytest.mark.parametrize(
    "text",
    [
        "品名\t数量\nりんご\t12\nみかん\t8",
        "# 今日の予定\n午後に歯医者へ行く。",
        "# S-ID:memo-7\n鍵を忘れた。",
        "* 卵を割る\n* 砂糖を混ぜる",
        "撮影を終えた。\nEOS\n機材を片づけた。",
        "返信はEODまでにお願いします。\nＥＯＤ\n以上です。",
        "荷物が届いた。\r\n箱を開けた。\r\n",
        "利用上の注意\n\n館内での飲食はできません。",
        "新しい図書館の利用上の注意\n館内での飲食と携帯電話での通話はご遠慮ください。",
        "前半が終わる\u2028後半が始まる\f表紙に戻る",
    ],
)
def test_each_of_these_lines_is_a_sentence(analyzer, text):
    document = analyzer(text)
    assert [sentence.text for sentence in document.sentences] == [line for line in text.splitlines() if line]
    check_knp(document)


def test_an_unclosed_bracket_ends_with_its_paragraph(analyzer):
    document = analyzer("「まだ来ない。どうしたんだろう。\n\n駅は静かだった。雨が降り出した。")
    assert [sentence.text for sentence in document.sentences[-2:]] == ["駅は静かだった。", "雨が降り出した。"]


@pytest.mark.parametrize("width", [10, 11, 13, 17, 20])
def test_hard_wraps_change_nothing(analyzer, width):
    text = "市は来年の春から図書館の開館時間を延長すると発表した。利用者の要望に応えるためだという。"
    wrapped = "\n".join(text[start : start + width] for start in range(0, len(text), width))
    assert analyzer(wrapped, id="a").to_knp() == analyzer(text, id="a").to_knp()


def test_wrapped_english_does_not_fuse(analyzer):
    assert {"quick", "brown"} <= set(
        words(analyzer("彼が繰り返し練習した文は the quick\nbrown fox というものだったらしい。"))
    )


def test_sentences_by_line():
    document = kwja.Analyzer(tasks="char", sentences="line")("雨だ。風も強い。\n市は来年の春から図書\n館を開く。")
    assert [sentence.text for sentence in document.sentences] == [
        "雨だ。風も強い。",
        "市は来年の春から図書",
        "館を開く。",
    ]


@pytest.mark.parametrize(
    ("text", "own_words"),
    [
        ("新しい ノート を 三冊 買った。", [" "] * 4),
        ("３　鍋に水を入れて沸かす。", ["３", "　", "鍋"]),
        ("品名\t数量", ["品名", "\t", "数量"]),
        ('店員は"在庫なし"と答えた。', ['"', '"']),
        ("<b>は太字のタグで、それを</b>で閉じる。", ["<", ">", "<", ">"]),
        ("設定は C:\\temp\\ にあり、区切りは \\t と書く。", ["\\"] * 3),
        ("@受付 明日は何時に開きますか", ["@"]),
        ("合格した🎉🎉明日は休む😴", ["🎉", "🎉", "😴"]),
        ("家族👨‍👩‍👧‍👦で海へ行った。", ["👨‍👩‍👧‍👦"]),
        ("𩸽を焦がして𠮟られた。", ["𩸽", "𠮟ら"]),
        ("①は５㎡で、ええと…まあ……いいか。", ["①", "㎡"]),
        ("店で감사합니다と言ったら、谢谢と返された。", ["감사합니다", "谢谢"]),
        ("また明日(^ ^)/ 気をつけてね", [" ", " "]),
        ("。。。、「」()・・・", ["「", "」"]),
    ],
)
def test_surfaces_stay_as_written(analyzer, text, own_words):
    document = analyzer(text)
    check_knp(document)
    assert [text[word.start : word.end] for word in document.words] == words(document)
    assert "".join(words(document)) == text
    assert [word for word in words(document) if word in own_words] == own_words
    assert all(word.reading and "<unk>" not in word.reading for word in document.words)


@pytest.mark.parametrize("text", ["", " 　\n\t\n", "\ufeff", "\x00"])
def test_nothing_gives_no_sentence(analyzer, text):
    assert analyzer(text).to_knp() == ""


@pytest.mark.parametrize(
    ("odd", "plain"),
    [
        ("葛\U000e0100飾区の図書館へ行った。", "葛飾区の図書館へ行った。"),
        (
            unicodedata.normalize("NFD", "学校でパンとゼリーを食べながら話した。"),
            "学校でパンとゼリーを食べながら話した。",
        ),
        ("ｺﾝﾋﾞﾆでﾊﾟﾝとｺｰﾋｰを買った｡", "コンビニでパンとコーヒーを買った。"),
        ("本を２，９８０円で買った。", "本を2,980円で買った。"),
        ("警告\x07が\x00出て\x1b止まった。", "警告が出て止まった。"),
        ("\ufeff会議は十時に始まる。", "会議は十時に始まる。"),
        ("表\u200b紙に戻る", "表紙に戻る"),
    ],
)
def test_spellings_that_mean_the_same(analyzer, odd, plain):
    ours, expected = analyzer(odd), analyzer(plain)
    assert tags(ours) == tags(expected)
    assert [entity.label for entity in ours.entities] == [entity.label for entity in expected.entities]
    assert all(odd[word.start] == word.text[0] and odd[word.end - 1] == word.text[-1] for word in ours.words)
    assert not set("\x00\x07\x1b\ufeff\u200b") & set(ours.to_knp())


@pytest.mark.parametrize(
    ("text", "surface", "lemma"),
    [
        ("この景色、すごーーい！", "すごーーい", "すごい"),
        ("今日はねむいよぉ〜〜〜", "ねむい", "ねむい"),
        ("この店のパンはすごーくおいしい。", "すごーく", "すごい"),
        ("でも水がうめー。", "うめー", "うまい"),
    ],
)
def test_colloquial_adjectives(analyzer, text, surface, lemma):
    assert (surface, "形容詞", lemma) in [(word.text, word.pos, word.lemma) for word in analyzer(text).words]


def test_reading_and_canonical_form(analyzer):
    verb = analyzer("子どもが未来の町を思い描いた。").words[-2]
    assert verb.reading == "おもいえがいた"
    assert "代表表記:思い描く/おもいえがく" in verb.semantics


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("4月1日午前9時に窓口が開く。", ["4月1日", "午前9時"]),
        ("ＵＳＢメモリを２，９８０円で買った。", ["２，９８０円"]),
    ],
)
def test_entities_survive_rhoknp(analyzer, text, entities):
    assert [entity.text for entity in analyzer(text).to_rhoknp().named_entities] == entities


def test_parentheses_leave_their_host_its_arcs(analyzer):
    def arcs(document):
        return {(unit.head.text, unit.parent and unit.parent.head.text) for unit in document.base_phrases}

    inline = analyzer("山田花子（やまだはなこ）は大阪（日本の都市）の会社で働いている。")
    check_knp(inline)
    assert arcs(analyzer("山田花子は大阪の会社で働いている。")) <= arcs(inline)
    assert not any(unit.has("用言") for unit in inline.base_phrases[:-1])


@pytest.mark.parametrize(
    "text",
    [
        "朝早く家を出て駅まで歩き電車に乗って、" * 32 + "やっと着いた。",
        "はい" * 500,
        TEXT * 40,
        "a" * 3000,
        "（注）猫" * 300,
        " あ" * 400,
    ],
)
def test_long_text_is_analysed_to_its_end(analyzer, text):
    document = analyzer(text)
    assert "".join(words(document)) == text.strip()
    check_structure(document)
    assert all(word.pos != "*" for word in document.words)


def test_windows_cover_each_sentence_once_and_reach_back():
    sizes = [(7 * index) % 90 + 5 for index in range(200)]
    spans = list(window_spans(sizes, [0] * 200))
    assert [index for _, first, end in spans for index in range(first, end)] == list(range(200))
    assert all(start < first and sum(sizes[first:end]) <= WHOLE_PARAGRAPH for start, first, end in spans[1:])


def test_a_paragraph_is_a_window_with_its_heading():
    spans = window_spans([10, 100, 100, 60, 60], [0, 1, 1, 2, 2])
    assert [(first, end) for _, first, end in spans] == [(0, 3), (3, 5)]


@pytest.fixture(scope="module")
def corrector():
    return kwja.Analyzer(tasks="typo,char")


def test_typos_are_corrected_with_their_offsets(corrector):
    text = "この機能をを使うと、設定を簡単に変更することできます。"
    document = corrector(text)
    assert document.corrected_text == "この機能を使うと、設定を簡単に変更することができます。"
    assert [(text[edit.start : edit.end], edit.replacement) for edit in document.edits] == [("を", ""), ("", "が")]
    assert [text[word.start : word.end] for word in document.words if word.text == "設定"] == ["設定"]


def test_typos_are_corrected_in_long_text(corrector, texts):
    clean = "".join(f"{text}この機能を使うと便利です。" for text in texts * 4)
    assert corrector(clean.replace("機能を", "機能をを")).corrected_text == clean


@pytest.mark.parametrize(
    "text", [TEXT, "詳しくは https://example.com/機能をを使う を見る。", "`この機能をを使う`と書く。", "teh 1001 cats"]
)
def test_clean_and_protected_text_is_left_alone(corrector, text):
    assert corrector(text).edits == []
