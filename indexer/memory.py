"""How many segments of what size fit in a given amount of memory."""

from dataclasses import dataclass, replace

from ..warehouse.errors import UsageError
from ..warehouse.merging import MergePolicy
from .workers import cores


@dataclass(frozen=True)
class MemoryCosts:
    base: int = 450_000_000  # bytes for the libraries, the kernels and the language model
    per_char: int = 16  # bytes at the peak of a build, per character of its segment
    least_chars: int = 3_000_000  # with smaller segments than this, use fewer cores instead


COSTS = MemoryCosts()


def within(
    limit: int | None, policy: MergePolicy, jobs: int | None
) -> tuple[MergePolicy, int | None]:
    """The policy and the number of jobs that keep a writer under a limit in bytes."""
    if limit is None:
        return policy, jobs
    chars = (limit - COSTS.base) // COSTS.per_char
    if chars < COSTS.least_chars:
        least = COSTS.base + COSTS.per_char * COSTS.least_chars
        raise UsageError(
            f"Indexing needs a memory limit of at least {round(least, -7) // 10**6}MB."
        )
    jobs = min(jobs or cores(), chars // COSTS.least_chars)
    return replace(policy, segment_chars=min(policy.segment_chars, chars // max(1, jobs))), jobs
