"""`kwja train label`: teachers' scores on raw text, as batches for a student to learn from."""

import random
import shutil
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.utils.data import get_worker_info

from kwja.backends.onnx import OnnxBackend
from kwja.bundle import Bundle
from kwja.catalogue import bundled
from kwja.document import Document, Sentence, Word
from kwja.errors import OptionError
from kwja.features.arrays import Arrays, collate
from kwja.features.char_features import CharFeaturizer, char_windows
from kwja.features.word_features import WordFeaturizer
from kwja.nn.storage import load_network
from kwja.stages import char, word
from kwja.tasks import chunks, cohesion, dependency, discourse, phrase_features, registry
from kwja.tasks.base import Window
from kwja.training.data import streams
from kwja.training.data.raw_text import RawText
from kwja.training.data.vocabularies import fold_text
from kwja.training.losses import encode_soft
from kwja.training.modules import Batch, call_graph, logger
from kwja.training.settings import LabelSettings

_LIKELY = -1.5  # the logit of a feature above which a base phrase may be a target


class _Teachers:
    def __init__(self, bundles: list[Bundle], device: str, compiled: bool) -> None:
        self._bundles, self._device, self._compiled = bundles, torch.device(device), compiled
        self.bundle = bundles[0]

    @cached_property
    def networks(self) -> list[Any]:
        networks = [load_network(bundle).to(self._device).eval().requires_grad_(False) for bundle in self._bundles]
        for network in networks:
            network.encoder.compile_layers(self._compiled)
        return networks

    def to_device(self, arrays: Arrays | Batch) -> Batch:
        return {name: torch.as_tensor(array).to(self._device, non_blocking=True) for name, array in arrays.items()}


class _CharTeachers(_Teachers):
    def batches(self, chunks: Iterator[str], settings: LabelSettings, rng: random.Random) -> Iterator[Any]:
        featurize = CharFeaturizer(self.bundle.tokenizer, lexical=True)
        texts = (fold_text(_as_users_type(chunk, rng)) for chunk in chunks)
        examples = (featurize(text[start:end]) for text in texts for start, _, _, end in char_windows(len(text)))
        return map(collate, streams.by_length(examples, settings.batch_tokens))

    def label(self, item: Batch) -> Batch:
        batch = self.to_device(item)
        outputs = [call_graph(network.characters, batch) for network in self.networks]
        mask = (batch["token_ids"][:, 2:] > 0)[..., None]
        return batch | {
            f"{head.name}.soft": encode_soft(head, [each[head.name] for each in outputs], mask)
            for head in registry.HEADS["char"]
        }


def _as_users_type(chunk: str, rng: random.Random) -> str:
    draw = rng.random()
    chunk = chunk.replace("\n", "")[: rng.choice((40, 100, len(chunk), len(chunk)))]
    if draw < 0.1:
        return chunk.replace("。", "")
    return chunk.replace("。", "．").replace("、", "，") if draw < 0.15 else chunk


class _WordTeachers(_Teachers):
    @cached_property
    def _featurize(self) -> WordFeaturizer:
        return WordFeaturizer(self.bundle.tokenizer, self.bundle.lexicon)

    def batches(self, chunks: Iterator[str], settings: LabelSettings, rng: random.Random) -> Iterator[Any]:
        for group in streams.by_length(self._examples(chunks, settings, rng), settings.batch_tokens):
            spellings = "\n\n".join(str(example.pop("spellings")) for example in group)
            yield collate(group) | {"spellings": np.frombuffer(spellings.encode(), np.uint8).copy()}

    def _examples(self, chunks: Iterator[str], settings: LabelSettings, rng: random.Random) -> Iterator[Any]:
        bundle = Bundle.open(Path(settings.char_model)) if settings.char_model else bundled("char")
        segment = char.CharStage(bundle, OnnxBackend(bundle))
        for chunk in chunks:
            document = Document(chunk)
            segment([document])
            sentences = word.Reshaped(document, self._featurize).sentences
            while sentences:
                taken: list[Sentence] = []
                room = rng.randint(50, 190)
                while sentences and (
                    (room := room - self._featurize.count_tokens(sentences[0].words)) > 0 or not taken
                ):
                    taken.append(sentences.pop(0))
                spellings = "\n".join("\0".join(each.standard for each in sentence.words) for sentence in taken)
                yield self._featurize(Window(taken).words).arrays | {"spellings": spellings}

    def label(self, item: Batch) -> Batch:
        spellings = item.pop("spellings").numpy().tobytes().decode().split("\n\n")
        batch = self.to_device(item)
        outputs = [call_graph(network.words, batch) for network in self.networks]
        word_features = _mean(outputs, chunks.WORD_FEATURES.name).cpu().numpy()
        batch |= self.to_device(collate([self._chunk(*pair) for pair in zip(spellings, word_features, strict=True)]))
        for network, each in zip(self.networks, outputs, strict=True):
            each |= call_graph(network.base_phrases, batch | {"word_states": each["states"]})
        masks = _masks(batch, _mean(outputs, phrase_features.FEATURES.name))
        for head in (head for head in registry.HEADS["word"] if head.name in self.bundle.manifest.labels):
            mask = masks[head.name] if head.name in masks else masks[head.level or "word"]
            batch[f"{head.name}.soft"] = encode_soft(head, [each[head.name] for each in outputs], mask)
        return batch | {name: batch[name].short() for name in ("features", "candidates", "advice", "evidence")}

    def _chunk(self, spellings: str, logits: Any) -> Arrays:
        sentences = [
            Sentence([Word(text, standard=text) for text in line.split("\0")]) for line in spellings.split("\n")
        ]
        chunks.decode(Window(sentences), {chunks.WORD_FEATURES.name: logits})
        return self._featurize.of_base_phrases(sentences)


def _mean(outputs: list[Batch], name: str) -> Tensor:
    return torch.stack([each[name] for each in outputs]).float().mean(0)


def _masks(batch: Batch, features: Tensor) -> Batch:
    """Where the teachers' scores mean something: they were trained on targets only."""
    numbers = batch["sentence_numbers"]
    present = numbers > 0

    def has(*keys: str) -> Tensor:
        return (features[..., phrase_features.columns(*keys)].amax(-1) > _LIKELY) & present

    ends = has("節-区切")
    return {
        "word": (batch["first_pieces"] > 0)[..., None],
        "base_phrase": present[..., None],
        dependency.ARCS.name: (present & (numbers == torch.nn.functional.pad(numbers[:, 1:], (0, 1))))[..., None],
        cohesion.ARGUMENTS.name: has("用言", "非用言格解析")[..., None, None],
        cohesion.BRIDGING.name: (
            has("体言") & (features[..., phrase_features.columns("非用言格解析")].amax(-1) < -_LIKELY)
        )[..., None, None],
        cohesion.COREFERENCE.name: has("体言")[..., None, None],
        discourse.DISCOURSE.name: (ends[:, :, None] & ends[:, None]).triu(1)[..., None],
    }


def label(settings: LabelSettings, *, draft: bool = False) -> None:
    """With `draft`, only prepare the batches, for a later run to label."""
    bundles = [Bundle.open(Path(folder)) for folder in settings.teachers]
    kinds = {(each.manifest.checksums.get("tokenizer.json"), str(each.manifest.labels)) for each in bundles}
    if len(kinds) != 1 or bundles[0].manifest.module not in ("char", "word"):
        raise OptionError("teachers=[...] takes char models or word models that share their tokenizer and labels")
    deadline = time.monotonic() + 60 * (settings.minutes or float("inf"))
    device = settings.device or ("cuda" if torch.cuda.is_available() and not draft else "cpu")
    kind = _CharTeachers if bundles[0].manifest.module == "char" else _WordTeachers
    teachers = kind(bundles, device, settings.compile)
    folder, text = Path(settings.output), None if settings.drafts else RawText(settings)
    folder.mkdir(parents=True, exist_ok=True)
    for path in bundles[0].folder.glob("*.json"):  # students take over the tokenizer and the lexicon
        shutil.copy(path, folder)

    def batches(rng: random.Random) -> Iterator[Any]:
        worker = get_worker_info()
        drafts = sorted(Path(settings.drafts).glob("*.safetensors")) if settings.drafts else []
        indices = range(len(text.chunks if text else drafts))[settings.shard :: settings.shards]
        indices = indices[worker.id :: worker.num_workers] if worker else indices
        if text:
            return teachers.batches(text.one_pass(rng, indices), settings, rng)
        return (load_file(drafts[index]) for index in indices)

    tokens = 0
    for number, item in enumerate(streams.loader(batches, f"{settings.seed}/{settings.shard}", settings.workers)):
        with torch.no_grad(), torch.autocast(device, torch.bfloat16, enabled=device != "cpu"):
            batch = {
                name: tensor.contiguous().cpu() for name, tensor in (item if draft else teachers.label(item)).items()
            }
        partial = folder / f"{settings.shard}-{number}.partial"
        save_file(batch, partial)
        partial.replace(partial.with_suffix(".safetensors"))
        tokens += int(batch["token_ids"].count_nonzero())
        if time.monotonic() > deadline:
            break
    logger.info("wrote %d tokens into %s", tokens, folder)
