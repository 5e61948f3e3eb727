"""`kwja train verifier`: counting raw text, and fitting a verifier to a typo network on text with typos put in."""

import logging
import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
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
from kwja.features.char_features import WINDOW, CharFeaturizer
from kwja.formats.gold import read_blocks
from kwja.formats.typo_pairs import Pair, read_pairs, split_text
from kwja.proofreading.scan import Change, Scan
from kwja.proofreading.verifier import SCREENED, Examiner, Perceptron, Verifier, full_evidence
from kwja.stages.batching import batched
from kwja.tasks import typo
from kwja.training.data import typo_knowledge
from kwja.training.data.typo_noise import Noise, clipped
from kwja.training.data.vocabularies import count_words, fold_text
from kwja.training.settings import find_files, share_of

logger = logging.getLogger("kwja")
_SENTENCE = re.compile("[^。]+。?")
_LONGEST_LINE = WINDOW - 10  # leaves room for a typo
_WORDS_FROM = 25_000_000  # characters
_BATCH = 512


class Fit(msgspec.Struct):
    width: int
    epochs: int
    dropout: float
    weight_decay: float


class VerifierSettings(msgspec.Struct, kw_only=True):
    init: str
    output: str
    seed: int
    text: list[str]
    corpora: list[str]
    dev: list[str]
    typo_pairs: list[str]
    confusions: list[str]
    cells: int
    characters: int
    shares: dict[str, float]
    typo_rate: float
    typo_rates: dict[str, float]
    clipped_rates: dict[str, float]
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
    rng, backend = random.Random(settings.seed), onnx.OnnxBackend(start)
    text, corpora = find_files(settings.text, "text"), find_files(settings.corpora)
    pairs, confusions, dev = map(find_files, (settings.typo_pairs, settings.confusions, settings.dev))
    parts = {path: split_text(path) for path in text}
    counted = [line for part in parts.values() for line in part.counted]
    words = count_words(_sample(counted, _WORDS_FROM, rng))
    examine = Examiner(
        start.tokenizer.get_vocab(),
        typo_knowledge.count_ngrams(counted, settings.cells),
        typo_knowledge.list_spellings(words, typo_knowledge.read_confusions(confusions)),
    )
    clean = {path: part.fitted for path, part in parts.items()}
    clean |= {path: typo_scores.gold_sentences(read_blocks(path)) for path in corpora}
    miswritten = _miswritten(clean, _noise(words, read_pairs(pairs), examine), settings, rng)
    verifier = _fit_verifier(examine, list(_candidates(miswritten, start, backend, examine)), settings)
    folder.mkdir(parents=True, exist_ok=True)
    for name in start.manifest.checksums:
        shutil.copyfile(start.folder / name, folder / name)
    verifier.save(folder)
    names = ["/".join(path.parts[-2:]) for path in (*text, *corpora, *pairs, *confusions)]
    bundle = Bundle(
        folder,
        msgspec.structs.replace(start.manifest, scores={}, data=list(dict.fromkeys(start.manifest.data + names))),
    )
    bundle.seal()
    bundle.manifest.thresholds["typo"] = max(typo_scores.harmless_threshold(bundle, dev), settings.least_threshold)
    bundle.seal()
    logger.info("wrote %s", folder)


def _sample(lines: Sequence[str], characters: float, rng: random.Random) -> Iterator[str]:
    for line in rng.sample(lines, len(lines)):
        if characters <= 0:
            return
        characters -= len(line)
        yield line


def _noise(words: Counter[str], pairs: list[Pair], examine: Examiner) -> Noise:
    folded = [(fold_text(pair.wrong), fold_text(pair.right)) for pair in pairs if not pair.held_out]
    real = [(wrong, edit) for wrong, right in folded for edit in typo.diff(wrong, right)]
    return Noise(words, real, examine.spellings.confusions)


def _miswritten(
    clean: dict[Path, list[str]], noise: Noise, settings: VerifierSettings, rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Lines with one typo or none, and as they should be. A file that is too short for its share is read twice."""
    for path, lines in clean.items():
        pieces = [piece for line in lines for piece in ([line] if len(line) <= 100 else _SENTENCE.findall(line))]
        usable = [fold_text(piece) for piece in pieces if 3 < len(piece) <= _LONGEST_LINE]
        rate = settings.typo_rate * share_of(path, settings.typo_rates)
        clipped_rate = settings.clipped_rates.get(path.name.partition(".")[0], 0)
        for line in _sample(usable * 2, settings.characters * share_of(path, settings.shares), rng):
            right = clipped(line, rng) if rng.random() < clipped_rate else line
            yield noise(right, int(rng.random() < rate), rng)[0] or right, right


def _candidates(
    pairs: Iterator[tuple[str, str]], bundle: Bundle, backend: Backend, examine: Examiner
) -> Iterator[Candidate]:
    featurize = CharFeaturizer(bundle.tokenizer, lexical=False)
    for batch in batched(pairs, backend.batch_size):
        windows = [wrong for wrong, _ in batch]
        scan = Scan.of(windows, backend.run("characters", list(map(featurize, windows))), backend)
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
