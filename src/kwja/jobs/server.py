"""The HTTP server. Needs the `serve` extra."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib.resources import files
from itertools import count

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field
from starlette.types import ASGIApp, Receive, Scope, Send

from kwja.errors import OptionError
from kwja.formats.records import Record
from kwja.jobs import work
from kwja.options import OutputFormat, check_output
from kwja.version import __version__

_BATCH = 1000  # characters
_MEDIA_TYPES = {OutputFormat.JSONL: "application/json", OutputFormat.HTML: "text/html"}


class AnalyzeRequest(BaseModel):
    text: str = Field(description="One document.", examples=["太郎は京都大学に行った。"])
    format: OutputFormat | None = Field(None, description="By default the server's own, which is KNP unless set.")


class Batcher:
    """Requests wait in one queue, and each idle worker takes its share of those that have arrived."""

    def __init__(self, executor: Executor, workers: int, queue_size: int) -> None:
        self._executor, self.workers = executor, workers
        self._queue: asyncio.Queue[tuple[work.Job, Record, asyncio.Future[work.Result]]] = asyncio.Queue(queue_size)
        self._numbers = count()
        self.is_broken = False

    async def analyse(self, job: work.Job, text: str) -> work.Result:
        future: asyncio.Future[work.Result] = asyncio.get_running_loop().create_future()
        try:
            self._queue.put_nowait((job, Record("request", content=text, number=next(self._numbers)), future))
        except asyncio.QueueFull:
            raise HTTPException(503, "the queue is full", {"Retry-After": "1"}) from None
        return await future

    async def serve(self) -> None:
        while True:
            batch = [await self._queue.get()]
            for _ in range(self._queue.qsize() // (2 * self.workers)):
                if sum(record.size for _, record, _ in batch) < _BATCH:
                    batch.append(self._queue.get_nowait())
            for job in dict.fromkeys(job for job, _, _ in batch):
                await self._run(job, [(record, future) for other, record, future in batch if other == job])

    async def _run(self, job: work.Job, requests: list[tuple[Record, asyncio.Future[work.Result]]]) -> None:
        try:
            results = await asyncio.wrap_future(
                self._executor.submit(work.run, job, [record for record, _ in requests])
            )
        except BrokenExecutor:
            self.is_broken, results = True, []
        for index, (_, future) in enumerate(requests):
            if not future.done():
                future.set_result(results[index]) if results else future.set_exception(
                    HTTPException(500, "a worker has died")
                )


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


def create_app(job: work.Job, batcher: Batcher, max_bytes: int) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # Two for each worker, so that its next batch is there when it finishes one.
        tasks = [asyncio.create_task(batcher.serve()) for _ in range(2 * batcher.workers)]
        yield
        for task in tasks:
            task.cancel()

    # FastAPI's documentation pages load scripts from the internet, so only /openapi.json is served.
    app = FastAPI(title="kwja", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)

    app.add_middleware(_limit_size, max_bytes)

    @app.exception_handler(RequestValidationError)
    async def explain(request: Request, error: RequestValidationError) -> Response:
        causes = [f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors()]
        return JSONResponse({"detail": "; ".join(causes)}, 422)

    @app.post("/analyze", responses={413: {"description": "Too large"}, 503: {"description": "The queue is full"}})
    async def analyze(body: AnalyzeRequest) -> Response:
        """Analyse one document, and answer in the format asked for."""
        wanted = replace(job, output_format=body.format or job.output_format)
        try:
            check_output(wanted.output_format, job.options.stages)
        except OptionError as error:
            raise HTTPException(422, str(error)) from error
        result = await batcher.analyse(wanted, body.text)
        if result.error:
            raise HTTPException(422, result.error)
        media_type = _MEDIA_TYPES.get(wanted.output_format or OutputFormat.KNP, "text/plain")
        return Response(wanted.writer.head + result.text + wanted.writer.tail, media_type=media_type)

    @app.get("/health")
    async def health() -> dict[str, str]:
        if batcher.is_broken:
            raise HTTPException(500, "a worker has died: restart the server")
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse((files("kwja.jobs") / "page.html").read_bytes())

    return app
