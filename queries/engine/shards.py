"""Where segments are read: here, or on a cluster. A method hands its work over, and cannot tell."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from ...warehouse.segment import Segment

Task = TypeVar("Task")
Result = TypeVar("Result")


class Shards:
    """Those of one machine, which has every segment."""

    def is_here(self, segment: Segment) -> bool:
        return True

    def run(
        self, work: Callable[[list[Task]], Result], tasks: Sequence[tuple[Segment, Task]]
    ) -> list[Result]:
        """Each task is for a segment, and each machine gives one result for all of its tasks."""
        return [work([task for _, task in tasks])] if tasks else []

    def call(self, work: Callable[..., Result], segment: Segment, *arguments: Any) -> Result:
        """`work(segment, *arguments)`, where that lies."""
        return self.run(partial(_first, work), [(segment, (segment, *arguments))])[0]


LOCAL = Shards()


def _first(work: Callable[..., Result], tasks: list[tuple[Any, ...]]) -> Result:
    return work(*tasks[0])
