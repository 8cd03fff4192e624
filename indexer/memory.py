"""How many segments of what size fit in a given amount of memory."""

from dataclasses import dataclass, replace

from ..core.errors import UsageError
from ..core.executors import threads
from ..warehouse.merge_policy import MergePolicy


@dataclass(frozen=True)
class MemoryCosts:
    """Measured on Linux, and rounded up."""

    base: int = 440_000_000  # bytes for the libraries, the language model and a first compilation
    per_char: int = 18  # bytes at the peak of a build, per character that its segment weighs
    per_document: int = 600  # bytes that a run keeps for each document, stored or new
    least_chars: int = 3_000_000  # with smaller segments than this, use fewer cores instead


COSTS = MemoryCosts()
# Large segments make queries quick. So builds share the first figure, but each may have the second.
_SHARED_CHARS, _OWN_CHARS = 100_000_000, 32_000_000


@dataclass(frozen=True)
class Budget:
    """What a writer may use."""

    policy: MergePolicy
    jobs: int
    limit: int | None  # bytes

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
        chars = max(_SHARED_CHARS // self.jobs, _OWN_CHARS)
        if self.limit is not None:
            spare = self.limit - COSTS.base - documents * COSTS.per_document
            chars = min(chars, max(spare // COSTS.per_char, COSTS.least_chars) // self.jobs)
        return replace(self.policy, segment_chars=min(self.policy.segment_chars, chars))

    def shortfall(self, documents: int) -> list[str]:
        """A note, if even the smallest segments did not fit."""
        if self.limit is None or self.limit >= _least(documents):
            return []
        return [f"{documents:,} documents need a memory limit of at least {_needed(documents)}."]


def _least(documents: int) -> int:
    return COSTS.base + COSTS.per_char * COSTS.least_chars + documents * COSTS.per_document


def _needed(documents: int) -> str:
    return f"{-(-_least(documents) // 10**7) * 10}MB"
