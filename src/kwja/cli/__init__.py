"""The command. Each subcommand imports what it needs when it runs."""

import gc
import logging
import os
import signal
import sys

import typer

from kwja.cli import analyze, annotate, serve, training
from kwja.errors import KwjaError, OptionError

_EXTRAS = {
    **dict.fromkeys(
        ("torch", "transformers", "lightning", "hydra", "omegaconf", "onnx", "cohesion_tools", "pandas"), "train"
    ),
    **dict.fromkeys(("fastapi", "uvicorn", "starlette"), "serve"),
    "distributed": "dask",
}

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(analyze.analyze)
for command in (annotate.annotate, serve.serve, training.train, training.evaluate):
    app.command()(command)


def main() -> None:
    # The work is spread over processes, so libraries' own thread pools would only contend.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    gc.set_threshold(20_000, 10, 10)  # analysis makes many small objects, and few cycles
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it is closed, and the next file to be opened would take its place
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("kwja: %(message)s"))
    logger = logging.getLogger("kwja")
    logger.addHandler(handler)
    logger.propagate = False
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))  # at once: workers follow, and files are written atomically
    try:
        app(prog_name="kwja")
    except KwjaError as error:
        logger.error("%s", error)
        sys.exit(2 if isinstance(error, OptionError) else 1)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        logger.error('this needs %s: run pip install ".[%s]" in a clone of kwja', error.name, _EXTRAS[error.name])
        sys.exit(1)
