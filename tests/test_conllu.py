"""CoNLL-U passes UD's own validator at level 2, which is the format without UD's guidelines."""

import subprocess
import sys

from conftest import TEXT, run

VALIDATE = "import sys, udtools.cli; sys.exit(udtools.cli.main())"


def test_uds_validator(tmp_path, texts):
    awkward = [
        "か\u3099っこうの\ufa19様だ。",
        "a|b=c _ 　x\tと言う。 次だ。",
        "# 見出し\n\n猫だ。\u200b",
        "犬だ。" + "\n" * 70_000 + TEXT,
    ]
    (tmp_path / "a.txt").write_text("\nEOD\n".join([*texts, *awkward, TEXT]), encoding="utf-8")
    output, _ = run("--filename", tmp_path / "a.txt", "--output-format", "conllu", "--model-size", "tiny")
    (tmp_path / "a.conllu").write_text(output, encoding="utf-8")
    command = [sys.executable, "-c", VALIDATE, "--lang", "ja", "--level", "2", tmp_path / "a.conllu"]
    validator = subprocess.run(command, capture_output=True, text=True)
    assert validator.returncode == 0, validator.stderr
    assert output.count("# newdoc") == len(texts) + len(awkward) + 1
