"""torch, for a GPU: the same weights, in half precision and large batches."""

from collections.abc import Sequence

import torch

from kwja.bundle import Bundle
from kwja.features.arrays import Arrays, batch_by_length, collate
from kwja.nn.storage import load_network

_BATCH_ROWS = 16384


class TorchBackend:
    batch_size = 1024

    def __init__(self, bundle: Bundle, device: str) -> None:
        self._device = torch.device(device)
        self._network = load_network(bundle).to(self._device).eval()

    @torch.inference_mode()
    def run(self, graph: str, inputs: Sequence[Arrays]) -> list[Arrays]:
        rows = self._network.GRAPHS[graph]
        results: list[Arrays] = [{} for _ in inputs]
        for group in batch_by_length([len(next(iter(arrays.values()))) for arrays in inputs], _BATCH_ROWS):
            batch = collate([inputs[index] for index in group])
            tensors = {name: torch.from_numpy(array).to(self._device) for name, array in batch.items()}
            with torch.autocast(self._device.type, torch.float16, enabled=self._device.type != "cpu"):
                outputs = getattr(self._network, graph)(**tensors)
            for name, tensor in outputs.items():
                axes = self._network.PADDED_AXES.get(name, (0,))
                for index, array in zip(group, tensor.float().cpu().numpy(), strict=True):
                    padding = batch[rows].shape[1] - len(inputs[index][rows])
                    crop = [slice(size - padding * (axis in axes)) for axis, size in enumerate(array.shape)]
                    results[index][name] = array[tuple(crop)]
        return results
