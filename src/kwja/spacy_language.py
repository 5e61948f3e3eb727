"""A spaCy pipeline whose tokenizer is the whole analysis. Needs the `spacy` extra."""

import json
import os
from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from kwja.api import Analyzer

_NAME = "kwja.Tokenizer.v1"


class _Tokenizer(DummyTokenizer):
    """It has nothing to save: the pipeline's config holds its options."""

    def __init__(self, vocab: Vocab, analyzer: Analyzer) -> None:
        self.vocab, self._analyzer = vocab, analyzer

    def __call__(self, text: str) -> Doc:
        return self._analyzer(text).to_spacy(self.vocab)


def create_tokenizer(options: dict[str, Any]) -> Callable[[Language], _Tokenizer]:
    analyzer = Analyzer(**options)
    analyzer("").to_spacy()  # says at once if the tasks fall short
    return lambda language: _Tokenizer(language.vocab, analyzer)


registry.tokenizers.register(_NAME, func=create_tokenizer)  # for spacy.load, pyproject.toml has an entry point


def load(options: dict[str, Any]) -> Language:
    plain = json.loads(json.dumps(options, default=os.fspath))  # a config holds no Path
    tokenizer = {"@tokenizers": _NAME, "options": plain}
    return spacy.blank("ja", config={"nlp": {"tokenizer": tokenizer}})
