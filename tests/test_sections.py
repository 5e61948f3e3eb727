"""A long document is analysed in sections, and stays one document in every interface."""

import json
import random
import re
import select
import subprocess
from itertools import pairwise

import pytest
import regex
from conftest import COMMAND, TEXT, run
from hypothesis import given, settings
from hypothesis import strategies as st

import kwja
from kwja.document import Document
from kwja.options import MAX_DOCUMENT_LENGTH, Options
from kwja.text import sections

TINY = ("--model-size", "tiny")
# Blanks fill a section too, and cost no analysis.
GAP = (" " * 999 + "\n") * 64
LONG = f"　{TEXT}\n{GAP}　この機能をを使う。㈱の①だ。 {GAP}\n雨が降ったので、試合は中止になった。"
PIECES = [
    "猫が寝た。",
    "「はい。いいえ。」",
    "あ" * 700,
    "犬、",
    "a b",
    "葛\U000e0100" * 400,
    "\n",
    "\r\n",
    "\n\n",
    " " * 9000,
]


def cut(*pieces):
    return [section.text for section in sections.of_text(Document(""), pieces, 0, Options())]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 30)), max_size=12), st.integers())
def test_edges_depend_on_the_text_alone(runs, seed):
    text = "".join(piece * count for piece, count in runs)
    places = sorted(random.Random(seed).choices(range(len(text) + 1), k=20))
    found = cut(text)
    assert found == cut(*(text[start:end] for start, end in pairwise([0, *places, len(text)])))
    assert "".join(found) == text
    assert all(len("".join(section.split())) <= sections.LONGEST for section in found)
    assert all(len(regex.findall(r"\X", first[-1] + second[0])) == 2 for first, second in pairwise(found))


@pytest.mark.parametrize(
    ("unit", "end"),
    [
        ("猫が寝た。\n" * 500 + "\n", "。\n\n"),
        ("折り返された\n" * 9 + "行だ。\n", "行だ。\n"),
        ("見出し。続き\n", "続き\n"),
        ("彼は「はい。いいえ。」と言った。", "言った。"),
        ("猫が寝て、", "、"),
        ("two words ", r"\w(?= )"),
    ],
)
def test_the_best_edge_is_taken(unit, end):
    found = cut(text := unit * (30_000 // len(unit)))
    assert len(found) > 2
    assert all(re.search(f"{end} ?$", first + " " * (second[0] == " ")) for first, second in pairwise(found))
    assert [section.split() for section in cut(text.replace("\n", " \r\n"))] == list(map(str.split, found))


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "a.txt"
    path.write_text(LONG + "\n", encoding="utf-8")
    return path


@pytest.mark.parametrize("name", ["knp", "jumanpp", "conllu", "tree", "events", "jsonl", "html"])
def test_streamed_equals_whole(long_file, name):
    whole = kwja.Analyzer(model_size="tiny")(LONG)
    assert run("--filename", long_file, "--output-format", name, "-j", 2, *TINY)[0] == whole.write(name)


@pytest.mark.parametrize("normalize", ["none", "nfkc"])
def test_one_document_with_running_numbers_and_offsets(long_file, normalize):
    document = kwja.Analyzer(tasks="typo,char", normalize=normalize, threads=2)(LONG)
    assert [sentence.id for sentence in document.sentences] == [f"{document.id}-{n}" for n in range(1, 6)]
    assert all(document.text[word.start : word.end] == word.text for word in document.words[-5:])
    assert [document.text[edit.start : edit.end] for edit in document.edits] == ["を"]
    assert document.sentences[2].words[0].text.isspace()  # an indent is a word, also at the start of a section
    options = ("--normalize", normalize, "-j", 1)
    assert run("--tasks=typo,char", "--output-format=jsonl", *options, stdin=LONG)[0] == document.write("jsonl")
    corrected = document.corrected_text.replace("\n", "") if normalize == "nfkc" else document.corrected_text
    assert run("--tasks=typo", "--filename", long_file, *options)[0] == f"{corrected}\nEOD\n"


def test_suggestions_know_their_place_in_a_later_section(tmp_path):
    (tmp_path / "a.txt").write_text(f"猫だ。{GAP}{' ' * 70_000}この機能をを使う。", encoding="utf-8")
    output, _ = run("--tasks=typo", "--output-format=suggestions", "--filename", tmp_path / "a.txt", status=1)
    assert re.search(r"a\.txt:65:7000[1-6]: ", output)


def test_given_words_stream_too():
    words = "".join(f"{'あ' * 3000}{n} あ あ 名詞 6 普通名詞 1 * 0 * 0 NIL\nEOS\n" for n in range(5))
    output, _ = run("--input-format=jumanpp", "--tasks=seq2seq", "-j", 2, *TINY, stdin=words)
    ids = re.findall(r"S-ID:(\S+)-(\d+) ", output)
    assert ids == [(ids[0][0], str(number)) for number in range(5)]


def test_output_starts_before_the_document_ends():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--tasks", "char"], bufsize=0, **pipes) as process:
        process.stdin.write(f"{TEXT}{GAP}{TEXT}\n".encode())
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.readline().startswith(b"# S-ID")
        process.communicate()


def test_only_whole_outputs_have_a_limit(tmp_path):
    (tmp_path / "a.txt").write_text("猫" + " " * MAX_DOCUMENT_LENGTH + "\n犬\nEOD\n鳥\n", encoding="utf-8")
    arguments = ("--tasks", "char", "--filename", tmp_path / "a.txt")
    assert run(*arguments)[0].splitlines()[1::2] == ["猫", "犬", "鳥"]
    output, errors = run(*arguments, "--output-format", "jsonl", status=1)
    assert json.loads(output)["text"] == "鳥"
    assert re.fullmatch(r".*a\.txt, line 1: .*2,000,000.*--documents.*\n", errors)


def test_a_client_that_writes_a_whole_request_before_it_reads():
    request = f"{TEXT}{GAP}" * 40 + "\nEOD\n"  # the reply is as long, and both are far more than a pipe holds
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["timeout", "120", *COMMAND, "--tasks", "typo", "-j", "1"], **pipes) as process:
        process.stdin.write(request.encode())
        process.stdin.close()
        assert process.stdout.read().decode() == request
