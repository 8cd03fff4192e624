"""How large segments may be, and a stream of documents cut into segments' worths."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from ..core.errors import UsageError
from ..core.executors import threads
from ..warehouse.merge_policy import MergePolicy
from .document import Document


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


# Files that are slow to read are still committed about this often.
_BATCH_SECONDS = 60
_PIECES, _PIECE_CHARS = 16, 128  # the sample in which a long text's words are counted
_LEAST_STEP = 1024


def batches(
    documents: Iterable[Document], policy_now: Callable[[], MergePolicy] = MergePolicy
) -> Iterator[list[Document]]:
    """In a batch, a later document replaces another of its name."""
    batch: dict[str, Document] = {}
    size, started, policy = 0, time.monotonic(), policy_now()
    for document in documents:
        weight = policy.weight(len(document.text), estimate_words(document.text))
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


def estimate_words(text: str) -> int:
    step = max(_LEAST_STEP, len(text) // _PIECES)
    sample = "".join([text[at : at + _PIECE_CHARS] for at in range(0, len(text), step)])
    return len(_word().findall(sample)) * len(text) // max(1, len(sample))


@cache
def _word() -> re.Pattern[str]:
    """Near enough for a size. A kernel for each document would keep handing over Python's lock."""
    from .analysis.characters import UNSPACED_PATTERN  # a run with nothing new never imports numba

    return re.compile(f"[{UNSPACED_PATTERN}]|[^\\W{UNSPACED_PATTERN}]+")
