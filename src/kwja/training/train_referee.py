"""`kwja train referee`: give a word model a referee of corrections, or train on the one that it has."""

import random
from collections.abc import Iterator
from itertools import chain, count

import numpy as np
import torch

from kwja import catalogue
from kwja.backends import onnx
from kwja.bundle import VERIFIER, Bundle
from kwja.document import apply_edits
from kwja.errors import InputError, OptionError
from kwja.evaluation import typo_scores
from kwja.features.arrays import Arrays, collate
from kwja.features.char_features import CharFeaturizer
from kwja.features.referee_features import versions
from kwja.features.word_features import WordFeaturizer
from kwja.nn.precision import has_fast_bfloat16
from kwja.proofreading.referee import log_odds, to_hear
from kwja.proofreading.scan import Scan
from kwja.proofreading.verifier import Verifier, slack_for
from kwja.stages.batching import batched
from kwja.stages.typo import TypoStage
from kwja.training.data.miswritten import Material, Miswriting
from kwja.training.data.prepare import dev_files
from kwja.training.fit import fit, remove_checkpoints
from kwja.training.modules import RefereeModule, logger
from kwja.training.parts import Part
from kwja.training.settings import Settings

_POOLED_BATCHES = 40  # that are sorted by length together
_PIECES_A_CANDIDATE = 40
_TAKEN, _ALWAYS_TAKEN = 2.0, 0.03


class RefereeSettings(Settings, kw_only=True):
    typo_model: str
    least_threshold: float


def train_referee(settings: RefereeSettings, miswriting: Miswriting) -> None:
    typo_model = catalogue.named(settings.typo_model)
    if not (typo_model and VERIFIER in typo_model.manifest.checksums):
        raise OptionError("typo_model= must be a typo model with a verifier")
    part, material = Part(settings, "referee", "typo_referee."), Material(miswriting)
    manifest, network = part.plan(material.paths, [])
    network.requires_grad_(False).typo_referee.requires_grad_(True)
    if has_fast_bfloat16(torch.device("cpu")) and not torch.cuda.is_available():
        network.encoder.bfloat16()  # or each step would convert it again
    given = {name: value for name, value in settings.thresholds.items() if value is not None}
    manifest.thresholds = manifest.thresholds | {"typo": settings.least_threshold} | given
    featurize, size = WordFeaturizer(part.start.tokenizer, {}), max(settings.batch_tokens // _PIECES_A_CANDIDATE, 1)

    def batches(rng: random.Random) -> Iterator[Arrays]:
        examples = chain.from_iterable(
            _examples(material, rng, typo_model, featurize, manifest.thresholds["referee"]) for _ in count()
        )
        for pool in batched(examples, size * _POOLED_BATCHES):
            groups = list(batched(sorted(pool, key=lambda pair: max(len(each["token_ids"]) for each in pair)), size))
            yield from (collate(list(chain.from_iterable(group))) for group in rng.sample(groups, len(groups)))

    module = RefereeModule(network, [], settings, batches)
    if settings.steps and not fit(module, settings, []):
        return
    network.float()
    bundle = part.save(manifest, module.quantized_weights({}, network.typo_referee))
    if "typo" not in given:
        stage = TypoStage(
            typo_model,
            onnx.OnnxBackend(typo_model),
            referee=(bundle, onnx.OnnxBackend(bundle, of_referee=True)),
            threshold=0,
        )
        harmless = typo_scores.harmless_threshold(stage, dev_files(settings))
        manifest.thresholds["typo"] = max(harmless, settings.least_threshold)
        bundle.seal()
    remove_checkpoints(bundle.folder)
    logger.info("wrote %s", bundle.folder)


def _examples(
    material: Material, rng: random.Random, typo_model: Bundle, featurize: WordFeaturizer, least: float
) -> Iterator[list[Arrays]]:
    """One pass. A candidate is taken the more often, the more its answer would surprise the verifier.

    Its `gold` is that answer, and the log-odds that this choice adds (local case-control sampling).
    """
    backend, characters = onnx.OnnxBackend(typo_model), CharFeaturizer(typo_model.tokenizer, lexical=False)
    verifier, found = Verifier.load(typo_model.folder, characters.vocabulary), 0
    for lines in batched(material.lines(rng), backend.batch_size):
        windows = [wrong for wrong, _ in lines]
        scan = Scan.of(windows, backend.run("characters", list(map(characters, windows))), backend, slack_for(least))
        for (wrong, right), edits in zip(lines, verifier(windows, scan, least), strict=True):
            for edit in to_hear(edits, least):
                is_right, found = apply_edits(wrong, [edit]) == right, found + 1
                chances = np.minimum(_TAKEN * np.array([edit.confidence, 1 - edit.confidence]) + _ALWAYS_TAKEN, 1)
                if rng.random() < chances[int(is_right)]:
                    gold = {"gold": np.array([is_right, np.log(chances[1] / chances[0])], dtype=np.float32)}
                    yield [each | gold for each in versions(featurize, wrong, edit, log_odds(edit.confidence))]
    if not found:
        raise InputError("there is too little text to train a referee on: give more with text= or corpora=")
