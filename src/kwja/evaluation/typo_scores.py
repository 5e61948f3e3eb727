"""Scoring the typo module: the paper's F1 over character-level minimum edits, and how much clean text it changes."""

from collections.abc import Sequence

from kwja.document import Document, apply_edits
from kwja.formats.typo_pairs import Pair
from kwja.stages.typo import TypoStage
from kwja.tasks.typo import minimum_edits


def correct(stage: TypoStage, texts: Sequence[str]) -> list[Document]:
    documents = [Document(text) for text in texts]
    stage(documents)
    return documents


def score_pairs(documents: Sequence[Document], pairs: Sequence[Pair], threshold: float = 0.0) -> dict[str, float]:
    """`documents` are the pairs' wrong texts, corrected. Edits below `threshold` are left out."""
    right = predicted = gold = 0
    for document, pair in zip(documents, pairs, strict=True):
        corrected = apply_edits(pair.wrong, [edit for edit in document.edits if edit.confidence >= threshold])
        ours, theirs = minimum_edits(pair.wrong, corrected), minimum_edits(pair.wrong, pair.right)
        right, predicted, gold = right + (ours & theirs).total(), predicted + ours.total(), gold + theirs.total()
    scores = {
        "precision": right / max(predicted, 1),
        "recall": right / max(gold, 1),
        "f1": 2 * right / max(predicted + gold, 1),
    }
    return {name: round(100 * score, 2) for name, score in scores.items()}


def changed_share(documents: Sequence[Document], threshold: float = 0.0) -> float:
    changed = sum(any(edit.confidence >= threshold for edit in document.edits) for document in documents)
    return round(100 * changed / len(documents), 2)
