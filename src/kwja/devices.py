"""Choosing where the models run, and on how many cores."""

import ctypes
import importlib.util
import logging
import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kwja.options import Device

_GPU_WORTHWHILE_BYTES = 2_000_000  # importing torch and loading onto a GPU take as long as a CPU needs for less
_GROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
logger = logging.getLogger("kwja")


def cores() -> int:
    """Those that this process may use, within its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([count, *_quotas()])


def _quotas() -> Iterator[int]:
    """In cores, of this process's control groups and those above them."""
    try:
        groups = [line.split(":", 2) for line in _OWN_GROUPS.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, name in groups:
        version_1 = "cpu" in controllers.split(",")
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if version_1 else ("cpu.max",)
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents) if version_1 or not controllers else ():
            with suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = " ".join((_GROUPS / controllers / folder / each).read_text() for each in names).split()
                if int(quota) > 0:
                    yield math.ceil(int(quota) / int(period))


def resolve(device: Device, input_bytes: int = 0) -> Device:
    if device is Device.CPU or (device is Device.AUTO and input_bytes < _GPU_WORTHWHILE_BYTES):
        return Device.CPU
    present = _gpus()
    if device is Device.AUTO:
        return Device.CUDA if Device.CUDA in present else Device.CPU  # MPS is untried, so it has to be asked for
    if device not in present:
        logger.warning("no %s device can be used (it needs the `gpu` extra too); using the CPU", device)
        return Device.CPU
    return device


def take_gpu(worker: int) -> None:
    """Workers take the visible GPUs in turn."""
    import torch

    torch.cuda.set_device(worker % torch.cuda.device_count())


def _gpus() -> list[Device]:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))) or _lacks_driver():
        return []
    import torch

    available = {Device.CUDA: torch.cuda.is_available(), Device.MPS: torch.backends.mps.is_available()}
    return [device for device, present in available.items() if present]


def _lacks_driver() -> bool:
    """Asking torch would cost every worker 200 MB, also on a machine without a GPU."""
    if sys.platform != "linux" or Path("/dev/kfd").exists():  # AMD's, which torch also calls cuda
        return False
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return True
    return False
