"""Optimizers, with a learning rate for each depth."""

import re
from collections import defaultdict

import torch
from torch import nn

from kwja.nn.networks import Network
from kwja.training.settings import Optimizer

_LAYER = re.compile(r"encoder\.layer\.(\d+)\.")


def make_optimizers(network: Network, settings: Optimizer) -> list[torch.optim.Optimizer]:
    """AdamW. With `muon` on a GPU, the encoder's matrices get Muon, which learns from scratch in fewer steps."""
    depth = network.encoder.config.num_hidden_layers
    adam_groups: dict[tuple[float, float], list[nn.Parameter]] = defaultdict(list)
    matrices = []
    for name, parameter in network.named_parameters():
        layer = _LAYER.search(name)
        if settings.muon and layer and parameter.ndim == 2 and parameter.is_cuda:  # it needs fast bfloat16
            matrices.append(parameter)
            continue
        lr = settings.head_lr
        if name.startswith("encoder.deberta.") and "rel_embeddings" not in name:
            lr = settings.lr * settings.layer_decay ** (depth - 1 - (int(layer[1]) if layer else 0))
        elif name == "encoder.feature_projection.weight" or name.startswith("transform."):
            lr = settings.lr
        adam_groups[lr, settings.weight_decay * (parameter.ndim > 1)].append(parameter)
    groups = [{"params": parameters, "lr": lr, "weight_decay": decay} for (lr, decay), parameters in adam_groups.items()]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)]
    if matrices:
        optimizers.append(torch.optim.Muon(matrices, settings.lr, settings.weight_decay, adjust_lr_fn="match_rms_adamw"))
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["peak_lr"] = group["lr"]
    return optimizers
