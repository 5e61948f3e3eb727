"""Corpus jobs: killed, resumed, changed, short of disk, and on a cluster."""

import json
import os
import random
import resource
import signal
import subprocess
import time

import pytest
from conftest import COMMAND, run
from filelock import FileLock


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("corpus")
    for number in range(3):
        lines = [
            f"{index}番目の話。{texts[index % len(texts)]}".encode()
            for index in range(number * 250, (number + 1) * 250)
        ]
        lines[100] = b"\xff\xfa"
        (folder / f"{number}.txt").write_bytes(b"\n".join(lines))
    return folder


def arguments(corpus, output):
    return ["annotate", corpus, "--output", output, "--documents=line", "--shard-size=20", "--model-size=tiny"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def wait_for_shards(process, folder, count):
    while len(list(folder.glob("part-*"))) < count and process.poll() is None:
        time.sleep(0.005)


@pytest.fixture(scope="module")
def undisturbed(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("job") / "out"
    assert "3 of the documents failed" in run(*arguments(corpus, folder), status=1)[1]
    return contents(folder)


def test_shards_in_order_equal_the_command(corpus, undisturbed):
    files = [f"--filename={path}" for path in sorted(corpus.iterdir())]
    expected, _ = run(*files, "--documents=line", "--model-size=tiny", status=1)
    assert b"".join(undisturbed[name] for name in sorted(undisturbed) if name.startswith("part-")).decode() == expected
    failures = [json.loads(line) for line in undisturbed["failures.jsonl"].splitlines()]
    assert [(failure["file"][-5:], failure["line"]) for failure in failures] == [(f"{n}.txt", 101) for n in range(3)]


def test_killed_ten_times(corpus, undisturbed, tmp_path):
    rng = random.Random(0)
    for shards in sorted(rng.sample(range(30), 10)):
        with subprocess.Popen([*COMMAND, *arguments(corpus, tmp_path / "out")], stderr=subprocess.DEVNULL) as process:
            time.sleep(0.4)
            wait_for_shards(process, tmp_path / "out", shards)
            time.sleep(rng.random() * 0.05)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    run(*arguments(corpus, tmp_path / "out"), status=1)
    assert contents(tmp_path / "out") == undisturbed


def test_a_cluster_that_loses_a_worker(corpus, undisturbed, tmp_path):
    from distributed import LocalCluster

    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_port=0, silence_logs=50, **options) as cluster:
        command = [*COMMAND, *arguments(corpus, tmp_path / "out"), "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            wait_for_shards(process, tmp_path / "out", 5)
            assert process.poll() is None
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert b"3 of the documents failed" in process.stderr.read()
    assert contents(tmp_path / "out") == undisturbed


def test_a_full_disk_leaves_no_half_shard(corpus, undisturbed, tmp_path):
    # A limit on file size fails a write as a full disk does.
    process = subprocess.run(
        [*COMMAND, *arguments(corpus, tmp_path / "out")],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert process.returncode == 1
    assert process.stderr.startswith("kwja: can't write to")
    assert process.stderr.count("\n") == 1
    assert not list((tmp_path / "out").rglob("*part*"))
    run(*arguments(corpus, tmp_path / "out"), status=1)
    assert contents(tmp_path / "out") == undisturbed


def test_changes_and_rivals_are_refused(tmp_path):
    source, folder = tmp_path / "a.txt", tmp_path / "out"
    source.write_text("猫だ。", encoding="utf-8")
    (tmp_path / "words.csv").write_text("猫,にゃん", encoding="utf-8")
    run("annotate", source, "--output", folder)
    before = contents(folder)
    assert "options" in run("annotate", source, "--output", folder, "--sentences=line", status=1)[1]
    assert "model" in run("annotate", source, "--output", folder, "--user-dict", tmp_path / "words.csv", status=1)[1]
    with FileLock(folder / ".kwja" / "lock"):
        assert "another job" in run("annotate", source, "--output", folder, status=1)[1]
    assert "other files" in run("annotate", source, "--output", tmp_path / "out" / "..", status=1)[1]
    source.write_text("犬だ。", encoding="utf-8")
    assert "input files" in run("annotate", source, "--output", folder, status=1)[1]
    assert contents(folder) == before
