"""Analysing records in order as they arrive: batching what is there, and never waiting for more."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future

from kwja.errors import KwjaError
from kwja.formats.records import Record
from kwja.jobs import work
from kwja.jobs.processes import start_workers
from kwja.options import Device
from kwja.text import sections

_CPU_BATCH, _GPU_BATCH = 1000, 50_000  # characters


class _Inbox:
    """Reads ahead on a thread, up to `capacity` characters."""

    def __init__(self, records: Iterable[Record], capacity: int) -> None:
        self._waiting: deque[Record] = deque()
        self._size, self._capacity = 0, capacity
        self._changed = threading.Condition()
        self._ended = False
        self._error: BaseException | None = None
        threading.Thread(target=self._read, args=(records,), daemon=True).start()

    def _read(self, records: Iterable[Record]) -> None:
        try:
            for record in records:
                with self._changed:
                    self._changed.wait_for(lambda: self._size < self._capacity or len(self._waiting) < 2)
                    self._waiting.append(record)
                    self._size += record.size
                    self._changed.notify()
        except BaseException as error:
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()

    def take(self, limit: int, *, wait: bool) -> list[Record]:
        """About `limit` characters of what has arrived. With `wait`, nothing means that the input has ended."""
        batch: list[Record] = []
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._ended or not wait)
            while self._waiting and limit > 0:
                batch.append(self._waiting.popleft())
                limit -= batch[-1].size
                self._size -= batch[-1].size
            self._changed.notify()
        if wait and not batch and self._error:
            raise self._error
        return batch

    @property
    def has_more(self) -> bool:
        return bool(self._waiting)


def analyse(
    job: work.Job, records: Iterable[Record], workers: int, executor: Executor | None = None
) -> Iterator[list[work.Result]]:
    """Without an `executor`, this process does the work until more than a batch is waiting; then it starts workers."""
    limit = _CPU_BATCH if job.options.device is Device.CPU else _GPU_BATCH
    inbox = _Inbox(records, 4 * workers * max(limit, sections.LONGEST))
    if executor is None:
        work.pipeline_for(job)  # so that a bad model is reported at once, and the first request is quick
    own = None
    pending: deque[Future[list[work.Result]]] = deque()
    try:
        while (batch := inbox.take(limit, wait=not pending)) or pending:
            has_more = inbox.has_more or bool(batch and not batch[-1].origin.is_last)
            if executor is None and workers > 1 and has_more:
                executor = own = start_workers(workers, job.options.device)
            if batch and executor and (pending or has_more or own is None):
                pending.append(executor.submit(work.run, job, batch))
            elif batch:
                yield work.run(job, batch, threads=workers)
            if pending and (not batch or len(pending) > 3 * workers):
                yield pending.popleft().result()
    except BrokenExecutor as error:
        raise KwjaError("a worker process died; if memory ran out, try fewer --jobs") from error
    finally:
        if own:
            own.shutdown(cancel_futures=True)
