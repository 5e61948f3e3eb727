"""Sharing worker processes among a server's requests."""

import asyncio
import logging
from concurrent.futures import BrokenExecutor, Future
from typing import NamedTuple

from kwja.formats.records import Record
from kwja.jobs import work
from kwja.jobs.processes import start_workers, stop_workers

_BATCH = 1000  # characters
logger = logging.getLogger("kwja")


class QueueFullError(Exception):
    pass


class _Item(NamedTuple):
    job: work.Job
    record: Record
    answer: asyncio.Future[work.Result]


class Batcher:
    """Sections wait in one queue, and each idle worker takes its share of those that have arrived."""

    def __init__(self, job: work.Job, workers: int, queue_size: int) -> None:
        self._job, self._workers = job, workers
        self._slots = 2 * workers  # so that a worker's next batch is there when it finishes one
        self._room = queue_size + self._slots  # for requests
        self._queue: asyncio.Queue[_Item] = asyncio.Queue()
        self._retrying = asyncio.Lock()
        self._start(fork=True).result()

    def _start(self, *, fork: bool) -> Future[list[work.Result]]:
        self._executor = start_workers(self._workers, self._job.options.device, fork=fork)
        self._loaded = self._executor.submit(work.run, self._job, [])
        return self._loaded

    def is_ready(self) -> bool:
        """Replaces the workers if one has died, which ends them all, or if the last ones could not load the models."""
        try:
            self._executor.submit(int)
            if not self._loaded.done() or not self._loaded.exception():
                return self._loaded.done()
        except BrokenExecutor:
            pass
        logger.warning("a worker has died or failed to start: starting new ones")
        stop_workers(self._executor)
        self._start(fork=False)  # a fork would hold the clients' connections open
        return False

    async def analyse(self, job: work.Job, records: list[Record]) -> list[work.Result]:
        """Cancelling it drops the sections that no worker has yet."""
        if not self._room:
            raise QueueFullError
        self._room -= 1
        items = [_Item(job, record, asyncio.get_running_loop().create_future()) for record in records]
        try:
            # A long request queues a few sections at a time, so that short ones get in between.
            ahead = iter(items[self._slots :])
            for item in items[: self._slots]:
                self._queue.put_nowait(item)
            for item in items:
                await item.answer
                if following := next(ahead, None):
                    self._queue.put_nowait(following)
            return [item.answer.result() for item in items]
        finally:
            self._room += 1
            for item in items:
                item.answer.cancel()

    async def serve(self) -> None:
        try:
            await asyncio.gather(*(self._feed() for _ in range(self._slots)))
        finally:
            stop_workers(self._executor)

    async def _feed(self) -> None:
        while True:
            batch = [await self._queue.get()]
            for _ in range(self._queue.qsize() // self._slots):
                if sum(item.record.size for item in batch) < _BATCH:
                    batch.append(self._queue.get_nowait())
            for job in dict.fromkeys(item.job for item in batch):
                if not await self._run(own := [item for item in batch if item.job == job]):
                    await self._retry(own)

    async def _retry(self, items: list[_Item]) -> None:
        """Once, and one at a time, so that a text which kills its worker takes no other with it."""
        async with self._retrying:
            for item in items:
                self.is_ready()
                if not await self._run([item]):
                    self._answer([item], [work.Result(item.record, error="a worker has died", is_passing=True)])

    async def _run(self, items: list[_Item]) -> bool:
        """Says whether the workers lived."""
        if items := [item for item in items if not item.answer.done()]:
            records = [item.record for item in items]
            try:
                results = await asyncio.wrap_future(self._executor.submit(work.run, items[0].job, records))
            except BrokenExecutor:
                return False
            except Exception as error:  # such as a new worker that finds a model gone
                results = [work.Result(record, error=str(error), is_passing=True) for record in records]
            self._answer(items, results)
        return True

    @staticmethod
    def _answer(items: list[_Item], results: list[work.Result]) -> None:
        for item, result in zip(items, results, strict=True):
            if not item.answer.done():
                item.answer.set_result(result)
