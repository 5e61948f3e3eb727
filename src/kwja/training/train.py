"""`kwja train`: from settings to a model folder."""

import logging
import random
import warnings
from datetime import timedelta
from pathlib import Path
from typing import Any, cast

import msgspec
import torch
from lightning import Callback, Trainer, seed_everything
from lightning.pytorch.callbacks import EMAWeightAveraging, ModelCheckpoint
from torch.utils.data import DataLoader

from kwja.bundle import LEXICON, TOKENIZER, Bundle
from kwja.errors import OptionError
from kwja.nn.frozen import freeze, thaw
from kwja.nn.precision import has_fast_bfloat16
from kwja.nn.storage import build_network, save_weights, stored_tensors
from kwja.nn.warm_start import load_pretrained, warm_start
from kwja.training.data import streams
from kwja.training.data.prepare import Data, dev_files, prepare
from kwja.training.export import export
from kwja.training.manifests import check_overrides, plan_manifest, record_scores
from kwja.training.modules import (
    DEV_ERRORS,
    BaseModule,
    Batch,
    CharModule,
    PretrainModule,
    TypoModule,
    WordModule,
    logger,
)
from kwja.training.settings import Settings

CHECKPOINT_INTERVAL = timedelta(minutes=10)
_MODULES: dict[str, type[BaseModule]] = {
    "typo": TypoModule,
    "char": CharModule,
    "word": WordModule,
    "pretrain": PretrainModule,
}
_LATEST, _BEST = "checkpoint", "best"
_AVERAGED_EVERY = 4  # steps


def train(settings: Settings, overridden: list[str]) -> None:
    """`overridden` are the keys that the user has set."""
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", module="lightning")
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
    network.encoder.compile_layers(settings.compile)
    if settings.frozen:
        freeze(network.encoder)
    heads = [head for head in data.heads if settings.loss_weights.get(head.name, 1.0)]
    # The typo module's targets leave nothing open, and teachers' labels replace the starting model's.
    is_continued = bool(start) and settings.module in ("char", "word") and not settings.labels
    module = _MODULES[settings.module](network, heads, settings, _batches(settings, data), continued=is_continued)
    module.positive_weights = {name: torch.from_numpy(weights) for name, weights in data.positive_weights.items()}
    dev = _dev_batches(settings, data)
    folder.mkdir(parents=True, exist_ok=True)
    if settings.steps and not _fit(module, settings, dev):
        return
    given = {name: value for name, value in settings.thresholds.items() if value is not None}
    manifest.thresholds |= module.choose_thresholds(dev) | given
    thaw(network.encoder)
    data.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    if data.lexicon:
        (folder / LEXICON).write_bytes(msgspec.json.encode(data.lexicon))
    bundle = Bundle(folder, manifest)
    if settings.quantize and network.GRAPHS:
        stored = stored_tensors(start) if start and start.has_graphs and settings.frozen else {}
        kept = {name: tensor for name, tensor in stored.items() if name.startswith("encoder.")}
        save_weights(module.quantized_weights(kept), folder)
        export(bundle)
        record_scores(bundle, dev_files(settings), settings)
    else:
        save_weights({name: tensor.half() for name, tensor in network.state_dict().items()}, folder)
        bundle.seal()
    for name in (_LATEST, _BEST):
        (folder / f"{name}.ckpt").unlink(missing_ok=True)
    logger.info("wrote %s", folder)


def _batches(settings: Settings, data: Data) -> streams.Examples:
    batches = streams.batches(data.examples, settings.batch_tokens)
    if settings.labels:
        batches = streams.with_teacher_labels(batches, Path(settings.labels), settings.gold_share)
    return streams.repeated(batches, settings.frozen_tokens) if settings.frozen else batches


def _dev_batches(settings: Settings, data: Data) -> list[Batch]:
    batches = streams.batches(data.dev_examples, settings.batch_tokens)(random.Random(0)) if data.dev_examples else ()
    return [{name: torch.from_numpy(array) for name, array in batch.items()} for batch in batches]


def _fit(module: BaseModule, settings: Settings, dev: list[Batch]) -> bool:
    """Resumes from the folder's checkpoint if there is one. Says whether this is the process that saves the model."""
    on_gpu = torch.cuda.is_available() and settings.trainer.get("accelerator") != "cpu"
    is_fast = has_fast_bfloat16(torch.device("cuda" if on_gpu else "cpu"))
    options: dict[str, Any] = {"precision": "bf16-mixed" if is_fast else "32-true", "limit_val_batches": 0}
    saving: dict[str, Any] = {"dirpath": settings.output, "enable_version_counter": False}
    callbacks: list[Callback] = [ModelCheckpoint(filename=_LATEST, train_time_interval=CHECKPOINT_INTERVAL, **saving)]
    best = ModelCheckpoint(filename=_BEST, monitor=DEV_ERRORS, save_on_train_epoch_end=False, **saving)
    if settings.optimizer.average:
        decay = 1 - _AVERAGED_EVERY / max(settings.optimizer.average, _AVERAGED_EVERY)
        callbacks.append(EMAWeightAveraging(use_buffers=False, decay=decay, update_every_n_steps=_AVERAGED_EVERY))
    if dev and settings.validations:
        callbacks.append(best)
        parts = settings.validations
        interval = timedelta(minutes=settings.minutes / parts) if settings.minutes else -(-settings.steps // parts)
        options |= {"limit_val_batches": None, "val_check_interval": interval, "check_val_every_n_epoch": None}
    trainer = Trainer(
        max_epochs=-1,
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        num_sanity_val_steps=0,
        callbacks=callbacks,
        **options | settings.trainer,
    )
    latest = Path(settings.output, f"{_LATEST}.ckpt")
    trainer.fit(
        module,
        val_dataloaders=DataLoader(cast(Any, dev), batch_size=None),
        ckpt_path=latest if latest.exists() else None,
    )
    if best.best_model_path and trainer.is_global_zero:
        module.load_state_dict(torch.load(best.best_model_path, "cpu")["state_dict"])
    return trainer.is_global_zero
