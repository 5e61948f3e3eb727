"""Continuing from a model: users' own files and classes, what is carried over, and folders of earlier formats."""

import json
import logging
import re

import numpy as np
import pytest
import torch
from conftest import ROOT, SAMPLE, TEXT

import kwja
from kwja.backends.torch import TorchBackend
from kwja.bundle import Bundle
from kwja.catalogue import bundled
from kwja.errors import InputError, OptionError
from kwja.evaluation import report
from kwja.formats.labelled import read_labelled
from kwja.nn.storage import load_weights, stored_tensors
from kwja.options import Options
from kwja.stages.char import CharStage
from kwja.stages.word import WordStage
from kwja.tasks import dependency, registry
from kwja.tasks.heads import OPEN, Head, Inventory
from kwja.training import commands
from kwja.training.losses import Keeping, head_loss
from kwja.training.settings import Settings, load_settings

FORMAT_1 = ROOT / "tests" / "data" / "format-1"
DRUGS = ["ロキソニン", "バファリン", "アムロジピン", "カロナール", "タミフル", "メトホルミン"]
FRAMES = [
    "太郎は毎朝{}を飲んでいる。",
    "医師は花子に{}を処方した。",
    "東京の薬局で{}を買った。",
    "{}の副作用で眠くなった。",
]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def train(folder, corpus, *overrides, job="word", init="tiny"):
    arguments = [f"init={init}", f"corpora=[{corpus}]", f"output={folder / 'モデル'}", "batch_tokens=200", *overrides]
    commands.run(job, arguments)
    return Bundle.open(folder / "モデル")


def scores(*models):
    return report.score_all(Options(models=models), ROOT, "dev", None, False, 1, [SAMPLE])["sample"]


@pytest.fixture(scope="module")
def drug_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("薬")
    records = [
        {"text": frame.format(drug), "entities": [{"start": at, "end": at + len(drug), "label": "DRUG"}]}
        for drug in DRUGS
        for frame in FRAMES
        for at in [frame.index("{")]
    ]
    return train(folder, write_lines(folder / "薬の 例.jsonl", records), "recipe=fine-tune", "steps=300")


def test_a_new_class_is_learnt_and_the_old_skills_stay(drug_model):
    document = kwja.Analyzer(model=drug_model.folder)("太郎は毎朝ワルファリンを飲んでいる。")
    assert {("PERSON", "太郎"), ("DRUG", "ワルファリン")} <= {(each.label, each.text) for each in document.entities}
    for output_format in ("knp", "jsonl", "conllu", "tree", "html"):
        assert "DRUG" in document.write(output_format)
    parsed = document.to_rhoknp()
    assert "DRUG:ワルファリン" in [unit.features.get("NE") for unit in parsed.base_phrases]
    assert "ワルファリン" not in [entity.text for entity in parsed.named_entities]
    before, after = scores(bundled("tiny").folder), scores(drug_model.folder)
    assert [name for name in ("subpos", "ner", "las", "pas") if after[name] < before[name] - 4] == []


def test_a_user_dictionary_takes_the_models_classes(drug_model, tmp_path):
    (tmp_path / "words.csv").write_text("葛根湯,かっこんとう,,,drug", "utf-8")
    document = kwja.Analyzer(model=drug_model.folder, user_dict=tmp_path / "words.csv")("葛根湯だ")
    assert [(entity.label, entity.text) for entity in document.entities] == [("DRUG", "葛根湯")]
    with pytest.raises(InputError, match="not an entity class"):
        kwja.Analyzer(user_dict=tmp_path / "words.csv")


def test_a_new_class_in_knp_leaves_every_other_output_as_it_was(tmp_path, caplog):
    (tmp_path / "own.knp").write_text(SAMPLE.read_text("utf-8").replace("<NE:PERSON:", "<NE:ACTOR:"), "utf-8")
    caplog.set_level(logging.INFO, "kwja")
    model = train(
        tmp_path, tmp_path / "own.knp", "steps=0", "quantize=false", "cohesion=coref-ca", "thresholds.bridging=2"
    )
    assert "B-ACTOR" in caplog.text
    assert re.search("start afresh: .*antecedents", caplog.text)
    assert (model.manifest.thresholds["bridging"], model.manifest.heads["coreference_first"]) == (2, True)
    model.manifest.thresholds = bundled("tiny").manifest.thresholds
    analyses = []
    for bundle in (model, bundled("tiny")):
        CharStage(bundled("char"), TorchBackend(bundled("char"), "cpu"))([document := kwja.Analysis(TEXT)])
        WordStage(bundle, TorchBackend(bundle, "cpu"))([document])
        analyses.append(document.to_knp())
    assert analyses[0] == analyses[1]


@pytest.mark.parametrize(
    "override", ["heads.width=64", "scratch_encoder.hidden_size=64", "vocabulary_size=99", "+keep.typo=1"]
)
def test_a_setting_that_could_have_no_effect_is_refused(tmp_path, override):
    with pytest.raises(OptionError, match=override.partition("=")[0].rpartition(".")[2]):
        train(tmp_path, SAMPLE, override)


def test_another_model_is_imitated_and_blended_in(tmp_path, drug_model):
    model = train(tmp_path, SAMPLE, f"imitate={drug_model.folder}", "blend=0.25", "steps=0", "quantize=false")
    ours, theirs, blended = (load_weights(each)["word.0.weight"] for each in (bundled("tiny"), drug_model, model))
    assert not ours.equal(theirs)
    assert blended.equal(ours.lerp(theirs, 0.25).half())
    with pytest.raises(OptionError, match="imitate=char"):
        train(tmp_path, SAMPLE, "imitate=char")


def test_keep_holds_only_for_the_examples_that_it_is_given_for():
    head, logits = Head("tag", ("a", "b")), torch.tensor([[[2.0, 0.0]], [[2.0, 0.0]]])
    keeping = Keeping(torch.tensor([[[0.0, 50.0]], [[0.0, 50.0]]]), torch.tensor([[0.0], [1.0]]))
    loss = head_loss(head, logits, {"tag.gold": torch.tensor([[[True, False]], [[True, False]]])}, keeping=keeping)
    torch.testing.assert_close(loss, -logits[0, 0].log_softmax(-1).mean())


def test_a_frozen_encoder_and_a_head_of_no_weight_stay_as_they_are(tmp_path):
    model = train(
        tmp_path, SAMPLE, "frozen=true", "frozen_tokens=300", "steps=6", "loss_weights.discourse=0", "quantize=false"
    )
    before, after = load_weights(bundled("tiny")), load_weights(model)
    changed = {name.partition(".")[0] for name in before if not after[name].equal(before[name].half())}
    assert {"arguments", "word"} <= changed
    assert changed.isdisjoint({"encoder", "discourse", "document_pass"})


def test_dev_chooses_the_weights(tmp_path, caplog):
    """Training on wrong labels only does harm, so the first weights are the best."""
    (tmp_path / "wrong.knp").write_text(SAMPLE.read_text("utf-8").replace("普通名詞 1", "地名 4"), "utf-8")
    caplog.set_level(logging.INFO, "kwja")
    rates = ["optimizer.head_lr=0.01", "optimizer.warmup=100", "optimizer.average=8", "frozen=true"]
    model = train(tmp_path, tmp_path / "wrong.knp", f"dev=[{SAMPLE}]", "steps=60", "validations=10", *rates)
    errors = [int(count) for count in re.findall(r"(\d+) errors", caplog.text)]
    assert errors[-1] > errors[0] + 5
    assert model.manifest.scores["sample (dev)"]["subpos"] > 95


def test_a_head_that_saw_no_labels_is_not_listed_and_says_nothing(tmp_path, texts):
    (tmp_path / "own.knp").write_text(re.sub("<(談話関係|NE):[^>]*>", "", SAMPLE.read_text("utf-8")), "utf-8")
    (tmp_path / "own.txt").write_text(TEXT, "utf-8")
    small = ["scratch_encoder.hidden_size=32", "scratch_encoder.num_hidden_layers=1", f"text=[{tmp_path}/own.txt]"]
    model = train(tmp_path, tmp_path / "own.knp", "steps=2", *small, init="null")
    assert model.manifest.untrained == ["entities", "discourse"]
    for document in kwja.Analyzer(model=model.folder).pipe(texts):
        assert not document.entities
        assert not any(unit.discourse for unit in document.base_phrases)


def test_readings_and_links_are_learnt_from_partial_files(tmp_path):
    story = "花子は太郎に本を貸した。翌日に礼を言った。"
    (tmp_path / "readings.tsv").write_text(
        "text\tspans\n" + "小鳥遊が来た。\t0:3:小鳥遊:たかなし\n猫が鳴く。\t0:1:猫:にゃん\n" * 5, "utf-8"
    )
    question = {"kind": "argument", "start": 17, "end": 20, "case": "ガ", "answers": ["本"]}
    write_lines(tmp_path / "links.jsonl", [{"text": story, "entities": [], "questions": [question]}])
    files = [tmp_path / "readings.tsv", tmp_path / "links.jsonl"]
    model = train(tmp_path, ",".join(map(str, files)), "steps=40", "optimizer.warmup=1", "augment=false")
    found = report.score_all(Options(models=(model.folder,)), ROOT, "dev", None, False, 1, files)
    assert found["readings"]["reading"] >= 50
    assert kwja.Analyzer(model=model.folder)("猫が鳴く。").words[0].reading == "にゃん"
    assert found["links"]["links"] == 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "猫", "entities": [{"start": 0, "end": 3, "label": "PET"}]}', "no span of the text"),
        ('{"text": "猫", "entities": [{"start": 0, "end": 1, "label": "a>b"}]}', "no room for the class"),
        ('{"text": "猫", "labels": []}', "expected entities"),
        ("猫", "JSON"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "a.jsonl").write_text(f'{{"text": "犬", "entities": []}}\n{line}\n', "utf-8")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_labelled(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    "target",
    [torch.ones(1, 2, 3, dtype=torch.bool), torch.full((1, 2, 3), OPEN, dtype=torch.uint8), -torch.ones(1, 2, 3)],
)
def test_an_open_answer_gives_no_loss(target):
    head, logits = Head("a", ("x", "y", "z"), multilabel=target.dtype == torch.uint8), torch.randn(1, 2, 3)
    assert head_loss(head, logits, {"a.gold": target}) == 0


def test_a_models_labels_are_its_own():
    inventory = Inventory(registry.HEADS["word"], {dependency.TYPES.name: ["P", "X", "D"]})
    arranged = inventory.arrange({dependency.TYPES.name: np.array([[1.0, 9.0, 2.0]])})[dependency.TYPES.name]
    assert arranged[0, :2].tolist() == [2, 1]
    assert dependency.TYPES.labels[arranged.argmax()] == "D"


def test_japanese_paths_need_no_quotes():
    settings = load_settings("word", ["corpora=[資料/その 1.knp, b.knp]", "output=新しい（試作）"], Settings)
    assert (settings.corpora, settings.output) == (["資料/その 1.knp", "b.knp"], "新しい（試作）")


def test_folders_of_format_1_open(tmp_path, texts):
    """Commit 62d0c9b wrote them, overfitted to the sample. Keep this test through every later format."""
    folders = [FORMAT_1 / name for name in ("word", "char", "typo")]
    assert {json.loads((folder / "manifest.json").read_bytes())["format_version"] for folder in folders} == {1}
    found = scores(*folders)
    assert [name for name in ("sentence", "word", "subpos", "reading", "ner", "las", "pas") if found[name] < 95] == []
    assert kwja.Analyzer(tasks="typo", model=folders)("太郎はは大学に行った。").corrected_text == "太郎は大学に行った。"
    word = Bundle.open(folders[0])
    assert word.manifest.untrained == ["discourse"]
    continued = train(tmp_path, SAMPLE, "steps=0", "frozen=true", "loss_weights.discourse=0", init=folders[0])
    assert continued.manifest.format_version > 1
    assert all(
        tensor.equal(stored_tensors(continued)[name])
        for name, tensor in stored_tensors(word).items()
        if name.startswith("encoder.")
    )
    assert scores(continued.folder)["las"] > 95
