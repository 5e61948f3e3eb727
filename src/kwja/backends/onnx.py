"""ONNX Runtime on the CPU."""

from collections.abc import Sequence

import onnxruntime

from kwja.bundle import Bundle
from kwja.errors import ModelError
from kwja.text.arrays import Arrays


class OnnxBackend:
    """Runs a window at a time. Activations are quantized per run, so a batch would make results depend on its mates."""

    batch_size = 16

    def __init__(self, bundle: Bundle, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it keeps a plan for every input shape that it has seen
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._sessions = {
            name.removesuffix(".onnx"): onnxruntime.InferenceSession(bundle.folder / name, options, ["CPUExecutionProvider"])
            for name in bundle.manifest.checksums
            if name.endswith(".onnx")
        }
        if not self._sessions:
            raise ModelError(f"{bundle.folder} has no ONNX graphs: it was trained with quantize=false")
        self._outputs = {graph: [output.name for output in session.get_outputs()] for graph, session in self._sessions.items()}

    def run(self, graph: str, inputs: Sequence[Arrays]) -> list[Arrays]:
        session, names = self._sessions[graph], self._outputs[graph]
        return [dict(zip(names, session.run(names, arrays), strict=True)) for arrays in inputs]
