"""Worker processes. One for each core beats threads within a model."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor

from kwja.options import Device


def start_workers(count: int, device: Device) -> ProcessPoolExecutor:
    # Forked workers share the loaded models and start at once. That is safe on Linux only, and never with a GPU.
    method = "fork" if sys.platform == "linux" and device is Device.CPU else "spawn"
    gc.freeze()
    return ProcessPoolExecutor(count, multiprocessing.get_context(method), _prepare_worker)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
