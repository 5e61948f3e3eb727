"""The options that several commands have, and how they combine with the config file."""

import codecs
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from kwja import devices
from kwja.errors import OptionError
from kwja.options import (
    Device,
    Documents,
    InputFormat,
    ModelSize,
    Normalize,
    Options,
    OutputFormat,
    Sentences,
    parse_stages,
)

_MOST_GPU_WORKERS = 8  # each holds its own copy of the models there


def _choice(text: str) -> Any:
    return typer.Option(help=text, case_sensitive=False)


def _encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8"), codecs.lookup(name or "utf-8")
    except LookupError:
        raise typer.BadParameter(f"{name} is not a text encoding") from None
    return name


TasksOption = Annotated[str, typer.Option(help="Some of typo, char, seq2seq and word, with commas between.")]
ModelSizeOption = Annotated[ModelSize | None, _choice("The word model, and judge of typos.  [default: base]")]
ModelOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="DIR", help="A model folder to use in place of the bundled one. Repeatable."),
]
DeviceOption = Annotated[Device | None, _choice("auto takes a GPU for large files only.  [default: auto]")]
NormalizeOption = Annotated[Normalize | None, _choice("nfkc prints the original KWJA's normal form.  [default: none]")]
SentencesOption = Annotated[Sentences, _choice("line takes each line as one sentence.")]
UserDictOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A CSV of words to keep whole and read as given.")
]
TypoThresholdOption = Annotated[
    float | None,
    typer.Option(metavar="P", help="How sure a typo correction must be, up to 1.  [default: the model's own]"),
]
InputFormatOption = Annotated[InputFormat, _choice("What the input is.")]
OutputFormatOption = Annotated[OutputFormat | None, _choice("By default the last task decides: KNP for word.")]
DocumentsOption = Annotated[
    Documents, _choice("What a document of raw input is: up to an EOD line, a line, a paragraph or a file.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option(callback=_encoding, help="By default UTF-8, UTF-16, CP932, EUC-JP and ISO-2022-JP are told apart."),
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Worker processes.  [default: one for each core]")
]
ConfigFileOption = Annotated[Path | None, typer.Option(metavar="FILE", help="YAML with defaults for some options.")]
QuietOption = Annotated[bool, typer.Option("--quiet", "-q", help="Show no prompt, progress or information.")]


def settle(
    parameters: dict[str, Any], input_bytes: int = 0, resolve: Callable[[Device, int], Device] = devices.resolve
) -> tuple[Options, int]:
    """From a command's parameters: the analysis options, and the number of workers. Flags win over the config file."""
    from kwja.cli.config import read_config

    given = read_config(parameters.get("config_file")) | {
        name: value for name, value in parameters.items() if value is not None
    }
    logging.getLogger("kwja").setLevel(
        logging.INFO if sys.stderr.isatty() and not given.get("quiet") else logging.WARNING
    )
    if parameters.get("output_format") is OutputFormat.SUGGESTIONS:
        given["normalize"] = Normalize.NONE  # places count in the text as it is written
    options = Options(
        stages=parse_stages(given["tasks"], given.get("input_format", InputFormat.RAW)),
        model_size=ModelSize.parse(given.get("model_size", "base"), "model_size"),
        models=tuple(path.absolute() for path in parameters.get("model") or ()),
        device=resolve(Device.parse(given.get("device", "auto"), "device"), input_bytes),
        normalize=Normalize.parse(given.get("normalize", "none"), "normalize"),
        sentences=parameters.get("sentences", Sentences.AUTO),
        user_dict=parameters["user_dict"].absolute() if parameters.get("user_dict") else None,
        typo_threshold=given.get("typo_threshold"),
    )
    workers = parameters.get("jobs") or given.get("num_workers", 0)
    if not isinstance(workers, int) or workers < 0:
        raise OptionError(f"num_workers must be a whole number, not {workers!r}")
    return options, workers or min(devices.cores(), sys.maxsize if options.device is Device.CPU else _MOST_GPU_WORKERS)


def total_bytes(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


@contextmanager
def progress_bar(total: int, *, shown: bool) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the bytes of input that are done."""
    if not shown or not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        progress.console.show_cursor()  # Ctrl-C leaves no time to restore it
        task = progress.add_task("Analysing", total=total or None)
        yield lambda done: progress.update(task, completed=done)
