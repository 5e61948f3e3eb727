"""`kwja evaluate`: finding the gold data in a data folder, and laying out the scores."""

from collections.abc import Sequence
from pathlib import Path

from kwja.backends import Backend, onnx
from kwja.bundle import Bundle
from kwja.devices import cores
from kwja.document import Document
from kwja.errors import InputError, OptionError
from kwja.evaluation import labelled_scores, typo_scores
from kwja.evaluation.corpus_scores import DiscourseGold, Evaluator
from kwja.evaluation.tally import Tally
from kwja.formats import labelled
from kwja.formats.files import read_text
from kwja.formats.gold import read_blocks
from kwja.formats.knp_reader import Block, document_id
from kwja.options import Options
from kwja.pipeline import load_models
from kwja.stages.batching import batched
from kwja.stages.char import CharStage
from kwja.stages.typo import TypoStage
from kwja.stages.word import WordStage
from kwja.tasks import entities, registry

Scores = dict[str, dict[str, float]]  # by corpus and setting, then by name


def score_all(
    options: Options,
    data: Path,
    split: str,
    limit: int | None,
    end_to_end: bool,
    threads: int,
    files: Sequence[Path] = (),
) -> Scores:
    """Of `files`, or else of the data folder's."""
    if options.modules not in (["typo"], ["char", "word"], ["typo", "char", "word"]):
        raise OptionError("--tasks must be typo, char,word or typo,char,word here")
    paths = list(files) or sorted([*data.glob(f"corpora/*/{split}.knp*"), *data.glob(f"entities/*{split}.jsonl*")])
    if not paths:
        raise InputError(f"no file matches {data}/corpora/*/{split}.knp: give the data folder with --data, or --gold")
    corpora = {_name(path): read_blocks(path)[:limit] for path in paths if not labelled.is_labelled_text(path)}
    models, scores = load_models(options), {}
    with onnx.threads(threads):
        for name, corpus in corpora.items() if "word" in models else ():
            result = Evaluator(models)(corpus, discourse_gold(data, split, corpus), end_to_end=end_to_end)
            scores[name] = result.papers.scores()
            scores |= {f"{name}, end to end": result.end_to_end.scores()} if end_to_end else {}
        for path in filter(labelled.is_labelled_text, paths) if "word" in models else ():
            scores[_name(path)] = _score_labelled(models, labelled.read_labelled(path)[:limit])
        if "typo" in models:
            stage = TypoStage(*models["typo"], referee=models.get("referee"), threshold=options.typo_threshold)
            for name, typo in typo_scores.score_stage(stage, data, split, limit, corpora).items():
                scores[name] = scores.get(name, {}) | typo
    return scores


def _name(path: Path) -> str:
    stem = path.name.partition(".")[0]
    return path.absolute().parent.name if stem in ("train", "dev", "test") else stem


def _score_labelled(models: dict[str, tuple[Bundle, Backend]], records: list[labelled.Labelled]) -> dict[str, float]:
    """A file whose classes of entity the model lacks is taken to be in another scheme than IREX's."""
    known = entities.classes_of(models["word"][0].manifest.labels.get(entities.ENTITIES.name, ()))
    renamed = labelled.as_irex(records)
    if not labelled.entity_classes(records) <= set(known) and labelled.entity_classes(renamed):
        records = renamed
    stages, tally, classes = (
        (CharStage(*models["char"]), WordStage(*models["word"])),
        Tally(),
        labelled.entity_classes(records),
    )
    for group in batched(records, 32):
        documents = [Document(record.text) for record in group]
        for stage in stages:
            stage(documents)
        for document, record in zip(documents, group, strict=True):
            labelled_scores.score(tally, document, record, classes)
    return tally.scores()


def score_model(bundle: Bundle, paths: list[Path]) -> Scores:
    """A model that has just been trained, on its dev files, with the bundled models for the other modules."""
    is_typo = bundle.manifest.module == "typo"
    options = Options(stages=("typo",) if is_typo else ("char", "word"), models=(bundle.folder,))
    scores = score_all(options, bundle.folder, "dev", None, False, cores(), paths)
    of_char = {name for task in registry.ON_CHARACTERS for name in task.items(Document(""))}
    own = {
        f"{corpus} (dev)": {
            name: score for name, score in column.items() if (name in of_char) == (bundle.manifest.module == "char")
        }
        for corpus, column in scores.items()
    }
    return {corpus: column for corpus, column in own.items() if column}


def discourse_gold(data: Path, split: str, corpus: list[list[Block]]) -> DiscourseGold:
    """SPLIT.NAME.id lists the documents of a set of labels. They are in SPLIT.NAME.knp, or else in the corpus."""
    sets: DiscourseGold = {}
    for path in sorted(data.glob(f"discourse/{split}.*.id")):
        ids = set(read_text(path).split())
        own = next(path.parent.glob(f"{path.stem}.knp*"), None)
        documents = {document_id(blocks[0].id): blocks for blocks in (read_blocks(own) if own else corpus)}
        sets[path.stem.rpartition(".")[2]] = {name: blocks for name, blocks in documents.items() if name in ids}
    return sets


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
