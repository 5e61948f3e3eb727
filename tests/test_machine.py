"""What kwja makes of the machine: its cores, devices, streams and links."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import COMMAND, TEXT, run

from kwja import devices
from kwja.catalogue import bundled
from kwja.jobs import processes
from kwja.options import Device


@pytest.mark.parametrize(
    ("own", "limits", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/pod/box", {"pod/cpu.max": "300000 100000", "pod/box/cpu.max": "max 100000"}, 3),
        ("2:cpu,cpuacct:/docker/a", {"cpu,cpuacct/cpu.cfs_quota_us": "50", "cpu,cpuacct/cpu.cfs_period_us": "100"}, 1),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_containers_quota(tmp_path, monkeypatch, own, limits, cores):
    for name, content in {"own": own, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(devices, "_GROUPS", tmp_path, raising=False)
    monkeypatch.setattr(devices, "_OWN_GROUPS", tmp_path / "own", raising=False)
    assert devices.cores() == cores


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(processes, "ProcessPoolExecutor", lambda count, *_: count)
    monkeypatch.setattr(sys, "platform", "win32")
    assert processes.start_workers(128, Device.CPU) == 61


def test_workers_take_the_gpus_in_turn(monkeypatch):
    import torch

    taken = []
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", taken.append)
    monkeypatch.setattr(processes.signal, "signal", lambda *_: None)
    monkeypatch.setattr(processes, "ProcessPoolExecutor", lambda count, _, prepare, arguments: (prepare, arguments))
    prepare, arguments = processes.start_workers(3, Device.CUDA)
    for _ in range(3):
        prepare(*arguments)
    assert taken == [0, 1, 0]


def test_mps_has_to_be_asked_for(monkeypatch):
    monkeypatch.setattr(devices, "_gpus", lambda: [Device.MPS])
    assert [devices.resolve(device, 10**9) for device in (Device.AUTO, Device.MPS)] == [Device.CPU, Device.MPS]


@pytest.mark.parametrize(
    ("rest", "status", "errors"),
    [
        ("<&-", 1, "kwja: standard input is closed: give --text or --filename\n"),
        ("--text 猫 >&-", 1, "kwja: can't write the output: standard output is closed\n"),
        ("--text 猫 <&- 2>&-", 0, ""),
    ],
)
def test_closed_streams(rest, status, errors):
    process = subprocess.run(["sh", "-c", f'"$@" --tasks char {rest}', "sh", *COMMAND], capture_output=True, text=True)
    assert (process.returncode, process.stderr, "猫" in process.stdout) == (status, errors, status == 0)


def test_a_model_whose_weights_are_links(tmp_path):
    folder = shutil.copytree(bundled("char").folder, tmp_path / "model")
    for path in folder.glob("weights-*"):
        path.symlink_to(path.rename(tmp_path / path.name))
    assert run("--model", folder, "--tasks", "char", "--text", TEXT) == run("--tasks", "char", "--text", TEXT)


@pytest.mark.skipif(not devices._lacks_driver(), reason="needs Linux without a GPU")
def test_a_large_file_loads_no_torch_without_a_gpu():
    code = "import sys, kwja.devices as d; d.resolve(d.Device.AUTO, 10**9); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
