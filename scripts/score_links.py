"""Score links where length matters: dev documents alone and twenty joined by blank lines, and how sure links fare.

    python scripts/score_links.py DATA [--model NAME_OR_FOLDER] [--questions FILE]

On the corpora, base phrases and their features are given. Needs the `train` extra.
"""

import argparse
from pathlib import Path

from kwja import catalogue
from kwja.backends.onnx import OnnxBackend
from kwja.document import BasePhrase, Document
from kwja.evaluation import cohesion_scores, labelled_scores, report
from kwja.evaluation.corpus_scores import with_given_layers
from kwja.evaluation.tally import Tally
from kwja.formats.gold import gold_document, join_texts, read_blocks
from kwja.formats.labelled import read_labelled
from kwja.stages.batching import batched
from kwja.stages.char import CharStage
from kwja.stages.word import WordStage
from kwja.tasks import cohesion

SURE = 0.9
HEAD_OF = {label: head for head in cohesion.HEADS for label in head.labels}
SCORE_OF = {"arguments": "pas", "bridging": "bridging", "coreference": "coreference"}


def joined(corpus: list, stage: WordStage, size: int) -> dict[str, float]:
    tally = Tally()
    for group in batched(corpus, size):
        golds = list(map(gold_document, group))
        parts = [with_given_layers(gold, cohesion.GIVEN) for gold in golds]
        stage([join_texts(parts)], cohesion.GIVEN)
        for part, gold, blocks in zip(parts, golds, group, strict=True):
            in_gold = dict(zip(part.base_phrases, gold.base_phrases, strict=True))
            chain_of = cohesion.chains(gold.base_phrases)
            for unit, theirs in in_gold.items():
                unit.discourse = []
                for link in list(unit.links):
                    head, crosses = (
                        HEAD_OF[link.label],
                        isinstance(link.target, BasePhrase) and link.target not in in_gold,
                    )
                    tally.add("crossing", crosses, 1, 1)
                    if link.confidence >= SURE:
                        answers = cohesion.right_answers(head, theirs, chain_of)
                        target = in_gold.get(link.target, link.target)
                        is_right = any(slot == head.index[link.label] and target in right for slot, right, _ in answers)
                        tally.add("sure and right", is_right, 1, 1)
                    if crosses:  # it is wrong, and the scorer has no place for it
                        unit.links.remove(link)
                        tally.add(SCORE_OF[head.name], 0, 1, 0)
            cohesion_scores.score(tally, part, blocks)
    return {name: score for name, score in tally.scores().items() if not name.startswith("paper")}


def questions(path: Path, stage: WordStage) -> dict[str, float]:
    char, tally = CharStage(catalogue.bundled("char"), OnnxBackend(catalogue.bundled("char"))), Tally()
    for record in read_labelled(path):
        char([document := Document(record.text)])
        stage([document])
        for question in record.questions:
            is_right, link = (
                labelled_scores.is_answered(document, question),
                labelled_scores.link_for(document, question),
            )
            for name in ("answered", record.genre, *["sure and right"] * bool(link and link.confidence >= SURE)):
                tally.add(name or "no genre", is_right, 1, 1)
    return tally.scores()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--questions", type=Path, action="append", default=[])
    arguments = parser.parse_args()
    bundle = catalogue.named(arguments.model)
    stage = WordStage(bundle, OnnxBackend(bundle))
    scores = {path.stem: questions(path, stage) for path in arguments.questions}
    for path in sorted(arguments.data.glob("corpora/*/dev.knp*")):
        scores |= {f"{path.parent.name} × {size}": joined(read_blocks(path), stage, size) for size in (1, 20)}
    print(report.table(scores))


if __name__ == "__main__":
    main()
