"""Starting a network from a pretrained encoder: one of transformers', or a kwja model folder."""

import json
import logging
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer

from kwja.bundle import Bundle
from kwja.catalogue import named
from kwja.errors import ModelError
from kwja.features.vocabulary import SPECIAL_PIECES
from kwja.nn.encoder import DEFAULTS
from kwja.nn.layers import Rows
from kwja.nn.networks import Network
from kwja.nn.storage import build_network, load_weights

logger = logging.getLogger("kwja")
_NEW_LABEL_BIAS = -4.0  # so that a new label starts as a rare one
_SHAPE = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size", "layer_norm_eps")
_DEBERTA = (
    *("position_buckets", "pos_att_type", "norm_rel_ebd", "position_biased_input"),
    *("conv_kernel_size", "conv_act", "max_position_embeddings", "max_relative_positions"),
)
_PREFIX = "encoder.deberta."
_PIECES = f"{_PREFIX}embeddings.word_embeddings.weight"
_LAYER = re.compile(r"(?<=encoder\.layer\.)\d+")
_MASKED_LM_NAMES = {
    "lm_head.dense.": "transform.0.0.",
    "lm_head.layer_norm.": "transform.1.",
    "lm_head.bias": "piece_bias",
}


@dataclass
class Pretrained:
    encoder: dict[str, Any]  # arguments of DebertaV2Config
    weights: dict[str, Tensor]  # by the names that they have in a Network
    vocabulary: dict[str, int]
    scores: dict[str, float] = field(default_factory=dict)  # of a unigram tokenizer's pieces
    bundle: Bundle | None = None


def load_pretrained(name: str, changes: dict[str, Any]) -> Pretrained:
    """`changes` are the encoder's arguments that the new network will have in place of the source's."""
    if bundle := named(name):
        bundle.verify()
        own = bundle.tokenizer
        return Pretrained(bundle.manifest.encoder, load_weights(bundle), own.get_vocab(), _scores(own), bundle)
    try:
        config = AutoConfig.from_pretrained(name)
        has_head = any("MaskedLM" in architecture for architecture in config.architectures or ())
        model = (AutoModelForMaskedLM if has_head else AutoModel).from_pretrained(name)
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"can't load the encoder {name}: {str(error).splitlines()[0]}") from error
    vocabulary = tokenizer.get_vocab()
    specials = (
        tokenizer.pad_token,
        tokenizer.cls_token,
        tokenizer.sep_token,
        tokenizer.unk_token,
        tokenizer.mask_token,
    )
    vocabulary |= {piece: vocabulary[theirs] for piece, theirs in zip(SPECIAL_PIECES, specials, strict=True)}
    arguments = {key: getattr(config, key) for key in _SHAPE}
    weights = dict(model.base_model.state_dict())
    if config.model_type == "deberta-v2":
        arguments |= {key: getattr(config, key) for key in _DEBERTA if hasattr(config, key)}
    else:
        first_position = 2 if "roberta" in config.model_type else 0
        weights = _from_bert(weights, first_position, (DEFAULTS | changes)["pos_att_type"])
    weights = {_PREFIX + key: tensor for key, tensor in weights.items()}
    for key, tensor in model.state_dict().items():
        weights |= {key.replace(old, new): tensor for old, new in _MASKED_LM_NAMES.items() if key.startswith(old)}
    return Pretrained(arguments, weights, vocabulary, _scores(getattr(tokenizer, "backend_tokenizer", None)))


def _scores(tokenizer: Any) -> dict[str, float]:
    model = json.loads(tokenizer.to_str())["model"] if tokenizer else {}
    return dict(model["vocab"]) if isinstance(model.get("vocab"), list) else {}


def _from_bert(weights: dict[str, Tensor], first_position: int, relative_terms: list[str]) -> dict[str, Tensor]:
    """DeBERTa-v2 weights that compute the same function, as long as the relative embeddings are zero."""
    converted = {}
    # DeBERTa divides scores by the root of their number of terms. With p2c, the query's bias meets each key twice.
    scale = (1 + len(relative_terms)) ** 0.5
    factors = {"query.weight": scale, "query.bias": scale / (1 + ("p2c" in relative_terms))}
    for key, tensor in weights.items():
        factor = factors.get(".".join(key.split(".")[-2:]), 1)
        converted[re.sub(r"\.(query|key|value)\.", r".\1_proj.", key)] = tensor * factor
    positions = converted["embeddings.position_embeddings.weight"][first_position:]
    positions = (
        positions[: DEFAULTS["max_position_embeddings"]] + converted.pop("embeddings.token_type_embeddings.weight")[0]
    )
    converted["embeddings.position_embeddings.weight"] = positions
    converted["encoder.rel_embeddings.weight"] = torch.zeros(2 * DEFAULTS["position_buckets"], positions.shape[1])
    return converted


def warm_start(network: Network, vocabulary: dict[str, int], source: Pretrained) -> None:
    """Copy every weight that fits, and log what does not.

    Pieces are matched by spelling, and outputs by head and label. Fewer layers are spread over the source's.
    """
    known = source.vocabulary
    pieces = sorted(vocabulary, key=vocabulary.__getitem__)
    rows = torch.tensor([known.get(piece, known.get(f"▁{piece}", known["<unk>"])) for piece in pieces])
    weights = source.weights | {
        name: source.weights[name][rows] for name in (_PIECES, "piece_bias") if name in source.weights
    }
    count, available = network.encoder.config.num_hidden_layers, source.encoder["num_hidden_layers"]
    layers = [index * available // count for index in range(count)]
    own = network.state_dict()
    if (
        weights.get("encoder.features.weight", own["encoder.features.weight"]).shape
        != own["encoder.features.weight"].shape
    ):
        del weights["encoder.feature_projection.weight"]  # it belongs to another module's features
    own_rows = network.labelled_rows()
    with torch.device("meta"):
        their_rows: Rows = build_network(source.bundle.manifest).labelled_rows() if source.bundle else {}
    fresh, used = [], set()
    for name, tensor in own.items():
        their_name = _LAYER.sub(lambda match: str(layers[int(match[0])]), name)
        theirs = weights.get(their_name)
        if theirs is not None and _LAYER.search(name):
            theirs = theirs[tuple(map(slice, tensor.shape))]  # a narrower feed-forward layer keeps the first units
        if theirs is not None and name in own_rows and name in their_rows:
            theirs = _by_label(name, tensor, own_rows[name], theirs, their_rows[name])
        if theirs is not None and theirs.shape == tensor.shape:
            tensor.copy_(theirs)
            used.add(their_name)
        else:
            fresh.append(name)
    _report("start afresh", fresh)
    _report("are left behind", [name for name in weights if name not in used] if source.bundle else [])


def _by_label(name: str, own: Tensor, labels: Sequence[Hashable], theirs: Tensor, known: Sequence[Hashable]) -> Tensor:
    if labels == known:
        return theirs
    place = {label: index for index, label in enumerate(known)}
    rows = [row for row, label in enumerate(labels) if label in place]
    carried = theirs[[place[labels[row]] for row in rows]]
    if name == "transitions":  # its columns are labels too
        carried, square = own.new_zeros(len(rows), len(labels)), carried
        carried[:, rows] = square[:, [place[labels[row]] for row in rows]]
    if not rows or carried.shape[1:] != own.shape[1:]:
        return theirs[:0]
    merged = own.clone()
    if "classifiers" in name:
        merged.fill_(_NEW_LABEL_BIAS if name.endswith("bias") else 0)
    merged[rows] = carried
    if name.endswith("output.weight"):
        for verb, some in (("new", set(labels) - set(known)), ("dropped", set(known) - set(labels))):
            if some:
                logger.info("%s labels in %s: %s", verb, name.partition(".")[0], ", ".join(sorted(map(str, some))))
    return merged


def _report(what: str, names: list[str]) -> None:
    parts = dict.fromkeys(re.sub(r"\.(weight|bias)$|(?<=\d)\..*", "", name) for name in names)
    if parts:
        logger.info("these weights %s: %s", what, ", ".join(parts))
