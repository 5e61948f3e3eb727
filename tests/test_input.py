"""Input as users really have it: encodings, compression, other tools' output, and damage."""

import bz2
import gzip
import io
import json
import re
import subprocess
import sys
import zipfile

import pytest
import rhoknp
from conftest import COMMAND, TEXT, run

from kwja.errors import InputError
from kwja.formats import files
from kwja.formats.user_dictionary import read_user_dictionary

ENCODINGS = ["utf-8", "utf-16", "cp932", "euc_jp", "iso2022_jp"]
SENTENCES = [
    "彼はその計画に反対した。",
    "BBCは、首相が辞任すると伝えた。",
    "ありがとうございました。",
    "上の部屋は寒い",
]
GIVEN_WORDS = ("--tasks", "word", "--model-size", "tiny", "--input-format")


def surfaces(output):
    return [line.replace(" ", "") for line in output.splitlines() if not line.startswith("# S-ID")]


def word_lines(*words):
    return "".join(f"{word} {word} {word} 名詞 6 普通名詞 1 * 0 * 0 NIL\n" for word in words)


def sentences_of(output):
    return [
        (sentence.doc_id, sentence.text)
        for sentence in map(rhoknp.Sentence.from_knp, re.findall(r"(?s)# S-ID.*?\nEOS\n", output))
    ]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_one_sentence_is_enough_to_tell_an_encoding(tmp_path, texts, encoding):
    sentences = [sentence for text in texts for sentence in re.findall("[^。]+。", text)] + SENTENCES
    for sentence in sentences:
        if sentence.encode(encoding, "ignore").decode(encoding) == sentence:
            (tmp_path / "a.txt").write_bytes(sentence.encode(encoding))
            assert files.read_text(tmp_path / "a.txt") == sentence


@pytest.mark.parametrize("encoding", ["cp932", "euc_jis_2004"])
def test_circled_numbers(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("①まず、手を洗う。".encode(encoding))
    assert files.read_text(tmp_path / "a.txt") == "①まず、手を洗う。"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_japanese_after_much_ascii(tmp_path, encoding):
    text = "\f" + "plain text\n" * 20_000 + TEXT + "\nplain text" * 2000
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert files.read_text(tmp_path / "a.txt") == text


def test_cp932_piped_after_an_ascii_request():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--tasks", "char"], bufsize=0, **pipes) as process:
        process.stdin.write(b"title\nEOD\n")
        assert b"EOD\n" in iter(process.stdout.readline, b"")
        output, _ = process.communicate(SENTENCES[0].encode("cp932"))
    assert surfaces(output.decode()) == [SENTENCES[0]]


@pytest.mark.parametrize(
    ("encoding", "damage"),
    [("utf-8", b"\xff"), ("cp932", b"\x81 "), ("euc_jp", b"\x80"), ("iso2022_jp", b"\xff"), ("utf-16", b"\0\xdc")],
)
def test_a_bad_byte_costs_its_line(encoding, damage):
    first, second = (f"{line}\n".encode(encoding) for line in SENTENCES[:2])
    mark = len("".encode(encoding))
    content = first + damage + second[mark:] + first[mark:]
    output, errors = run("--tasks", "char", stdin=content, status=1)
    assert surfaces(output) == [SENTENCES[0]] * 2
    assert re.fullmatch(r"kwja: <stdin>, line 2: .*--encoding\n", errors)


@pytest.mark.parametrize(
    "content",
    [
        "猫".encode("cp932"),
        "そうですね。".encode("utf-16-le"),
        "café au lait".encode("latin-1"),
        TEXT.encode("utf-16-le") + b"\n\0",
    ],
)
def test_what_is_unclear_names_the_option(content):
    output, errors = run("--tasks", "char", stdin=content, status=1)
    assert output == ""
    assert "--encoding" in errors


def test_compressed_files(tmp_path):
    (tmp_path / "a.bz2").write_bytes(bz2.compress(SENTENCES[0].encode("cp932")))
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("b.txt", TEXT)
    (tmp_path / "c.zst").write_bytes(b"\x28\xb5\x2f\xfd\x24\x03\x19\0\0" + "猫".encode())
    (tmp_path / "d.txt").write_bytes(gzip.compress(TEXT.encode()))
    output, errors = run("--tasks", "char", *(f"--filename={path}" for path in sorted(tmp_path.iterdir())), status=1)
    assert surfaces(output) == [SENTENCES[0]]
    assert re.findall(r"compressed \(application/(\w+)", errors) == ["zip", "zstd", "gzip"]


def test_a_truncated_archive_gives_what_it_holds(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(f"{SENTENCES[0]}\n".encode() + b"\n" * 200_000)[:-8])
    output, errors = run("--tasks", "char", "--filename", tmp_path / "a.gz", status=1)
    assert surfaces(output) == [SENTENCES[0]]
    assert "a.gz, line" in errors


def test_a_long_line_comes_in_pieces_of_one_number():
    line = "a" * ((1 << 20) - 1) + "\r\n"
    pieces = list(files.lines(io.BytesIO(f"{line}b".encode()), None))
    assert [number for number, _ in pieces] == [1, 1, 2]
    assert "".join(piece for _, piece in pieces) == f"{line}b"


def test_a_request_without_ids_is_one_document(analyzer, tmp_path):
    analysis = analyzer(TEXT)
    words = re.sub("(?m)^# S-ID.*\n", "", analysis.write("jumanpp"))
    client = rhoknp.KWJA(sys.executable, ["-m", "kwja", "--tasks", "word", "--input-format", "jumanpp"])
    document = client.apply(rhoknp.Document.from_jumanpp(words))
    links = [(unit.sentence.sid, tag.sid) for unit in document.base_phrases for tag in unit.rel_tags if tag.sid]
    assert any(own != target for own, target in links)
    (tmp_path / "a").write_text(words, encoding="utf-8")
    for source, count in (
        (["--text", words], 1),
        (["--filename", tmp_path / "a"], 2),
        (["--filename", tmp_path / "a", "--documents=file"], 1),
    ):
        assert len(dict(sentences_of(run(*GIVEN_WORDS, "jumanpp", *source)[0]))) == count


@pytest.mark.parametrize(
    ("input_format", "content", "expected"),
    [
        (
            "knp",
            f";; note\n# S-ID:1\n;; Cannot detect consistent CS scopes.\n* -1D\n+ -1D\n{word_lines('猫')}EOS\n",
            ["猫"],
        ),
        ("jumanpp", word_lines(";;", "#", "@", "*", "\\") + "EOS\n", [";;#@*\\"]),
        ("jumanpp", f"# S-ID:1\n{word_lines('猫')}# S-ID:2\n{word_lines('犬')}", ["猫", "犬"]),
        ("knp", "".join(f"* -1D\n+ -1D\n{word_lines(word)}" for word in "猫犬"), ["猫", "犬"]),
        (
            "jumanpp",
            word_lines("猫") + "\\  \\  \\  特殊 1 空白 6 * 0 * 0 NIL\n" + word_lines("犬") + "EOS\n",
            ["猫 犬"],
        ),
        ("jumanpp", word_lines("猫") + "  \\  \\  特殊 1 空白 6 * 0 * 0 NIL\n" + word_lines("犬") + "EOS\n", ["猫 犬"]),
    ],
    ids=["remarks", "signs", "no EOS before an id", "no EOS after a root", "Juman++'s space", "JUMAN's space"],
)
def test_other_tools_output(input_format, content, expected):
    assert [text for _, text in sentences_of(run(*GIVEN_WORDS, input_format, stdin=content)[0])] == expected


def test_sentences_that_nothing_parts_are_reported():
    assert "EOS" in run(*GIVEN_WORDS, "jumanpp", stdin=word_lines("猫", "。", "犬", "。"), status=1)[1]


def test_jsonl_carries_what_json_lacks():
    lines = ['{"text": "猫", "score": NaN, "more": [Infinity, 1]}', '{"text": "犬", "clipped": "a\\ud83d", "id": NaN}']
    output, _ = run("--tasks=char", "--input-format=jsonl", "--output-format=jsonl", stdin="\n".join(lines))
    first, second = (json.loads(line, parse_constant=pytest.fail) for line in output.splitlines())
    assert (first["score"], first["more"], second["clipped"]) == (None, [None, 1], "a\ud83d")


@pytest.mark.parametrize(
    "header",
    ["表層形,読み仮名", "単語,ヨミガナ", "社名,読み（必須）", "見出し語,呼称", "Term,Pronunciation", "表記,かな"],
)
def test_a_user_dictionarys_header_is_no_word(tmp_path, header):
    (tmp_path / "a.csv").write_text(f"{header}\n猫,ねこ\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text("猫,ねこ\n", encoding="utf-8")
    assert read_user_dictionary(tmp_path / "a.csv").words == read_user_dictionary(tmp_path / "b.csv").words


def test_a_named_column_wins_over_the_usual_place(tmp_path):
    (tmp_path / "a.csv").write_text("表記,備考,読み仮名\n猫,動物,ねこ\n", encoding="utf-8")
    assert [word.reading for word in read_user_dictionary(tmp_path / "a.csv").words.values()] == ["ねこ"]


def test_a_first_word_is_no_header(tmp_path):
    (tmp_path / "a.csv").write_text("単語,たんご\n黄泉,よみ\n読み,よみ\n", encoding="utf-8")
    assert len(read_user_dictionary(tmp_path / "a.csv").words) == 3
    (tmp_path / "a.csv").write_text("社名,呼称\n猫,ねこ\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"line 1: .*header"):
        read_user_dictionary(tmp_path / "a.csv")
