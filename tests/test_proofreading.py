"""Proposing corrections, verifying them, and fitting a verifier."""

import json
import math
import random
import shutil
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from conftest import SAMPLE
from hypothesis import given
from hypothesis import strategies as st

import kwja
from kwja.bundle import SPELLINGS, VERIFIER, Bundle
from kwja.catalogue import bundled
from kwja.document import Edit, apply_edits
from kwja.evaluation.typo_scores import pairs_to_score
from kwja.formats.typo_pairs import split_text
from kwja.proofreading.ngrams import NgramCounts, code_points, hashes
from kwja.proofreading.reconversion import reconversions
from kwja.proofreading.scan import Scan
from kwja.proofreading.spellings import Spellings
from kwja.tasks import typo
from kwja.training import commands
from kwja.training.data.raw_text import in_chunks
from kwja.training.data.typo_knowledge import list_spellings
from kwja.training.data.typo_noise import Imitations

WRONG, RIGHT = "この機能をを使うと便利です。", "この機能を使うと便利です。"


@pytest.fixture(scope="module")
def corrector():
    return kwja.Analyzer(tasks="typo")


def test_counts_agree_with_counting():
    text = "".join(random.Random(0).choices("あいうえお漢字\n", [30, 10, 5, 3, 2, 1, 1, 1], k=5000))
    counts = NgramCounts.count(text, 100_000)
    for length, hashed in enumerate(hashes(code_points(text)), 1):
        strings = [text[start : start + length] for start in range(len(hashed))]
        true = Counter(strings)
        errors = np.abs(counts.log_counts(hashed) - [math.log(true[string]) for string in strings])
        assert np.mean(errors <= 0.25) > 0.998


def test_a_full_table_keeps_the_common_strings_and_invents_few():
    rng = random.Random(0)
    letters = [chr(0x4E00 + number) for number in range(100)]
    counts = NgramCounts.count("".join(rng.choices(letters, k=50_000)) + "よくある語" * 100, 2000)
    assert all(counts.log_counts(hashed).min() > 4 for hashed in hashes(code_points("よくある語")))
    *_, absent = hashes(code_points("".join(rng.choices("かきくけこさしすせそ", k=20_000))))
    assert np.mean(counts.log_counts(absent) > 0) < 0.003


KATAKANA = st.text("アイウ", min_size=4, max_size=7)


@given(KATAKANA, st.sets(KATAKANA, max_size=60))
def test_near_words_are_those_one_edit_away(word, words):
    expected = {other for other in words if typo.minimum_edits(word, other).total() == 1}
    assert set(Spellings({}, {}, " ".join(words), {}).near(word)) == expected


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3), st.floats(0, 1)), min_size=1))
def test_of_rivals_the_surest_is_kept(triples):
    edits = [Edit(start, start + length, "あ", confidence) for start, length, confidence in triples]
    kept = typo.without_rivals(edits)
    assert all(one.end < other.start for one, other in pairwise(kept))
    for edit in edits:
        near = [other for other in kept if other.start - 2 <= edit.end and edit.start <= other.end + 2]
        assert max(other.confidence for other in near) >= edit.confidence


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("この問題は以外と簡単だった。", "この問題は意外と簡単だった。"),
        ("この機能は使用できまん。", "この機能は使用できません。"),
        ("実験の前にシュミレーションを行う。", "実験の前にシミュレーションを行う。"),
    ],
)
def test_each_kind_of_typo_is_found(corrector, wrong, right):
    assert [apply_edits(text, corrector(text).suggestions) for text in (wrong, right)] == [right, right]


@pytest.mark.parametrize("text", ["特別注視区域", "特別注視区域に指定する。", "いい感じっすね"])
def test_rare_and_casual_words_are_left_alone(corrector, text):
    assert corrector(text).edits == []


def test_a_repeated_spelling_is_only_suggested(corrector):
    lines = ["仕事ではコミニュケーションが大事だ。", "コミニュケーションの方法を学ぶ。"]
    assert all(corrector(line).edits for line in lines)
    document = corrector("\n".join(lines))
    assert (len(document.edits), len(document.suggestions)) == (0, 2)
    outnumbered = corrector("\n".join([*lines, *["コミュニケーションは難しい。"] * 2]))
    assert "コミニュ" not in outnumbered.corrected_text


def test_a_batch_changes_no_suggestion(texts):
    analyzer, rng = kwja.Analyzer(tasks="typo", typo_threshold=0.01), random.Random(0)
    garbled = ["".join(letter for letter in text if rng.random() > 0.1) for text in texts * 3]
    documents = [*garbled, "".join(garbled), "が", "ー", "a b", "カタカナカタカナ"]
    together = [document.suggestions for document in analyzer.pipe(documents)]
    assert together == [analyzer(text).suggestions for text in documents]
    assert sum(map(len, together)) > len(documents)


def test_a_model_without_a_verifier_uses_its_network_alone(tmp_path):
    folder = shutil.copytree(bundled("typo").folder, tmp_path / "m", ignore=shutil.ignore_patterns(VERIFIER, SPELLINGS))
    Bundle.open(folder).seal()
    assert kwja.Analyzer(tasks="typo", model=folder)(WRONG).corrected_text == RIGHT


def test_dev_leaves_out_pairs_that_the_raw_text_gives_away(tmp_path):
    for name in ("typo", "text"):
        (tmp_path / name).mkdir()
    rights = ["この文は学習に使うテキストにも出てくる。", "この文は学習に使うテキストには出てこない。"]
    lines = [json.dumps({"pre_text": right.replace("に", "にに"), "post_text": right}) for right in rights]
    (tmp_path / "typo/own_dev.jsonl").write_text("\n".join(lines))
    (tmp_path / "text/own.txt").write_text(f"前の文。{rights[0]}", encoding="utf-8")
    assert [pair.right for pair in pairs_to_score(tmp_path, "dev")["own_dev"]] == rights[1:]


def test_a_verifier_is_fitted_on_text_that_it_has_not_counted(tmp_path, texts):
    for name in ("corpora/own", "text"):
        (tmp_path / name).mkdir(parents=True)
    for split in ("train", "dev"):
        shutil.copy(SAMPLE, tmp_path / f"corpora/own/{split}.knp")
    documents = [f"{number}番。{text}" for number, text in enumerate(texts * 60)]
    (tmp_path / "text/own.txt").write_text("\n\n".join(documents), encoding="utf-8")
    parts = split_text(tmp_path / "text/own.txt")
    assert all(parts)
    assert sorted(line for part in parts for line in part) == sorted(documents)
    settings = [f"data={tmp_path}", f"output={tmp_path}/m", "cells=20000", "screen.epochs=40", "judge.epochs=60"]
    commands.run("verifier", settings)
    analyzer = kwja.Analyzer(tasks="typo", model=tmp_path / "m", typo_threshold=0.5)
    doubled = [text.replace("を", "をを", 1) for text in texts]
    assert doubled != texts
    assert [analyzer(text).corrected_text for text in [*texts, *doubled]] == texts * 2


def test_a_rare_compound_is_converted_anew_though_the_network_suspects_nothing():
    text = "\n\n\n\n敵人に切り込む\n\n\n\n"
    scan = Scan(text, [4], [], np.full((len(text), 3), -6.0), {}, np.zeros((0, 1)), np.zeros((0, 1)), 0)
    spellings = list_spellings(Counter({"敵陣": 9, "人": 9, "神": 9}), {})
    assert list(reconversions(scan, NgramCounts.count("\n\n敵陣に切り込む" * 50, 1000), spellings)) == [(5, 6, "陣")]
    assert list(reconversions(scan, NgramCounts.count(text * 50, 1000), spellings)) == []


def test_a_typo_is_imitated_as_often_as_it_befell_its_characters():
    real = [("機械を逃した", Edit(1, 2, "会")), *[("機会がある猫を見あ", Edit(8, 9, "た"))] * 3]
    imitate, rng, text = Imitations(real), random.Random(0), "機会に見た"
    made = Counter(apply_edits(text, [imitate(text, rng)]) for _ in range(2000))
    assert made.keys() == {"機械に見た", "機会に見あ"}
    assert made["機会に見あ"] / made["機械に見た"] == pytest.approx(4, rel=0.2)  # every time, against one in four


def test_raw_text_without_stops_is_cut_too():
    text = "おはよう\n" * 500 + "あ" * 9000
    chunks = list(in_chunks(text))
    assert max(map(len, chunks)) <= 2000
    assert "".join(chunks).replace("\n", "") == text.replace("\n", "")
