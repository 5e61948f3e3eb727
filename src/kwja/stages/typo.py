"""The typo module: from text to edits of it."""

from collections.abc import Sequence

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Document, Edit
from kwja.features.char_features import CharFeaturizer
from kwja.stages.batching import run_char_windows
from kwja.tasks import typo
from kwja.text.layout import Layout, Passage, passages
from kwja.text.user_dictionary import UserDictionary

_LEAST_SUGGESTED = 0.5


class TypoStage:
    def __init__(
        self,
        bundle: Bundle,
        backend: Backend,
        *,
        threshold: float | None = None,
        layout: Layout = Layout(),
        user_dictionary: UserDictionary | None = None,
    ) -> None:
        self._featurize = CharFeaturizer(bundle.tokenizer, lexical=False)
        self._strings = sorted(self._featurize.vocabulary, key=self._featurize.vocabulary.__getitem__)
        self._threshold = bundle.manifest.thresholds["typo"] if threshold is None else threshold
        self._least = min(self._threshold, _LEAST_SUGGESTED)
        self._backend = backend
        self._layout = layout
        self._user_dictionary = user_dictionary

    def __call__(self, documents: Sequence[Document]) -> None:
        owned = [(document, passage) for document in documents for passage in passages(document.text, self._layout)]
        for document in documents:
            document.suggestions = []
        for (document, passage), edits in zip(
            owned, self._edits([passage.folded for _, passage in owned]), strict=True
        ):
            own_words = self._user_dictionary.find(passage.folded) if self._user_dictionary and edits else ()
            for edit in typo.permitted(passage.folded, edits, own_words):
                placed = _place(edit, passage)
                if placed and (not document.suggestions or document.suggestions[-1].end < placed.start):
                    document.suggestions.append(placed)
        for document in documents:
            document.edits = [edit for edit in document.suggestions if edit.confidence > self._threshold]

    def _edits(self, texts: list[str]) -> list[list[Edit]]:
        edits: list[list[Edit]] = [[] for _ in texts]
        for batch in run_char_windows(self._backend, self._featurize, texts):
            found = [(item, typo.suspects(item[2], self._least)) for item in batch]
            found = [(item, positions) for item, positions in found if len(positions)]
            inputs = [{"states": outputs["states"], "positions": positions} for (_, _, outputs), positions in found]
            for ((index, window, outputs), positions), strings in zip(
                found, self._backend.run("corrections", inputs), strict=True
            ):
                core_end = window.core_end + (window.core_end == len(texts[index]))
                edits[index] += [
                    Edit(edit.start + window.start, edit.end + window.start, edit.replacement, edit.confidence)
                    for edit in typo.decode(outputs | strings, positions, self._strings)
                    if edit.confidence >= self._least and window.core_start <= edit.start + window.start < core_end
                ]
        return edits


def _place(edit: Edit, passage: Passage) -> Edit | None:
    """From graphemes of a passage to code points of the text. None where it would swallow or stand at a line end."""
    if any(edit.start <= line_end.position <= edit.end for line_end in passage.line_ends):
        return None
    end = passage.starts[edit.end - 1] + len(passage.graphemes[edit.end - 1]) if edit.end else passage.starts[0]
    return Edit(passage.starts[edit.start] if edit.start < edit.end else end, end, edit.replacement, edit.confidence)
