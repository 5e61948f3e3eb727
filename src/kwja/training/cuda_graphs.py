"""Replaying whole training steps as CUDA graphs. Batches are small, so launching kernels one by one idles a GPU."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import torch
from torch import Tensor

Batch = dict[str, Tensor]


@dataclass
class _Slot:
    shapes: dict[str, tuple[int, ...]] = field(default_factory=dict)  # the largest so far
    misses: int = 0
    patience: int = 3
    graph: torch.cuda.CUDAGraph | None = None
    inputs: Batch = field(default_factory=dict)
    outputs: Batch = field(default_factory=dict)

    def fits(self, batch: Batch) -> bool:
        return all(a <= b for name, x in batch.items() for a, b in zip(x.shape, self.inputs[name].shape, strict=True))

    def load(self, batch: Batch) -> None:
        torch._foreach_zero_(list(self.inputs.values()))
        for name, tensor in batch.items():
            self.inputs[name][tuple(map(slice, tensor.shape))] = tensor


class GraphedStep:
    """Wraps a step that adds to gradients which stay allocated. It relies on padding with zeros being harmless."""

    def __init__(self, step: Callable[[Batch], Batch]) -> None:
        self._step = step
        self._slots: dict[Hashable, _Slot] = {}
        self._pool = torch.cuda.graph_pool_handle()

    def __call__(self, batch: Batch) -> Batch:
        # Batches of as many examples are of one length class, and so nearly of one shape.
        slot = self._slots.setdefault((*sorted(batch), len(batch["token_ids"])), _Slot())
        if slot.graph is not None and slot.fits(batch):
            slot.load(batch)
            slot.graph.replay()
            return slot.outputs
        slot.shapes = {name: tuple(map(max, x.shape, slot.shapes.get(name, x.shape))) for name, x in batch.items()}
        slot.misses += 1
        if slot.misses < slot.patience:
            return self._step(batch)
        slot.misses, slot.patience = 0, 2 * slot.patience
        slot.inputs = {name: tensor.new_zeros(slot.shapes[name]) for name, tensor in batch.items()}
        slot.load(batch)
        outputs = self._step(slot.inputs)  # the real step, which also warms up these shapes
        torch.clear_autocast_cache()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self._pool, capture_error_mode="thread_local"):
            slot.outputs = self._step(slot.inputs)
        slot.graph = graph
        return outputs
