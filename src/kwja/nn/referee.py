"""The referee of corrections: a word model's own encoder, turned to typos by small adapters between its layers."""

import torch
from torch import Tensor, nn

from kwja.nn.encoder import FEATURE_WIDTH, MASKED, Encoder
from kwja.nn.layers import dense

_ODDS_UNIT = 3.0


class _Adapter(nn.Module):
    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.down, self.up = dense(hidden, width, 0.0), nn.Linear(width, hidden, bias=False)
        self.place = nn.Linear(2, width, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor, marks: Tensor) -> Tensor:
        adapted: Tensor = states + self.up(self.down[1](self.down[0](states) + self.place(marks)))
        return adapted


class RefereeNetwork(nn.Module):
    def __init__(self, hidden: int, first_layer: int, layers: int, adapter_width: int, width: int) -> None:
        """It reads the encoder's first `layers` layers, and adapts those from `first_layer` on."""
        super().__init__()
        self._first_layer, self._layers = first_layer, layers
        self.adapters = nn.ModuleList(_Adapter(hidden, adapter_width) for _ in range(first_layer, layers))
        self.piece = dense(hidden + FEATURE_WIDTH, width, 0.0)
        self.pooled = dense(2 * width + 2, width, 0.0)
        self.fluency, self.own = nn.Linear(2 * width, 1), nn.Linear(width, 1)
        nn.init.zeros_(self.fluency.weight)
        nn.init.zeros_(self.own.weight)

    def forward(self, encoder: Encoder, token_ids: Tensor, embedded: Tensor, marks: Tensor, claims: Tensor) -> Tensor:
        """See `features.referee_features` for `marks` [B, T, 2] and `claims` [B, 2]. Gives each version's share [B, 1]
        of its correction's log-odds."""

        def adapt(layer: int, states: Tensor) -> Tensor:
            adapted: Tensor = (
                states if layer < self._first_layer else self.adapters[layer - self._first_layer](states, marks)
            )
            return adapted

        states = self.piece(torch.cat([encoder(token_ids, embedded, self._layers, adapt), embedded], dim=-1)).float()
        near = marks[..., 1:]
        pooled = torch.cat([(states * near).sum(1) / near.sum(1), (states + (1 - near) * MASKED).amax(1)], dim=-1)
        sign, odds = claims[:, :1], claims[:, 1:]
        own = self.own(self.pooled(torch.cat([pooled, sign, odds / _ODDS_UNIT], dim=-1)))
        shares: Tensor = odds / 2 + sign * self.fluency(pooled) + own
        return shares
