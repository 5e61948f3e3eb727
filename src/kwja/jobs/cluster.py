"""A Dask cluster as the workers of a job. Needs the `dask` extra. Dask runs a lost worker's batches again."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from distributed import Client, KilledWorker

from kwja import devices
from kwja.errors import KwjaError
from kwja.options import Device

_PATIENCE = 15  # seconds for the scheduler to answer
# These log a lost connection's traceback. Dask gives the client a level of its own, so its parent's is not enough.
_NOISY = ("distributed", "distributed.client", "distributed.gc", "tornado.application", "asyncio")
logger = logging.getLogger("kwja")


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.executor: Executor = client.get_executor(pure=False)
        client.wait_for_workers(1)
        self.threads: int = sum(client.nthreads().values())  # that it has now

    def resolve(self, device: Device, input_bytes: int) -> Device:
        """The device that all the workers have: one job has one, as results differ a little between devices."""
        found = set(self._client.run(devices.resolve, device, input_bytes).values())
        chosen: Device = found.pop() if len(found) == 1 else Device.CPU
        if device not in (Device.AUTO, chosen):
            logger.warning("not every worker can use a %s device (it needs the `gpu` extra too); using the CPU", device)
        return chosen


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    for name in _NOISY:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KwjaError(f"can't reach the scheduler at {address}: {error}") from error
    with client:
        try:
            yield Cluster(client)
        except Exception as error:
            # Once the scheduler is gone, the client raises whatever it was just doing, a bare Exception included.
            cause = error.__cause__ or error
            is_dasks = isinstance(cause, KilledWorker | CancelledError) or type(cause).__module__.startswith("distrib")
            if not is_dasks and client.status == "running":
                raise
            lost = "a worker again and again" if isinstance(cause, KilledWorker) else "its scheduler or the job"
            raise KwjaError(
                f"the cluster lost {lost}. Finished work is kept: run the same command to resume"
            ) from error
