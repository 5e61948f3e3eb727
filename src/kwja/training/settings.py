"""The settings of `kwja train`, composed by Hydra from configs/, which documents them."""

from collections.abc import Sequence
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from hydra import compose, initialize_config_module
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from kwja.bundle import Module
from kwja.errors import InputError, OptionError

T = TypeVar("T")


class Sources(msgspec.Struct, kw_only=True):
    corpora: list[str]
    discourse_votes: list[str]
    text: list[str]
    text_shares: dict[str, float]
    output: str
    seed: int
    minutes: float | None
    batch_tokens: int
    workers: int
    compile: bool


class Optimizer(msgspec.Struct):
    lr: float
    head_lr: float
    layer_decay: float
    warmup: int
    weight_decay: float
    beta2: float
    clip: float
    cosine: bool
    muon: bool


class Settings(Sources, kw_only=True):
    module: Module
    init: str | None
    labels: str | None
    gold_share: float
    steps: int
    vocabulary_size: int
    word_prefix: str = ""
    scratch_encoder: dict[str, Any]
    encoder: dict[str, Any]
    heads: dict[str, Any]
    loss_weights: dict[str, float]
    optimizer: Optimizer
    trainer: dict[str, Any]
    cuda_graphs: bool
    quantize: bool
    augment: bool = True
    token_dropout: float = 0.0
    nominal_predicates: bool = True
    typo_pairs: list[str] = []
    pair_share: float = 0.0
    characters_per_typo: float = 0.0
    thresholds: dict[str, float] = {}


class LabelSettings(Sources, kw_only=True):
    teachers: list[str]
    drafts: str | None
    char_model: str | None
    device: str | None
    shard: int
    shards: int


def load_settings(name: str, overrides: Sequence[str], kind: type[T]) -> T:
    try:
        with initialize_config_module("kwja.configs", version_base=None):
            config = OmegaConf.to_container(compose(name, list(overrides)), resolve=True, throw_on_missing=True)
        return msgspec.convert(config, kind)
    except (HydraException, OmegaConfBaseException, msgspec.ValidationError) as error:
        raise OptionError(" ".join(str(error).splitlines()[:2])) from error


def find_files(patterns: Sequence[str], required: str = "") -> list[Path]:
    """`required` names the setting, if finding nothing is an error."""
    paths = sorted({Path(path) for pattern in patterns for path in glob(pattern)})  # noqa: PTH207 (may be absolute)
    if required and not paths:
        raise InputError(f"no file matches {', '.join(patterns)}: set data=FOLDER or {required}=[PATTERN]")
    return paths
