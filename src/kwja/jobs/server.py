"""The HTTP server. Needs the `serve` extra."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from importlib.resources import files
from itertools import count
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.types import ASGIApp, Receive, Scope, Send

from kwja.document import Document, Edit, Origin
from kwja.errors import InputError, OptionError
from kwja.formats.records import Record
from kwja.formats.suggestions import in_words
from kwja.jobs import work
from kwja.jobs.batcher import Batcher, QueueFullError
from kwja.options import Normalize, OutputFormat, check_output
from kwja.text import sections
from kwja.version import __version__

_RETRY = {"Retry-After": "1"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "Too large"},
    503: {"description": "The queue is full"},
}
_MEDIA_TYPES = {OutputFormat.JSONL: "application/json", OutputFormat.HTML: "text/html"}


class SuggestRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="One document.", examples=["太郎は京都大学に行った。"])


class AnalyzeRequest(SuggestRequest):
    format: OutputFormat | None = Field(None, description="By default the server's own, which is KNP unless set.")


class Suggestion(BaseModel):
    """`replacement` stands for `text[start:end]`, counted in code points."""

    start: int
    end: int
    replacement: str
    confidence: float
    in_words: Edit = Field(description="The same change, widened to whole words for display.")


def _limit_size(app: ASGIApp, max_bytes: int) -> ASGIApp:
    """Plain ASGI, as FastAPI's own middleware costs as much as analysing a short sentence."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        answer = app
        if b"transfer-encoding" in headers:
            answer = JSONResponse({"detail": "send the body with a Content-Length"}, 411)
        elif int(headers.get(b"content-length", 0)) > max_bytes:
            answer = JSONResponse({"detail": f"the request has over {max_bytes} bytes"}, 413)
        await answer(scope, receive, send)

    return limited


async def _while_connected(
    request: Request, batcher: Batcher, job: work.Job, records: list[Record]
) -> list[work.Result]:
    analysis = asyncio.create_task(batcher.analyse(job, records))
    gone = asyncio.ensure_future(request.receive())  # the body has been read, so all that can come is the disconnection
    gone.add_done_callback(lambda _: analysis.cancel())
    try:
        return await analysis
    except QueueFullError:
        raise HTTPException(503, "the queue is full", _RETRY) from None
    except asyncio.CancelledError:  # only a client of a server that is stopping is there to be told
        raise HTTPException(503, "the server is stopping", _RETRY) from None
    finally:
        gone.cancel()


def _written(job: work.Job, results: list[work.Result]) -> Iterator[str]:
    writer = job.writer
    yield writer.head
    for result in map(work.Assembler(writer), results):
        if result.error:
            raise HTTPException(503, result.error, _RETRY) if result.is_passing else HTTPException(422, result.error)
        yield result.text
    yield writer.tail


def create_app(job: work.Job, batcher: Batcher, max_bytes: int) -> FastAPI:
    numbers = count()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        serving = asyncio.create_task(batcher.serve())
        yield
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving

    # FastAPI's documentation pages load scripts from the internet, so only /openapi.json is served.
    app = FastAPI(title="kwja", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)

    app.add_middleware(_limit_size, max_bytes=max_bytes)

    @app.exception_handler(RequestValidationError)
    async def explain(request: Request, error: RequestValidationError) -> Response:
        causes = [f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors()]
        return JSONResponse({"detail": "; ".join(causes)}, 422)

    async def write(wanted: work.Job, text: str, request: Request) -> str:
        try:
            check_output(wanted.output_format, wanted.options.stages)
            sections.check_text(text)
        except (OptionError, InputError) as error:
            raise HTTPException(422, str(error)) from error
        cut = sections.of_text(Document("", origin=Origin("request")), [text], next(numbers), wanted.options)
        results = await _while_connected(request, batcher, wanted, [Record(each.origin, each) for each in cut])
        pieces = _written(wanted, results)
        return await asyncio.to_thread("".join, pieces) if len(results) > 1 else "".join(pieces)

    @app.post("/analyze", responses=_REFUSALS)
    async def analyze(body: AnalyzeRequest, request: Request) -> Response:
        """Analyse one document, and answer in the format asked for."""
        wanted = replace(job, output_format=body.format or job.output_format)
        text = await write(wanted, body.text, request)
        return Response(text, media_type=_MEDIA_TYPES.get(wanted.output_format or OutputFormat.KNP, "text/plain"))

    @app.post("/suggest", responses=_REFUSALS)
    async def suggest(body: SuggestRequest, request: Request) -> list[Suggestion]:
        """Possible typos, whatever the server's tasks. A worker loads the typo model when it first needs it."""
        options = replace(job.options, stages=("typo",), normalize=Normalize.NONE)
        record = json.loads(await write(work.Job(options, OutputFormat.JSONL), body.text, request))
        return [Suggestion(**edit, in_words=in_words(body.text, Edit(**edit))) for edit in record["suggestions"]]

    @app.get("/health", responses={503: {"description": "New workers are starting"}})
    async def health() -> dict[str, str]:
        if not batcher.is_ready():
            raise HTTPException(503, "a worker has died, and new ones are starting", _RETRY)
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(
            (files("kwja.jobs") / "page.html").read_text("utf-8").replace("{max_bytes}", str(max_bytes))
        )

    return app
