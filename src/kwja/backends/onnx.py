"""ONNX Runtime on the CPU."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from kwja.bundle import REFEREE, Bundle
from kwja.errors import ModelError
from kwja.features.arrays import Arrays

# ONNX Runtime reports to Microsoft unless it finds this when it is first imported. Worker processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # all that can be done where the user's program has imported it first

# glibc hands freed memory back to the system, which costs the graphs a page fault for each 4 KB that they use again.
# Once it has seen a block of this size freed, it keeps up to twice as much.
np.empty(1 << 24, np.uint8)

_threads = ContextVar("threads", default=1)


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Run this many windows at once. Each stays on one thread, so that the count changes no result."""
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


class OnnxBackend:
    """Runs a window at a time. Activations are quantized per run, so a batch would make results depend on its mates."""

    batch_size = 32

    def __init__(self, bundle: Bundle, *, of_referee: bool = False) -> None:
        """Each graph holds a copy of the weights that it uses, so a word model's referee is loaded apart."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it keeps a plan for every input shape that it has seen
        options.enable_cpu_mem_arena = False  # each graph would keep the most that it has ever needed
        if any(path.is_symlink() for path in bundle.weight_files):  # it refuses a link that leaves the graph's folder
            weights = {path.name: np.fromfile(path, np.uint8) for path in bundle.weight_files}
            sizes = [len(content) for content in weights.values()]
            options.add_external_initializers_from_files_in_memory(list(weights), list(weights.values()), sizes)
        self._sessions = {
            name.removesuffix(".onnx"): onnxruntime.InferenceSession(
                bundle.folder / name, options, ["CPUExecutionProvider"]
            )
            for name in bundle.manifest.checksums
            if name.endswith(".onnx") and (name == REFEREE) == of_referee
        }
        if not self._sessions:
            raise ModelError(f"{bundle.folder} has no ONNX graphs: it was trained with quantize=false")
        self._outputs = {
            graph: [output.name for output in session.get_outputs()] for graph, session in self._sessions.items()
        }
        self._inputs = {
            graph: [each.name for each in session.get_inputs()] for graph, session in self._sessions.items()
        }

    def run(self, graph: str, inputs: Sequence[Arrays]) -> list[Arrays]:
        session, taken, names = self._sessions[graph], self._inputs[graph], self._outputs[graph]

        def run_window(arrays: Arrays) -> Arrays:
            return dict(zip(names, session.run(names, {name: arrays[name] for name in taken}), strict=True))

        count = min(_threads.get(), len(inputs) // 2)
        if count < 2:
            return list(map(run_window, inputs))
        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(run_window, inputs))
