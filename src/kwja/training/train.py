"""`kwja train`: from settings to a model folder."""

import copy
import random
from pathlib import Path

import msgspec
import torch
from lightning import seed_everything

from kwja.bundle import LEXICON, TOKENIZER, Bundle
from kwja.errors import OptionError
from kwja.nn.frozen import freeze, thaw
from kwja.nn.networks import Network
from kwja.nn.storage import build_network, save_weights, stored_tensors
from kwja.nn.warm_start import load_pretrained, warm_start
from kwja.training.data import streams
from kwja.training.data.prepare import Data, dev_files, prepare
from kwja.training.export import export
from kwja.training.fit import as_tensors, fit, remove_checkpoints
from kwja.training.manifests import check_overrides, plan_manifest, record_scores
from kwja.training.modules import (
    BaseModule,
    CharModule,
    PretrainModule,
    TypoModule,
    WordModule,
    logger,
)
from kwja.training.settings import Settings

_MODULES: dict[str, type[BaseModule]] = {
    "typo": TypoModule,
    "char": CharModule,
    "word": WordModule,
    "pretrain": PretrainModule,
}


def train(settings: Settings, overridden: list[str]) -> None:
    """`overridden` are the keys that the user has set."""
    seed_everything(settings.seed, verbose=False)
    source = load_pretrained(settings.init, settings.encoder) if settings.init else None
    start = source.bundle if source and source.bundle and source.bundle.manifest.module == settings.module else None
    folder = Path(settings.output)
    if start and start.folder.resolve() == folder.resolve():
        raise OptionError("output= would overwrite the model of init=: give another folder")
    check_overrides(settings, overridden, source)
    data = prepare(settings, source)
    manifest = plan_manifest(settings, source, data)
    network = build_network(manifest)
    if source:
        warm_start(network, data.tokenizer.get_vocab(), source)
    # The typo module's targets leave nothing open, and teachers' labels replace the starting model's.
    is_continued = bool(start) and settings.module in ("char", "word") and not settings.labels
    teacher = _teacher(network, data, settings) if is_continued else None
    network.encoder.compile_layers(settings.compile)
    if settings.frozen:
        freeze(network.encoder)
    heads = [head for head in data.heads if settings.loss_weights.get(head.name, 1.0)]
    module = _MODULES[settings.module](network, heads, settings, _batches(settings, data), teacher)
    module.positive_weights = {name: torch.from_numpy(weights) for name, weights in data.positive_weights.items()}
    dev = as_tensors(
        streams.batches(data.dev_examples, settings.batch_tokens)(random.Random(0)) if data.dev_examples else ()
    )
    folder.mkdir(parents=True, exist_ok=True)
    if settings.steps and not fit(module, settings, dev):
        return
    given = {name: value for name, value in settings.thresholds.items() if value is not None}
    manifest.thresholds |= module.choose_thresholds(dev) | given
    thaw(network.encoder)
    network.encoder.compile_layers(False)
    data.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    if data.lexicon:
        (folder / LEXICON).write_bytes(msgspec.json.encode(data.lexicon))
    bundle = Bundle(folder, manifest)
    if settings.quantize and network.GRAPHS:
        stored = stored_tensors(start) if start and start.has_graphs else {}
        untouched = ("document_pass.", *["encoder."] * settings.frozen)
        kept = {name: tensor for name, tensor in stored.items() if name.startswith(untouched)}
        save_weights(module.quantized_weights(kept), folder)
        export(bundle)
        record_scores(bundle, dev_files(settings), settings)
    else:
        save_weights({name: tensor.half() for name, tensor in network.state_dict().items()}, folder)
        bundle.seal()
    remove_checkpoints(folder)
    logger.info("wrote %s", folder)


def _teacher(network: Network, data: Data, settings: Settings) -> Network:
    """With `blend`, the network's encoder and heads move toward it."""
    if not settings.imitate:
        return copy.deepcopy(network, {id(network.encoder): network.encoder} if settings.frozen else {})
    other, vocabulary = load_pretrained(settings.imitate, {}), data.tokenizer.get_vocab()
    if not other.bundle or other.bundle.manifest.module != settings.module or other.vocabulary != vocabulary:
        raise OptionError(f"imitate={settings.imitate} is no {settings.module} model with the pieces of init")
    labels = {head.name: list(head.labels) for head in data.heads}
    teacher = build_network(msgspec.structs.replace(other.bundle.manifest, labels=labels))
    logger.info("loading the model to imitate")
    warm_start(teacher, vocabulary, other)
    theirs = teacher.state_dict()
    for name, weights in network.state_dict().items() if settings.blend else ():
        if name in other.weights and (settings.frozen or theirs[name].shape != weights.shape):
            raise OptionError("blend= needs two models of one shape, and an encoder that is not frozen")
        if name in other.weights:
            weights.lerp_(theirs[name], settings.blend)
    return teacher


def _batches(settings: Settings, data: Data) -> streams.Examples:
    batches = streams.batches(data.examples, settings.batch_tokens)
    if settings.labels:
        batches = streams.with_teacher_labels(batches, Path(settings.labels), settings.gold_share)
    return streams.repeated(batches, settings.frozen_tokens) if settings.frozen else batches
