"""Typo correction at several thresholds: F1 on real pairs, and the share of clean sentences and lines that change.

    python scripts/score_typos.py DATA [--split test] [--model-size SIZE] [--pairs FILE ...] [--lines FILE ...]

`--lines` are files of raw text, of which the documents that the verifier has not seen are sampled. The last row says
how often a pair's whole correction is among the candidates.
"""

import argparse
import random
from pathlib import Path

from kwja.document import Edit, apply_edits
from kwja.evaluation import typo_scores
from kwja.evaluation.report import table
from kwja.features.char_features import WINDOW, CharFeaturizer
from kwja.formats.gold import read_blocks
from kwja.formats.typo_pairs import read_pairs, split_text
from kwja.options import Options
from kwja.pipeline import load_models
from kwja.proofreading.scan import Scan
from kwja.proofreading.verifier import Verifier, slack_for
from kwja.stages.typo import TypoStage
from kwja.text.folding import fold_grapheme

THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
LINES = 2000


def candidate_recall(bundle, backend, slack, pairs):
    """In per cent of the pairs that fit in a window."""
    featurize = CharFeaturizer(bundle.tokenizer, lexical=False)
    folded = [["".join(map(fold_grapheme, text)) for text in pair[:2]] for pair in pairs if len(pair.wrong) <= WINDOW]
    windows = [wrong for wrong, _ in folded]
    scan = Scan.of(windows, backend.run("characters", list(map(featurize, windows))), backend, slack)
    candidates, _ = Verifier.load(bundle.folder, featurize.vocabulary).examine(scan)
    mended = {at for at, change in candidates if apply_edits(windows[at], [Edit(*change)]) == folded[at][1]}
    return 100 * len(mended) / len(windows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--model-size", default="base")
    parser.add_argument("--model", type=Path, action="append", default=[])
    parser.add_argument("--pairs", type=Path, nargs="*", default=[], help="besides those of DATA")
    parser.add_argument("--lines", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()
    models = load_models(Options(stages=("typo",), model_size=arguments.model_size, models=tuple(arguments.model)))
    (bundle, backend), referee = models["typo"], models.get("referee")
    stage = TypoStage(bundle, backend, referee=referee, threshold=THRESHOLDS[0])
    shipped = (referee[0] if referee else bundle).manifest.thresholds["typo"]
    slack = slack_for(referee[0].manifest.thresholds["referee"]) if referee else 0
    thresholds = sorted({*THRESHOLDS, shipped})
    scores = {}
    given = {str(path): read_pairs([path]) for path in arguments.pairs}
    for name, pairs in (typo_scores.pairs_to_score(arguments.data, arguments.split) | given).items():
        documents = typo_scores.correct(stage, [pair.wrong for pair in pairs])
        found = {threshold: typo_scores.score_pairs(documents, pairs, threshold) for threshold in thresholds}
        column = {str(threshold): each["f1"] for threshold, each in found.items()}
        column |= {f"{measure} at {shipped}": found[shipped][measure] for measure in ("precision", "recall")}
        column["among the candidates"] = candidate_recall(bundle, backend, slack, pairs)
        scores[f"{name} ({len(pairs)})"] = column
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
