"""Where a query over a whole corpus runs, and whom it tells how far it is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from ...core.executors import map_in_order

Task = TypeVar("Task")
Result = TypeVar("Result")

_BATCH_WORDS = 20_000
_LONG_WORDS = 4000  # below which a task is mostly Python, for which threads would only contend


@dataclass(frozen=True)
class Work:
    jobs: int | None = None
    scheduler: str | None = None
    progress: Callable[[int, int], None] | None = None

    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        words: Sequence[int],
        part: tuple[float, float] = (0, 1),
    ) -> Iterator[Result]:
        """`words` are the size of each task, and `part` the stretch of the bar that they fill."""
        batches, done, total = list(batched(words, _BATCH_WORDS)), 0, max(1, sum(words))
        is_short = not self.scheduler and total < _LONG_WORDS * len(tasks)
        results = map_in_order(
            partial(_each, work),
            (tasks[batch] for batch in batches),
            self.scheduler or self.jobs,
            backlog=8,
            is_quick=lambda _: is_short,
        )
        for some, batch in zip(results, batches, strict=True):
            done += sum(words[batch])
            if self.progress:
                self.progress(round(1000 * (part[0] + (part[1] - part[0]) * done / total)), 1000)
            yield from some


def batched(words: Iterable[int], size: int) -> Iterator[slice]:
    """Neighbours, with about `size` words together."""
    first = filled = stop = 0
    for stop, count in enumerate(words, 1):
        if (filled := filled + count) >= size:
            yield slice(first, stop)
            first, filled = stop, 0
    if first < stop:
        yield slice(first, stop)


def _each(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return list(map(work, tasks))
