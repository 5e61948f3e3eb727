"""`kwja train document`: give a word model a document pass, or train on the one that it has."""

import random
from collections.abc import Iterator

from kwja.features.arrays import Arrays, batch_by_length
from kwja.tasks import registry
from kwja.training.data.document_data import read_examples
from kwja.training.data.prepare import dev_files
from kwja.training.data.streams import padded
from kwja.training.fit import as_tensors, fit, remove_checkpoints
from kwja.training.manifests import record_scores
from kwja.training.modules import DocumentModule, logger
from kwja.training.parts import Part
from kwja.training.settings import Settings, find_files, share_of


def train_document(settings: Settings) -> None:
    part = Part(settings, "document", "document_pass.")
    start, paths, heads = part.start, find_files(settings.corpora, "corpora"), list(registry.HEADS["document"])
    manifest, network = part.plan(paths, heads)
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
    if settings.steps and not fit(module, settings, dev):
        return
    module.calibrate(dev)
    given = {name: value for name, value in settings.thresholds.items() if value is not None}
    manifest.thresholds = manifest.thresholds | module.choose_thresholds(dev) | given
    bundle = part.save(manifest, module.quantized_weights({}))
    record_scores(bundle, dev_files(settings), settings)
    remove_checkpoints(bundle.folder)
    logger.info("wrote %s", bundle.folder)


def _batches(examples: list[Arrays], size: int, rng: random.Random) -> Iterator[Arrays]:
    groups = list(
        batch_by_length([len(example["referents"]) * 64 // rng.randint(60, 64) for example in examples], size)
    )
    return (padded([examples[index] for index in group]) for group in rng.sample(groups, len(groups)))
