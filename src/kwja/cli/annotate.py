"""`kwja annotate`."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kwja.cli import shared
from kwja.errors import KwjaError
from kwja.options import Documents, InputFormat, Sentences, check_output


def annotate(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files and folders.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The job's folder.")],
    shard_size: Annotated[int, typer.Option(min=1, help="Documents in a shard.")] = 1000,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")] = None,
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
) -> None:
    """Annotate a corpus into ordered shards. Run it again to resume."""
    parameters = dict(locals())
    from kwja.formats.records import Reader
    from kwja.jobs import annotate as corpus_job
    from kwja.jobs.work import Job

    paths = corpus_job.list_inputs(inputs, output)
    size = shared.total_bytes(paths)
    options, workers = shared.settle(parameters, 0 if scheduler else size)
    check_output(output_format, options.stages)
    job, reader = Job(options, input_format, output_format), Reader(input_format, documents, encoding)
    with _cluster(scheduler) as (executor, threads), shared.progress_bar(size, shown=not quiet) as advance:
        failed = corpus_job.annotate(
            job, reader, paths, output, shard_size, jobs or threads or workers, executor, advance
        )
    if failed:
        raise KwjaError(f"{failed} of the documents failed: see {output / 'failures.jsonl'}")


@contextmanager
def _cluster(address: str | None) -> Iterator[tuple[Executor | None, int]]:
    """With the number of threads that it has now. Dask runs a lost worker's batches again."""
    if address is None:
        yield None, 0
        return
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KwjaError(f"can't reach the scheduler at {address}: {error}") from error
    with client:
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError) as error:
            raise KwjaError(
                "the cluster lost the job. Finished shards are kept: run the same command to resume"
            ) from error
