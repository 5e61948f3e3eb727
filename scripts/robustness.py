"""Score the dev corpora as users would write them: other widths and commas, inline parentheses, long documents.

    python scripts/robustness.py DATA

Needs the `train` extra.
"""

import re
import sys
from pathlib import Path

from kwja.document import Document
from kwja.evaluation import report
from kwja.evaluation.corpus_scores import Evaluator, with_given_layers
from kwja.evaluation.tally import Tally
from kwja.formats.gold import gold_document, inline_parentheses, is_cut_out, read_blocks
from kwja.options import Options
from kwja.pipeline import Pipeline, load_models
from kwja.stages.batching import batched
from kwja.stages.word import WordStage
from kwja.tasks import dependency
from kwja.tasks.base import Items

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F) if chr(code).isalnum()}
REWRITES = {
    "as it is": {},
    "ASCII": {full: narrow for narrow, full in FULL_WIDTH.items()},
    "full width": FULL_WIDTH,
    "，．": str.maketrans("、。", "，．"),
}
REWRITTEN = 150  # documents of each corpus
SHOWN = ("sentence", "word", "subpos", "ner", "las", "pas", "bridging", "coreference")


def rewritten(corpus: list, table: dict, evaluator: Evaluator) -> dict[str, float]:
    def rewrite(line: str) -> str:
        """A word's surface, or the text of an entity."""
        pattern = r"(<NE:\w+:)([^>]*)" if re.match(r"[*+] -?\d", line) else "^()([^ ]+)"
        return re.sub(pattern, lambda match: match[1] + match[2].translate(table), line)

    corpus = [[block._replace(lines=list(map(rewrite, block.lines))) for block in blocks] for blocks in corpus]
    scores = evaluator(corpus, {}).end_to_end.scores()
    return {name: scores[name] for name in SHOWN}


def host_items(document: Document, places: dict[int, int]) -> Items:
    """Of the text outside parentheses. `places` leads from a character there to its offset in the text without them."""
    arcs = [unit for unit in document.base_phrases if unit.head.start in places]
    return {
        "word": {(places[word.start], word.text) for word in document.words if word.start in places},
        "subpos": {(places[word.start], word.text, word.subpos) for word in document.words if word.start in places},
        "ner": {
            (places[each.start], places.get(each.end - 1), each.label)
            for each in document.entities
            if each.start in places
        },
        "las": {
            (places[unit.head.start], unit.parent and places.get(unit.parent.head.start, -1), unit.dependency_type)
            for unit in arcs
        },
    }


def parentheses(corpus: list, pipeline: Pipeline) -> dict[str, dict[str, float]]:
    tallies = {"parentheses removed": Tally(), "parentheses inline": Tally()}
    for blocks in corpus:
        gold, inline = gold_document(blocks), gold_document(blocks)
        gold.sentences = [sentence for sentence in gold.sentences if not is_cut_out(sentence)]
        gold.reset_text()
        host_words = [word for sentence in inline.sentences if not is_cut_out(sentence) for word in sentence.words]
        inline_parentheses(inline)
        same = {place: place for place in range(len(gold.text))}
        moved = dict(zip((place for word in host_words for place in range(word.start, word.end)), same, strict=True))
        for tally, text, places in zip(tallies.values(), (gold.text, inline.text), (same, moved), strict=True):
            pipeline([document := Document(text)], [0])
            tally.compare(host_items(document, places), host_items(gold, same))
    return {name: tally.scores() for name, tally in tallies.items()}


def joined(corpus: list, stage: WordStage, size: int) -> dict[str, float]:
    tally = Tally()
    for group in batched(corpus, size):
        gold = Document("", sentences=[sentence for blocks in group for sentence in gold_document(blocks).sentences])
        gold.reset_text()
        stage([predicted := with_given_layers(gold, dependency.GIVEN)], dependency.GIVEN)
        tally.compare(dependency.items(predicted), dependency.items(gold))
    return {"las": tally.scores()["las"]}


def main() -> None:
    models = load_models(Options())
    for path in sorted(Path(sys.argv[1]).glob("corpora/*/dev.knp*")):
        corpus = read_blocks(path)
        scores = {name: rewritten(corpus[:REWRITTEN], table, Evaluator(models)) for name, table in REWRITES.items()}
        scores |= parentheses(corpus, Pipeline(Options()))
        scores |= {f"{size} joined": joined(corpus, WordStage(*models["word"]), size) for size in (1, 20)}
        print(path.parent.name, report.table(scores), sep="\n", flush=True)


if __name__ == "__main__":
    main()
