"""The parts that the heads are made of."""

from collections.abc import Hashable, Iterable, Sequence

import torch
from torch import Tensor, nn

from kwja.tasks.heads import Head

PAIR_FEATURES = 32
_UNITS_AT_ONCE = 64

Rows = dict[str, Sequence[Hashable]]  # for each weight that has labels, what each of its rows stands for


def pick(states: Tensor, rows: Tensor) -> Tensor:
    """`states` [B, N, H] at `rows` [B, M]."""
    if torch.onnx.is_in_onnx_export():
        return states[0][rows.long()]  # one window: a plain Gather, which is much the faster
    return states.gather(1, rows.long()[..., None].expand(-1, -1, states.shape[-1]))


def summed(table: nn.Embedding, features: Tensor) -> Tensor:
    """The sum of the vectors of `features` [..., F]. ONNX Runtime is fastest at summing over the first axis."""
    last = features.ndim - 1
    total: Tensor = table(features.int().permute(last, *range(last))).sum(0)
    return total


def dense(inputs: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(dropout))


def new_input(count: int, width: int) -> nn.Embedding:
    """Vectors for features. They start at zero, so that a model which gains them computes what it did."""
    table = nn.Embedding(count, width, padding_idx=0)
    nn.init.zeros_(table.weight)
    return table


class Classifiers(nn.Module):
    """The plain heads of one level, as one matrix product."""

    def __init__(self, width: int, heads: Iterable[Head], level: str) -> None:
        super().__init__()
        own = [head for head in heads if head.level == level]
        self.sizes = {head.name: len(head.labels) for head in own}
        self.output = nn.Linear(width, sum(self.sizes.values()))
        labels = [(head.name, label) for head in own for label in head.labels]
        self.rows: Rows = {"output.weight": labels, "output.bias": labels}

    def forward(self, states: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.sizes, self.output(states).split(list(self.sizes.values()), dim=-1), strict=True))


class PairScorer(nn.Module):
    """Scores ordered pairs for each label: an additive term that sees the pair's own features, plus a bilinear one."""

    def __init__(self, width: int, names: Sequence[str], hidden: int, rank: int) -> None:
        super().__init__()
        labels = len(names)
        self.labels, self.rank, self.sizes = labels, rank, [hidden, labels * rank]
        self.source = nn.Linear(width, sum(self.sizes))
        self.target = nn.Linear(width, sum(self.sizes))
        self.pair = nn.Linear(PAIR_FEATURES, hidden, bias=False)
        self.output = nn.Linear(hidden, labels, bias=False)
        units = [*range(hidden), *((name, index) for name in names for index in range(rank))]
        self.rows: Rows = {f"{side}.{part}": units for side in ("source", "target") for part in ("weight", "bias")}
        self.rows["output.weight"] = names

    def forward(self, sources: Tensor, targets: Tensor, pairs: Tensor, wanted: Tensor) -> Tensor:
        """`sources` [B, S, H], `targets` [B, T, H], `pairs` [B, S, T, PAIR_FEATURES]. Gives [B, S, labels, T].

        Scores are valid only where `wanted` [B, S, T].
        """
        source, query = self.source(sources).split(self.sizes, dim=-1)
        target, key = self.target(targets).split(self.sizes, dim=-1)
        if torch.onnx.is_in_onnx_export():
            additive = self._of_wanted(source[0], target[0], pairs[0], wanted[0])[None]
        else:  # fixed shapes suit training and GPUs
            additive = self.output((self.pair(pairs) + source[:, :, None] + target[:, None]).relu())
        batch = sources.shape[0]
        query = query.reshape(batch, -1, self.labels, self.rank).transpose(1, 2)
        key = key.reshape(batch, -1, self.labels, self.rank).permute(0, 2, 3, 1)
        bilinear: Tensor = (query @ key).transpose(1, 2) * self.rank**-0.5
        return additive.transpose(2, 3) + bilinear

    def _of_wanted(self, source: Tensor, target: Tensor, pairs: Tensor, wanted: Tensor) -> Tensor:
        """A few hidden units at a time, which keeps a long sentence's pairs small in memory."""
        is_wanted = wanted.flatten()
        places = is_wanted.nonzero()[:, 0]
        rows, columns, features = places // wanted.shape[1], places % wanted.shape[1], pairs.flatten(0, 1)[places]
        sums = features.new_zeros(())
        for start in range(0, self.sizes[0], _UNITS_AT_ONCE):
            units = slice(start, start + _UNITS_AT_ONCE)
            hidden = features @ self.pair.weight[units].T + source[:, units][rows] + target[:, units][columns]
            sums = sums + hidden.relu() @ self.output.weight[:, units].T
        table = torch.cat([sums.new_zeros(1, self.labels), sums])
        return table[(is_wanted.long().cumsum(0) * is_wanted).view_as(wanted)]
