"""Mentions, chains and events. The analyses are written out here, so that no model decides the outcome."""

import csv
import io
import json

import pytest
from analyses import NEWS, build
from conftest import TEXT, run

from kwja.formats import events
from kwja.formats.jsonl import to_json
from kwja.formats.tree import to_tree
from kwja.meaning.outline import Outline


def table(document):
    return [(event.lemma, {case: event.name(case) for case in event.arguments}) for event in Outline(document).events]


def test_arguments_are_named_by_their_chains():
    assert table(build(NEWS)) == [
        ("逮捕する", {"ガ": "警視庁", "ヲ": "山田太郎容疑者"}),
        ("認める", {"ガ": "山田太郎容疑者", "ヲ": "容疑"}),
        ("逃げる", {"ガ": "山田太郎容疑者", "ヘ": "大阪"}),
    ]


def test_an_argument_has_its_mention_and_says_whether_it_was_omitted():
    document = build(NEWS)
    arrest, denial, flight = Outline(document).events
    (overt,), (omitted,) = denial.arguments["ガ"], flight.arguments["ガ"]
    assert (overt.mention.text, overt.omitted, omitted.omitted) == ("山田容疑者", False, True)
    assert document.text[overt.mention.start : overt.mention.end] == "山田容疑者"
    assert (arrest.text, arrest.tense, arrest.negated) == ("逮捕した", "past", False)
    assert (denial.text, denial.tense, denial.negated) == ("認めていない", "non-past", True)


def test_a_name_and_its_title_are_one_mention_and_parts_of_compounds_make_no_chain():
    (chain,) = Outline(build(NEWS)).chains
    assert (chain.name, chain.label) == ("山田太郎容疑者", "PERSON")
    assert [mention.text for mention in chain.mentions] == ["山田太郎容疑者", "山田容疑者"]


def test_a_name_beats_the_pronoun_and_the_noun_before_it():
    document = build("""
        彼 は/副助詞 | 3 体言
        社員 の/接続助詞 | 2 体言 =:0
        花子/人名 と/格助詞 | 3 体言 =:1 NE:PERSON:花子
        話す/動詞 | - 用言:動 ガ:0
    """)
    assert [chain.name for chain in Outline(document).chains] == ["花子"]


def test_a_case_lists_all_conjuncts_unless_the_predicate_is_within_one():
    document = build("""
        猫 と/格助詞 | 2P 体言
        走る/動詞 | 2 用言:動 ガ:2
        犬 、/読点 | 3P 体言
        鳥 が/格助詞 | 4 体言
        いる/動詞 | - 用言:動 ガ:3
    """)
    assert table(document) == [("走る", {"ガ": "犬"}), ("いる", {"ガ": "猫、犬、鳥"})]


def test_a_quotation_and_a_formal_noun_stand_for_their_clauses():
    document = build("""
        雨 が/格助詞 | 1 体言
        降る/動詞 | 2 用言:動 ガ:0
        こと/形式名詞 を/格助詞 | 5 体言
        「/括弧始 ^僕 は/副助詞 | 4 体言
        困る/動詞 。/句点 」/括弧終 と/格助詞 | 5 用言:動 ガ:3
        嘆く/動詞 | - 用言:動 ガ:著者 ヲ:2 ト:4
    """)
    assert table(document)[-1] == ("嘆く", {"ガ": "著者", "ヲ": "雨が降ること", "ト": "僕は困る"})


@pytest.mark.parametrize(
    ("words", "features", "expected"),
    [
        ("褒め/動詞/褒める られた/動詞性接尾辞/られる", "用言:動", ("褒める", "passive", False)),
        ("読ま/動詞/読む せ/動詞性接尾辞/せる られる/動詞性接尾辞", "用言:動", ("読む", "causative-passive", False)),
        ("貸して/動詞/貸す もらう/動詞性接尾辞", "用言:動", ("貸す", "receptive", False)),
        (
            "ご/名詞接頭辞 ^説明/サ変名詞 さ/動詞/する せて/動詞性接尾辞/せる いただく/動詞性接尾辞",
            "用言:動",
            ("説明する", "active", False),
        ),
        ("学生 で/判定詞/だ ない/形容詞性述語接尾辞", "用言:判 体言 否定表現", ("学生だ", "active", True)),
        (
            "行か/動詞/行く ざる/助動詞/ぬ を/格助詞 得/動詞/得る ない/形容詞性述語接尾辞",
            "用言:動 否定表現 モダリティ-評価:強",
            ("行く", "active", False),
        ),
    ],
)
def test_lemma_voice_and_negation(words, features, expected):
    (event,) = Outline(build(f"{words} | - {features} ガ:著者")).events
    assert (event.lemma, event.voice, event.negated) == expected


def test_mentions_cover_their_targets_and_chains_keep_to_the_links(golds):
    for document in golds:
        outline = Outline(document)
        for unit in document.base_phrases:
            mention = outline.mention(unit)
            assert unit.head in mention.words
            assert document.text[mention.start : mention.end] == mention.text
            for link in unit.links:
                if link.label == "=" and not isinstance(link.target, str):
                    assert outline.chain(unit) is outline.chain(link.target)
        assert all(chain.name in [mention.text for mention in chain.mentions] for chain in outline.chains)


def test_output_grows_linearly_in_an_endless_sentence():
    def size(count):
        lines = [f"言う/動詞 と/格助詞 | {at + 1} 用言:動 ガ:著者 ト:{max(at - 1, 0)}" for at in range(count)]
        document = build("\n".join([*lines, "言う/動詞 | - 用言:動"]))
        return len(to_json(document)) + len(events.to_events(document))

    assert size(2000) < 2.2 * size(1000)


def test_jsonl_adds_fields_and_keeps_the_users_own():
    document = build(NEWS)
    document.fields = {"events": 1, "input_events": 2, "chains": 3}
    record = json.loads(to_json(document))
    assert (record["input_input_events"], record["input_events"], record["input_chains"]) == (1, 2, 3)
    (subject,) = record["events"][2]["arguments"]["ガ"]
    assert subject["omitted"]
    assert subject["mention"] in record["chains"][subject["chain"]]["mentions"]
    assert record["sentences"][0]["base_phrases"][-1]["arguments"][0]["mention"]["text"] == "警視庁"


def test_the_tree_shows_names():
    assert "ガ:警視庁 ヲ:山田太郎容疑者" in to_tree(build(NEWS))


@pytest.mark.parametrize("cell", ["=1+1", "+81", "-5", "@here", "＝A1"])
def test_no_cell_is_a_formula(cell):
    document = build(f"{cell} が/格助詞 | 1 体言\nある/動詞 | - 用言:動 ガ:0")
    document.id = f'{cell},"\r'
    (row,) = csv.DictReader(io.StringIO(events.HEAD[1:] + events.to_events(document)))
    assert (row["document"], row["ガ"], row["sentence"]) == (f"'{cell},\"", f"'{cell}", f"'{cell}がある")


def test_pandas_reads_the_commands_table_and_it_is_what_python_gives(analyzer, tmp_path):
    pandas = pytest.importorskip("pandas")
    texts = [TEXT, "", "雨が降った。"]
    output, _ = run("--output-format", "events", "--filename", write_documents(tmp_path, texts))
    frame = pandas.read_csv(io.BytesIO(output.encode()), keep_default_na=False)
    assert frame["document"].nunique() == 2
    assert list(frame[["start", "lemma", "negated", "ガ"]].itertuples(index=False, name=None)) == [
        (event.start, event.lemma, event.negated, event.name("ガ")) for text in texts for event in analyzer(text).events
    ]


def test_a_long_document_streams_as_one_table_with_offsets_into_the_whole(tmp_path):
    text = "猫が寝た。\n" * 2000
    path = write_documents(tmp_path, [text])
    output, _ = run("--output-format", "events", "--model-size", "tiny", "--jobs", "1", "--filename", path)
    rows = list(csv.DictReader(io.StringIO(output[1:])))
    assert [(int(row["start"]), row["sentence_id"].rpartition("-")[2]) for row in rows] == [
        (6 * number + 2, str(number + 1)) for number in range(2000)
    ]


def write_documents(folder, texts):
    (folder / "a.txt").write_text("\nEOD\n".join(texts), encoding="utf-8")
    return folder / "a.txt"
