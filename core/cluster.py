"""A Dask cluster: as an executor for tasks, and as workers that answer for their own segments."""

import asyncio
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from threading import Lock
from typing import Any

from .errors import ClusterError

try:
    import cloudpickle
    import dask.config
    from distributed import Client, KilledWorker, get_worker
except ImportError as missing:
    raise ClusterError('--scheduler needs an extra: pip install ".[cluster]"') from missing

_CONNECT_SECONDS, _WORKER_SECONDS = 5, 10
_LOOK_SECONDS = 0.5  # after which the list of workers is asked for again

HERE: set[str] = set()  # the address of this process, if it is a worker


def _client(address: str) -> Any:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}.") from error
    return client


class Connection:
    """Its calls pass Dask's queues, so that one never waits behind the task that made it."""

    def __init__(self, address: str) -> None:
        self._address, self.client = address, _client(address)
        self._workers, self._seen = dict[str, str](), 0.0

    def workers(self) -> dict[str, str]:
        """Each one's address, by its name."""
        deadline = time.monotonic() + _WORKER_SECONDS
        while time.monotonic() > self._seen + _LOOK_SECONDS or not self._workers:
            try:
                asked = self._soon(lambda: self.client.scheduler.identity(n_workers=-1))
                found = asked.result(_WORKER_SECONDS)["workers"]
            except (OSError, AttributeError, RuntimeError) as error:
                raise ClusterError(f"The Dask scheduler at {self._address} went away.") from error
            self._workers = {str(one["name"]): address for address, one in found.items()}
            self._seen = time.monotonic()
            if not found and self._seen > deadline:
                raise ClusterError(f"The Dask scheduler at {self._address} has no workers.")
            time.sleep(0 if found else _LOOK_SECONDS)
        return self._workers

    def send(self, worker: str, work: Callable[..., bytes], *arguments: object) -> Future[Any]:
        return self._soon(lambda: self.client.run(_in_thread, work, arguments, workers=[worker]))

    def reply(self, worker: str, sent: Future[Any]) -> bytes | None:
        """None if the worker is lost."""
        while not wait([sent], _LOOK_SECONDS).done and worker in self.workers().values():
            pass
        with suppress(OSError, CancelledError):
            if not sent.cancel():
                return bytes(sent.result()[worker])
        time.sleep(_LOOK_SECONDS)  # until the scheduler knows it too
        return None

    def _soon(self, call: Callable[[], Any]) -> Future[Any]:
        async def on_loop() -> Any:
            return await call()

        return asyncio.run_coroutine_threadsafe(on_loop(), self.client.loop.asyncio_loop)


_CONNECTIONS, _CONNECTING = dict[str, Connection](), Lock()


def connection(address: str) -> Connection:
    with _CONNECTING:
        if address not in _CONNECTIONS or _CONNECTIONS[address].client.status != "running":
            _CONNECTIONS[address] = Connection(address)
        return _CONNECTIONS[address]


async def _in_thread(work: Callable[..., bytes], arguments: Any, dask_worker: Any) -> bytes:
    HERE.add(dask_worker.address)
    return await asyncio.to_thread(work, *arguments)


@contextmanager
def on_cluster(
    address: str, work: Callable[[Any], Any]
) -> Iterator[tuple[Callable[[Any], Future[Any]], int]]:
    """A function that submits a task, and how many tasks run at once."""
    client = _client(address)
    # A task may carry a segment's texts. Scattering them instead would lose them with a worker.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise ClusterError(f"The Dask scheduler at {address} has no workers.") from error
        # The work may hold a whole corpus's description, so it travels to each worker once.
        packed = client.submit(bytes, cloudpickle.dumps(work), pure=False)
        try:
            executor = client.get_executor(pure=False)
            yield partial(executor.submit, _run, packed), sum(client.nthreads().values())
        except KilledWorker as error:
            raise ClusterError("One task killed several workers. Give them more memory.") from error
        except CancelledError as error:
            raise ClusterError(f"The Dask scheduler at {address} went away.") from error


def _run(packed: bytes, task: object) -> object:
    HERE.add(get_worker().address)
    return _unpacked(packed)(task)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Callable[[object], object]:
    work: Callable[[object], object] = pickle.loads(packed)
    return work


def forget_work() -> None:
    _unpacked.cache_clear()
