"""transformers' DeBERTa-v2, with a leaner forward pass over the same weights and dictionary features as input."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import DebertaV2Config, DebertaV2Model
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from kwja.nn.layers import new_input, summed

FEATURE_WIDTH = 64
_ALIGNMENT = 8  # of lengths, for a GPU's fast matrix products
MASKED = -1e4  # fits half precision

DEFAULTS: dict[str, Any] = {
    "relative_attention": True,
    "pos_att_type": ["c2p", "p2c"],
    "share_att_key": True,
    "position_buckets": 32,
    "norm_rel_ebd": "none",
    "max_position_embeddings": 256,
    "type_vocab_size": 0,
    "attention_probs_dropout_prob": 0.0,
    "layer_norm_eps": 1e-5,
}


def _layer(layer: Any, states: Tensor, relative: Tensor, buckets: Tensor, padding: Tensor | None) -> Tensor:
    """`states` [B, T, H]; `relative` [R, H]; `buckets` [B, heads, T, T] index R; `padding` [B, 1, 1, T] is added."""
    attention = layer.attention.self
    heads, size = attention.num_attention_heads, attention.attention_head_size
    batch = states.shape[0]
    scale = (size * (1 + len(attention.pos_att_type))) ** -0.5
    query = (attention.query_proj(states) * scale).view(batch, -1, heads, size).transpose(1, 2)
    key = attention.key_proj(states).view(batch, -1, heads, size).permute(0, 2, 3, 1)
    value = attention.value_proj(states).view(batch, -1, heads, size).transpose(1, 2)
    scores = query @ key
    if "c2p" in attention.pos_att_type:
        position_keys = attention.key_proj(relative).view(-1, heads, size).permute(1, 2, 0)
        scores = scores + (query @ position_keys).gather(3, buckets)
    if "p2c" in attention.pos_att_type:
        position_queries = (attention.query_proj(relative) * scale).view(-1, heads, size).transpose(0, 1)
        scores = scores + (position_queries @ key).gather(2, buckets)
    if padding is not None:
        scores = scores + padding.to(scores.dtype)
    mixed = (scores.softmax(-1, dtype=scores.dtype) @ value).transpose(1, 2).reshape(batch, -1, heads * size)
    states = layer.attention.output(mixed, states)
    output: Tensor = layer.output(layer.intermediate(states), states)
    return output


class Encoder(nn.Module):
    buckets: Tensor

    def __init__(self, arguments: dict[str, Any], feature_count: int, advice_count: int = 0) -> None:
        super().__init__()
        self.config = config = DebertaV2Config(**(DEFAULTS | arguments))
        self.deberta: Any = DebertaV2Model(config)
        self.features = nn.Embedding(feature_count, FEATURE_WIDTH, padding_idx=0)
        self.feature_projection = nn.Linear(FEATURE_WIDTH, config.hidden_size, bias=False)
        nn.init.normal_(self.features.weight[1:], std=0.2)
        nn.init.zeros_(self.feature_projection.weight)  # so that a warm start begins as the encoder it was
        self.advice: Any = new_input(advice_count, FEATURE_WIDTH) if advice_count else None
        span, self.reach = config.position_buckets, self.deberta.encoder.max_relative_positions
        buckets = make_log_bucket_position(torch.arange(-self.reach, self.reach + 1), span, self.reach)
        self.register_buffer("buckets", (buckets.long() + span).clamp(0, 2 * span - 1), persistent=False)
        self.run_layer: Callable[..., Tensor] = _layer
        self.unpadded = False  # an exported graph takes one window, and needs no mask

    def compile_layers(self, enabled: bool) -> None:
        self.run_layer = torch.compile(_layer, dynamic=True) if enabled else _layer

    def embed_features(self, features: Tensor) -> Tensor:
        return summed(self.features, features)

    def advise(self, embedded: Tensor, advice: Tensor) -> Tensor:
        return embedded + summed(self.advice, advice)

    def forward(
        self,
        token_ids: Tensor,
        features: Tensor,
        depth: int | None = None,
        adapt: Callable[[int, Tensor], Tensor] | None = None,
    ) -> Tensor:
        """`token_ids` [B, T], 0 for padding; `features` [B, T, FEATURE_WIDTH]. Gives [B, T, H].

        It stops after `depth` layers. `adapt` is given each layer's number and input, and may change the latter.
        """
        length = token_ids.shape[1]
        if token_ids.is_cuda and length % _ALIGNMENT and not depth:
            extra = -length % _ALIGNMENT
            return self.forward(functional.pad(token_ids, (0, extra)), functional.pad(features, (0, 0, 0, extra)))[
                :, :length
            ]
        embeddings, encoder = self.deberta.embeddings, self.deberta.encoder
        positions = torch.arange(length, device=token_ids.device)
        states = embeddings.word_embeddings(token_ids) + self.feature_projection(features)
        if embeddings.position_embeddings is not None:
            states = states + embeddings.position_embeddings(
                positions.clamp(max=self.config.max_position_embeddings - 1)
            )
        states = embeddings.dropout(embeddings.LayerNorm(states))
        padding = None
        if not self.unpadded:
            states = states * (token_ids != 0)[..., None]
            padding = (token_ids == 0)[:, None, None] * MASKED
        buckets = self.buckets[(positions[:, None] - positions).clamp(-self.reach, self.reach) + self.reach]
        buckets = buckets.expand(token_ids.shape[0], self.config.num_attention_heads, -1, -1)
        relative = encoder.rel_embeddings(torch.arange(2 * self.config.position_buckets, device=token_ids.device))
        if "layer_norm" in encoder.norm_rel_ebd:
            relative = encoder.LayerNorm(relative)
        for index, layer in enumerate(encoder.layer[:depth]):
            states = adapt(index, states) if adapt else states
            output = self.run_layer(layer, states, relative, buckets, padding)
            states = _convolve(encoder.conv, states, output) if index == 0 and encoder.conv is not None else output
        result: Tensor = states
        return result


def _convolve(layer: Any, embedded: Tensor, residual: Tensor) -> Tensor:
    mixed = layer.dropout(layer.conv(embedded.transpose(1, 2)).transpose(1, 2))
    output: Tensor = layer.LayerNorm(residual + (functional.gelu(mixed) if layer.conv_act == "gelu" else mixed.tanh()))
    return output
