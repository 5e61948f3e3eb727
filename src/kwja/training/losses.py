"""Losses. A head's target is `NAME.gold` or `NAME.index` from a corpus, or `NAME.soft` from teachers."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from kwja.nn.encoder import MASKED
from kwja.tasks.entities import forbidden
from kwja.tasks.heads import OPEN, YES, Head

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


class Keeping(NamedTuple):
    """What the imitated model says, which stands wherever the target leaves a choice."""

    logits: Tensor
    shares: Tensor  # [B]: of it in the target, where that leaves none

    def weights(self, is_open: Tensor) -> Tensor:
        return torch.where(is_open, 1, self.shares.view(-1, *[1] * (is_open.ndim - 1)))


def head_loss(
    head: Head,
    logits: Tensor,
    batch: dict[str, Tensor],
    positive_weights: Tensor | None = None,
    keeping: Keeping | None = None,
) -> Tensor:
    """The mean over the rows that have a target."""
    logits = logits.float()
    if (indices := batch.get(f"{head.name}.index")) is not None:
        losses = functional.cross_entropy(logits.flatten(0, -2), indices.flatten().long(), reduction="none")
        return _mean(losses, indices.flatten() > 0)
    if (soft := batch.get(f"{head.name}.soft")) is not None:
        zero, unit = _LOGIT_CODE if head.multilabel else _LOG_PROBABILITY_CODE
        scores = (soft.float() - zero) / unit
        if head.multilabel:
            return _binary_loss(logits, scores.sigmoid(), (soft > 0).float())
        return _loss_of_shares(logits, scores.exp() * (soft > 0))
    target = batch[f"{head.name}.gold"]
    if head.multilabel:
        wanted, weights = (target == YES).float(), ((target > 0) & (target != OPEN)).float()
        if positive_weights is not None:
            weights = weights * torch.where(target == YES, positive_weights, 1)
        if keeping:
            wanted = wanted.lerp(keeping.logits.float().sigmoid(), keeping.weights(target == OPEN))
            weights = weights + (target == OPEN)
        return _binary_loss(logits, wanted, weights)
    if target.dtype == torch.bool and not keeping:  # any of the right answers will do
        losses = logits.logsumexp(-1) - logits.masked_fill(~target, MASKED).logsumexp(-1)
        return _mean(losses, is_decided(target, logits))
    shares = target.float().clamp(min=0)
    if keeping:
        kept = keeping.logits.float()
        right = kept.masked_fill(~target, MASKED).softmax(-1) if target.dtype == torch.bool else shares
        shares = right.lerp(kept.softmax(-1), keeping.weights(target < 0)) * target.any(-1, keepdim=True).bool()
    return _loss_of_shares(logits, shares)


def is_decided(allowed: Tensor, logits: Tensor) -> Tensor:
    """The rows that allow some of the answers that the network can give, and not all."""
    possible = logits > MASKED / 2
    return (allowed & possible).any(-1) & (~allowed & possible).any(-1)


def _binary_loss(logits: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, wanted, weights, reduction="none")
    return _mean(losses.sum(-1), weights.any(-1))


def _loss_of_shares(logits: Tensor, shares: Tensor) -> Tensor:
    shares = shares * (logits > MASKED / 2)
    losses = -(shares * logits.log_softmax(-1)).sum(-1) / shares.sum(-1).clamp(min=1e-6)
    return _mean(losses, shares.any(-1))


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    return (losses * counted).sum() / counted.sum().clamp(min=1)


@cache
def _allowed(tags: tuple[str, ...], device: torch.device) -> Tensor:
    return ~torch.as_tensor(forbidden(tags), device=device)


def crf_loss(head: Head, emissions: Tensor, transitions: Tensor, gold: Tensor) -> Tensor:
    """Per word, for `emissions` and `gold` [B, W, C]. Each sequence stands between two Os.

    A sequence in which a tag is left open gives no loss.
    """
    whole = (gold.sum(-1) < 2).all(-1)
    gold = gold & whole[:, None, None]
    present, tags = gold.any(-1), gold.int().argmax(-1)
    emissions, transitions = emissions.double().log_softmax(-1), transitions.double()
    around = functional.pad(tags, (1, 1))
    steps = functional.pad(present, (1, 0), value=True)  # the step into each word, and the one out of the last
    one_hot = functional.one_hot(around, len(transitions)).double()
    path = (emissions * gold).sum() + ((one_hot[:, :-1] @ transitions * one_hot[:, 1:]).sum(-1) * steps).sum()

    # The partition function as a balanced product of matrices: log W steps in place of W.
    weights = transitions.exp() * _allowed(head.labels, gold.device)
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
