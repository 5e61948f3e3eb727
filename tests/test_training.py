"""Real trainings on a few sentences: overfit, export, reload."""

import json
import logging
import re
import shutil
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLE, run
from transformers import DebertaV2Config, DebertaV2ForMaskedLM, PreTrainedTokenizerFast

import kwja
from kwja.bundle import Bundle
from kwja.catalogue import bundled
from kwja.evaluation import report
from kwja.features.vocabulary import make_tokenizer
from kwja.formats.gold import gold_document, inline_parentheses, read_blocks
from kwja.nn.storage import load_weights
from kwja.options import Options
from kwja.tasks import discourse, registry
from kwja.training import commands, fit
from kwja.training.modules import BaseModule

SMALL = [f"scratch_encoder.{setting}" for setting in ("hidden_size=64", "num_hidden_layers=2", "intermediate_size=256")]
QUICK = [
    "optimizer.lr=3e-3",
    "optimizer.head_lr=3e-3",
    "optimizer.warmup=10",
    "batch_tokens=200",
    "++encoder.hidden_dropout_prob=0",
]
UNVALIDATED = ["dev=[]"]
WORD_HEADS = ["heads.width=128", "heads.pair_width=32", "heads.rank=16"]
PAIRS = [
    ("太郎はは大学に行った。", "太郎は大学に行った。"),
    ("本借りた。", "本を借りた。"),
    ("飴が降った。", "雨が降った。"),
]


@pytest.fixture
def data(tmp_path, texts, golds):
    for name in ("corpora/own", "text", "typo"):
        (tmp_path / name).mkdir(parents=True)
    for split in ("train", "dev"):
        shutil.copy(SAMPLE, tmp_path / f"corpora/own/{split}.knp")
    (tmp_path / "text/own.txt").write_text("\n\n".join([*texts, "飴"]), encoding="utf-8")
    lines = [json.dumps({"page": "b", "pre_text": wrong, "post_text": right}) for wrong, right in PAIRS]
    (tmp_path / "typo/train.jsonl").write_text("\n".join(lines))
    (tmp_path / "discourse").mkdir()
    (tmp_path / "discourse/dev.own.id").write_text("\n".join(gold.id for gold in golds if discourse.marked(gold)))
    return tmp_path


def train(job, data, *overrides, output="model"):
    commands.run(
        job, [f"data={data}", f"output={data / output}", *UNVALIDATED * (job not in ("draft", "label")), *overrides]
    )
    return data / output


def scores(data, *models):
    return report.score_all(Options(models=models), data, "dev", None, False, 1)["own"]


def test_char_overfits(data):
    found = scores(data, train("char", data, *SMALL, *QUICK, "steps=100", "augment=false"))
    assert (found["sentence"], found["word"], found["normalization"]) == (100, 100, 100)


def test_word_overfits(data):
    options = ["init=null", "steps=200", "augment=false", "token_dropout=0", "cohesion=coref-ca"]
    found = scores(data, train("word", data, *SMALL, *QUICK, *WORD_HEADS, *options))
    for name in (
        "bridging",
        "discourse_own",
        "subpos",
        "conjugation_form",
        "reading",
        "word_features",
        "ner",
        "phrase_features",
        "las",
        "pas",
        "coreference",
    ):
        assert found[name] > 95, found


def test_typo_overfits(data):
    model = train(
        "typo",
        data,
        *SMALL,
        *QUICK,
        "steps=150",
        "pair_share=1",
        f"typo_pairs=[{data}/typo/train.jsonl]",
        "loss_weights.replacement=1",
        "loss_weights.insertion=1",
    )
    analyzer = kwja.Analyzer(tasks="typo", model=model)
    assert [analyzer(text).corrected_text for pair in PAIRS for text in pair] == [
        right for _, right in PAIRS for _ in range(2)
    ]


def test_the_command_fine_tunes_and_evaluates(data):
    model = data / "model"
    run(
        "train",
        "word",
        f"data={data}",
        f"output={model}",
        "recipe=fine-tune",
        f"init={bundled('tiny').folder}",
        "steps=2",
        "batch_tokens=200",
    )
    manifest = Bundle.open(model).manifest
    assert manifest.scores["own (dev)"]["las"] > 80
    output, _ = run("evaluate", "--data", data, "--model", model, "--tasks", "char,word", "--json")
    assert json.loads(output)["own, end to end"]["las"] > 80
    assert "nonsense" in run("train", "word", "nonsense=1", status=2)[1]


def test_an_untrained_head_is_not_written(data, texts):
    model = train("word", data, *SMALL, *QUICK, *WORD_HEADS, "init=null", "steps=40", "cohesion=base")
    labels = {
        link.label for text in texts for unit in kwja.Analyzer(model=model)(text).base_phrases for link in unit.links
    }
    assert "ガ" in labels
    assert not labels & {"=", "ノ"}


def test_an_interrupted_run_resumes(data, monkeypatch, caplog):
    advance = BaseModule._advance

    def die_at_step_six(module):
        advance(module)
        if module.steps == 6:
            raise RuntimeError("killed")

    monkeypatch.setattr(fit, "CHECKPOINT_INTERVAL", timedelta(microseconds=1))
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="killed"):
        patch.setattr(BaseModule, "_advance", die_at_step_six)
        train("char", data, *SMALL, *QUICK, "steps=8")
    caplog.set_level(logging.INFO, "kwja")
    caplog.clear()
    train("char", data, *SMALL, *QUICK, "steps=8")
    assert re.findall(r"step (\d+)", caplog.text) == ["6", "7", "8"]


def test_training_writes_only_into_its_folder(data, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(elsewhere := tmp_path_factory.mktemp("elsewhere"))
    model = train("char", data, *SMALL, *QUICK, "steps=2")
    assert [*elsewhere.iterdir(), *model.glob("*.ckpt")] == []


def test_a_seed_fixes_the_model_and_a_budget_ends_the_run(data):
    first, second = (Bundle.open(train("char", data, *SMALL, *QUICK, "steps=3", output=name)) for name in "ab")
    assert first.manifest.checksums == second.manifest.checksums
    assert Bundle.open(train("char", data, *SMALL, *QUICK, "steps=100000000", "minutes=0.01")).weight_files


@pytest.mark.parametrize(("module", "teacher"), [("word", "tiny"), ("char", "char")])
def test_distillation(data, caplog, module, teacher):
    teachers = f"teachers=[{bundled(teacher).folder}]"
    drafts = train("draft", data, teachers, output="drafts")
    labels = train("label", data, teachers, f"drafts={drafts}", output="labels")
    caplog.set_level(logging.INFO, "kwja")
    train(module, data, *SMALL, *QUICK, "init=null", f"labels={labels}", "gold_share=0", "steps=60", "quantize=false")
    reports = [dict(re.findall(r"(\w+) (\d\S+)", line)) for line in re.findall(r" s: (.*)", caplog.text)]
    for head in registry.HEADS[module]:
        losses = [float(report[head.name]) for report in reports]
        assert losses[-1] < 0.9 * max(losses[:3]), (head.name, losses)  # the first batch may have none of its rows


@pytest.mark.parametrize("module", ["word", "char", "typo", "pretrain"])
def test_the_papers_recipes_on_a_small_encoder_of_their_configuration(data, texts, module):
    pieces = [(piece, -5.0) for character in sorted(set("".join(texts))) for piece in (character, f"▁{character}")]
    tokenizer = make_tokenizer([("▁", -3.0), *pieces], "▁")
    specials = {
        "pad_token": "<pad>",
        "cls_token": "<s>",
        "sep_token": "</s>",
        "unk_token": "<unk>",
        "mask_token": "<mask>",
    }
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(data / "encoder")
    config = DebertaV2Config(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        conv_kernel_size=3,
    )
    source = DebertaV2ForMaskedLM(config)
    source.save_pretrained(data / "encoder")
    recipe = [] if module == "pretrain" else [f"recipe=paper-{module}"]
    model = train(module, data, *recipe, f"init={data / 'encoder'}", "steps=2", "batch_tokens=200")
    learnt = load_weights(Bundle.open(model))["encoder.deberta.encoder.conv.conv.weight"]
    assert (learnt - source.deberta.encoder.conv.conv.weight).abs().max() < 1e-3
    if recipe:
        assert kwja.Analyzer(tasks="typo,char,word", model=model)(texts[0]).to_rhoknp().morphemes


def test_two_processes_train_one_model(data):
    options = ["trainer.accelerator=cpu", "trainer.devices=2", "+trainer.strategy=ddp"]
    run("train", "char", f"data={data}", f"output={data / 'model'}", *SMALL, *QUICK, "steps=3", *options)
    assert kwja.Analyzer(tasks="char", model=data / "model")("猫").words


def as_clause_pairs(gold):
    ends = [unit for unit in gold.base_phrases if unit.ends_clause]
    texts = [gold.text[start:end] for start, end in pairwise([0, *(unit.end for unit in ends)])]
    lines = [f"# A-ID:{gold.id}", *(f"{number} {text}" for number, text in enumerate(texts, 1))]
    for number, unit in enumerate(ends, 1):
        lines += [f"{number}-{ends.index(link.target) + 1} {link.label}:6  談話関係なし:4" for link in unit.discourse]
    return "\n".join(lines) + "\n"


def test_importing_a_clone_adds_discourse_labels_and_silver_features(tmp_path, golds):
    clone = tmp_path / "clone"
    for name in ("knp/part", "id"):
        (clone / name).mkdir(parents=True)
    bare = re.sub(r" ?(<(?!rel |NE:)[^<>]*>)+$", "", SAMPLE.read_text("utf-8"), flags=re.M)
    (clone / "knp/part/all.knp").write_text(re.sub(r"<(?!rel |NE:)[^<>]*>", "", bare), "utf-8")
    (clone / "disc").mkdir()
    (clone / "disc/disc_crowdsourcing.txt").write_text("\n".join(map(as_clause_pairs, golds)), "utf-8")
    (clone / "id/train.id").write_text("\n".join(gold.id for gold in golds))
    commands.run("import", [f"+clones.own={clone}", f"data={tmp_path}"])
    pairs = [
        pair
        for blocks, gold in zip(read_blocks(tmp_path / "corpora/own/train.knp.xz"), golds, strict=True)
        for pair in zip(gold_document(blocks).base_phrases, gold.base_phrases, strict=True)
    ]
    assert all([link.label for link in ours.links] == [link.label for link in theirs.links] for ours, theirs in pairs)
    relations = [[[(link.label, link.target.end) for link in unit.discourse] for unit in pair] for pair in pairs]
    assert any(theirs for _, theirs in relations)
    assert all(ours == theirs for ours, theirs in relations)
    assert sum(
        set(ours.features) == set(theirs.features) and ours.head.text == theirs.head.text for ours, theirs in pairs
    ) > 0.85 * len(pairs)


def test_cut_out_parentheses_go_back(tmp_path):
    word = "{0} {0} {0} 名詞 6 普通名詞 1 * 0 * 0\n".format
    unit = "* -1D\n+ -1D <節-区切><節-主辞>\n"
    text = f"# S-ID:a-1 括弧削除\n{unit}{word('猫')}{word('舎')}EOS\n"
    text += f"# S-ID:a-2 括弧始:（ 括弧終:） 括弧位置:1\n{unit}{word('ねこ')}EOS\n"
    (tmp_path / "a.knp").write_text(text, "utf-8")
    document = gold_document(read_blocks(tmp_path / "a.knp")[0])
    inline_parentheses(document)
    assert [sentence.text for sentence in document.sentences] == ["猫（ねこ）舎"]


SHARED = Path(ROOT.parent, "shared", "data")


@pytest.mark.skipif(not SHARED.exists(), reason="needs the corpora")
def test_the_bundled_models_keep_their_accuracy():
    found = report.score_all(Options(stages=("typo", "char", "word")), SHARED, "dev", 100, False, 2)
    floors = {
        "word": 97.5,
        "pos": 99,
        "reading": 97.5,
        "ner": 79,
        "las": 92,
        "pas": 75,
        "bridging": 57,
        "coreference": 70,
    }
    for corpus in ("kwdlc", "wac"):
        assert {name: found[corpus][name] for name, floor in floors.items() if found[corpus][name] < floor} == {}
    assert found["git_strong_train"]["typo_f1"] > 40
