"""How a task tells what it is doing, and how far it is."""

import time
from collections.abc import Callable
from functools import partial

from ... import api
from ...indexer.reading.options import Progress
from ...warehouse.storage import storage

_SECONDS = 0.1  # between two tellings of one stage


class Stages:
    def __init__(self, send: Callable[[int, int, str], None]) -> None:
        self._send, self._stage, self._told = send, "", 0.0

    def tell(self, stage: str, done: int = 0, total: int = 0) -> None:
        """With no total, `done` counts documents."""
        now = time.monotonic()
        if stage != self._stage or now > self._told + _SECONDS or done == total:
            self._stage, self._told = stage, now
            self._send(done, total, stage)

    def begin(self, stage: str) -> Progress:
        self.tell(stage)
        return partial(self.tell, stage)

    def writing(self, warehouse: api.Warehouse, stage: str) -> Progress:
        """It begins once no other writer, such as a nightly run, has the warehouse."""
        self.tell("Waiting for another change to the library to end")
        with storage(warehouse.root).writing(warehouse.wait):
            return self.begin(stage)
