"""`kwja evaluate`: finding the gold data in a data folder, and laying out the scores."""

from pathlib import Path

from kwja.backends import Backend, onnx
from kwja.bundle import Bundle
from kwja.errors import InputError, OptionError
from kwja.evaluation import typo_scores
from kwja.evaluation.corpus_scores import DiscourseGold, Evaluator
from kwja.formats.files import read_text
from kwja.formats.gold import gold_document, inline_parentheses, read_blocks
from kwja.formats.knp_reader import Block, document_id
from kwja.formats.typo_pairs import read_pairs
from kwja.options import Options
from kwja.pipeline import load_models
from kwja.stages.typo import TypoStage

Scores = dict[str, dict[str, float]]  # by corpus and setting, then by name


def score_all(options: Options, data: Path, split: str, limit: int | None, end_to_end: bool, threads: int) -> Scores:
    if options.modules not in (["typo"], ["char", "word"], ["typo", "char", "word"]):
        raise OptionError("--tasks must be typo, char,word or typo,char,word here")
    corpora = {path.parent.name: read_blocks(path)[:limit] for path in sorted(data.glob(f"corpora/*/{split}.knp*"))}
    if not corpora:
        raise InputError(f"no file matches {data}/corpora/*/{split}.knp: give the data folder with --data")
    models, scores = load_models(options), {}
    with onnx.threads(threads):
        for name, corpus in corpora.items() if "word" in models else ():
            result = Evaluator(models)(corpus, discourse_gold(data, split, corpus), end_to_end=end_to_end)
            scores[name] = result.papers.scores()
            scores |= {f"{name}, end to end": result.end_to_end.scores()} if end_to_end else {}
        if "typo" in models:
            for name, typo in _score_typo(models["typo"], data, split, limit, corpora).items():
                scores[name] = scores.get(name, {}) | typo
    return scores


def discourse_gold(data: Path, split: str, corpus: list[list[Block]]) -> DiscourseGold:
    """SPLIT.NAME.id lists the documents of a set of labels. They are in SPLIT.NAME.knp, or else in the corpus."""
    sets: DiscourseGold = {}
    for path in sorted(data.glob(f"discourse/{split}.*.id")):
        ids = set(read_text(path).split())
        own = next(path.parent.glob(f"{path.stem}.knp*"), None)
        documents = {document_id(blocks[0].id): blocks for blocks in (read_blocks(own) if own else corpus)}
        sets[path.stem.rpartition(".")[2]] = {name: blocks for name, blocks in documents.items() if name in ids}
    return sets


def _score_typo(
    model: tuple[Bundle, Backend], data: Path, split: str, limit: int | None, corpora: dict[str, list[list[Block]]]
) -> Scores:
    """On dev, the pairs are those that training holds out."""
    stage, scores = TypoStage(*model), {}
    for path in sorted(data.glob(f"typo/*{'test' if split == 'test' else 'train'}*.jsonl*")):
        pairs = [pair for pair in read_pairs([path]) if pair.held_out or split == "test"][:limit]
        found = typo_scores.score_pairs(typo_scores.correct(stage, [pair.wrong for pair in pairs]), pairs)
        scores[path.name.partition(".")[0]] = {f"typo_{name}": score for name, score in found.items()}
    for name, corpus in corpora.items():
        documents = list(map(gold_document, corpus))
        for document in documents:
            inline_parentheses(document)
        sentences = [sentence.text for document in documents for sentence in document.sentences]
        scores[name] = {"typo_changed_sentences": typo_scores.changed_share(typo_scores.correct(stage, sentences))}
    return scores


def table(scores: Scores) -> str:
    """Markdown."""
    names = list(dict.fromkeys(name for column in scores.values() for name in column))
    rows = [
        ["", *scores],
        *([name, *(f"{column[name]:.2f}" if name in column else "" for column in scores.values())] for name in names),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
