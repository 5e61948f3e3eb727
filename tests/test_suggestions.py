"""Suggesting corrections, and the threshold at which they are made."""

import json
import re

import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st

import kwja
from kwja.document import Document, Edit, Origin, apply_edits
from kwja.formats.suggestions import in_words, to_suggestions

WRONG, RIGHT = "この機能をを使うと便利です。", "この機能を使うと便利です。"
SUGGEST = ("--tasks", "typo", "--output-format", "suggestions")


@given(st.text("この機能をシミュレータ、a \n", max_size=40), st.text("をミ機", max_size=2), st.data())
def test_widening_to_words_makes_the_same_change(text, replacement, data):
    start = data.draw(st.integers(0, len(text)))
    edit = Edit(start, data.draw(st.integers(start, min(start + 2, len(text)))), replacement)
    assert apply_edits(text, [in_words(text, edit)]) == apply_edits(text, [edit])


def test_a_line_shows_whole_words_and_no_control_character():
    document = Document("一行目\r\nそれは以外だ。", suggestions=[Edit(8, 9, "意", 0.5)], origin=Origin("a\nb\udcff", 7))
    assert to_suggestions(document) == "a\\nb\\udcff:8:4: 以外だ → 意外だ (0.50)\n"


@pytest.mark.parametrize("documents", ["eod", "line", "paragraph", "file"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_places_are_those_of_the_file(tmp_path, documents, line_end):
    lines = ["", RIGHT, "EOD", "", "", "　①…" + WRONG, "", RIGHT + WRONG]
    (tmp_path / "a.txt").write_bytes(line_end.join(lines).encode())
    output, _ = run(
        *SUGGEST, "--filename", tmp_path / "a.txt", "--documents", documents, "--normalize", "nfkc", status=1
    )
    for name, line, column, wrong, right in re.findall(r"(.+):(\d+):(\d+): (\S+) → (\S+) \([01]\.\d\d\)\n", output):
        text, start = lines[int(line) - 1], int(column) - 1
        assert (name, text[start : start + len(wrong)]) == (str(tmp_path / "a.txt"), wrong)
        lines[int(line) - 1] = text[:start] + right + text[start + len(wrong) :]
    assert lines == ["", RIGHT, "EOD", "", "", "　①…" + RIGHT, "", RIGHT + RIGHT]


def test_jsonl_input_is_placed_by_its_line():
    lines = "".join(json.dumps({"text": text}) + "\n" for text in (RIGHT, f"雨だ。\n{WRONG}"))
    assert run(*SUGGEST, "--input-format", "jsonl", stdin=lines, status=1)[0].startswith("<stdin>:2:9: ")


def test_only_what_reaches_the_threshold_fails_a_check(tmp_path):
    assert run(*SUGGEST, "--text", RIGHT) == ("", "")
    (tmp_path / "config.yaml").write_text("typo_threshold: 1")
    lenient = (*SUGGEST, "--text", WRONG, "--config-file", tmp_path / "config.yaml")
    assert run(*lenient) == run(*lenient, "--typo-threshold", 0.5, status=1) != ("", "")


def test_the_threshold_chooses_among_the_suggestions():
    cautious, bold = (kwja.Analyzer(tasks="typo", typo_threshold=threshold)(WRONG) for threshold in (1, 0.5))
    assert (cautious.corrected_text, bold.corrected_text) == (WRONG, RIGHT)
    assert cautious.suggestions == bold.suggestions == bold.edits
    assert json.loads(cautious.to_json())["suggestions"] == json.loads(bold.to_json())["edits"]


@pytest.mark.parametrize("threshold", [0, 1.5, float("nan"), "high", True])
def test_a_threshold_is_a_probability(threshold):
    with pytest.raises(kwja.OptionError, match="typo_threshold"):
        kwja.Analyzer(tasks="typo", typo_threshold=threshold)


def test_suggestions_need_the_task(analyzer):
    with pytest.raises(kwja.OptionError, match="needs the task typo"):
        analyzer(RIGHT).write("suggestions")
