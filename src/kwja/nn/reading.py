"""The head that chooses among a word's candidate readings."""

from torch import Tensor, nn

from kwja.features.reading_features import CANDIDATE_FEATURE_COUNT, EVIDENCE_FEATURE_COUNT
from kwja.nn.encoder import MASKED
from kwja.nn.layers import new_input, summed

_WIDTH = 32
_EVIDENCE_SCALE = 3.0  # its table starts at zero, and has to catch up with the other


class ReadingScorer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.candidates = nn.Embedding(CANDIDATE_FEATURE_COUNT, _WIDTH, padding_idx=0)
        self.evidence = new_input(EVIDENCE_FEATURE_COUNT, _WIDTH)
        self.candidate_query = nn.Linear(width, _WIDTH)
        nn.init.normal_(self.candidates.weight[1:], std=0.05)
        nn.init.constant_(self.candidate_query.bias, 0.5)

    def forward(self, states: Tensor, candidates: Tensor, evidence: Tensor) -> Tensor:
        """`states` [B, W, H]; `candidates` and `evidence` [B, W, C, features]. Gives [B, W, C]."""
        keys = summed(self.candidates, candidates) + _EVIDENCE_SCALE * summed(self.evidence, evidence)
        scores: Tensor = (keys @ self.candidate_query(states)[..., None])[..., 0]
        return scores.masked_fill(candidates[..., 0] == 0, MASKED)
