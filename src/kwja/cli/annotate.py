"""`kwja annotate`."""

from contextlib import ExitStack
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
    from kwja.jobs import annotate as corpus_job
    from kwja.jobs.work import Job

    paths = corpus_job.list_inputs(inputs, output)
    size = shared.total_bytes(paths)
    with ExitStack() as stack:
        if scheduler:
            from kwja.jobs.cluster import connect

            cluster = stack.enter_context(connect(scheduler))
            options, _ = shared.settle(parameters, size, cluster.resolve)
            executor, workers = cluster.executor, jobs or cluster.threads
        else:
            executor, (options, workers) = None, shared.settle(parameters, size)
        check_output(output_format, options.stages)
        job = Job(options, output_format)
        advance = stack.enter_context(shared.progress_bar(size, shown=not quiet))
        reader = job.reader(input_format, documents, encoding)
        failed = corpus_job.annotate(job, reader, paths, output, shard_size, workers, executor, advance)
    if failed:
        raise KwjaError(f"{failed} of the documents failed, wholly or in part: see {output / 'failures.jsonl'}")
