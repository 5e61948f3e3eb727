"""`kwja train`: from settings to a model folder."""

import logging
import random
import warnings
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import torch
from lightning import Trainer, seed_everything
from tokenizers import Tokenizer

from kwja.bundle import LEXICON, TOKENIZER, Bundle, Manifest
from kwja.formats.typo_pairs import read_pairs
from kwja.lexicon.readings import Lexicon
from kwja.nn.storage import build_network, save_weights
from kwja.nn.warm_start import Pretrained, load_pretrained, warm_start
from kwja.tasks import cohesion, discourse
from kwja.training.data import streams, vocabularies
from kwja.training.data.cache import cached
from kwja.training.data.char_data import CharExamples
from kwja.training.data.corpus import Corpus, RawText
from kwja.training.data.typo_data import TypoExamples, insertable_strings
from kwja.training.data.word_data import PretrainExamples, WordExamples, positive_weights
from kwja.training.export import export
from kwja.training.modules import BaseModule, CharModule, PretrainModule, TypoModule, WordModule, logger
from kwja.training.settings import Settings, find_files

_MODULES: dict[str, type[BaseModule]] = {
    "typo": TypoModule,
    "char": CharModule,
    "word": WordModule,
    "pretrain": PretrainModule,
}
_UNITS = {"typo": "typo", "char": "char", "word": "word", "pretrain": "word"}
_COUNTED_CHUNKS = 40_000


class Data(NamedTuple):
    tokenizer: Tokenizer
    examples: streams.Examples
    paths: list[Path]
    lexicon: Lexicon | None = None
    feature_weights: torch.Tensor | None = None


def train(settings: Settings) -> None:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", module="lightning")
    seed_everything(settings.seed, verbose=False)
    source = load_pretrained(settings.init) if settings.init else None
    data = _prepare(settings, source)
    manifest = _manifest(settings, source, data)
    network = build_network(manifest)
    if source:
        warm_start(network, data.tokenizer.get_vocab(), source)
    network.encoder.compile_layers(settings.compile)
    batches = streams.batches(data.examples, settings.batch_tokens)
    if settings.labels:
        batches = streams.with_teacher_labels(batches, Path(settings.labels), settings.gold_share)
    module = _MODULES[settings.module](network, settings, batches)
    if isinstance(module, WordModule) and data.feature_weights is not None:
        module.weigh_features(data.feature_weights)
    folder = Path(settings.output)
    folder.mkdir(parents=True, exist_ok=True)
    if settings.steps and not _fit(module, settings):
        return
    data.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    if data.lexicon:
        (folder / LEXICON).write_bytes(msgspec.json.encode(data.lexicon))
    bundle = Bundle(folder, manifest)
    if settings.quantize and network.GRAPHS:
        save_weights(module.quantized_weights(), folder)
        export(bundle)
    else:
        save_weights({name: tensor.half() for name, tensor in network.state_dict().items()}, folder)
        bundle.seal()
    module.checkpoint.unlink(missing_ok=True)
    logger.info("wrote %s", folder)


def _fit(module: BaseModule, settings: Settings) -> bool:
    """Resumes from the folder's checkpoint if there is one. Says whether this is the process that saves the model."""
    on_gpu = torch.cuda.is_available() and settings.trainer.get("accelerator") != "cpu"
    options: dict[str, Any] = {"precision": "bf16-mixed" if on_gpu else "32-true"} | settings.trainer
    trainer = Trainer(
        max_epochs=-1,
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        enable_checkpointing=False,
        **options,
    )
    trainer.fit(module, ckpt_path=module.checkpoint if module.checkpoint.exists() else None)
    return trainer.is_global_zero


def _manifest(settings: Settings, source: Pretrained | None, data: Data) -> Manifest:
    earlier = source.bundle.manifest if source and source.bundle else None
    continued = (
        earlier if earlier and earlier.module == settings.module else Manifest(module=settings.module, encoder={})
    )
    shape = source.encoder if source else settings.scratch_encoder
    heads = settings.heads | continued.heads
    trained = [
        head
        for head in _MODULES[settings.module].HEADS
        if settings.loss_weights[head.name] or head.name in continued.labels
    ]
    if settings.module == "word":
        heads["untrained"] = [head.name for head in (*cohesion.HEADS, *discourse.HEADS) if head not in trained]
    names = [f"{path.parent.name}/{path.name}" for path in data.paths]
    history = earlier.data if earlier else [settings.init] if settings.init else []
    return Manifest(
        module=settings.module,
        encoder=shape | settings.encoder | {"vocab_size": data.tokenizer.get_vocab_size()},
        heads=heads,
        labels={head.name: list(head.labels) for head in trained},
        thresholds=settings.thresholds | continued.thresholds,
        data=list(dict.fromkeys([*history, *names, *(["raw text, model-labelled"] if settings.labels else [])])),
    )


def _inherited(settings: Settings, source: Pretrained | None) -> Bundle | None:
    """The model whose tokenizer this one must or can keep."""
    if settings.labels:
        return Bundle.open(Path(settings.labels))
    bundle = source.bundle if source else None
    return bundle if bundle and _UNITS[bundle.manifest.module] == _UNITS[settings.module] else None


def _prepare(settings: Settings, source: Pretrained | None) -> Data:
    inherited = _inherited(settings, source)
    if settings.module == "typo":
        return _prepare_typo(settings, inherited)
    corpus = Corpus(settings, required=settings.module != "pretrain")
    text = (
        RawText(settings, required=settings.module == "pretrain")
        if settings.module == "pretrain" or not inherited
        else None
    )
    sample = islice(text.one_pass(random.Random(0)) if text else (), _COUNTED_CHUNKS)
    if inherited:
        tokenizer = inherited.tokenizer
    elif settings.module == "char":
        tokenizer = vocabularies.char_tokenizer(
            chain(sample, (document.text for document in corpus)), settings.vocabulary_size
        )
    else:
        words, scores = vocabularies.count_words(sample, corpus), source.scores if source else {}
        tokenizer = vocabularies.word_tokenizer(words, settings.vocabulary_size, scores, settings.word_prefix)
    if settings.module == "char":
        return Data(tokenizer, CharExamples(corpus, tokenizer, settings.augment), corpus.paths)
    if text and settings.module == "pretrain":
        return Data(tokenizer, PretrainExamples(text, tokenizer), text.paths)
    examples = WordExamples(corpus, tokenizer, inherited.lexicon if inherited else {}, settings)
    weights = cached("feature weights", corpus.paths, lambda: positive_weights(corpus))
    return Data(tokenizer, examples, corpus.paths, examples.lexicon, torch.from_numpy(weights))


def _prepare_typo(settings: Settings, inherited: Bundle | None) -> Data:
    text, paths = RawText(settings), find_files(settings.typo_pairs)
    sample = list(islice(text.one_pass(random.Random(0)), _COUNTED_CHUNKS))
    words = cached(f"words {settings.text_shares}", text.paths, lambda: vocabularies.count_words(sample))
    tokenizer = (
        inherited.tokenizer
        if inherited
        else vocabularies.char_tokenizer(sample, settings.vocabulary_size, insertable_strings(words))
    )
    return Data(tokenizer, TypoExamples(text, words, read_pairs(paths), tokenizer, settings), text.paths + paths)
