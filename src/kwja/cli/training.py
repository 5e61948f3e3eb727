"""`kwja train` and `kwja evaluate`."""

import json
import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kwja.cli import shared


class TrainingJob(StrEnum):
    TYPO = "typo"
    VERIFIER = "verifier"
    REFEREE = "referee"
    CHAR = "char"
    WORD = "word"
    DOCUMENT = "document"
    PRETRAIN = "pretrain"
    DRAFT = "draft"
    LABEL = "label"
    IMPORT = "import"


def train(
    job: Annotated[TrainingJob, typer.Argument(help="A module, or a step on the way to one.")],
    overrides: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Hydra overrides of configs/.")
    ] = None,
) -> None:
    """Train a model. See docs/training.md."""
    logging.getLogger("kwja").setLevel(logging.INFO)
    from kwja.training import commands

    commands.run(job, overrides or [])


def evaluate(
    data: Annotated[Path, typer.Option(metavar="DIR", help="The data folder; see docs/training.md.")] = Path("data"),
    split: Annotated[str, typer.Option(help="dev or test.")] = "dev",
    gold: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="KNP, or JSONL or TSV with some labels, in place of the data folder's. Repeatable."
        ),
    ] = None,
    tasks: Annotated[str, typer.Option(help="typo, char,word or typo,char,word.")] = "typo,char,word",
    limit: Annotated[int | None, typer.Option(min=1, help="Score only so many documents of each corpus.")] = None,
    end_to_end: Annotated[bool, typer.Option(help="Score from raw text too.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")] = False,
    typo_threshold: shared.TypoThresholdOption = None,
    model_size: shared.ModelSizeOption = None,
    model: shared.ModelOption = None,
    device: shared.DeviceOption = None,
    jobs: shared.JobsOption = None,
) -> None:
    """Score models on gold corpora: in the papers' setting, and end to end from raw text."""
    options, workers = shared.settle(dict(locals()))
    from kwja.evaluation import report

    scores = report.score_all(options, data, split, limit, end_to_end, workers, gold or ())
    print(json.dumps(scores, ensure_ascii=False, indent=1) if as_json else report.table(scores))
