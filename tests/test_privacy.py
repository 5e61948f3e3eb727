"""Analysis leaves no trace: ONNX Runtime's telemetry would write a device id and an event queue into the home."""

import os
import subprocess
import sys

import pytest
from conftest import COMMAND, TEXT

WAIT = "import time; time.sleep(1)"  # the queue is written on a thread


@pytest.mark.parametrize(
    "command",
    [
        [*COMMAND, "--model-size", "tiny", "--documents", "line", "--jobs", "2", "--text", f"{TEXT}\n" * 100],
        [sys.executable, "-c", f"import kwja; kwja.Analyzer(model_size='tiny')('{TEXT}'); {WAIT}"],
    ],
    ids=["command", "python"],
)
def test_an_empty_home_stays_empty(tmp_path, command):
    # ONNX Runtime keeps quiet by itself where it sees CI variables, so none is passed on.
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run(command, env=environment, cwd=tmp_path, check=True, capture_output=True)
    assert list(tmp_path.iterdir()) == []
