"""Queues with a bound, so that heavy requests cannot starve light ones."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from threading import Event
from typing import TypeVar

from fastapi import HTTPException, Request

Result = TypeVar("Result")
_CLIENT_CLOSED = 499  # as nginx logs it


def too_busy(why: str) -> HTTPException:
    return HTTPException(429, f"{why} Try again in a moment.", {"Retry-After": "1"})


async def _hung_up(request: Request) -> None:
    """Its body has been read, so the next message is of its end."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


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

    async def gather(self, request: Request, items: Iterable[Result]) -> list[Result]:
        """The items are made here, and only for as long as the client waits for them."""
        return await self.while_wanted(
            request, lambda is_left: list(takewhile(lambda _: not is_left.is_set(), items))
        )

    async def while_wanted(self, request: Request, work: Callable[[Event], Result]) -> Result:
        """The work's event is set if the client hangs up."""
        is_left = Event()
        working = asyncio.create_task(self.run(lambda: work(is_left)))
        leaving = asyncio.create_task(_hung_up(request))
        try:
            await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not working.done():
                raise HTTPException(_CLIENT_CLOSED, "The client has hung up.")
            return working.result()
        finally:
            is_left.set()
            working.cancel()  # which takes it out of the queue, if it has not begun
            leaving.cancel()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
