"""The networks of the char and typo modules, and the one that pretrains an encoder."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from kwja.features import advice as advice_features
from kwja.features import char_features, word_features
from kwja.nn.encoder import FEATURE_WIDTH, Encoder
from kwja.nn.layers import Classifiers, Rows, dense, pick
from kwja.tasks import typo
from kwja.tasks.heads import Head


class Network(nn.Module):
    """Each graph is a method from named batches to named logits."""

    GRAPHS: ClassVar[dict[str, str]] = {}  # for each, the input whose length is that of its outputs
    PADDED_AXES: ClassVar[dict[str, tuple[int, ...]]] = {}  # of an output, where that is not its first axis alone
    encoder: Encoder

    @property
    def graphs(self) -> list[str]:
        return list(self.GRAPHS)

    def labelled_rows(self) -> Rows:
        return {
            f"{prefix}.{name}".lstrip("."): rows
            for prefix, module in self.named_modules()
            for name, rows in getattr(module, "rows", {}).items()
        }


class CharNetwork(Network):
    GRAPHS: ClassVar[dict[str, str]] = {"characters": "token_ids"}

    def __init__(self, encoder: dict[str, Any], heads: Sequence[Head], width: int) -> None:
        super().__init__()
        self.encoder = Encoder(encoder, char_features.LEXICAL_FEATURE_COUNT, advice_features.FEATURE_COUNT)
        nn.init.zeros_(self.encoder.features.weight[char_features.FEATURE_COUNT :])  # an unseen n-gram says nothing
        config = self.encoder.config
        self.hidden = dense(config.hidden_size + FEATURE_WIDTH, width, config.hidden_dropout_prob)
        self.classifiers = Classifiers(width, heads, "character")

    def characters(self, token_ids: Tensor, features: Tensor, advice: Tensor) -> dict[str, Tensor]:
        embedded = self.encoder.advise(self.encoder.embed_features(features), advice)
        states = torch.cat([self.encoder(token_ids, embedded), embedded], dim=-1)
        outputs: dict[str, Tensor] = self.classifiers(self.hidden(states[:, 1:-1]))
        return outputs


class TypoNetwork(Network):
    GRAPHS: ClassVar[dict[str, str]] = {"characters": "token_ids", "corrections": "positions"}

    def __init__(self, encoder: dict[str, Any], heads: Sequence[Head], width: int) -> None:
        super().__init__()
        self.encoder = Encoder(encoder, char_features.FEATURE_COUNT)
        hidden, strings = self.encoder.config.hidden_size, self.encoder.config.vocab_size
        self.hidden = dense(hidden, width, 0.0)
        self.classifiers = Classifiers(width, heads, "character")
        self.replacement = nn.Sequential(
            dense(hidden, 2 * width, 0.0), nn.Linear(2 * width, width), nn.Linear(width, strings)
        )
        self.insertion = nn.Sequential(
            dense(hidden, width, 0.0), nn.Linear(width, width // 4), nn.Linear(width // 4, strings)
        )

    def characters(self, token_ids: Tensor, features: Tensor) -> dict[str, Tensor]:
        states = self.encoder(token_ids, self.encoder.embed_features(features))
        return {"states": states, **self.classifiers(self.hidden(states))}

    def corrections(self, states: Tensor, positions: Tensor) -> dict[str, Tensor]:
        picked = pick(states, positions)
        return {typo.REPLACEMENT.name: self.replacement(picked), typo.INSERTION.name: self.insertion(picked)}


def on_pieces(embedded: Tensor, token_words: Tensor) -> Tensor:
    """The embedded features of each word [B, W, FEATURE_WIDTH], for each of its pieces."""
    return pick(torch.cat([torch.zeros_like(embedded[:, :1]), embedded], dim=1), token_words)


class PretrainNetwork(Network):
    """A masked language model over the word model's input."""

    def __init__(self, encoder: dict[str, Any], heads: Sequence[Head]) -> None:
        super().__init__()
        self.encoder = Encoder(encoder, word_features.FEATURE_COUNT)
        config = self.encoder.config
        self.transform = nn.Sequential(
            dense(config.hidden_size, config.hidden_size, 0.0), nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        )
        self.piece_bias = nn.Parameter(torch.zeros(config.vocab_size))

    def pieces(self, token_ids: Tensor, token_words: Tensor, features: Tensor, positions: Tensor) -> dict[str, Tensor]:
        states = self.encoder(token_ids, on_pieces(self.encoder.embed_features(features), token_words))
        embeddings = self.encoder.deberta.embeddings.word_embeddings.weight
        return {"pieces": nn.functional.linear(self.transform(pick(states, positions)), embeddings, self.piece_bias)}
