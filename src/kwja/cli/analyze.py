"""`kwja` itself: analyse a text, files or standard input."""

import io
import logging
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kwja.cli import shared
from kwja.errors import InputError, KwjaError
from kwja.options import Documents, InputFormat, OutputFormat, Sentences, check_output
from kwja.version import __version__

if TYPE_CHECKING:
    from kwja.formats.output import Writer
    from kwja.jobs.work import Result

logger = logging.getLogger("kwja")
_WRITE_SIZE = 1 << 18
_BatchSize = Annotated[int, typer.Option(hidden=True)]  # the original's; batches are sized by their text here


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"KWJA {__version__}")
        raise typer.Exit


def analyze(
    context: typer.Context,
    text: Annotated[str | None, typer.Option(help="One document.")] = None,
    filename: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A file, which may be .gz, .xz or .bz2. Repeatable.")
    ] = None,
    tasks: shared.TasksOption = "char,word",
    input_format: shared.InputFormatOption = InputFormat.RAW,
    output_format: shared.OutputFormatOption = None,
    documents: shared.DocumentsOption = Documents.EOD,
    sentences: shared.SentencesOption = Sentences.AUTO,
    normalize: shared.NormalizeOption = None,
    encoding: shared.EncodingOption = None,
    user_dict: shared.UserDictOption = None,
    typo_threshold: shared.TypoThresholdOption = None,
    model_size: shared.ModelSizeOption = None,
    model: shared.ModelOption = None,
    device: shared.DeviceOption = None,
    jobs: shared.JobsOption = None,
    config_file: shared.ConfigFileOption = None,
    quiet: shared.QuietOption = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
    typo_batch_size: _BatchSize = 1,
    char_batch_size: _BatchSize = 1,
    seq2seq_batch_size: _BatchSize = 1,
    word_batch_size: _BatchSize = 1,
) -> None:
    """Analyse Japanese text, given with --text, with --filename or on standard input. A line EOD ends a document."""
    parameters = dict(locals())
    if context.invoked_subcommand:
        if sys.argv[1:2] != [context.invoked_subcommand]:
            context.fail(f"options go after {context.invoked_subcommand}")
        return
    if text is not None and filename:
        raise InputError("--text and --filename can't be combined")
    if sys.__stdout__ is None:
        raise KwjaError("can't write the output: standard output is closed")
    if sys.__stdin__ is None and text is None and not filename:
        raise InputError("standard input is closed: give --text or --filename")
    size = shared.total_bytes(filename or [])
    options, workers = shared.settle(parameters, size)
    check_output(output_format, options.stages)
    for path in filename or ():
        if not path.exists() or path.is_dir():
            raise InputError(
                f"{path}: {'Is a directory; see kwja annotate' if path.exists() else 'No such file or directory'}"
            )

    from kwja.jobs import stream, work

    if input_format.has_words:
        logger.info(
            "the input's own analysis is replaced; its %s kept",
            "text is" if options.stages[0] in ("typo", "char") else "words are",
        )
    job = work.Job(options, output_format)
    reader = job.reader(input_format, documents, encoding)
    if text is not None:
        records = reader.text(
            text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
        )  # whatever the locale
    elif filename:
        records = reader.files(filename)
    else:
        if sys.stdin.isatty():
            logger.info("type a text, then a line EOD; Ctrl-D ends")
        records, size = reader.stdin(stdin := _open_stdin()), os.fstat(0).st_size * stdin.seekable()
    failed = False
    with shared.progress_bar(
        size, shown=text is None and not (quiet or sys.stdout.isatty() or (sys.stdin.isatty() and not filename))
    ) as advance:
        printer = _Printer(job.writer)
        assemble = work.Assembler(job.writer)
        for batch in stream.analyse(job, records, workers):
            results = list(map(assemble, batch))
            failed |= printer.print(results)
            failed |= output_format is OutputFormat.SUGGESTIONS and any(result.has_typos for result in results)
            advance(results[-1].record.progress)
        printer.close()
    raise typer.Exit(int(failed))


def _open_stdin() -> io.BufferedReader:
    """Not sys.stdin's own buffer, whose lock a thread that is still reading would hold at exit."""
    from kwja.jobs.read_ahead import ReadAhead

    file = io.FileIO(sys.stdin.fileno(), closefd=False)
    return io.BufferedReader(file if file.seekable() or file.isatty() else ReadAhead(file.fileno()))


class _Printer:
    def __init__(self, writer: "Writer") -> None:
        self._writer = writer
        self._is_open = False  # the head is written, and the tail is not

    def print(self, results: Iterable["Result"]) -> bool:
        """Says whether any of them failed."""
        pieces, failed = [], False
        for result in results:
            record, text = result.record, result.text
            for line, cause in result.problems:
                logger.error("%s%s: %s", record.origin.source, f", line {line}" if line else "", cause)
                failed = True
            if text:
                pieces += ["" if self._is_open else self._writer.head, text]
                self._is_open = True
            # On standard input the reply's own EOD serves, as a client takes the first for the end.
            if record.ends_request or (result.ends_document and self._writer.ends_with_eod and not record.is_request):
                pieces.append(self._writer.tail * self._is_open + "EOD\n")
                self._is_open = False
        _write(*pieces)
        return failed

    def close(self) -> None:
        _write((self._writer.tail + "EOD\n" * self._writer.ends_with_eod) * self._is_open)


def _write(*pieces: str) -> None:
    try:
        for piece in pieces:
            for start in range(0, len(piece), _WRITE_SIZE):  # encoding it all at once would double it in memory
                sys.stdout.write(piece[start : start + _WRITE_SIZE])
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(141)  # the reader has what it wanted; as if by SIGPIPE
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or flushing at exit fails again
        raise KwjaError(f"can't write the output: {error.strerror}") from error
