"""What dev decides: which weights are kept, and how sure a link must be, and how sure it says that it is."""

from collections.abc import Iterable

import torch
from torch import Tensor

from kwja.nn.encoder import MASKED
from kwja.tasks.heads import NO, YES, Head
from kwja.training.losses import is_decided

_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.25, 1.5)
_TEMPERATURES = [step / 20 for step in range(14, 41)]
_FEWEST_LINKS = 200  # to choose a threshold on


def _allowed(target: Tensor) -> Tensor:
    return target if target.dtype == torch.bool else (target > 0) & (target == target.amax(-1, keepdim=True))


def count_errors(head: Head, logits: Tensor, target: Tensor) -> Tensor:
    """The wrong answers, and all that were asked for."""
    if head.multilabel:
        asked = (target == YES) | (target == NO)
        return torch.stack([(asked & ((logits > 0) != (target == YES))).sum(), (target == YES).sum()])
    allowed = _allowed(target)
    asked = is_decided(allowed, logits)
    return torch.stack([(asked & ~allowed.gather(-1, logits.argmax(-1, keepdim=True))[..., 0]).sum(), asked.sum()])


def choose_threshold(batches: Iterable[tuple[Tensor, Tensor]]) -> float | None:
    """The one with the best F1, from logits and targets whose first column means no link."""
    rows = []
    for logits, target in batches:
        allowed = _allowed(target)
        asked = is_decided(allowed, logits)
        logits, allowed = logits[asked].float(), allowed[asked]
        best, column = logits[:, 1:].max(-1)
        is_right = allowed[:, 1:].gather(-1, column[:, None])[:, 0]
        rows.append(torch.stack([(best - logits[:, 0]).exp(), is_right, ~allowed[:, 0]]))
    odds, is_right, is_needed = torch.cat(rows, dim=1)
    if is_needed.sum() < _FEWEST_LINKS:
        return None

    def f1(threshold: float) -> float:
        right = (odds > threshold) * is_right
        return float(right.sum() / ((odds > threshold).sum() + is_needed.maximum(right).sum()))

    return max(_THRESHOLDS, key=f1)


def choose_temperature(batches: Iterable[tuple[Tensor, Tensor]]) -> float:
    """The one under which the right answers are likeliest."""
    pairs = [(logits[asked], target[asked]) for logits, target in batches for asked in [is_decided(target, logits)]]
    logits, allowed = map(torch.cat, zip(*pairs, strict=True))

    def likelihood(temperature: float) -> float:
        return float((logits / temperature).log_softmax(-1).masked_fill(~allowed, MASKED).logsumexp(-1).sum())

    return max(_TEMPERATURES, key=likelihood)
