"""`kwja train verifier`: counting raw text, and fitting a verifier to a typo network on text with typos put in."""

import logging
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch import nn

from kwja import catalogue
from kwja.backends import Backend, onnx
from kwja.bundle import Bundle
from kwja.errors import InputError, OptionError
from kwja.evaluation import typo_scores
from kwja.features.arrays import Array
from kwja.features.char_features import CharFeaturizer
from kwja.proofreading.scan import THOROUGH, Change, Scan
from kwja.proofreading.verifier import SCREENED, Examiner, Perceptron, Verifier, full_evidence
from kwja.stages.batching import batched
from kwja.stages.typo import TypoStage
from kwja.training.data import typo_knowledge
from kwja.training.data.miswritten import Material, Miswriting
from kwja.training.manifests import file_names
from kwja.training.settings import find_files

logger = logging.getLogger("kwja")
_BATCH = 512


class Fit(msgspec.Struct):
    width: int
    epochs: int
    dropout: float
    weight_decay: float


class VerifierSettings(Miswriting, kw_only=True):
    init: str
    output: str
    seed: int
    dev: list[str]
    cells: int
    least_threshold: float
    screen: Fit
    judge: Fit


class Candidate(NamedTuple):
    window: str
    change: Change
    quick: Array
    state: Array
    is_right: bool


def train_verifier(settings: VerifierSettings) -> None:
    start, folder = catalogue.named(settings.init) or Bundle.open(Path(settings.init)), Path(settings.output)
    if start.manifest.module != "typo":
        raise OptionError(f"init={settings.init} is no typo model")
    if start.folder.resolve() == folder.resolve():
        raise OptionError("output= would overwrite the model of init=: give another folder")
    start.verify()
    material = Material(settings)
    examine = Examiner(
        start.tokenizer.get_vocab(),
        typo_knowledge.count_ngrams(material.counted, settings.cells),
        material.spellings,
    )
    candidates = _candidates(material.lines(random.Random(settings.seed)), start, onnx.OnnxBackend(start), examine)
    verifier = _fit_verifier(examine, list(candidates), settings)
    folder.mkdir(parents=True, exist_ok=True)
    for name in start.manifest.checksums:
        shutil.copyfile(start.folder / name, folder / name)
    verifier.save(folder)
    names, dev = file_names(material.paths), find_files(settings.dev)
    bundle = Bundle(
        folder,
        msgspec.structs.replace(start.manifest, scores={}, data=list(dict.fromkeys(start.manifest.data + names))),
    )
    bundle.seal()
    stage = TypoStage(bundle, onnx.OnnxBackend(bundle), threshold=0)
    bundle.manifest.thresholds["typo"] = max(typo_scores.harmless_threshold(stage, dev), settings.least_threshold)
    bundle.seal()
    logger.info("wrote %s", folder)


def _candidates(
    pairs: Iterator[tuple[str, str]], bundle: Bundle, backend: Backend, examine: Examiner
) -> Iterator[Candidate]:
    featurize = CharFeaturizer(bundle.tokenizer, lexical=False)
    for batch in batched(pairs, backend.batch_size):
        windows = [wrong for wrong, _ in batch]
        scan = Scan.of(windows, backend.run("characters", list(map(featurize, windows))), backend, THOROUGH)
        located, evidence = examine(scan)
        for (at, change), quick in zip(located, evidence.astype(np.float32), strict=True):
            (wrong, right), (start, end, replacement) = batch[at], change
            is_right = wrong[:start] + replacement + wrong[end:] == right
            yield Candidate(wrong, change, quick, scan.state(at, change).astype(np.float16), is_right)


def _fit_verifier(examine: Examiner, candidates: list[Candidate], settings: VerifierSettings) -> Verifier:
    labels = np.array([candidate.is_right for candidate in candidates])
    if not labels.any():
        raise InputError("there is too little text to fit a verifier on: give more with text= or corpora=")
    torch.manual_seed(settings.seed)
    quick = np.array([candidate.quick for candidate in candidates])
    screen = _fit(quick, labels, settings.screen)
    screened = screen(quick)
    heard = np.flatnonzero(screened > SCREENED)
    rows = [
        full_evidence(each.window, each.change, each.quick, score, each.state).astype(np.float32)
        for each, score in ((candidates[row], screened[row]) for row in heard)
    ]
    logger.info("%d candidates, %d of them right; %d pass the screen", len(labels), labels.sum(), len(heard))
    return Verifier(examine, screen, _fit(np.array(rows), labels[heard], settings.judge))


def _fit(rows: Array, labels: Array, fit: Fit) -> Perceptron:
    """The inputs are standardized for fitting, and that is then folded into the first layer."""
    mean, scale = rows.mean(0), rows.std(0) + 0.1
    inputs, targets = torch.from_numpy((rows - mean) / scale), torch.from_numpy(labels).float()
    hidden, output = nn.Linear(rows.shape[1], fit.width), nn.Linear(fit.width, 1)
    network = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(fit.dropout), output)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=fit.weight_decay, fused=True)
    batches = [batch for _ in range(fit.epochs) for batch in torch.randperm(len(rows)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(network(inputs[batch])[:, 0], targets[batch]).backward()
        optimizer.step()
        schedule.step()
    weights, bias, outputs, output_bias = (tensor.detach().numpy() for tensor in network.parameters())
    return Perceptron((weights / scale).T, bias - weights @ (mean / scale), outputs[0], output_bias)
