"""The Lightning modules."""

import inspect
import logging
import math
import random
import time
from collections.abc import Callable
from itertools import islice
from typing import Any

import torch
from lightning import LightningModule
from torch import Tensor
from torch.utils.data import DataLoader

from kwja.nn.quantization import quantize
from kwja.tasks.cohesion import COREFERENCE
from kwja.tasks.entities import ENTITIES, TRANSITIONS
from kwja.tasks.heads import Head
from kwja.training import validation
from kwja.training.cuda_graphs import GraphedStep
from kwja.training.data import streams
from kwja.training.data.marks import IS_KNP
from kwja.training.losses import Keeping, crf_loss, head_loss
from kwja.training.optimizers import lr_factor, make_optimizers
from kwja.training.settings import Settings

Batch = dict[str, Tensor]
logger = logging.getLogger("kwja")
DEV_ERRORS = "dev_errors"
_REPORTS = 12
_CALIBRATION_BATCHES, _CALIBRATION_ROWS = 6, 32


def call_graph(graph: Callable[..., Batch], batch: Batch, **options: Any) -> Batch:
    """Give a graph those arrays of the batch that it takes."""
    return graph(**{name: batch[name] for name in inspect.signature(graph).parameters if name in batch}, **options)


class BaseModule(LightningModule):
    """Trains until the steps or the minutes are spent, whichever is first. The learning rate falls to zero by then."""

    def __init__(
        self, network: Any, heads: list[Head], settings: Settings, batches: streams.Examples, teacher: Any = None
    ) -> None:
        """`heads` are those to train. The `teacher` network answers what the labels leave open."""
        super().__init__()
        self.automatic_optimization = False  # there may be two optimizers
        self.network: Any = network
        self.settings, self._batches = settings, batches
        self._imitated = {head.name for head in heads if teacher and settings.silent.get(head.name) != "ignore"}
        # In a list, which keeps it out of checkpoints and averages.
        self._teachers = [teacher.eval().requires_grad_(False)] if self._imitated else []
        self._dev_errors: dict[str, Tensor] = {}
        self.steps, self.seconds, self.progress = 0, 0.0, 0.0
        self.positive_weights: dict[str, Tensor] = {}
        self._clock = time.monotonic()
        self._trained = heads
        self._step: Callable[[Batch], Batch] = self._add_gradients
        self.hint_share = torch.nn.Buffer(
            torch.ones(()), persistent=False
        )  # a tensor, so that CUDA graphs see it change
        self._recent: list[Tensor] = []
        self._loss_names: list[str] = []
        self._reported = 0
        self._weights = [parameter for parameter in network.parameters() if parameter.requires_grad]

    def forward(self, batch: Batch) -> Batch:
        return self.run(self.network, batch)

    def run(self, network: Any, batch: Batch) -> Batch:
        raise NotImplementedError

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        outputs, keeping = self(batch), {}
        if any(f"{name}.gold" in batch for name in self._imitated):
            with torch.no_grad():
                kept = self.run(self._teachers[0], batch)
            is_knp = batch.get(IS_KNP, torch.ones(1, device=self.device))
            keeping = {name: Keeping(kept[name], is_knp * self.settings.keep.get(name, 0.0)) for name in self._imitated}
        return {head.name: self.loss(head, outputs, batch, keeping.get(head.name)) for head in self._trained}

    def loss(self, head: Head, outputs: Batch, batch: Batch, keeping: Keeping | None) -> Tensor:
        return head_loss(head, outputs[head.name], batch, self.positive_weights.get(head.name), keeping)

    def _add_gradients(self, batch: Batch) -> Batch:
        losses = self.losses(batch)
        self._loss_names = list(losses)
        self.manual_backward(
            torch.stack([self.settings.loss_weights.get(name, 1.0) * loss for name, loss in losses.items()]).sum()
        )
        return {"losses": torch.stack(list(losses.values())).detach()}

    def training_step(self, batch: Batch, batch_index: int) -> None:
        self._recent.append(self._step(batch)["losses"].clone())
        torch.nn.utils.clip_grad_norm_(self._weights, self.settings.optimizer.clip)
        factor = lr_factor(self.settings.optimizer, self.steps, self.progress)
        optimizers = self.optimizers()
        for optimizer in optimizers if isinstance(optimizers, list) else [optimizers]:
            for group in optimizer.optimizer.param_groups:
                group["lr"] = group["peak_lr"] * factor
            optimizer.step()
        torch._foreach_zero_([parameter.grad for parameter in self._weights if parameter.grad is not None])
        self.hint_share.fill_(max(1 - 2 * self.progress, 0))
        self._advance()

    def _advance(self) -> None:
        # Every process follows the first one's clock.
        now, before = time.monotonic(), self.seconds
        self.steps, self.seconds = self.steps + 1, self.trainer.strategy.broadcast(before + now - self._clock)
        self._clock = now
        self.progress = max(self.steps / self.settings.steps, self.seconds / 60 / (self.settings.minutes or math.inf))
        self.trainer.should_stop = self.progress >= 1
        if (report := 1 + int(self.progress * _REPORTS)) > self._reported:
            means = zip(self._loss_names, torch.stack(self._recent).mean(0).tolist(), strict=True)
            summary = " ".join(f"{name} {mean:.4f}" for name, mean in means)
            logger.info("step %d, %.0f s: %s", self.steps, self.seconds, summary)
            self._recent, self._reported = [], report

    def validation_step(self, batch: Batch, batch_index: int) -> None:
        outputs = self(batch)
        for head in self._trained:
            if (target := batch.get(f"{head.name}.gold")) is not None:
                errors = validation.count_errors(head, outputs[head.name], target)
                self._dev_errors[head.name] = errors + self._dev_errors.get(head.name, 0)

    def on_validation_epoch_end(self) -> None:
        counts, self._dev_errors = {name: errors.tolist() for name, errors in self._dev_errors.items()}, {}
        self.log(DEV_ERRORS, total := float(sum(wrong for wrong, _ in counts.values())))
        rates = " ".join(f"{name} {100 * wrong / asked:.2f}" for name, (wrong, asked) in counts.items() if asked)
        logger.info("dev after step %d: %d errors; per cent: %s", self.steps, total, rates)

    @torch.no_grad()
    def answers(self, dev: list[Batch], heads: list[Head]) -> dict[str, list[tuple[Tensor, Tensor]]]:
        """By head: its logits and its target in each batch."""
        seen: dict[str, list[tuple[Tensor, Tensor]]] = {}
        self.eval()
        for batch in dev if heads else ():
            outputs = self({name: tensor.to(self.device) for name, tensor in batch.items()})
            for head in heads:
                seen.setdefault(head.name, []).append((outputs[head.name].cpu(), batch[f"{head.name}.gold"]))
        return seen

    def choose_thresholds(self, dev: list[Batch]) -> dict[str, float]:
        seen = self.answers(dev, [head for head in self._trained if head.threshold is not None])
        return {name: best for name, pairs in seen.items() if (best := validation.choose_threshold(pairs))}

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        return make_optimizers(self.network, self.settings.optimizer)

    def train_dataloader(self) -> DataLoader[Any]:
        seed = f"{self.settings.seed}/{self.global_rank}/{self.steps}"
        return streams.loader(self._batches, seed, self.settings.workers)

    def on_train_start(self) -> None:
        self.positive_weights = {name: weights.to(self.device) for name, weights in self.positive_weights.items()}
        for network in self._teachers:
            network.to(self.device)
        if (
            self.settings.cuda_graphs
            and not self.settings.frozen
            and self.device.type == "cuda"
            and self.trainer.world_size == 1
        ):
            self._step = GraphedStep(self._add_gradients)

    def quantized_weights(self, kept: dict[str, Tensor], part: torch.nn.Module | None = None) -> dict[str, Tensor]:
        """Of the network, or of a `part` of it."""
        self.to("cuda" if torch.cuda.is_available() else "cpu").eval()

        def exercise() -> None:
            for batch in islice(self._batches(random.Random(0)), _CALIBRATION_BATCHES):
                self(
                    {name: torch.from_numpy(array[:_CALIBRATION_ROWS]).to(self.device) for name, array in batch.items()}
                )

        return quantize(part or self.network, exercise, kept)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["progress"] = [self.steps, self.seconds, self.progress]

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.steps, self.seconds, self.progress = checkpoint["progress"]


class TypoModule(BaseModule):
    def run(self, network: Any, batch: Batch) -> Batch:
        outputs = call_graph(network.characters, batch)
        return outputs | call_graph(network.corrections, batch | outputs)


class CharModule(BaseModule):
    def run(self, network: Any, batch: Batch) -> Batch:
        return call_graph(network.characters, batch)


class WordModule(BaseModule):
    def run(self, network: Any, batch: Batch) -> Batch:
        outputs = call_graph(network.words, batch)
        gold = batch.get(f"{COREFERENCE.name}.gold")
        hint = None if gold is None or not network.training else (gold, self.hint_share)
        return outputs | call_graph(network.base_phrases, batch | {"word_states": outputs["states"]}, hint=hint)

    def loss(self, head: Head, outputs: Batch, batch: Batch, keeping: Keeping | None) -> Tensor:
        loss = super().loss(head, outputs, batch, keeping)
        if head.name == ENTITIES.name and (gold := batch.get(f"{head.name}.gold")) is not None:
            # The plain loss stays, so that the emissions alone are probabilities that a student can learn from.
            return (loss + crf_loss(head, outputs[head.name], outputs[TRANSITIONS][0], gold)) / 2
        return loss


class DocumentModule(BaseModule):
    def run(self, network: Any, batch: Batch) -> Batch:
        return call_graph(network.forward, batch)

    def calibrate(self, dev: list[Batch]) -> None:
        self.network.temperatures.fill_(1)
        if seen := self.answers(dev, self._trained):
            chosen = [validation.choose_temperature(seen[head.name]) for head in self._trained for _ in head.labels]
            self.network.temperatures.copy_(torch.tensor(chosen)[:, None])
            logger.info("temperatures: %s", chosen)


class RefereeModule(BaseModule):
    def run(self, network: Any, batch: Batch) -> Batch:
        return call_graph(network.eval().referee, batch)  # without the encoder's dropout

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """A batch holds each candidate's two versions in a row."""
        is_right, bias = batch["gold"][::2].T
        odds = self(batch)["shares"].float().view(-1, 2).sum(1) + bias
        return {"referee": torch.nn.functional.binary_cross_entropy_with_logits(odds, is_right)}


class PretrainModule(BaseModule):
    def run(self, network: Any, batch: Batch) -> Batch:
        return call_graph(network.pieces, batch)
