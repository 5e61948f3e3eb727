"""The spaCy pipeline."""

import conllu
import pytest
from analyses import NEWS, build
from conftest import TEXT
from hypothesis import given, settings
from test_properties import TEXTS

import kwja

spacy = pytest.importorskip("spacy")


@pytest.fixture(scope="module")
def nlp():
    return kwja.load_spacy(model_size="tiny", threads=1)


@pytest.fixture(scope="module")
def tiny():
    return kwja.Analyzer(model_size="tiny", threads=1)


def analysis(lines):
    document = build(lines)
    return kwja.Analysis(document.text, sentences=document.sentences)


def test_pipe_gives_what_calls_do(nlp, texts):
    docs = list(nlp.pipe([*texts, ""]))
    assert [doc.text for doc in docs] == [*texts, ""]
    assert [doc.to_json() for doc in docs] == [nlp(text).to_json() for text in [*texts, ""]]


def test_matcher(nlp):
    matcher = spacy.matcher.Matcher(nlp.vocab)
    matcher.add("loan", [[{"DEP": "obj"}, {"POS": "ADP"}, {"LEMMA": "借りる"}]])
    assert [span.text for span in matcher(nlp(TEXT), as_spans=True)] == ["本を借りた"]


def test_displacy():
    doc = analysis(NEWS).to_spacy()
    assert "nsubj" in spacy.displacy.render(doc, style="dep", jupyter=False)
    assert "PERSON" in spacy.displacy.render(doc, style="ent", jupyter=False)


def test_docbin_keeps_chains_and_arguments():
    original = analysis(NEWS).to_spacy()
    stored = spacy.tokens.DocBin(docs=[original], store_user_data=True).to_bytes()
    (doc,) = spacy.tokens.DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.vocab.Vocab())
    assert doc.to_json() == original.to_json()
    (flight,) = [token for token in doc if token.lemma_ == "逃げる"]
    (subject,) = flight._.arguments["ガ"]
    assert (subject["omitted"], doc[subject["start"] : subject["end"]].text) == (True, "山田容疑者")
    chain = doc.spans[subject["chain"]]
    assert (chain.attrs["name"], [span.text for span in chain]) == ("山田太郎容疑者", ["山田太郎容疑者", "山田容疑者"])
    assert flight._.event["tense"] == "past"
    assert doc[0]._.arguments == {}
    assert doc[3].morph.get("Reading") == ["ヤマダ"]


def test_a_saved_pipeline_loads(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT).to_json() == nlp(TEXT).to_json()


def test_it_needs_the_task_word():
    with pytest.raises(kwja.OptionError, match="task word"):
        kwja.load_spacy(tasks="char")


def test_corrected_words_keep_the_users_text():
    document = analysis("猫 が/格助詞 | 1 体言\n寝た/動詞/寝る | - 用言:動 ガ:0")
    cat, particle, _ = document.words
    document.text = "猫猫根た"
    cat.end, particle.start, particle.end = 1, 2, 2  # the second 猫 was deleted, and が inserted
    doc = document.to_spacy()
    assert [(token.text, token.norm_, token.head.i) for token in doc] == [
        ("猫", "猫", 2),
        ("猫", "猫", 0),
        ("根た", "寝た", 2),
    ]


@settings(max_examples=80)
@given(TEXTS)
def test_any_text_comes_back_with_the_arcs_of_conllu(tiny, text):
    document = tiny(text)
    doc = document.to_spacy()
    assert doc.text == text
    tokens = {token.idx: token for token in doc}
    sentences = conllu.parse(document.write("conllu"))
    for rows in sentences:
        own = [tokens[int(row["misc"]["TokenRange"].partition(":")[0])] for row in rows]
        assert [(token.pos_, token.dep_.lower(), token.head) for token in own] == [
            (row["upos"], row["deprel"], own[row["head"] - 1] if row["head"] else token)
            for row, token in zip(rows, own, strict=True)
        ]
    assert not sentences or len(list(doc.sents)) == len(sentences)
    assert [(span.start_char, span.end_char, span.label_) for span in doc.ents] == [
        (entity.start, entity.end, entity.label) for entity in document.entities
    ]
