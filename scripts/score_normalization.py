"""Score word normalization: on dev and test pooled, as real cases are few, and apart on pseudo-denormalized dev.

    python scripts/score_normalization.py DATA

Needs the `train` extra.
"""

import random
import sys
from pathlib import Path

from kwja.document import Document
from kwja.evaluation.tally import Tally
from kwja.formats.gold import gold_document, is_cut_out, read_blocks
from kwja.options import Options, Sentences
from kwja.pipeline import Pipeline
from kwja.tasks import normalization
from kwja.training.data import augment

pipeline, tally, rng = Pipeline(Options(stages=("char",), sentences=Sentences.LINE)), Tally(), random.Random(0)
for split, kind in (("dev", "real"), ("test", "real"), ("dev", "pseudo")):
    for path in sorted(Path(sys.argv[1]).glob(f"corpora/*/{split}.knp*")):
        for document in map(gold_document, read_blocks(path)):
            if kind == "pseudo":
                augment.rewrite(document, rng, colloquial_share=1.0)
            for gold in [Document("", sentences=[each]) for each in document.sentences if not is_cut_out(each)]:
                gold.reset_text()
                pipeline([predicted := Document(gold.text)], [0])
                tally.compare(normalization.items(predicted), normalization.items(gold), f", {kind}")
print(tally.scores(), "right, predicted, gold:", tally.counts)
