"""`kwja serve`."""

import socket
from typing import Annotated

import typer

from kwja.cli import shared
from kwja.errors import KwjaError
from kwja.options import Sentences, check_output

_GRACE = 3  # seconds that requests get to finish after SIGTERM


def serve(
    host: Annotated[
        str, typer.Option(help="The server has no authentication: think before opening it to others.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    max_bytes: Annotated[int, typer.Option(min=1, help="The largest request.")] = 300_000,
    queue_size: Annotated[int, typer.Option(min=1, help="Requests that may wait; further ones get 503.")] = 256,
    tasks: shared.TasksOption = "char,word",
    output_format: shared.OutputFormatOption = None,
    sentences: shared.SentencesOption = Sentences.AUTO,
    normalize: shared.NormalizeOption = None,
    user_dict: shared.UserDictOption = None,
    typo_threshold: shared.TypoThresholdOption = None,
    model_size: shared.ModelSizeOption = None,
    model: shared.ModelOption = None,
    device: shared.DeviceOption = None,
    jobs: shared.JobsOption = None,
    config_file: shared.ConfigFileOption = None,
) -> None:
    """Serve POST /analyze, and a page to type text into."""
    options, workers = shared.settle(dict(locals()))
    check_output(output_format, options.stages)
    import uvicorn

    from kwja.jobs import server, work
    from kwja.jobs.batcher import Batcher

    job = work.Job(options, output_format=output_format)
    work.pipeline_for(job)
    batcher = Batcher(job, workers, queue_size)  # the workers start before there is a socket for them to inherit
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KwjaError(f"can't listen on {host}:{port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    typer.echo(f"kwja: serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", err=True)
    app = server.create_app(job, batcher, max_bytes)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE)).run([listener])
