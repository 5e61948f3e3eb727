"""The char module: from text to sentences and words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Document, Sentence, Word
from kwja.features.arrays import Array
from kwja.features.char_features import CharFeaturizer
from kwja.stages.batching import run_char_windows
from kwja.tasks import normalization, segmentation
from kwja.text.folding import tidy
from kwja.text.layout import Layout, Passage, passages
from kwja.text.offsets import restore_offsets
from kwja.text.user_dictionary import UserDictionary

HEADS = (*segmentation.HEADS, *normalization.HEADS)
_BOUNDARY_COLUMNS = len(segmentation.BOUNDARIES.labels)
_COLUMNS = sum(len(head.labels) for head in HEADS)


class CharStage:
    def __init__(
        self,
        bundle: Bundle,
        backend: Backend,
        *,
        layout: Layout = Layout(),
        user_dictionary: UserDictionary | None = None,
    ) -> None:
        self._featurize = CharFeaturizer(bundle.tokenizer, lexical=True)
        self._backend = backend
        self._layout = layout
        self._user_dictionary = user_dictionary

    def __call__(self, documents: Sequence[Document]) -> None:
        owned = [
            (document, passage) for document in documents for passage in passages(document.corrected_text, self._layout)
        ]
        for document in documents:
            document.sentences = []
        for (document, passage), logits in zip(owned, self._logits([passage for _, passage in owned]), strict=True):
            if breaks := segmentation.line_breaks(passage, logits):
                # The model has read across these line ends, so the pieces are read again on their own.
                pieces = list(passage.split(breaks))
                for piece, piece_logits in zip(pieces, self._logits(pieces), strict=True):
                    document.sentences += self._sentences(piece, piece_logits)
            else:
                document.sentences += self._sentences(passage, logits)
        for document in documents:
            restore_offsets(document)

    def _logits(self, texts: list[Passage]) -> list[Array]:
        logits = [np.empty((len(passage.folded), _COLUMNS), dtype=np.float32) for passage in texts]
        for batch in run_char_windows(self._backend, self._featurize, [passage.folded for passage in texts]):
            for index, window, outputs in batch:
                rows = np.concatenate([outputs[head.name] for head in HEADS], axis=1)
                core = rows[window.core_start - window.start : window.core_end - window.start]
                logits[index][window.core_start : window.core_end] = core
        return logits

    def _sentences(self, passage: Passage, logits: Array) -> list[Sentence]:
        starts_word = segmentation.word_starts(passage, logits)
        sentence_starts = segmentation.sentence_starts(passage, logits) if self._layout.join_lines else []
        starts_word[sentence_starts] = True
        operations = logits[:, _BOUNDARY_COLUMNS:].argmax(-1)
        for start, end in self._user_dictionary.find(passage.folded) if self._user_dictionary else ():
            starts_word[start:end], operations[start:end] = False, normalization.KEEP
            starts_word[[start, end]] = True
        normalized = operations.tolist() if operations.any() else None
        graphemes, starts, first_words = passage.graphemes, passage.starts, {0, *sentence_starts}
        sentences: list[Sentence] = []
        for start, end in pairwise(np.flatnonzero(starts_word).tolist()):
            text = "".join(graphemes[start:end])
            word = Word(text, starts[start], starts[end - 1] + len(graphemes[end - 1]), tidy(text))
            if normalized and any(normalized[start:end]):
                word.standard = normalization.apply(graphemes[start:end], normalized[start:end])
            if start in first_words:
                sentences.append(Sentence([]))
            sentences[-1].words.append(word)
        return sentences
