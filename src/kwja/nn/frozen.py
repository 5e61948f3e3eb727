"""Freezing an encoder, so that heads train in minutes."""

import hashlib

import torch
from torch import Tensor

from kwja.nn.encoder import Encoder


def freeze(encoder: Encoder) -> None:
    """It then also remembers its states for each batch that it has read."""
    encoder.requires_grad_(False)
    encode, known = encoder.forward, dict[bytes, Tensor]()

    def remembering(token_ids: Tensor, features: Tensor) -> Tensor:
        key = hashlib.sha1(token_ids.cpu().numpy().tobytes() + features.float().cpu().numpy().tobytes()).digest()
        if key not in known:
            encoder.eval()
            with torch.inference_mode(False), torch.no_grad():
                known[key] = encode(token_ids, features).half()
        return known[key].float()

    encoder.forward = remembering  # type: ignore[method-assign,assignment]


def thaw(encoder: Encoder) -> None:
    vars(encoder).pop("forward", None)
