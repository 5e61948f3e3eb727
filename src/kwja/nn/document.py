"""The document pass: one small network reads all the base phrases of a section, and corrects the windows' links."""

import torch
from torch import Tensor, nn

from kwja.features import document_features as features
from kwja.features.document_features import SLOTS, SPECIALS, UNSEEN
from kwja.nn.layers import pick, summed
from kwja.tasks.far_links import FAR_ARGUMENTS, FAR_COREFERENCE

_TRAIT_WIDTH, _PAIR_WIDTH = 32, 16


class _BothWays(nn.Module):
    """A bidirectional LSTM whose backward half starts at the last base phrase, and not in the padding."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward, self.back = (nn.LSTM(inputs, width // 2, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        return torch.cat([self.onward(states)[0], pick(self.back(pick(states, mirror))[0], mirror)], dim=-1)


class DocumentNetwork(nn.Module):
    temperatures: Tensor

    def __init__(self, inputs: int, width: int, pair_width: int, rank: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.rank, self.sizes = rank, [pair_width, SLOTS * rank]
        self.dropout = nn.Dropout(dropout)
        self.traits = nn.Embedding(features.UNIT_FEATURE_COUNT, _TRAIT_WIDTH, padding_idx=0)
        self.pair_traits = nn.Embedding(features.PAIR_FEATURE_COUNT, _PAIR_WIDTH)
        nn.init.normal_(self.traits.weight[1:], std=0.05)
        nn.init.normal_(self.pair_traits.weight, std=0.1)
        self.states = nn.Linear(inputs, width)
        self.own = nn.Linear(_TRAIT_WIDTH + SLOTS * SPECIALS, width, bias=False)
        self.layers = nn.ModuleList(_BothWays(width, width) for _ in range(layers))
        self.source = nn.Linear(width, sum(self.sizes) + SLOTS * SPECIALS)
        self.target = nn.Linear(width, sum(self.sizes))
        self.pair = nn.Linear(_PAIR_WIDTH + SLOTS, pair_width, bias=False)
        self.output = nn.Linear(pair_width, SLOTS, bias=False)
        self.trust = nn.Parameter(torch.full((SLOTS, 1), 0.6))  # in the windows' scores
        self.register_buffer("temperatures", torch.ones(SLOTS, 1))  # chosen on dev, so that confidences are calibrated

    def forward(
        self,
        phrase_states: Tensor,
        phrase_traits: Tensor,
        referents: Tensor,
        pair_traits: Tensor,
        window_scores: Tensor,
    ) -> dict[str, Tensor]:
        read = self.read(phrase_states, phrase_traits, window_scores)
        return self.link(read["sources"], read["targets"], referents, pair_traits, window_scores)

    def read(self, phrase_states: Tensor, phrase_traits: Tensor, window_scores: Tensor) -> dict[str, Tensor]:
        """Each base phrase in the light of the whole section: as what links, and as what is linked to."""
        specials = window_scores[..., :SPECIALS].exp().flatten(2)
        own = torch.cat([summed(self.traits, phrase_traits), specials], dim=-1)
        states = (self.states(self.dropout(phrase_states.float())) + self.own(own)).tanh()
        positions = torch.arange(states.shape[1], device=states.device)
        lengths = (phrase_traits[..., 0] > 0).sum(1, keepdim=True)
        mirror = torch.where(positions < lengths, lengths - 1 - positions, positions)
        for layer in self.layers:
            states = states + layer(self.dropout(states), mirror)
        states = self.dropout(states)
        return {"sources": self.source(states), "targets": self.target(states)}

    def link(
        self, sources: Tensor, targets: Tensor, referents: Tensor, pair_traits: Tensor, window_scores: Tensor
    ) -> dict[str, Tensor]:
        """`targets` are the whole section's; the other arguments may be some of its rows."""
        scores = window_scores.clamp(min=UNSEEN)
        source, query, specials = sources.split([*self.sizes, SLOTS * SPECIALS], dim=-1)
        offered = pick(targets, referents.flatten(1)).unflatten(1, (-1, features.CANDIDATES))
        target, key = offered.split(self.sizes, dim=-1)
        said = scores[..., SPECIALS:].transpose(2, 3) / -UNSEEN + 1
        pairs = self.pair(torch.cat([summed(self.pair_traits, pair_traits), said], dim=-1))
        additive = self.output((pairs + source[:, :, None] + target).relu())
        bilinear = (key * query[:, :, None]).unflatten(-1, (SLOTS, self.rank)).sum(-1) * self.rank**-0.5
        changes = torch.cat([specials.unflatten(-1, (SLOTS, SPECIALS)), (additive + bilinear).transpose(2, 3)], dim=-1)
        logits = (self.trust * scores + changes.float()) / self.temperatures + (window_scores - scores)
        return {FAR_ARGUMENTS.name: logits[:, :, :-1], FAR_COREFERENCE.name: logits[:, :, -1:]}
