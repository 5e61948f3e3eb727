"""The settings of `kwja train`, composed by Hydra from configs/, which documents them."""

import re
from collections.abc import Sequence
from glob import glob
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from hydra import compose, initialize_config_module
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from kwja.bundle import Module
from kwja.errors import InputError, OptionError

T = TypeVar("T")


class Sources(msgspec.Struct, kw_only=True):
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
    average: int


class Settings(Sources, kw_only=True):
    module: Module
    corpora: list[str]
    corpus_shares: dict[str, float]
    discourse_votes: list[str]
    as_irex: bool
    dev: list[str] | None
    validations: int
    score: bool
    labeller: str | None
    imitate: str | None
    blend: Annotated[float, msgspec.Meta(ge=0, le=1)]
    silent: dict[str, Literal["imitate", "ignore", "trust"]]
    keep: dict[str, float]
    rehearsal: Annotated[float, msgspec.Meta(ge=0, lt=1)]
    frozen: bool
    frozen_tokens: int
    init: str | None
    labels: str | None
    gold_share: float
    steps: int
    vocabulary_size: int
    word_prefix: str = ""
    scratch_encoder: dict[str, Any]
    encoder: dict[str, Any]
    scratch_heads: dict[str, Any]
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
    confusions: list[str] = []
    clipped_rates: dict[str, float] = {}
    pair_share: float = 0.0
    characters_per_typo: float = 0.0
    rare_feature_weight: float = 1.0
    thresholds: dict[str, float | None] = {}

    @property
    def trusted(self) -> set[str]:
        return {name for name, treatment in self.silent.items() if treatment == "trust"}


class LabelSettings(Sources, kw_only=True):
    teachers: list[str]
    drafts: str | None
    char_model: str | None
    device: str | None
    shard: int
    shards: int


def _quoted(override: str) -> str:
    """Hydra takes only a few ASCII characters unquoted, which would rule out most Japanese paths."""
    key, equals, value = override.partition("=")
    if value.isascii() or "'" in value or '"' in value:
        return override
    item = r"[^\s,\[\]](?:[^,\[\]]*[^\s,\[\]])?" if value.startswith("[") else ".+"
    return key + equals + re.sub(item, r"'\g<0>'", value)


def load_settings(name: str, overrides: Sequence[str], kind: type[T]) -> T:
    try:
        with initialize_config_module("kwja.configs", version_base=None):
            config = OmegaConf.to_container(
                compose(name, list(map(_quoted, overrides))), resolve=True, throw_on_missing=True
            )
        return msgspec.convert(config, kind)
    except (HydraException, OmegaConfBaseException, msgspec.ValidationError) as error:
        raise OptionError(" ".join(str(error).splitlines()[:2])) from error


def find_files(patterns: Sequence[str], required: str = "") -> list[Path]:
    """`required` names the setting, if finding nothing is an error."""
    found = {pattern: glob(pattern) for pattern in patterns}  # noqa: PTH207 (may be absolute)
    missing = [pattern for pattern, paths in found.items() if not paths] if patterns else ["[]"]
    if required and missing:
        raise InputError(f"no file matches {', '.join(missing)}: set data=FOLDER or {required}=[PATTERN]")
    return sorted({Path(path) for paths in found.values() for path in paths})


def share_of(path: Path, shares: dict[str, float]) -> float:
    """A file is named without its suffixes, or by its folder."""
    return shares.get(path.name.split(".")[0], shares.get(path.parent.name, 1.0))
