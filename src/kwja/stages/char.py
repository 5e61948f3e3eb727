"""The char module: from text to sentences and words."""

from collections.abc import Sequence

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import Document
from kwja.features.arrays import Arrays, concatenate
from kwja.features.char_features import CharFeaturizer
from kwja.stages.batching import run_char_windows
from kwja.tasks import registry, segmentation
from kwja.tasks.base import Stretch
from kwja.text.layout import Layout, Passage, passages
from kwja.text.offsets import restore_offsets
from kwja.text.user_dictionary import UserDictionary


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
        self._inventory = bundle.inventory
        self._backend = backend
        self._layout = layout
        self._user_dictionary = user_dictionary

    def __call__(self, documents: Sequence[Document]) -> None:
        owned = [
            (document, passage) for document in documents for passage in passages(document.corrected_text, self._layout)
        ]
        for document in documents:
            document.sentences = []
        for (document, passage), outputs in zip(owned, self._run([passage for _, passage in owned]), strict=True):
            read = [(passage, outputs)]
            if breaks := segmentation.line_breaks(passage, outputs):
                # The model has read across these line ends, so the pieces are read again on their own.
                pieces = list(passage.split(breaks))
                read = list(zip(pieces, self._run(pieces), strict=True))
            for piece, piece_outputs in read:
                stretch = Stretch(piece, [], not self._layout.join_lines, self._user_dictionary)
                for task in registry.ON_CHARACTERS:
                    task.decode(stretch, piece_outputs)
                document.sentences += stretch.sentences
        for document in documents:
            restore_offsets(document)

    def _run(self, texts: list[Passage]) -> list[Arrays]:
        """For each passage, the outputs of its windows end to end."""
        cores: list[list[Arrays]] = [[] for _ in texts]
        for batch in run_char_windows(self._backend, self._featurize, [passage.folded for passage in texts]):
            for index, window, outputs in batch:
                core = slice(window.core_start - window.start, window.core_end - window.start)
                cores[index].append({name: rows[core] for name, rows in self._inventory.arrange(outputs).items()})
        return list(map(concatenate, cores))
