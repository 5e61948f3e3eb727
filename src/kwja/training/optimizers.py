"""Optimizers, with a learning rate for each depth."""

import math
import re
from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

from kwja.nn.precision import has_fast_bfloat16
from kwja.training.settings import Optimizer

_LAYER = re.compile(r"encoder\.layer\.(\d+)\.")
_MOMENTUM = 0.95


class BatchedMuon(torch.optim.Optimizer):
    """Muon, scaled to take AdamW's learning rate. torch's own takes a matrix at a time, which is slow."""

    def __init__(self, matrices: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        shapes = dict.fromkeys(matrix.shape for matrix in matrices)
        groups = [{"params": [matrix for matrix in matrices if matrix.shape == shape]} for shape in shapes]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        if closure is not None:
            closure()
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            update = gradients.lerp(momentum.lerp_(gradients, 1 - _MOMENTUM), _MOMENTUM)
            update = _orthogonalize(update.mT).mT if update.shape[1] > update.shape[2] else _orthogonalize(update)
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            step_size = 0.2 * group["lr"] * max(update.shape[1:]) ** 0.5
            torch._foreach_add_(matrices, update.float().contiguous().unbind(), alpha=-step_size)


def _orthogonalize(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps, on wide matrices."""
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    matrices = matrices.bfloat16() if has_fast_bfloat16(matrices.device) else matrices
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445
        )
    return matrices


def make_optimizers(network: nn.Module, settings: Optimizer) -> list[torch.optim.Optimizer]:
    """AdamW. With `muon`, the encoder's matrices get Muon, which learns from scratch in fewer steps."""
    depth = len({layer[1] for name, _ in network.named_parameters() if (layer := _LAYER.search(name))})
    adam_groups: dict[tuple[float, float], list[nn.Parameter]] = defaultdict(list)
    matrices = []
    for name, parameter in network.named_parameters():
        if not parameter.requires_grad:
            continue
        layer = _LAYER.search(name)
        if settings.muon and layer and parameter.ndim == 2:
            matrices.append(parameter)
            continue
        lr = settings.head_lr
        if name.startswith("encoder.deberta.") and "rel_embeddings" not in name:
            lr = settings.lr * settings.layer_decay ** (depth - 1 - (int(layer[1]) if layer else 0))
        elif name == "encoder.feature_projection.weight" or name.startswith("transform."):
            lr = settings.lr
        adam_groups[lr, settings.weight_decay * (parameter.ndim > 1)].append(parameter)
    groups = [
        {"params": parameters, "lr": lr, "weight_decay": decay} for (lr, decay), parameters in adam_groups.items()
    ]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(groups, betas=(0.9, settings.beta2), eps=1e-6, fused=True)
    ]
    if matrices:
        optimizers.append(BatchedMuon(matrices, settings.lr, settings.weight_decay))
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["peak_lr"] = group["lr"]
    return optimizers


def lr_factor(settings: Optimizer, step: int, progress: float) -> float:
    decay = (1 + math.cos(math.pi * progress)) / 2 if settings.cosine else min((1 - progress) / 0.8, 1)
    return min((step + 1) / settings.warmup, 1) * decay
