"""Rounding a network's weights to int8, guided by the inputs that its layers really get.

A large matrix NAME.weight becomes NAME.rows (embeddings) or NAME.columns (linear layers), and NAME.scales. A linear
layer may also have NAME.input_factors, by which its input is multiplied first.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

_SMALLEST_QUANTIZED = 10_000
# Seven bits: on x86 without VNNI, ONNX Runtime adds pairs of uint8 × int8 products in 16 bits, which eight overflow.
MATRIX_LIMIT = 63
_EMBEDDING_LIMIT = 127
_BLOCK = 128
_NEGLIGIBLE = 1e-3  # of a layer's squared output


@dataclass
class _Inputs:
    gram: Tensor
    lowest: Tensor
    highest: Tensor
    count: int = 0

    def add(self, module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].flatten(0, -2).float()
        self.gram.addmm_(rows.T, rows)
        self.lowest, self.highest = self.lowest.minimum(rows.amin(0)), self.highest.maximum(rows.amax(0))
        self.count += len(rows)


@torch.no_grad()
def quantize(
    network: nn.Module, exercise: Callable[[], None], kept: dict[str, Tensor] | None = None
) -> dict[str, Tensor]:
    """The tensors to store. `exercise` runs the network on typical batches.

    `kept` are the stored tensors of the parts that training has left alone, which are not rounded again.
    """
    kept = kept or {}
    large = {
        name: module
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear | nn.Embedding)
        and module.weight.numel() >= _SMALLEST_QUANTIZED
        and f"{name}.scales" not in kept
    }
    seen, hooks = {}, []
    for name, module in large.items():
        if isinstance(module, nn.Linear):
            zeros = module.weight.new_zeros(module.in_features)
            seen[name] = _Inputs(zeros.outer(zeros), zeros, zeros)
            hooks.append(module.register_forward_pre_hook(seen[name].add))
    exercise()
    for hook in hooks:
        hook.remove()
    state = network.state_dict().items()
    tensors = {name: each for name, each in state if name.removesuffix("weight") + "scales" not in kept} | kept
    for name in large:
        weight = tensors.pop(f"{name}.weight")
        parts = _quantize_linear(weight, seen.pop(name)) if name in seen else _quantize_embedding(weight)
        tensors |= {f"{name}.{part}": tensor for part, tensor in parts.items()}
    return tensors


def dequantize(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    for name in [name.removesuffix(".scales") for name in tensors if name.endswith(".scales")]:
        codes = tensors.pop(f"{name}.rows") if f"{name}.rows" in tensors else tensors.pop(f"{name}.columns").T
        factors = tensors.pop(f"{name}.input_factors", 1)
        tensors[f"{name}.weight"] = codes * tensors.pop(f"{name}.scales")[:, None] * factors
    return tensors


def _row_scales(weight: Tensor, limit: int) -> Tensor:
    return weight.abs().amax(1).clamp(min=1e-12) / limit


def _quantize_embedding(weight: Tensor) -> dict[str, Tensor]:
    scales = _row_scales(weight, _EMBEDDING_LIMIT)
    return {"rows": (weight / scales[:, None]).round().to(torch.int8), "scales": scales}


def _quantize_linear(weight: Tensor, inputs: _Inputs) -> dict[str, Tensor]:
    factors = _input_factors(weight, inputs)
    weight = weight / factors
    scales = _row_scales(weight, MATRIX_LIMIT)
    columns = _round_with_feedback((weight / scales[:, None]).T.contiguous(), inputs.gram * factors.outer(factors))
    return {"columns": columns, "scales": scales} | ({"input_factors": factors.half()} if factors.min() < 1 else {})


def _input_factors(weight: Tensor, inputs: _Inputs) -> Tensor:
    """ONNX Runtime quantizes an input with one scale, and pretrained encoders have a few channels that are tens of
    times larger than the rest. Those are divided down, and their weights multiplied up, as far as that pays."""
    peaks = inputs.highest.maximum(-inputs.lowest)
    excess = (peaks / peaks.quantile(0.9).clamp(min=1e-3)).clamp(min=1)

    def squared_error(factors: Tensor) -> float:
        step = ((inputs.highest * factors).max() - (inputs.lowest * factors).min()) / 255
        energy = (inputs.gram.diagonal() * factors**2).sum() / max(inputs.count, 1)
        scaled = weight / factors
        of_weights = energy * _row_scales(scaled, MATRIX_LIMIT).square().sum() / 4  # feedback removes most of it
        return float(step**2 * scaled.square().sum() + of_weights) / 12

    choices = [(excess**-strength).half().float() for strength in (0, 0.25, 0.5, 0.75, 1)]
    output_energy = float(((weight @ inputs.gram) * weight).sum()) / max(inputs.count, 1)
    # Scaling an input costs time.
    return choices[0] if squared_error(choices[0]) < _NEGLIGIBLE * output_energy else min(choices, key=squared_error)


def _round_with_feedback(columns: Tensor, gram: Tensor) -> Tensor:
    """GPTQ: round the weights of one input at a time, and let those of correlated inputs make up for the error."""
    gram = gram.double()
    gram.diagonal().add_(0.02 * gram.diagonal().mean() + 1e-6)
    upper = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(gram)), upper=True)
    feedback = (upper / upper.diagonal()[:, None]).float()
    codes = torch.empty_like(columns)
    for start in range(0, len(columns), _BLOCK):
        end = min(start + _BLOCK, len(columns))
        for row in range(start, end):
            columns[row] -= feedback[start:row, row] @ (columns[start:row] - codes[start:row])
            codes[row] = columns[row].round().clamp(-MATRIX_LIMIT, MATRIX_LIMIT)
        columns[end:] -= feedback[start:end, end:].T @ (columns[start:end] - codes[start:end])
    return codes.to(torch.int8)
