"""Queues with a bound, so that heavy requests cannot starve light ones."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException

Result = TypeVar("Result")


def too_busy(why: str) -> HTTPException:
    return HTTPException(429, f"{why} Try again in a moment.", {"Retry-After": "1"})


class Lane:
    """Only the event loop calls it, so its count needs no lock."""

    def __init__(self, threads: int, most: int) -> None:
        self._pool, self._most, self._waiting = ThreadPoolExecutor(threads), most, 0

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._waiting >= self._most:
            raise too_busy(f"{self._most} such requests are waiting, which is the limit.")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
