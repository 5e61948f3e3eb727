"""Choosing where the models run, and on how many cores."""

import importlib.util
import logging
import os

from kwja.options import Device

_GPU_WORTHWHILE_BYTES = 2_000_000  # importing torch and loading onto a GPU take as long as a CPU needs for less
logger = logging.getLogger("kwja")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def resolve(device: Device, input_bytes: int = 0) -> Device:
    if device is Device.CPU or (device is Device.AUTO and input_bytes < _GPU_WORTHWHILE_BYTES):
        return Device.CPU
    present = _gpus()
    if device is Device.AUTO:
        return present[0] if present else Device.CPU
    if device not in present:
        logger.warning("no %s device can be used (it needs the `gpu` extra too); using the CPU", device)
        return Device.CPU
    return device


def _gpus() -> list[Device]:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        return []
    import torch

    available = {Device.CUDA: torch.cuda.is_available(), Device.MPS: torch.backends.mps.is_available()}
    return [device for device, present in available.items() if present]
