"""Scoring the typo module: the paper's F1 over character-level minimum edits, and how much clean text it changes."""

import re
from collections.abc import Sequence
from pathlib import Path

from kwja.document import Document, apply_edits
from kwja.formats import labelled
from kwja.formats.files import read_text
from kwja.formats.gold import gold_document, inline_parentheses, read_blocks
from kwja.formats.knp_reader import Block
from kwja.formats.typo_pairs import Pair, read_pairs
from kwja.stages.typo import TypoStage
from kwja.tasks.typo import minimum_edits

_THRESHOLDS = [round(0.5 + step / 100, 2) for step in range(50)]
_MOST_CHANGED = 1.0  # per cent of clean sentences
_SENTENCE = re.compile("[^。\n]{15,}")  # a shorter one may recur by chance


def correct(stage: TypoStage, texts: Sequence[str]) -> list[Document]:
    documents = [Document(text) for text in texts]
    stage(documents)
    return documents


def score_pairs(documents: Sequence[Document], pairs: Sequence[Pair], threshold: float = 0.0) -> dict[str, float]:
    """`documents` are the pairs' wrong texts, corrected. Edits not above `threshold` are left out."""
    right = predicted = gold = 0
    for document, pair in zip(documents, pairs, strict=True):
        corrected = apply_edits(pair.wrong, [edit for edit in document.edits if edit.confidence > threshold])
        ours, theirs = minimum_edits(pair.wrong, corrected), minimum_edits(pair.wrong, pair.right)
        right, predicted, gold = right + (ours & theirs).total(), predicted + ours.total(), gold + theirs.total()
    scores = {
        "precision": right / max(predicted, 1),
        "recall": right / max(gold, 1),
        "f1": 2 * right / max(predicted + gold, 1),
    }
    return {name: round(100 * score, 2) for name, score in scores.items()}


def changed_share(documents: Sequence[Document], threshold: float = 0.0) -> float:
    changed = sum(any(edit.confidence > threshold for edit in document.edits) for document in documents)
    return round(100 * changed / len(documents), 2)


def gold_sentences(corpus: list[list[Block]]) -> list[str]:
    documents = list(map(gold_document, corpus))
    for document in documents:
        inline_parentheses(document)
    return [sentence.text for document in documents for sentence in document.sentences]


def harmless_threshold(stage: TypoStage, paths: Sequence[Path]) -> float:
    """The lowest at which few sentences of any of these clean corpora change. The stage's own must be lower."""
    corpora = [read_blocks(path) for path in paths if not labelled.is_labelled_text(path)]
    corrected = [correct(stage, gold_sentences(corpus)) for corpus in corpora]
    for threshold in _THRESHOLDS:
        if all(changed_share(documents, threshold) <= _MOST_CHANGED for documents in corrected):
            break
    return threshold


def pairs_to_score(data: Path, split: str) -> dict[str, list[Pair]]:
    """By file. Dev also has the pairs that training holds out, and none whose corrected sentence is in the raw text."""
    found = {path: read_pairs([path]) for path in sorted(data.glob(f"typo/*{split}*.jsonl*"))}
    if split == "dev":
        for path in sorted(data.glob("typo/*train*.jsonl*")):
            found[path] = [pair for pair in read_pairs([path]) if pair.held_out]
        wanted = {sentence for pairs in found.values() for pair in pairs for sentence in _mended(pair)}
        texts = map(read_text, data.glob("text/*.txt*") if wanted else ())
        leaked = {sentence for text in texts for sentence in wanted.intersection(_SENTENCE.findall(text))}
        found = {path: [pair for pair in pairs if leaked.isdisjoint(_mended(pair))] for path, pairs in found.items()}
    return {path.name.partition(".")[0]: pairs for path, pairs in found.items()}


def _mended(pair: Pair) -> set[str]:
    return set(_SENTENCE.findall(pair.right)) - set(_SENTENCE.findall(pair.wrong))


def score_stage(
    stage: TypoStage, data: Path, split: str, limit: int | None, corpora: dict[str, list[list[Block]]]
) -> dict[str, dict[str, float]]:
    scores = {}
    for name, pairs in pairs_to_score(data, split).items():
        found = score_pairs(correct(stage, [pair.wrong for pair in pairs[:limit]]), pairs[:limit])
        scores[name] = {f"typo_{measure}": score for measure, score in found.items()}
    for name, corpus in corpora.items():
        scores[name] = {"typo_changed_sentences": changed_share(correct(stage, gold_sentences(corpus)))}
    return scores
