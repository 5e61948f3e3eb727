"""The Python interface and user dictionaries."""

import copy
import json
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from conftest import TEXT

import kwja


def test_pipe_equals_single_calls_and_is_lazy(analyzer, texts):
    def endless():
        while True:
            yield from texts

    for text, document in zip(texts, analyzer.pipe(endless()), strict=False):
        assert document.to_json() == analyzer(text, id=document.id).to_json()


def test_pipe_in_processes_equals_pipe(analyzer, texts):
    in_processes, in_threads = (analyzer.pipe(texts * 8, processes=count) for count in (2, 1))
    assert [each.to_json() for each in in_processes] == [each.to_json() for each in in_threads]


def test_pipe_gives_what_it_holds_before_the_users_error(analyzer):
    def failing():
        yield from ("猫だ。", "犬だ。")
        raise KeyError("the user's own")

    stream = analyzer.pipe(failing())
    assert [next(stream).text, next(stream).text] == ["猫だ。", "犬だ。"]
    with pytest.raises(KeyError):
        next(stream)


def test_a_process_pool_maps_an_analyzer(analyzer, texts):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        results = pool.map(analyzer, texts, chunksize=1)
    assert [result.to_json() for result in results] == [analyzer(text).to_json() for text in texts]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda document: pickle.loads(pickle.dumps(document))])
def test_a_long_chain_of_base_phrases_is_copied(analyzer, duplicate):
    document = analyzer("猫が寝て、" * 200 + TEXT)
    for unit, following in pairwise(document.sentences[0].base_phrases):
        unit.parent = following
    expected, other = document.to_json(), duplicate(document)
    assert other.to_json() == document.to_json() == expected
    assert len(document.events) == len(duplicate(document).events)  # with what is cached by now
    assert set(other.words).isdisjoint(document.words)


def test_threads_share_an_analyzer(analyzer, texts):
    def both(text):
        document = analyzer(text)
        return document.to_knp(), [morpheme.index for morpheme in document.to_rhoknp().morphemes]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(both, texts * 10)) == list(map(both, texts)) * 10


def test_json_holds_every_layer(analyzer):
    text = " 雨が降ったので、太郎は家にいた。\n彼は本を読んだ。"
    document = json.loads(analyzer(text).to_json())
    first, second = document["sentences"]
    assert all(text[word["start"] : word["end"]] == word["text"] for word in first["words"] + second["words"])
    assert [(entity["label"], entity["text"]) for entity in first["entities"]] == [("PERSON", "太郎")]
    assert [phrase["text"] for phrase in second["phrases"]] == ["彼は", "本を", "読んだ。"]
    assert {argument["label"] for argument in second["base_phrases"][-1]["arguments"]} == {"ガ", "ヲ"}
    assert document["coreference_chains"] == [[{"sentence": 0, "base_phrase": 2}, {"sentence": 1, "base_phrase": 0}]]
    assert document["discourse_relations"][0]["label"] == "原因・理由"


def test_a_notebook_gets_a_picture(analyzer):
    assert '<ruby>太郎<rt data-kana="たろう">' in analyzer(TEXT)._repr_html_()


def test_errors(analyzer):
    with pytest.raises(kwja.OptionError, match="huge"):
        kwja.Analyzer(model_size="huge")
    with pytest.raises(kwja.OptionError, match="word"):
        kwja.Analyzer(tasks="char")(TEXT).to_knp()
    stream = analyzer.pipe([TEXT, "\ud800"])
    assert next(stream).text == TEXT
    with pytest.raises(kwja.InputError, match="Unicode"):
        next(stream)


@pytest.mark.parametrize(
    "content",
    [
        "京都大学,キョウダイ,地名,京大,LOCATION\nAI,あい\n".encode(),
        "表層形,読み,品詞,原形,固有表現\r\n京都大学,きょうだい,名詞-地名,京大,location\r\n,,,,\r\nＡＩ,あい,,,\r\n".encode(
            "cp932"
        ),
        "用語集\n\nreading\tsurface\tentity\tlemma\tpos\nきょうだい\t京都大学\tLOCATION\t京大\t地名\nあい\tAI\n".encode(
            "utf-16"
        ),
    ],
)
def test_user_dictionary(tmp_path, content):
    (tmp_path / "words.csv").write_bytes(content)
    document = kwja.Analyzer(user_dict=tmp_path / "words.csv")("京都大学でAIがMAILを書く。")
    own = document.words[0]
    assert (own.text, own.reading, own.subpos, own.lemma) == ("京都大学", "きょうだい", "地名", "京大")
    assert (document.entities[0].label, document.entities[0].text) == ("LOCATION", "京都大学")
    assert [word.reading == "あい" for word in document.words if word.text in ("AI", "MAIL")] == [True, False]
    assert document.to_rhoknp().text == document.text


@pytest.mark.parametrize(
    ("row", "cause"), [("犬", "reading"), ("犬,いぬ,noun", "noun"), ("犬,いぬ,,,DOG", "DOG"), ("a b,え", "blank")]
)
def test_a_bad_user_dictionary_names_the_line(tmp_path, row, cause):
    (tmp_path / "words.csv").write_text(f"猫,ねこ\n{row}\n", encoding="utf-8")
    with pytest.raises(kwja.InputError, match=f"line 2: .*{cause}"):
        kwja.Analyzer(model_size="tiny", user_dict=tmp_path / "words.csv")
