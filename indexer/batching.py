"""How large segments may be, and a stream of documents cut into segments' worths."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..core.errors import UsageError
from ..core.executors import threads
from ..warehouse.merge_policy import MergePolicy
from .document import Document
from .measuring import size_of


@dataclass(frozen=True)
class MemoryCosts:
    """Measured on Linux, and rounded up."""

    base: int = 440_000_000  # bytes for the libraries, the language model and a first compilation
    per_char: int = 18  # bytes at the peak of a build, per character that its segment weighs
    per_document: int = 400  # bytes that a run keeps for each document, stored or new
    least_chars: int = 3_000_000  # with smaller segments than this, use fewer cores instead


COSTS = MemoryCosts()
# Large segments make queries quick. So builds share the first figure, but each may have the second.
_SHARED_CHARS, _OWN_CHARS = 100_000_000, 32_000_000
_COLD_FACTOR = 8  # the most full segments that become one


@dataclass(frozen=True)
class Budget:
    """What a writer may use."""

    policy: MergePolicy
    jobs: int
    limit: int | None  # bytes
    is_cold: bool = False

    @classmethod
    def within(cls, limit: int | None, policy: MergePolicy, jobs: int | None) -> "Budget":
        """With fewer jobs than were asked for, if the limit leaves too little for each."""
        jobs = threads(jobs)
        if limit is None:
            return cls(policy, jobs, None)
        if limit < _least(0):
            raise UsageError(f"Indexing needs a memory limit of at least {_needed(0)}.")
        most = (limit - COSTS.base) // (COSTS.per_char * COSTS.least_chars)
        return cls(policy, min(jobs, most), limit)

    def beside(self, documents: int) -> MergePolicy:
        """The policy, with smaller segments for many jobs or where a limit leaves little room."""
        chars = (
            self.policy.segment_chars
            if self.is_cold
            else max(_SHARED_CHARS // self.jobs, _OWN_CHARS)
        )
        if self.limit is not None:
            spare = self.limit - COSTS.base - documents * COSTS.per_document
            chars = min(chars, max(spare // COSTS.per_char, COSTS.least_chars) // self.jobs)
        return replace(self.policy, segment_chars=min(self.policy.segment_chars, chars))

    def for_cold_segments(self) -> "Budget":
        """As large as a stated limit allows, since each segment costs each query a probe."""
        if self.limit is None:
            return self
        chars = (self.limit - COSTS.base) // COSTS.per_char
        largest = min(chars, _COLD_FACTOR * self.policy.segment_chars)
        if largest < 2 * self.policy.segment_chars:  # too little to join two full ones
            return self
        policy = replace(self.policy, segment_chars=largest)
        return Budget(policy, min(self.jobs, chars // largest), self.limit, is_cold=True)

    def shortfall(self, documents: int) -> list[str]:
        """A note, if even the smallest segments did not fit."""
        if self.limit is None or self.limit >= _least(documents):
            return []
        return [f"{documents:,} documents need a memory limit of at least {_needed(documents)}."]


def _least(documents: int) -> int:
    return COSTS.base + COSTS.per_char * COSTS.least_chars + documents * COSTS.per_document


def _needed(documents: int) -> str:
    return f"{-(-_least(documents) // 10**7) * 10}MB"


# Files that are slow to read are still committed about this often.
_BATCH_SECONDS = 60


def batches(
    documents: Iterable[Document], policy_now: Callable[[], MergePolicy] = MergePolicy
) -> Iterator[list[Document]]:
    """In a batch, a later document replaces another of its name."""
    batch: dict[str, Document] = {}
    size, started, policy = 0, time.monotonic(), policy_now()
    for document in documents:
        weight = policy.weight(*size_of(document))
        is_overdue = time.monotonic() - started > _BATCH_SECONDS
        if batch and (size + weight > policy.segment_chars or is_overdue):
            yield list(batch.values())
            batch, size, started, policy = {}, 0, time.monotonic(), policy_now()
        batch[document.name] = document
        size += weight
    if batch:
        yield list(batch.values())


def evened(policy: MergePolicy, chars: int, jobs: int) -> MergePolicy:
    """Smaller segments, if then no core waits for the last; but too large to be merged."""
    rounds = -(-chars // (jobs * policy.segment_chars)) or 1
    even = chars * 21 // (20 * jobs * rounds)  # with some room, since documents are not cut
    full = policy.segment_chars
    return replace(policy, segment_chars=min(max(even, full * 2 // 3), full))
