"""The word module's network: one graph over words, and one over the base phrases that are decoded from it."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from kwja.features import advice as advice_features
from kwja.features import word_features
from kwja.nn.document import DocumentNetwork
from kwja.nn.encoder import FEATURE_WIDTH, MASKED, Encoder
from kwja.nn.layers import PAIR_FEATURES, Classifiers, PairScorer, Rows, dense, new_input, pick, summed
from kwja.nn.networks import Network, on_pieces
from kwja.nn.reading import ReadingScorer
from kwja.nn.referee import RefereeNetwork
from kwja.tasks import phrase_features
from kwja.tasks.cohesion import ARGUMENTS, BRIDGING, COREFERENCE, SPECIALS
from kwja.tasks.dependency import ARCS
from kwja.tasks.discourse import DISCOURSE
from kwja.tasks.entities import ENTITIES, TRANSITIONS
from kwja.tasks.heads import Head
from kwja.tasks.reading import READING

_DISTANCE_EDGES = (1, 2, 3, 4, 5, 7, 10, 15, 24)
_DISTANCES = 2 * len(_DISTANCE_EDGES) + 1
_SENTENCE_GAPS = 6  # from one sentence ahead to four behind
_TREE_FEATURES = 5
_UNLIKELY = -7.0  # the logit of a clause end below which no discourse relation is scored


class WordNetwork(Network):
    GRAPHS: ClassVar[dict[str, str]] = {
        "words": "first_pieces",
        "base_phrases": "heads",
        "document": "phrase_traits",
        "far_links": "referents",
        "referee": "token_ids",
    }
    PADDED_AXES: ClassVar[dict[str, tuple[int, ...]]] = {
        TRANSITIONS: (),
        "shares": (),
        **dict.fromkeys((ARCS.name, DISCOURSE.name), (0, 1)),
        **dict.fromkeys((ARGUMENTS.name, BRIDGING.name, COREFERENCE.name), (0, 2)),
    }
    distance_buckets: Tensor

    def __init__(
        self,
        encoder: dict[str, Any],
        heads: Sequence[Head],
        width: int,
        pair_width: int,
        rank: int,
        coreference_first: bool = False,
        document: dict[str, Any] | None = None,
        referee: dict[str, Any] | None = None,
    ) -> None:
        """With `coreference_first`, arguments are chosen knowing their antecedents (the paper's CorefCAModel)."""
        super().__init__()
        labels = {head.name: head.labels for head in heads}
        self.encoder = Encoder(encoder, word_features.FEATURE_COUNT, advice_features.FEATURE_COUNT)
        self.advice = new_input(advice_features.FEATURE_COUNT, width)  # past the encoder, which may be frozen
        dropout = self.encoder.config.hidden_dropout_prob
        self.word = dense(2 * self.encoder.config.hidden_size + FEATURE_WIDTH, width, dropout)
        self.word_classifiers = Classifiers(width, heads, "word")
        tags = labels[ENTITIES.name]
        self.transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))
        self.rows: Rows = {"transitions": tags}
        self.reading = ReadingScorer(width)

        self.base_phrase = nn.Sequential(dense(3 * width, width, 0.0), nn.LayerNorm(width), nn.Dropout(dropout))
        self.neighbours = dense(3 * width, width, dropout)
        self.base_phrase_classifiers = Classifiers(width, heads, "base_phrase")
        features = labels[phrase_features.FEATURES.name]
        self._clause_ends = [index for index, label in enumerate(features) if label.startswith("節-区切")]
        self.specials = nn.Parameter(torch.randn(SPECIALS, width) * 0.5)
        self.distances = nn.Embedding(_DISTANCES * _SENTENCE_GAPS, PAIR_FEATURES)
        self.matches = nn.Embedding(word_features.MATCH_CODES, PAIR_FEATURES)
        self.tree = nn.Linear(_TREE_FEATURES, PAIR_FEATURES, bias=False)
        nn.init.normal_(self.distances.weight, std=0.5)
        nn.init.normal_(self.matches.weight, std=0.5)
        nn.init.normal_(self.tree.weight, std=1.0)
        self.arcs = PairScorer(width, [ARCS.name], pair_width // 2, 2 * rank)
        self.coreference = PairScorer(width, COREFERENCE.labels, pair_width // 2, 2 * rank)
        self.arguments = PairScorer(width, (*labels[ARGUMENTS.name], *BRIDGING.labels), pair_width, rank)
        self.discourse = PairScorer(width, labels[DISCOURSE.name], pair_width // 2, rank // 4)
        self.antecedents = nn.Linear(width, width, bias=False) if coreference_first else None
        if self.antecedents is not None:
            nn.init.zeros_(self.antecedents.weight)
        self.document_pass: Any = DocumentNetwork(width, **document) if document else None
        self.typo_referee: Any = RefereeNetwork(self.encoder.config.hidden_size, **referee) if referee else None
        offsets = torch.arange(-_DISTANCE_EDGES[-1], _DISTANCE_EDGES[-1] + 1)
        buckets = offsets.sign() * torch.bucketize(offsets.abs(), torch.tensor(_DISTANCE_EDGES), right=True)
        self.register_buffer("distance_buckets", buckets + len(_DISTANCE_EDGES), persistent=False)

    def words(
        self,
        token_ids: Tensor,
        token_words: Tensor,
        first_pieces: Tensor,
        last_pieces: Tensor,
        features: Tensor,
        candidates: Tensor,
        advice: Tensor,
        evidence: Tensor,
    ) -> dict[str, Tensor]:
        embedded = self.encoder.embed_features(features)
        pieces = self.encoder(token_ids, on_pieces(self.encoder.advise(embedded, advice), token_words))
        joined = torch.cat([pick(pieces, first_pieces), pick(pieces, last_pieces), embedded], dim=-1)
        states = self.word[1:](self.word[0](joined) + summed(self.advice, advice))
        return {
            "states": states,
            READING.name: self.reading(states, candidates, evidence),
            TRANSITIONS: self.transitions.expand(states.shape[0], -1, -1),
            **self.word_classifiers(states),
        }

    def base_phrases(
        self,
        word_states: Tensor,
        firsts: Tensor,
        heads: Tensor,
        lasts: Tensor,
        sentence_numbers: Tensor,
        matches: Tensor,
        *,
        hint: tuple[Tensor, Tensor] | None = None,
    ) -> dict[str, Tensor]:
        """`hint` is for scheduled sampling: the gold of coreference, and the share of it to mix into the prediction."""
        words = torch.arange(word_states.shape[1], device=heads.device)
        spans = ((words >= firsts[..., None]) & (words <= lasts[..., None])).to(word_states.dtype)
        means = (spans / spans.sum(-1, keepdim=True)) @ word_states
        states = self.base_phrase(torch.cat([pick(word_states, heads), pick(word_states, lasts), means], dim=-1))

        positions = torch.arange(heads.shape[1], device=heads.device)
        offsets = positions - positions[:, None]  # [source, target]: how far ahead the target is
        gaps = sentence_numbers[:, :, None] - sentence_numbers[:, None]
        reach = _DISTANCE_EDGES[-1]
        distances = self.distance_buckets[offsets.clamp(-reach, reach) + reach] * _SENTENCE_GAPS
        pairs = self.distances(distances + gaps.long().clamp(-1, _SENTENCE_GAPS - 2) + 1) + self.matches(matches.long())

        may_depend = (gaps == 0) & (offsets > 0)
        arcs = self.arcs(states, states, pairs, may_depend)[:, :, 0].masked_fill(~may_depend, MASKED)
        parents = arcs.detach().softmax(-1) * may_depend.to(arcs.dtype)
        children, grandparents = parents.transpose(1, 2), parents @ parents
        states = states + self.neighbours(torch.cat([states, parents @ states, children @ states], dim=-1))
        tree = [parents, children, parents @ children, grandparents, grandparents.transpose(1, 2)]
        pairs = pairs + self.tree(torch.stack([relation.to(parents.dtype) for relation in tree], dim=-1))

        outputs = {"phrase_states": states, ARCS.name: arcs, **self.base_phrase_classifiers(states)}
        may_end = outputs[phrase_features.FEATURES.name][..., self._clause_ends].amax(-1) > _UNLIKELY
        may_end = may_end | ~may_depend.any(-1)
        may_relate = may_end[:, :, None] & may_end[:, None] & (offsets > 0)
        outputs[DISCOURSE.name] = self.discourse(states, states, pairs, may_relate).transpose(2, 3)
        in_reach = (gaps >= 0) & (sentence_numbers > 0)[:, None]
        return outputs | self._cohesion(states, pairs, in_reach & (offsets < 0), in_reach & (offsets != 0), hint)

    def document(self, phrase_states: Tensor, phrase_traits: Tensor, window_scores: Tensor) -> dict[str, Tensor]:
        outputs: dict[str, Tensor] = self.document_pass.read(phrase_states, phrase_traits, window_scores)
        return outputs

    def far_links(
        self, sources: Tensor, targets: Tensor, referents: Tensor, pair_traits: Tensor, window_scores: Tensor
    ) -> dict[str, Tensor]:
        outputs: dict[str, Tensor] = self.document_pass.link(sources, targets, referents, pair_traits, window_scores)
        return outputs

    def referee(
        self, token_ids: Tensor, token_words: Tensor, features: Tensor, advice: Tensor, marks: Tensor, claims: Tensor
    ) -> dict[str, Tensor]:
        embedded = on_pieces(self.encoder.advise(self.encoder.embed_features(features), advice), token_words)
        return {"shares": self.typo_referee(self.encoder, token_ids, embedded, marks, claims)}

    @property
    def graphs(self) -> list[str]:
        parts = {"document": self.document_pass, "far_links": self.document_pass, "referee": self.typo_referee}
        return [name for name in self.GRAPHS if parts.get(name, self) is not None]

    def _cohesion(
        self, states: Tensor, pairs: Tensor, earlier: Tensor, candidates: Tensor, hint: tuple[Tensor, Tensor] | None
    ) -> dict[str, Tensor]:
        referents = torch.cat([self.specials.expand(states.shape[0], -1, -1).to(states.dtype), states], dim=1)
        pairs = torch.cat([(pairs[:, :, :1] * 0).expand(-1, -1, SPECIALS, -1), pairs], dim=2)
        always = torch.ones_like(earlier[:, :, :1]).expand(-1, -1, SPECIALS)
        earlier, candidates = torch.cat([always, earlier], dim=2), torch.cat([always, candidates], dim=2)
        coreference = self.coreference(states, referents, pairs, earlier) + (~earlier)[:, :, None] * MASKED
        if self.antecedents is not None:
            weights = coreference[:, :, 0].detach().softmax(-1)
            if hint is not None:
                gold = hint[0][:, :, 0].to(weights.dtype)
                use_gold = (torch.rand_like(weights[..., :1]) < hint[1]) & (gold.sum(-1, keepdim=True) > 0)
                weights = torch.where(use_gold, gold / gold.sum(-1, keepdim=True).clamp(min=1), weights)
            known = states + self.antecedents(weights @ referents)
            referents = torch.cat([referents[:, :SPECIALS], known.to(referents.dtype)], dim=1)
        arguments = self.arguments(states, referents, pairs, candidates) + (~candidates)[:, :, None] * MASKED
        return {
            ARGUMENTS.name: arguments[:, :, :-1],
            BRIDGING.name: arguments[:, :, -1:],
            COREFERENCE.name: coreference,
        }
