"""`kwja train document`: give a word model a document pass, or train on the one that it has."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec
import torch
from lightning import seed_everything

from kwja import catalogue
from kwja.bundle import FORMAT_VERSION, LEXICON, TOKENIZER, Bundle
from kwja.errors import OptionError
from kwja.features.arrays import Arrays, batch_by_length
from kwja.nn.storage import build_network, load_weights, save_weights, stored_tensors
from kwja.tasks import registry
from kwja.training.data.document_data import read_examples
from kwja.training.data.prepare import dev_files
from kwja.training.data.streams import padded
from kwja.training.export import export
from kwja.training.fit import as_tensors, fit, remove_checkpoints
from kwja.training.manifests import file_names, record_scores
from kwja.training.modules import DocumentModule, logger
from kwja.training.settings import Settings, find_files, share_of

_PREFIX = "document_pass."


def train_document(settings: Settings) -> None:
    seed_everything(settings.seed, verbose=False)
    start, folder = catalogue.named(settings.init or ""), Path(settings.output)
    if not (start and start.manifest.module == "word" and start.has_graphs):
        raise OptionError("init= must be a word model")
    if start.manifest.format_version < FORMAT_VERSION:
        raise OptionError(f"{start.folder} has an older format: first run kwja train word frozen=true steps=0 on it")
    if start.folder.resolve() == folder.resolve():
        raise OptionError("output= would overwrite the model of init=: give another folder")
    start.verify()
    paths, heads = find_files(settings.corpora, "corpora"), list(registry.HEADS["document"])
    manifest = msgspec.structs.replace(
        start.manifest,
        heads=start.manifest.heads | {"document": settings.heads},
        labels=start.manifest.labels | {head.name: list(head.labels) for head in heads},
        data=list(dict.fromkeys(start.manifest.data + file_names(paths))),
    )
    network = build_network(manifest)
    is_same = start.manifest.heads.get("document") == settings.heads
    weights = {name: tensor for name, tensor in load_weights(start).items() if is_same or not name.startswith(_PREFIX)}
    network.load_state_dict(weights, strict=False)
    shares = {path: share_of(path, settings.corpus_shares) for path in paths}
    examples = [
        (each, max(share, 1)) for path, share in shares.items() for each in read_examples(path, start, min(share, 1))
    ]

    def batches(rng: random.Random) -> Iterator[Arrays]:
        while True:
            drawn = [example for example, share in examples for _ in range(int(share + rng.random()))]
            yield from _batches(rng.sample(drawn, len(drawn)), settings.batch_tokens, rng)

    held_out = [example for path in dev_files(settings) for example in read_examples(path, start)]
    dev = as_tensors(_batches(held_out, settings.batch_tokens, random.Random(0)))
    module = DocumentModule(network.document_pass, heads, settings, batches)
    folder.mkdir(parents=True, exist_ok=True)
    if settings.steps and not fit(module, settings, dev):
        return
    module.calibrate(dev)
    given = {name: value for name, value in settings.thresholds.items() if value is not None}
    manifest.thresholds = manifest.thresholds | module.choose_thresholds(dev) | given
    tensors = {name: tensor for name, tensor in stored_tensors(start).items() if not name.startswith(_PREFIX)}
    with torch.no_grad():
        save_weights(
            tensors | {_PREFIX + name: tensor for name, tensor in module.quantized_weights({}).items()}, folder
        )
    for name in {TOKENIZER, LEXICON} & start.manifest.checksums.keys():
        shutil.copyfile(start.folder / name, folder / name)
    export(bundle := Bundle(folder, manifest))
    record_scores(bundle, dev_files(settings), settings)
    remove_checkpoints(folder)
    logger.info("wrote %s", folder)


def _batches(examples: list[Arrays], size: int, rng: random.Random) -> Iterator[Arrays]:
    groups = list(
        batch_by_length([len(example["referents"]) * 64 // rng.randint(60, 64) for example in examples], size)
    )
    return (padded([examples[index] for index in group]) for group in rng.sample(groups, len(groups)))
