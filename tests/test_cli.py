"""The command, as the original's users and clients drive it."""

import gzip
import json
import lzma
import re
import shutil
import signal
import subprocess
import sys

import pytest
import rhoknp
from conftest import COMMAND, SAMPLE, TEXT, run

import kwja
from kwja.catalogue import bundled


def without_ids(output):
    return re.sub(r"[0-9a-f]{12}-\d+", "ID", output)


def test_three_modes_give_one_analysis(analyzer, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT + "\n", encoding="utf-8")
    expected = (analyzer(TEXT).to_knp(), "")
    assert run("--text", TEXT) == run("--filename", tmp_path / "a.txt") == run(stdin=TEXT + "\n") == expected


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_changes_no_analysis(analyzer, texts, tmp_path, jobs):
    documents = [first + second for first in texts for second in ["", *texts]] + ["".join(texts) * 6]
    (tmp_path / "a.txt").write_text("\nEOD\n".join(documents), encoding="utf-8")
    output, _ = run("--filename", tmp_path / "a.txt", "--filename", tmp_path / "a.txt", "--jobs", jobs)
    assert without_ids(output) == 2 * "".join(without_ids(analyzer(document).to_knp()) for document in documents)
    ids = re.findall(r"S-ID:(\S+)", output)
    assert len(set(ids)) == len(ids)


def test_version_and_help_load_no_runtime():
    assert run("--version")[0] == f"KWJA {kwja.__version__}\n"
    output, imports = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "--filename" in output
    assert "numpy" not in imports


def test_analysis_imports_no_torch():
    assert "torch" not in run("--text", TEXT, env={"PYTHONPROFILEIMPORTTIME": "1"})[1]


@pytest.mark.parametrize("tasks", ["char,word", "typo", "char", "char,seq2seq", "typo,char,seq2seq,word"])
def test_the_rhoknp_client(tasks, caplog):
    client = rhoknp.KWJA(sys.executable, ["-m", "kwja", "--tasks", tasks])
    for text in (TEXT, "# 雨が降った。", TEXT):
        assert client.apply(text).text.replace("＃", "#").replace("\\␣", " ") == text
    assert not caplog.records


@pytest.mark.parametrize("input_format", ["knp", "jumanpp"])
def test_the_rhoknp_client_with_words(analyzer, input_format):
    client = rhoknp.KWJA(sys.executable, ["-m", "kwja", "--tasks", "word", "--input-format", input_format])
    given = analyzer(TEXT, id="own").to_rhoknp()
    assert client.apply(given).to_knp() == given.to_knp()


def test_every_request_gets_one_reply():
    requests = "\nEOD\n猫\r\nEOD\r\n".encode() + b"\xff\nEOD\n" + " EOD\nEOD\n犬".encode()
    output, errors = run("--tasks", "char", stdin=requests, status=1)
    assert [reply.split("\n")[1:-1] for reply in output.split("EOD\n")] == [[], ["猫"], [], ["ＥＯＤ"], ["犬"]]
    assert errors.count("\n") == 1
    assert "line 5" in errors


@pytest.mark.parametrize("bad", [b"\xff", b"\xff\xfe bad", b"\x82\xa0\xe3", b"\xff" + bytes(99)])
def test_a_bad_first_request_spoils_no_later_one(bad):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--tasks", "char"], bufsize=0, **pipes) as process:
        process.stdin.write(bad + b"\nEOD\n")
        assert process.stdout.readline() == b"EOD\n"
        output, errors = process.communicate("猫\nEOD\n".encode())
    assert output.decode().endswith("\n猫\nEOD\n")
    assert b"--encoding" in errors


def test_output_of_each_last_task(tmp_path):
    (tmp_path / "a.txt").write_text("この機能をを使う。\nEOD\nEOD\n猫が 寝た。\n", encoding="utf-8")

    def lines(tasks):
        return [
            line for line in run("--filename", tmp_path / "a.txt", "--tasks", tasks)[0].splitlines() if line[0] != "#"
        ]

    assert lines("typo") == ["この機能を使う。", "EOD", "猫が 寝た。", "EOD"]
    assert lines("char,typo") == ["この 機能 を 使う 。", "猫 が \\␣ 寝た 。"]
    assert '寝た ねた 寝る 未定義語 15 その他 1 * 0 * 0 "代表表記:寝る/ねる"' in lines("char,seq2seq")
    assert lines("char,seq2seq,word") == lines("char,word")


def test_empty_documents_print_nothing_and_shift_no_id():
    assert run("--text", "") == run("--tasks", "typo", "--text", " ") == ("", "")
    assert re.findall(r"-(\d+)-1 ", run("--tasks", "char", stdin="猫\nEOD\nEOD\n犬\n")[0]) == ["0", "2"]


def test_given_ids_and_words_are_kept(tmp_path):
    def comments(*options):
        return re.findall("^# (.*)", run("--input-format", "KNP", "--filename", tmp_path / "a.knp", *options)[0], re.M)

    (tmp_path / "a.knp").write_text(SAMPLE.read_text("utf-8").replace("sample0-1\n", "sample0-1 note\n"), "utf-8")
    assert comments("--tasks", "word")[:2] == ["S-ID:sample0-1 note", "S-ID:sample0-2"]
    assert comments("--tasks", "seq2seq")[0] == comments()[0] == f"S-ID:sample0-1 kwja:{kwja.__version__}"


def test_word_alone_finds_lemmas_anew():
    line = "寝た ねた 寝る 未定義語 15 その他 1 * 0 * 0 NIL"
    output, _ = run("--tasks", "word", "--input-format", "jumanpp", stdin=f"{line}\nEOS\n")
    assert "寝た ねた 寝る 動詞 2 * 0 母音動詞 1 タ形 10" in output
    assert output.splitlines()[0].endswith(f"-0-0 kwja:{kwja.__version__}")


@pytest.mark.parametrize(("mode", "count"), [("eod", 2), ("line", 4), ("paragraph", 2), ("file", 1)])
def test_what_a_document_is(tmp_path, mode, count):
    (tmp_path / "a.txt").write_text("猫だ。\n犬だ。\n\nEOD\n鳥だ。\n", encoding="utf-8")
    output, _ = run(
        "--tasks", "char", "--output-format", "jsonl", "--documents", mode, "--filename", tmp_path / "a.txt"
    )
    assert len(output.splitlines()) == count


def test_files_as_people_save_them(tmp_path):
    text = f"{TEXT}\n上の部屋は寒い。\nEOD\n犬が走る。\n"
    contents = [
        text.replace("\n", line_end).encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp")
        for line_end in ("\n", "\r\n", "\r", " \n")
    ]
    files = {f"{number}.txt": content for number, content in enumerate(contents)}
    files |= {
        "be.txt": ("\ufeff" + text).encode("utf-16-be"),
        "a.gz": gzip.compress(contents[12]),
        "a.xz": lzma.compress(contents[0]),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    expected = run("--tasks", "char", "--filename", tmp_path / "0.txt")[0]
    output, _ = run("--tasks", "char", *(f"--filename={tmp_path / name}" for name in files))
    assert without_ids(output) == without_ids(expected) * len(files)
    assert re.findall(r"S-ID:(\w+)", output) == re.findall(r"S-ID:(\w+)", expected) * len(files)
    assert (
        run("--tasks", "char", "--encoding", "utf-16-le", stdin=text.encode("utf-16-le"))[0].replace("EOD\n", "")
        == expected
    )


def test_output_is_utf8_in_any_locale():
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("--tasks", "char", "--text", "猫", env=environment)[0].endswith("\n猫\n")


def test_bad_input_loses_nothing_else(tmp_path):
    (tmp_path / "a.txt").write_bytes("猫\nEOD\n".encode() + b"a\n\xff\xfa\nEOD\n" + "犬\n".encode())
    (tmp_path / "b.bin").write_bytes(bytes(range(256)) * 40)
    (tmp_path / "c.gz").write_bytes(b"not gzip")
    output, errors = run("--tasks", "char", *(f"--filename={path}" for path in sorted(tmp_path.iterdir())), status=1)
    assert output.splitlines()[1::2] == ["猫", "a", "犬"]
    causes = [r"a\.txt, line 4: .*0xff", r"b\.bin: .*binary", r"c\.gz: "]
    assert all(re.search(cause, line) for cause, line in zip(causes, errors.splitlines(), strict=True))


def test_malformed_knp_is_reported_with_its_line():
    output, errors = run(
        "--input-format", "knp", "--tasks", "word", stdin="猫\nEOS\n" + SAMPLE.read_text("utf-8"), status=1
    )
    assert "line 1" in errors
    assert output.count("EOS\n") == SAMPLE.read_text("utf-8").count("EOS\n")


def test_jsonl_carries_the_users_fields():
    lines = [{"id": 7, "text": "猫だ。", "url": "u", "sentences": 1}, {"id": "文書", "text": "犬だ。"}, {"body": "鳥"}]
    output, errors = run(
        "--input-format=jsonl", "--output-format=jsonl", stdin="\n".join(map(json.dumps, lines)), status=1
    )
    first, second = map(json.loads, output.splitlines())
    assert (first["id"], first["url"], first["input_sentences"], first["sentences"][0]["id"]) == (7, "u", 1, "7-1")
    assert second["id"] == "文書"
    assert second["sentences"][0]["id"].isascii()
    assert "line 3" in errors


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--filename", "missing.txt"], 1, "missing.txt"),
        (["--text", "a", "--filename", "b"], 1, "--text"),
        (["--tasks", "char,parse"], 2, "parse"),
        (["--tasks", "char,char"], 2, "twice"),
        (["--tasks", "word"], 2, "char"),
        (["--tasks", "typo,word", "--input-format", "knp"], 2, "char"),
        (["--tasks", "char", "--output-format", "html"], 2, "word"),
        (["--model-size", "huge"], 2, "huge"),
        (["--encoding", "klingon"], 2, "klingon"),
        (["--config-file", "missing.yaml"], 1, "missing.yaml"),
        (["--model", "missing"], 1, "not a model folder"),
    ],
)
def test_refusals(arguments, status, cause):
    output, errors = run(*arguments, status=status)
    assert output == ""
    assert cause in errors.splitlines()[-1]


def test_config_file(tmp_path):
    (tmp_path / "kwja").mkdir()
    (tmp_path / "kwja" / "config.yaml").write_text(
        "normalize: NFKC\nsenter_batch_size: 1\nnum_workers: 0\ntorch_compile: false\n"
    )
    arguments = ("--tasks", "typo", "--text", '①"', "--word-batch-size", 8, "-q")
    assert run(*arguments, env={"XDG_CONFIG_HOME": str(tmp_path)})[0] == "1”\nEOD\n"
    assert (
        run(*arguments, "--normalize", "none", env={"KWJA_CONFIG_FILE": str(tmp_path / "kwja/config.yaml")})[0]
        == '①"\nEOD\n'
    )


def test_what_is_absent_gives_one_warning():
    torch = pytest.importorskip("torch")
    if torch.backends.mps.is_available():
        pytest.skip("it is present")
    output, errors = run("--text", TEXT, "--device", "MPS")
    assert output == run("--text", TEXT)[0]
    assert errors.count("\n") == 1


def test_large_falls_back_when_not_installed(monkeypatch, caplog, analyzer):
    monkeypatch.setitem(sys.modules, "kwja_large", None)
    assert kwja.Analyzer(model_size="large")(TEXT).to_knp() == analyzer(TEXT).to_knp()
    assert ["not installed" in record.message for record in caplog.records] == [True]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("weights-0.safetensors", lambda content: content[:-1], "damaged"),
        ("manifest.json", lambda content: content[:100], "damaged"),
        ("manifest.json", lambda content: content.replace(b'"format_version": ', b'"format_version": 9'), "newer"),
    ],
)
def test_a_bad_model_folder(tmp_path, name, change, cause):
    folder = shutil.copytree(bundled("char").folder, tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    _, errors = run("--model", folder, "--text", TEXT, status=1)
    assert cause in errors
    assert errors.count("\n") == 1


@pytest.mark.parametrize("stop", ["close", "interrupt"])
def test_a_closed_pipe_and_ctrl_c_end_quietly(tmp_path, stop):
    (tmp_path / "a.txt").write_text(f"{TEXT}\nEOD\n" * 50_000, encoding="utf-8")
    with subprocess.Popen(
        [*COMMAND, "--filename", tmp_path / "a.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"# S-ID")  # long before the end: the output streams
        process.stdout.close() if stop == "close" else process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
        assert process.wait() in (130, 141)
