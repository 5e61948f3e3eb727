"""Worker processes. One for each core beats threads within a model."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.sharedctypes import Synchronized

from kwja import devices
from kwja.options import Device

_MOST_ON_WINDOWS = 61


def start_workers(count: int, device: Device, *, fork: bool = True) -> ProcessPoolExecutor:
    # Forked workers share the loaded models and start at once. That is safe on Linux only, and never with a GPU.
    method = "fork" if fork and sys.platform == "linux" and device is Device.CPU else "spawn"
    count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    gc.freeze()
    context = multiprocessing.get_context(method)
    numbers = context.Value("i") if device is Device.CUDA else None
    return ProcessPoolExecutor(count, context, _prepare_worker, (numbers,))


def stop_workers(executor: ProcessPoolExecutor) -> None:
    """At once, whatever they are working on."""
    for process in list((executor._processes or {}).values()):  # Python 3.14 has kill_workers
        process.kill()
    executor.shutdown(wait=False)


def _prepare_worker(numbers: "Synchronized[int] | None") -> None:
    """`numbers` counts the workers that have taken a GPU."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if numbers:
        with numbers.get_lock():
            number, numbers.value = numbers.value, numbers.value + 1
        devices.take_gpu(number)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
