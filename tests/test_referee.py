"""The referee of corrections: its input, which model serves as one, and training one."""

import random
import shutil

import numpy as np
import pytest
from conftest import SAMPLE
from hypothesis import given
from hypothesis import strategies as st

import kwja
from kwja import catalogue
from kwja.backends.onnx import OnnxBackend
from kwja.backends.torch import TorchBackend
from kwja.bundle import Bundle
from kwja.document import Edit
from kwja.features.referee_features import versions
from kwja.features.word_features import WordFeaturizer
from kwja.proofreading.referee import to_hear
from kwja.training import commands

BASE = catalogue.bundled("base")
FEATURIZE = WordFeaturizer(BASE.tokenizer, {})
LETTERS = "をにはあアー漢字 。a1😀"


@given(st.text(LETTERS, max_size=20), st.text(LETTERS, max_size=3), st.text(LETTERS[:8], max_size=3), st.text(LETTERS))
def test_the_marks_cover_all_that_differs(before, wrong, right, after):
    pair = versions(FEATURIZE, before + wrong + after, Edit(len(before), len(before + wrong), right), 0.0)
    written, corrected = (each["token_ids"][each["marks"][:, 0] == 0].tolist() for each in pair)
    assert written == corrected
    for each in pair:
        assert (each["marks"][:, 1] >= each["marks"][:, 0]).all()
        assert each["marks"][:, 1].any()


def test_the_backends_agree(texts):
    rng, inputs = random.Random(0), []
    for text in texts:
        start = rng.randrange(len(text))
        inputs += versions(FEATURIZE, text, Edit(start, start + 1, rng.choice(["", "を", "機会"])), rng.uniform(-3, 3))
    backend = TorchBackend(BASE, "cpu")
    together, alone, exported = (
        np.array([each["shares"] for each in outputs])
        for outputs in (
            backend.run("referee", inputs),
            [backend.run("referee", [arrays])[0] for arrays in inputs],
            OnnxBackend(BASE, of_referee=True).run("referee", inputs),
        )
    )
    np.testing.assert_allclose(together, alone, atol=1e-3)
    assert np.linalg.norm(exported - alone) < 0.1 * np.linalg.norm(alone - alone.mean())


def test_only_so_many_are_heard():
    edits = [Edit(place, place + 1, "", (place + 1) / 200) for place in range(160)]
    assert 0 < len(heard := to_hear(edits, 0.1)) < 40
    assert heard == edits[::-1][: len(heard)]


def test_a_users_typo_model_has_no_referee(tmp_path):
    own = shutil.copytree(catalogue.bundled("typo").folder, tmp_path / "m")
    assert catalogue.choose(["typo"], "base", [])["referee"].folder == BASE.folder
    assert "referee" not in catalogue.choose(["typo"], "base", [own])
    assert "referee" not in catalogue.choose(["char", "word"], "base", [])


def test_a_referee_is_trained_alone_and_left_behind_by_fine_tuning(tmp_path, texts):
    (tmp_path / "text").mkdir()
    documents = [f"{number}番。{text}" for number, text in enumerate(texts * 30)]
    (tmp_path / "text/own.txt").write_text("\n\n".join(documents), encoding="utf-8")
    shape = ["heads.first_layer=2", "heads.layers=4", "optimizer.warmup=5", "batch_tokens=320", "steps=40"]
    commands.run("referee", [f"data={tmp_path}", f"corpora=[{SAMPLE}]", "init=tiny", f"output={tmp_path}/r", *shape])
    trained, tiny = Bundle.open(tmp_path / "r"), catalogue.bundled("tiny")
    for path in tiny.weight_files:
        assert trained.manifest.checksums[path.name] == tiny.manifest.checksums[path.name]
    wrong = [text.replace("を", "をを", 1) for text in texts]
    with_it, without = (
        [analyzer(text) for text in wrong]
        for analyzer in (
            kwja.Analyzer(tasks="typo", typo_threshold=0.5, model_size="tiny", model=model)
            for model in (trained.folder, ())
        )
    )
    assert [document.corrected_text for document in with_it] == texts
    assert [document.edits for document in with_it] != [document.edits for document in without]
    commands.run("word", [f"corpora=[{SAMPLE}]", f"init={trained.folder}", "steps=0", f"output={tmp_path}/w"])
    tuned = Bundle.open(tmp_path / "w")
    assert not tuned.has_referee
    assert "typo" not in tuned.manifest.thresholds
    assert catalogue.choose(["typo", "word"], "base", [tuned.folder])["referee"].folder == BASE.folder


def test_a_referee_needs_a_verifier(tmp_path):
    with pytest.raises(kwja.KwjaError, match="typo_model= must be"):
        commands.run("referee", ["typo_model=char", f"output={tmp_path}"])
