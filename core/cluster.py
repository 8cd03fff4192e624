"""A Dask cluster as an executor, so that the code which runs on it is the code which runs here."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from .errors import ClusterError

try:
    import cloudpickle
    import dask.config
    from distributed import Client, KilledWorker
except ImportError as missing:
    raise ClusterError('--scheduler needs an extra: pip install ".[cluster]"') from missing

_CONNECT_SECONDS, _WORKER_SECONDS = 5, 10


@contextmanager
def on_cluster(
    address: str, work: Callable[[Any], Any]
) -> Iterator[tuple[Callable[[Any], Future[Any]], int]]:
    """A function that submits a task, and how many tasks run at once."""
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}.") from error
    # A task carries a segment's texts. Scattering them instead would lose them with a worker.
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
    return _unpacked(packed)(task)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Callable[[object], object]:
    work: Callable[[object], object] = pickle.loads(packed)
    return work
