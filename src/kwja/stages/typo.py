"""The typo module: from text to edits of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kwja.backends import Backend
from kwja.bundle import VERIFIER, Bundle
from kwja.document import Document, Edit
from kwja.features.arrays import Arrays
from kwja.features.char_features import CharFeaturizer
from kwja.formats.suggestions import in_words
from kwja.proofreading.referee import Referee
from kwja.proofreading.scan import Scan
from kwja.proofreading.verifier import Verifier, slack_for
from kwja.stages.batching import run_char_windows
from kwja.tasks import typo
from kwja.text.layout import Layout, Passage, passages
from kwja.text.user_dictionary import UserDictionary

_LEAST_SUGGESTED = 0.3
_NEARBY = 5000  # characters on either side in which a spelling's other uses are counted
_SHORTEST_SPELLING = 3
_HIRAGANA = re.compile("[ぁ-ゖ]")


class TypoStage:
    def __init__(
        self,
        bundle: Bundle,
        backend: Backend,
        *,
        referee: tuple[Bundle, Backend] | None = None,
        threshold: float | None = None,
        layout: Layout = Layout(),
        user_dictionary: UserDictionary | None = None,
    ) -> None:
        self._featurize = CharFeaturizer(bundle.tokenizer, lexical=False)
        vocabulary = self._featurize.vocabulary
        self._strings = sorted(vocabulary, key=vocabulary.__getitem__)
        self._verifier = Verifier.load(bundle.folder, vocabulary) if VERIFIER in bundle.manifest.checksums else None
        self._referee = Referee(*referee) if referee else None
        self._threshold = (
            (referee[0] if referee else bundle).manifest.thresholds["typo"] if threshold is None else threshold
        )
        self._least = min(self._threshold, _LEAST_SUGGESTED)
        self._backend = backend
        self._layout = layout
        self._user_dictionary = user_dictionary

    def __call__(self, documents: Sequence[Document]) -> None:
        owned = [(document, passage) for document in documents for passage in passages(document.text, self._layout)]
        for document in documents:
            document.suggestions = []
        found = self._candidates([passage.folded for _, passage in owned])
        for (document, passage), edits in zip(owned, found, strict=True):
            own_words = self._user_dictionary.find(passage.folded) if self._user_dictionary and edits else ()
            for edit in typo.permitted(passage.folded, typo.without_rivals(edits), own_words):
                if placed := _place(edit, passage):
                    is_meant = _is_repeated(document.text, placed)
                    document.suggestions.append(replace(placed, confidence=placed.confidence / (1 + is_meant)))
        for document in documents:
            document.suggestions = [edit for edit in document.suggestions if edit.confidence > self._least]
            document.edits = [edit for edit in document.suggestions if edit.confidence > self._threshold]

    def _candidates(self, texts: list[str]) -> list[list[Edit]]:
        edits: list[list[Edit]] = [[] for _ in texts]
        for batch in run_char_windows(self._backend, self._featurize, texts, by_sentence=True):
            windows = [texts[index][window.start : window.end] for index, window, _ in batch]
            outputs = [arrays for _, _, arrays in batch]
            if self._verifier:
                least = self._referee.least if self._referee else self._least
                found = self._verifier(windows, Scan.of(windows, outputs, self._backend, slack_for(least)), least)
                found = self._referee(windows, found) if self._referee else found
            else:
                found = self._decode(outputs)
            for (index, window, _), own in zip(batch, found, strict=True):
                core_end = window.core_end + (window.core_end == len(texts[index]))
                edits[index] += [
                    replace(edit, start=edit.start + window.start, end=edit.end + window.start)
                    for edit in own
                    if edit.confidence > self._least and window.core_start <= edit.start + window.start < core_end
                ]
        return edits

    def _decode(self, outputs: list[Arrays]) -> list[list[Edit]]:
        """The network's own best edits, for a model that has no verifier."""
        suspects = {at: found for at, arrays in enumerate(outputs) if len(found := typo.suspects(arrays, self._least))}
        inputs = [{"states": outputs[at]["states"], "positions": positions} for at, positions in suspects.items()]
        strings = dict(zip(suspects, self._backend.run("corrections", inputs), strict=True))
        return [
            typo.decode(arrays | strings[at], suspects[at], self._strings) if at in suspects else []
            for at, arrays in enumerate(outputs)
        ]


def _place(edit: Edit, passage: Passage) -> Edit | None:
    """From graphemes of a passage to code points of the text. None where it would swallow or stand at a line end."""
    if any(edit.start <= line_end.position <= edit.end for line_end in passage.line_ends):
        return None
    end = passage.starts[edit.end - 1] + len(passage.graphemes[edit.end - 1]) if edit.end else passage.starts[0]
    return Edit(passage.starts[edit.start] if edit.start < edit.end else end, end, edit.replacement, edit.confidence)


def _is_repeated(text: str, edit: Edit) -> bool:
    """Whether the writer spells this word so again nearby, and more often than in the proposed way.

    Slips in hiragana don't count: they are grammar rather than spelling, and recur by chance.
    """
    if _HIRAGANA.search(text[edit.start : edit.end] + edit.replacement):
        return False
    word = in_words(text, edit)
    end = max(word.end, word.start + _SHORTEST_SPELLING)  # 以外 is a common word, but 以外と is not
    written, proposed = text[word.start : end], word.replacement + text[word.end : end]
    nearby = text[max(word.start - _NEARBY, 0) : end + _NEARBY]
    uses, rivals = nearby.count(written), nearby.count(proposed)
    uses, rivals = uses - rivals * (written in proposed), rivals - uses * (proposed in written)
    return uses > max(rivals, 1)
