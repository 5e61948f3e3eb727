"""The examples in the README and the docs run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, TEXT

READMES = [ROOT / "README.md", ROOT / "README.ja.md"]
PAGES = [*READMES, *sorted((ROOT / "docs").glob("*.md"))]


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "corpus").mkdir()
    for name in ("input.txt", "corpus/a.txt"):
        (tmp_path / name).write_text(TEXT, encoding="utf-8")


@pytest.mark.parametrize("code", sorted({code for page in PAGES for code in blocks(page, "python")}))
def test_python_examples(folder, code):
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def commands(readme):
    """Without those that install, which scripts/check_install.sh runs."""
    lines = [line.partition("#")[0].strip() for block in blocks(readme, "sh") for line in block.splitlines()]
    return [line for line in lines if "pip install" not in line]


@pytest.mark.parametrize("command", commands(READMES[0]))
def test_readme_commands(folder, command):
    assert (
        subprocess.run(command, shell=True, check=True, capture_output=True).stdout or list(Path().glob("**/*.*"))[2:]
    )


def test_the_readmes_are_twins():
    assert commands(READMES[0]) == commands(READMES[1])
    assert blocks(READMES[0], "python") == blocks(READMES[1], "python")


def test_the_readme_shows_real_output(analyzer):
    (shown,) = blocks(READMES[0], "text")
    assert shown.removesuffix("...\n") in analyzer(TEXT).to_knp()


def test_the_readme_shows_its_table_of_events(capsys):
    (code,) = [code for code in blocks(READMES[0], "python") if ".events" in code]
    exec(code)
    assert [capsys.readouterr().out] == blocks(READMES[0], "tsv") == blocks(READMES[1], "tsv")


def test_the_user_dictionary_example(tmp_path):
    from kwja import Analyzer

    (tmp_path / "words.csv").write_text(*blocks(ROOT / "docs" / "command.md", "csv"), encoding="utf-8")
    assert Analyzer(user_dict=tmp_path / "words.csv")("推し活をする").words[0].reading == "おしかつ"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
