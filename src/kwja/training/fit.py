"""Lightning's loop: checkpoints, validation on dev, and the weights that are kept."""

import logging
import os
import warnings
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any, cast

import torch
from lightning import Callback, Trainer
from lightning.pytorch.callbacks import EMAWeightAveraging, ModelCheckpoint
from torch.utils.data import DataLoader

from kwja.features.arrays import Arrays
from kwja.nn.precision import has_fast_bfloat16
from kwja.training.modules import (
    DEV_ERRORS,
    BaseModule,
    Batch,
)
from kwja.training.settings import Settings

CHECKPOINT_INTERVAL = timedelta(minutes=10)
_LATEST, _BEST = "checkpoint", "best"
_AVERAGED_EVERY = 5  # steps. Lightning counts each optimizer's, so with two of them an even number never comes


class _Latest(Callback):
    """ModelCheckpoint ignores its time interval under manual optimization."""

    def __init__(self, path: Path) -> None:
        self._path, self._saved = path, 0.0

    def on_train_batch_end(self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        if pl_module.seconds - self._saved >= CHECKPOINT_INTERVAL.total_seconds():
            self._saved = pl_module.seconds
            trainer.save_checkpoint(self._path)


def fit(module: BaseModule, settings: Settings, dev: list[Batch]) -> bool:
    """Resumes from the folder's checkpoint if there is one. Says whether this is the process that saves the model."""
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", module="lightning")
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")  # room for the products of every shape of batch
    on_gpu = torch.cuda.is_available() and settings.trainer.get("accelerator") != "cpu"
    is_fast = has_fast_bfloat16(torch.device("cuda" if on_gpu else "cpu"))
    options: dict[str, Any] = {"precision": "bf16-mixed" if is_fast else "32-true", "limit_val_batches": 0}
    latest = Path(settings.output, f"{_LATEST}.ckpt")
    saving: dict[str, Any] = {"dirpath": settings.output, "enable_version_counter": False}
    callbacks: list[Callback] = [_Latest(latest)]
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
        enable_checkpointing=best in callbacks,  # or Lightning adds one of its own, in the working folder
        num_sanity_val_steps=0,
        callbacks=callbacks,
        **options | settings.trainer,
    )
    trainer.fit(
        module,
        val_dataloaders=DataLoader(cast(Any, dev), batch_size=None),
        ckpt_path=latest if latest.exists() else None,
    )
    if best.best_model_path and trainer.is_global_zero:
        module.load_state_dict(torch.load(best.best_model_path, "cpu")["state_dict"])
    return trainer.is_global_zero


def as_tensors(batches: Iterable[Arrays]) -> list[Batch]:
    return [{name: torch.from_numpy(array) for name, array in batch.items()} for batch in batches]


def remove_checkpoints(folder: Path) -> None:
    for name in (_LATEST, _BEST):
        (folder / f"{name}.ckpt").unlink(missing_ok=True)
