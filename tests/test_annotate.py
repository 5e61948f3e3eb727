"""Corpus jobs: killed, resumed, changed, short of disk, and on a cluster."""

import json
import os
import random
import resource
import signal
import socket
import subprocess
import sys
import time

import pytest
from conftest import COMMAND, TEXT, run
from filelock import FileLock

from kwja import devices
from kwja.errors import KwjaError
from kwja.jobs import annotate, work
from kwja.options import Device, Documents, InputFormat, Options
from kwja.pipeline import Pipeline

CLUSTER = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    "threads_per_worker": 1,
    "scheduler_port": 0,
    "silence_logs": 50,
}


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

    with LocalCluster(n_workers=2, **CLUSTER) as cluster:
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


def test_linked_folders_are_read_and_other_jobs_are_not(tmp_path):
    for name, text in (("corpus", "猫"), ("elsewhere", "犬")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(text, encoding="utf-8")
    (tmp_path / "corpus" / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "corpus")
    for output in (tmp_path / "corpus" / "first", tmp_path / "corpus" / "second"):
        run("annotate", tmp_path / "corpus", "--output", output, "--tasks", "char")
        assert (output / "part-000000.txt").read_text("utf-8").splitlines()[1::2] == ["猫", "犬"]


@pytest.fixture
def finished(tmp_path):
    """A small job's arguments, folder and description."""
    (tmp_path / "a.txt").write_text("猫だ。", encoding="utf-8")
    run(*(command := ("annotate", tmp_path / "a.txt", "--output", tmp_path / "out", "--tasks", "char")))
    return command, tmp_path / "out", json.loads((tmp_path / "out" / "job.json").read_bytes())


@pytest.mark.parametrize("library", ["onnxruntime", "sudachidict-core"])
def test_another_runtime_or_dictionary_is_refused(finished, library):
    command, folder, description = finished
    description["runtime"][library] = "1.0"
    (folder / "job.json").write_text(json.dumps(description))
    assert f"started with {library} 1.0" in run(*command, status=1)[1]


def test_a_folder_of_the_first_release(finished):
    command, folder, description = finished
    options = {"model_size": "base", "device": "cpu", "normalize": "none", "sentences": "auto", "tasks": ["char"]}
    options |= {"format": "raw", "documents": "eod", "encoding": None, "output_format": None, "shard_size": 1000}
    earlier = {"format_version": 1, "options": options, "model": "0" * 64, "inputs": description["inputs"]}
    (folder / "job.json").write_text(json.dumps(earlier))
    before = contents(folder)
    assert "finished by kwja 3.0.0" in run(*command)[1]
    assert "other options (sentences)" in run(*command, "--sentences=line", status=1)[1]
    assert contents(folder) == before
    (folder / "failures.jsonl").unlink()
    assert "started by kwja 3.0.0" in run(*command, status=1)[1]


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("CUDA error: unspecified launch failure")])
def test_a_job_resumes_inside_a_document_after_the_machine_fails(tmp_path, monkeypatch, error):
    parts = [
        f"{number}番目だ。".encode() + b"\n\xff" * (number % 5 == 0) + (b"\n" + b" " * 999) * 64 for number in range(20)
    ]
    (tmp_path / "a.txt").write_bytes("最初だ。\nEOD\n".encode() + b"".join(parts) + "EOD\n最後だ。".encode())
    job, analyse, seen = work.Job(Options(stages=("char",))), Pipeline.analyse, []

    def run_job(name):
        reader = job.reader(InputFormat.RAW, Documents.EOD, None)
        return annotate.annotate(job, reader, [tmp_path / "a.txt"], tmp_path / name, 1000, 1)

    def failing_once(self, sections, threads):
        seen.extend(section.origin.index for section in sections)
        if seen.count(12) == 1 and seen[-1] == 12:
            raise error
        analyse(self, sections, threads)

    assert run_job("undisturbed") == 1
    monkeypatch.setattr(Pipeline, "analyse", failing_once)
    with pytest.raises(KwjaError, match="resume"):
        run_job("out")
    assert list(contents(tmp_path / "out")) == ["job.json"]
    first_try = len(seen)
    assert run_job("out") == 1
    assert seen[first_try] == 8
    assert contents(tmp_path / "out") == contents(tmp_path / "undisturbed")


def test_a_clusters_device_is_its_workers(monkeypatch):
    from distributed import LocalCluster

    from kwja.jobs.cluster import connect

    def install_gpu():
        from kwja import devices

        devices._gpus = lambda: [Device.CUDA]

    monkeypatch.setattr(devices, "_gpus", list)
    with LocalCluster(n_workers=1, **CLUSTER) as local, connect(local.scheduler_address) as cluster:
        cluster.executor.submit(install_gpu).result()
        assert [cluster.resolve(device, 10**9) for device in (Device.AUTO, Device.CUDA)] == [Device.CUDA] * 2


def test_a_lost_scheduler(tmp_path):
    (tmp_path / "a.txt").write_text(f"{TEXT}\n" * 50_000, encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    dask, quiet = [sys.executable, "-m", "dask"], {"stderr": subprocess.DEVNULL}
    local = ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with (
        subprocess.Popen([*dask, "scheduler", "--host", address, *local], **quiet) as scheduler,
        subprocess.Popen([*dask, "worker", address, "--host=127.0.0.1", "--no-nanny", *local], **quiet) as worker,
    ):
        try:
            command = [*COMMAND, *arguments(tmp_path / "a.txt", tmp_path / "out"), "--scheduler", address]
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
                wait_for_shards(process, tmp_path / "out", 1)
                scheduler.kill()
                errors = process.communicate(timeout=120)[1]
        finally:
            scheduler.kill()
            worker.kill()
    assert (
        errors
        == "kwja: the cluster lost its scheduler or the job. Finished work is kept: run the same command to resume\n"
    )
