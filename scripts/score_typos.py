"""Typo correction at several thresholds: F1 on real pairs, and the share of clean sentences and lines that change.

    python scripts/score_typos.py DATA [--split test] [--model DIR] [--lines DATA/text/laws.txt.xz ...]

`--lines` are files of raw text, of which the documents that the verifier has not seen are sampled. The last row says
how often a pair's whole correction is among the candidates.
"""

import argparse
import random
from pathlib import Path

from kwja import catalogue
from kwja.backends.onnx import OnnxBackend
from kwja.document import Edit, apply_edits
from kwja.evaluation import typo_scores
from kwja.evaluation.report import table
from kwja.features.char_features import WINDOW, CharFeaturizer
from kwja.formats.gold import read_blocks
from kwja.formats.typo_pairs import split_text
from kwja.proofreading.scan import Scan
from kwja.proofreading.verifier import Verifier
from kwja.stages.typo import TypoStage
from kwja.text.folding import fold_grapheme

THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
LINES = 2000


def candidate_recall(bundle, backend, pairs):
    """In per cent of the pairs that fit in a window."""
    featurize = CharFeaturizer(bundle.tokenizer, lexical=False)
    folded = [["".join(map(fold_grapheme, text)) for text in pair[:2]] for pair in pairs if len(pair.wrong) <= WINDOW]
    windows = [wrong for wrong, _ in folded]
    scan = Scan.of(windows, backend.run("characters", list(map(featurize, windows))), backend)
    candidates, _ = Verifier.load(bundle.folder, featurize.vocabulary).examine(scan)
    mended = {at for at, change in candidates if apply_edits(windows[at], [Edit(*change)]) == folded[at][1]}
    return 100 * len(mended) / len(windows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--model", default="typo")
    parser.add_argument("--lines", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()
    bundle = catalogue.named(arguments.model)
    backend = OnnxBackend(bundle)
    stage = TypoStage(bundle, backend, threshold=THRESHOLDS[0])
    shipped = bundle.manifest.thresholds["typo"]
    thresholds = sorted({*THRESHOLDS, shipped})
    scores = {}
    for name, pairs in typo_scores.pairs_to_score(arguments.data, arguments.split).items():
        documents = typo_scores.correct(stage, [pair.wrong for pair in pairs])
        found = {threshold: typo_scores.score_pairs(documents, pairs, threshold) for threshold in thresholds}
        column = {str(threshold): each["f1"] for threshold, each in found.items()}
        column |= {f"{measure} at {shipped}": found[shipped][measure] for measure in ("precision", "recall")}
        scores[f"{name} ({len(pairs)})"] = column | {"among the candidates": candidate_recall(bundle, backend, pairs)}
    clean = {
        path.parent.name: typo_scores.gold_sentences(read_blocks(path))
        for path in sorted(arguments.data.glob(f"corpora/*/{arguments.split}.knp*"))
    }
    for path in arguments.lines:
        lines = split_text(path).unseen
        clean[path.name.partition(".")[0]] = random.Random(0).sample(lines, min(LINES, len(lines)))
    for name, texts in clean.items():
        documents = typo_scores.correct(stage, texts)
        scores[f"{name} ({len(texts)})"] = {
            str(each): typo_scores.changed_share(documents, each) for each in thresholds
        }
    print(table(scores))


if __name__ == "__main__":
    main()
