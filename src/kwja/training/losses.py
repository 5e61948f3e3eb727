"""Losses. A head's target is `NAME.gold` or `NAME.index` from a corpus, or `NAME.soft` from teachers."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from kwja.nn.encoder import MASKED
from kwja.tasks.base import Head
from kwja.tasks.entities import FORBIDDEN

# A teacher's score takes a byte, and 0 means none: (code at zero, codes per unit).
_LOGIT_CODE, _LOG_PROBABILITY_CODE = (128, 10), (255, 16)


def encode_soft(head: Head, logits: list[Tensor], mask: Tensor) -> Tensor:
    """The teachers' mean prediction, where `mask` is True."""
    stacked = torch.stack(logits).float()
    if head.multilabel:
        (zero, unit), scores = _LOGIT_CODE, stacked.sigmoid().mean(0).logit(eps=4e-6)
    else:
        (zero, unit), scores = _LOG_PROBABILITY_CODE, stacked.softmax(-1).mean(0).log()
    return ((zero + unit * scores).clamp(0, 255).round() * mask).to(torch.uint8)


def head_loss(head: Head, logits: Tensor, batch: dict[str, Tensor], positive_weights: Tensor | None = None) -> Tensor:
    """The mean over the rows that have a target."""
    logits = logits.float()
    if (indices := batch.get(f"{head.name}.index")) is not None:
        losses = functional.cross_entropy(logits.flatten(0, -2), indices.flatten().long(), reduction="none")
        return _mean(losses, indices.flatten() > 0)
    is_soft = f"{head.name}.soft" in batch
    target = batch[f"{head.name}.{'soft' if is_soft else 'gold'}"]
    known = target > 0
    if head.multilabel:
        wanted = ((target.float() - _LOGIT_CODE[0]) / _LOGIT_CODE[1]).sigmoid() if is_soft else (target == 2).float()
        losses = functional.binary_cross_entropy_with_logits(
            logits, wanted, known.float(), reduction="none", pos_weight=None if is_soft else positive_weights
        ).sum(-1)
    elif target.dtype == torch.bool:  # any of the right answers will do
        losses = logits.logsumexp(-1) - logits.masked_fill(~target, MASKED).logsumexp(-1)
    else:
        shares = target.float()
        shares = ((shares - _LOG_PROBABILITY_CODE[0]) / _LOG_PROBABILITY_CODE[1]).exp() * known if is_soft else shares
        losses = -(shares * logits.log_softmax(-1)).sum(-1) / shares.sum(-1).clamp(min=1e-6)
    return _mean(losses, known.any(-1))


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    return (losses * counted).sum() / counted.sum().clamp(min=1)


@cache
def _allowed(device: torch.device) -> Tensor:
    return ~torch.as_tensor(FORBIDDEN, device=device)


def crf_loss(emissions: Tensor, transitions: Tensor, gold: Tensor) -> Tensor:
    """Per word, for `emissions` and one-hot `gold` [B, W, C]. Each sequence stands between two Os."""
    present, tags = gold.any(-1), gold.int().argmax(-1)
    emissions, transitions = emissions.double().log_softmax(-1), transitions.double()
    around = functional.pad(tags, (1, 1))
    steps = functional.pad(present, (1, 0), value=True)  # the step into each word, and the one out of the last
    one_hot = functional.one_hot(around, len(transitions)).double()
    path = (emissions * gold).sum() + ((one_hot[:, :-1] @ transitions * one_hot[:, 1:]).sum(-1) * steps).sum()

    # The partition function as a balanced product of matrices: log W steps in place of W.
    weights = transitions.exp() * _allowed(gold.device)
    identity = torch.eye(len(weights), dtype=weights.dtype, device=gold.device)
    factors = torch.where(present[..., None, None], weights * emissions.exp()[:, :, None], identity)
    log_scale = emissions.new_zeros(())
    while factors.shape[1] > 1:
        if factors.shape[1] % 2:
            factors = torch.cat([factors, identity.expand(len(factors), 1, -1, -1)], dim=1)
        factors = factors[:, 0::2] @ factors[:, 1::2]
        scales = factors.detach().amax((-2, -1), keepdim=True)
        factors, log_scale = factors / scales, log_scale + scales.log().sum()
    partition = (factors[:, 0, 0] @ weights[:, 0]).log().sum() + log_scale
    return ((partition - path) / present.sum().clamp(min=1)).float()
