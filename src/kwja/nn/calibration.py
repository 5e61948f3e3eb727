"""Evening out the inputs of linear layers before they are quantized.

ONNX Runtime quantizes an input with one scale. Pretrained encoders have a few channels that are tens of times larger
than the rest, which would leave the rest a few levels. Those channels are divided down, and their weights multiplied up.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_ORDINARY = 0.9  # the quantile of channels that are left alone
_STRENGTH = 0.75  # 1 would move all of the trouble into the weights
_WORTHWHILE = 3.0  # scaling costs time, so an input has to be at least this uneven


@torch.no_grad()
def input_scales(network: nn.Module, exercise: Callable[[], None]) -> dict[str, Tensor]:
    """By the name of a linear layer, what to multiply its input by. `exercise` runs the network on typical batches."""
    peaks: dict[str, Tensor] = {}

    def watcher(name: str) -> Callable[[nn.Module, tuple[Tensor, ...]], None]:
        def watch(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            if inputs[0].ndim == 3:  # not the relative embeddings, nor pairs
                peak = inputs[0].abs().amax((0, 1)).float()
                peaks[name] = torch.maximum(peak, peaks.get(name, peak))

        return watch

    linear = [(name, module) for name, module in network.named_modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(watcher(name)) for name, module in linear]
    exercise()
    for hook in hooks:
        hook.remove()
    excess = {name: (peak / peak.quantile(_ORDINARY).clamp(min=1e-3)).clamp(min=1).cpu() for name, peak in peaks.items()}
    return {name: ratios**-_STRENGTH for name, ratios in excess.items() if ratios.max() > _WORTHWHILE}
