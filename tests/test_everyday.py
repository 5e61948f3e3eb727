"""What the char and word models learn from the rewritten corpora, a case or two of each kind."""

import pytest


@pytest.mark.parametrize(
    ("text", "surface", "lemma"),
    [
        ("さっさと手を洗え！", "洗え", "洗う"),
        ("そこで少し休め。", "休め", "休む"),
        ("皿を割っちゃった。", "割っちゃ", "割る"),
        ("風船が飛んじゃう。", "飛んじゃ", "飛ぶ"),
        ("名前を書いといて。", "書い", "書く"),
        ("咳が止まんない。", "止まん", "止まる"),
        ("勝手に触んなよ。", "触ん", "触る"),
        ("この問題、ひでーな。", "ひでー", "ひどい"),
        ("この部屋広っ！", "広っ", "広い"),
        ("なにこれ、こわっ。", "こわっ", "こわい"),
        ("なんでもいいって返ってきます。", "いい", "いい"),
        ("娘も欲しいってねだる。", "欲しい", "欲しい"),
        ("何時集合だっけ", "っけ", "っけ"),
        ("商売はうまくいっている。", "いって", "いく"),
        ("どーしても食べたい。", "どー", "どう"),
        ("今日は学校へ行かへんで。", "行か", "行く"),
        ("昨日の動画がバズった。", "バズった", "バズる"),
        ("ともだちとかわであそびました。", "あそび", "あそぶ"),
        ("彼は默つて窓の外を見てゐた。", "ゐた", "いる"),
        ("あとは返事を待つしかない。", "待つ", "待つ"),
        ("手が冷えきっていた。", "きって", "きる"),
        ("誰もがさう言ふ。", "言ふ", "言う"),
        ("誰も何も言はなかつた。", "言は", "言う"),
    ],
)
def test_lemmas(analyzer, text, surface, lemma):
    assert (surface, lemma) in [(word.text, word.lemma) for word in analyzer(text).words]


@pytest.mark.parametrize("text", ["読んで損はない。", "体に害はない。", "特殊な値へと変換されます。", "戦うやつね"])
def test_modern_text_is_not_taken_for_old_kana(analyzer, text):
    words = analyzer(text).words
    assert [word.standard for word in words] == [word.text for word in words]
    assert all(word.pos == "助詞" for word in words if word.text[-1] in "はへ")


def test_a_verbs_lemma_goes_with_its_reading(analyzer):
    text = "そこ通ったの？近くに地下鉄が通っている。塾に通っている。帽子を被ってますね。試合で勝ったり負けたりした。"
    verbs = {(word.lemma, word.reading[:2]) for word in analyzer(text).words if word.text[0] in "通被勝"}
    assert verbs == {("通る", "とお"), ("通う", "かよ"), ("被る", "かぶ"), ("勝つ", "かっ")}


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("さっさと手を洗え！", "モダリティ-命令"),
        ("納豆は食べへん。", "否定表現"),
        ("そんな話は聞いてねーよ。", "否定表現"),
        ("咳が止まんない。", "否定表現"),
    ],
)
def test_features(analyzer, text, feature):
    assert feature in analyzer(text).base_phrases[-1].features


@pytest.mark.parametrize(
    ("text", "entity", "label"),
    [
        ("締め切りは2027/3/15です。", "2027/3/15", "DATE"),
        ("契約は2024-09-30に終わった。", "2024-09-30", "DATE"),
        ("納期は２０３１／１２／８です。", "２０３１／１２／８", "DATE"),
        ("電車は7:45に出る。", "7:45", "TIME"),
        ("受付は8:15〜11:45です。", "8:15", "TIME"),
        ("受付は8:15〜11:45です。", "11:45", "TIME"),
        ("日付が変わる0:00で締める。", "0:00", "TIME"),
        ("送料は¥2,500になります。", "¥2,500", "MONEY"),
    ],
)
def test_entities_in_figures(analyzer, text, entity, label):
    assert (entity, label) in [(each.text, each.label) for each in analyzer(text).entities]


@pytest.mark.parametrize("address", ["https://example.com/2021/03/04", "info@mail.example.co.jp"])
def test_an_address_is_one_word_and_no_entity(analyzer, address):
    document = analyzer(f"詳しくは{address}まで。")
    assert address in [word.text for word in document.words]
    assert not document.entities


def test_letters_and_figures_part_only_where_they_may(analyzer):
    names = ["TikTok", "iPhone", "createElement", "3.11.2", "10.0.0.1"]
    words = [word.text for word in analyzer("、".join(names) + "は16:00と1/2カップ。中火で3〜4分炒める。").words]
    assert {*names, "16:00"} <= set(words)
    assert not [word for word in words if len(word) > 1 and word.strip(".:/〜") != word]


@pytest.mark.parametrize("mark", ["(^_^)", "（笑）", "笑"])
def test_a_face_or_a_laugh_is_a_sign(analyzer, mark):
    last = analyzer(f"やっと終わりました{mark}").words[-1]
    assert (last.text, last.pos) == (mark, "特殊")


@pytest.mark.parametrize(
    "marked",
    [
        "レシピとかいっぱいあると思います！",
        "早朝というか深夜ですね",
        "彼は黙った。|……ところで、話は変わる。",
        "高知へ行きたいんですよ私",
        "かしこまりました|洋画と邦画、どちらがお好きですか？",
    ],
)
def test_a_sentence_ends_without_a_mark_only_where_it_can(analyzer, marked):
    assert [sentence.text for sentence in analyzer(marked.replace("|", "")).sentences] == marked.split("|")


def test_a_place_is_no_purpose(analyzer):
    assert not any(unit.has("節-機能疑-目的") for unit in analyzer("太郎は京都大学に行った。").base_phrases)


@pytest.mark.parametrize(
    ("text", "lemma", "subject"),
    [
        ("花子は太郎に本を貸した。彼は喜んだ。", "喜ぶ", "太郎"),
        ("会社の金を横領したとして、警視庁は元社員を逮捕した。", "横領する", "元社員"),
    ],
)
def test_who_did_it(analyzer, text, lemma, subject):
    assert {event.lemma: event.name("ガ") for event in analyzer(text).events}[lemma] == subject
