"""From settings to what a module learns from: its tokenizer, its labels and its examples."""

import random
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from tokenizers import Tokenizer

from kwja import catalogue
from kwja.bundle import Bundle
from kwja.errors import OptionError
from kwja.features.arrays import Arrays
from kwja.formats.typo_pairs import read_pairs
from kwja.lexicon.readings import Lexicon
from kwja.nn.warm_start import Pretrained
from kwja.tasks import entities, phrase_features, registry
from kwja.tasks.heads import Head
from kwja.training.data import streams, vocabularies
from kwja.training.data.cache import cached, source_of
from kwja.training.data.char_data import CharExamples
from kwja.training.data.corpus import Corpus
from kwja.training.data.partial import Labeller
from kwja.training.data.raw_text import RawText
from kwja.training.data.typo_data import TypoExamples, insertable_strings, text_to_learn
from kwja.training.data.word_data import PretrainExamples, WordExamples, count_readings, positive_weights
from kwja.training.settings import Settings, find_files

_UNITS = {"typo": "typo", "char": "char", "word": "word", "pretrain": "word"}
_COUNTED_CHUNKS = 40_000


@dataclass
class Data:
    tokenizer: Tokenizer
    examples: streams.Examples
    paths: list[Path]
    heads: list[Head]  # those that it has labels for
    dev_examples: streams.Examples | None = None
    lexicon: Lexicon | None = None
    positive_weights: Arrays = field(default_factory=dict)


def dev_files(settings: Settings) -> list[Path]:
    if settings.dev is not None:
        return find_files(settings.dev, "dev" if settings.dev else "")
    twins = (path.with_name(path.name.replace("train", "dev")) for path in find_files(settings.corpora))
    return [path for path in twins if "dev" in path.name and path.exists()]


def inherited_model(settings: Settings, source: Pretrained | None) -> Bundle | None:
    """The model whose tokenizer this one must or can keep."""
    if settings.labels:
        return Bundle.open(Path(settings.labels))
    bundle = source.bundle if source else None
    return bundle if bundle and _UNITS[bundle.manifest.module] == _UNITS[settings.module] else None


def prepare(settings: Settings, source: Pretrained | None) -> Data:
    inherited = inherited_model(settings, source)
    if settings.module == "typo":
        return _prepare_typo(settings, inherited)
    is_pretraining, labeller = settings.module == "pretrain", _labeller(settings, source)
    corpus = Corpus(find_files(settings.corpora, "" if is_pretraining else "corpora"), settings, labeller)
    text = RawText(settings, required=is_pretraining) if is_pretraining or not inherited else None
    sample = islice(text.one_pass(random.Random(0)) if text else (), _COUNTED_CHUNKS)
    if inherited:
        tokenizer = inherited.tokenizer
    elif settings.module == "char":
        texts = chain(sample, (document.text for document in corpus))
        tokenizer = vocabularies.char_tokenizer(texts, settings.vocabulary_size)
    else:
        words, scores = vocabularies.count_words(sample, corpus), source.scores if source else {}
        tokenizer = vocabularies.word_tokenizer(words, settings.vocabulary_size, scores, settings.word_prefix)
    if text and is_pretraining:
        return Data(tokenizer, PretrainExamples(text, tokenizer), text.paths, list(registry.HEADS["pretrain"]))
    dev = Corpus(dev_files(settings), settings, labeller, endless=False)
    known = inherited.manifest.labels if inherited else {}
    heads = _heads(settings, corpus, known)
    if settings.module == "char":
        examples, dev_examples = (CharExamples(each, tokenizer, settings) for each in (corpus, dev))
        return Data(tokenizer, examples, corpus.paths, heads, dev_examples if dev else None)
    lexicon, folds = count_readings(corpus, inherited.lexicon if inherited else {})
    by_name = {head.name: head for head in heads}
    return Data(
        tokenizer,
        WordExamples(corpus, tokenizer, folds, by_name, settings),
        corpus.paths,
        heads,
        WordExamples(dev, tokenizer, [lexicon], by_name, settings) if dev else None,
        lexicon,
        {phrase_features.FEATURES.name: positive_weights(corpus, settings.rare_feature_weight)},
    )


def _heads(settings: Settings, corpus: Corpus, known: dict[str, list[str]]) -> list[Head]:
    """Those with labels in the corpus, or from the teachers or the starting model. Entities gain the new classes."""
    marked = corpus.marked_heads | known.keys() | settings.trusted
    marked |= {entities.ENTITIES.name} if corpus.entity_classes else set()
    classes = entities.classes_of(known.get(entities.ENTITIES.name, entities.ENTITIES.labels))
    added = sorted(corpus.entity_classes - set(classes))
    if added and settings.labels:
        raise OptionError(f"the teachers of {settings.labels} don't know the entity classes {', '.join(added)}")
    return [
        replace(head, labels=entities.tags_of([*classes, *added])) if head is entities.ENTITIES else head
        for head in registry.HEADS[settings.module]
        if head.name in marked
    ]


def _labeller(settings: Settings, source: Pretrained | None) -> Labeller:
    named = catalogue.named(settings.labeller) if settings.labeller else None
    if settings.labeller and not (named and named.manifest.module == "word"):
        raise OptionError(f"labeller={settings.labeller} is no word model")
    start = source.bundle if source and source.bundle and source.bundle.has_graphs else None
    own = {start.manifest.module: start} if start else {}
    return Labeller(named or own.get("word") or catalogue.bundled("base"), own.get("char"))


def _prepare_typo(settings: Settings, inherited: Bundle | None) -> Data:
    text, paths = text_to_learn(settings), find_files(settings.typo_pairs)
    sample = list(islice(text.one_pass(random.Random(0)), _COUNTED_CHUNKS))
    words = cached(
        f"words {settings.text_shares}",
        [*text.paths, *source_of("text", "training/data/vocabularies.py")],
        lambda: vocabularies.count_words(sample),
    )
    tokenizer = (
        inherited.tokenizer
        if inherited
        else vocabularies.char_tokenizer(sample, settings.vocabulary_size, insertable_strings(words))
    )
    return Data(
        tokenizer,
        TypoExamples(text, words, read_pairs(paths), tokenizer, settings),
        text.paths + paths + find_files(settings.confusions),
        list(registry.HEADS["typo"]),
    )
