import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import kwja
from kwja.formats.gold import gold_document, read_blocks

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "tests" / "data" / "sample.knp"
COMMAND = [sys.executable, "-m", "kwja"]
TEXT = "太郎は京都大学に行った。彼は図書館で本を借りた。"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    max_examples=int(os.environ.get("KWJA_EXAMPLES", 200)),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    os.environ.update(XDG_CONFIG_HOME=str(home / "config"), KWJA_CACHE_DIR=str(home / "cache"))
    os.environ.pop("KWJA_CONFIG_FILE", None)


@pytest.fixture(scope="session")
def analyzer():
    return kwja.Analyzer()


@pytest.fixture
def golds():
    return [gold_document(blocks) for blocks in read_blocks(SAMPLE)]


@pytest.fixture(scope="session")
def texts():
    return [gold_document(blocks).text for blocks in read_blocks(SAMPLE)]


def run(*arguments, stdin="", env=None, status=0):
    """Run the command. Gives its stdout and stderr."""
    process = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=300,
    )
    assert process.returncode == status, process.stderr.decode()
    assert b"Traceback" not in process.stderr
    return process.stdout.decode(), process.stderr.decode()
