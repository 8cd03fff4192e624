"""How many segments of what size fit in a given amount of memory."""

from dataclasses import asdict, dataclass, replace

from ..warehouse.errors import UsageError
from ..warehouse.manifest import SegmentEntry
from ..warehouse.merging import MergePolicy
from .workers import cores


@dataclass(frozen=True)
class MemoryCosts:
    """Measured on Linux, and rounded up."""

    base: int = 440_000_000  # bytes for the libraries, the language model and a first compilation
    per_char: int = 18  # bytes at the peak of a build, per character of its segment
    word_chars: int = 5  # a word costs a build as much as this many characters, however short
    per_document: int = 600  # bytes that a run keeps for each document, stored or new
    least_chars: int = 3_000_000  # with smaller segments than this, use fewer cores instead


COSTS = MemoryCosts()
_PIECES, _PIECE_CHARS = 16, 256  # the sample in which a long text's words are counted


@dataclass(frozen=True)
class Budget(MergePolicy):
    """A policy that weighs segments by what they take to build, and may know of a limit."""

    limit: int | None = None  # bytes
    jobs: int = 1

    def beside(self, documents: int) -> "Budget":
        """With smaller segments, if a run's list of documents leaves too little room."""
        if self.limit is None:
            return self
        spare = self.limit - COSTS.base - documents * COSTS.per_document
        chars = max(spare // COSTS.per_char, COSTS.least_chars) // self.jobs
        return replace(self, segment_chars=min(self.segment_chars, chars))

    def shortfall(self, documents: int) -> list[str]:
        """A note, if even the smallest segments did not fit."""
        if self.limit is None or self.limit >= _least(documents):
            return []
        return [f"{documents:,} documents need a memory limit of at least {_needed(documents)}."]

    def _size(self, group: list[SegmentEntry]) -> int:
        return sum(self.weight(_bulk(one.chars, one.words), one.documents) for one in group)


def within(limit: int | None, policy: MergePolicy, jobs: int | None) -> tuple[Budget, int | None]:
    """The policy and the number of jobs that keep a writer under a limit in bytes."""
    budget = Budget(**asdict(policy))
    if limit is None:
        return budget, jobs
    if limit < _least(0):
        raise UsageError(f"Indexing needs a memory limit of at least {_needed(0)}.")
    jobs = min(jobs or cores(), (limit - COSTS.base) // (COSTS.per_char * COSTS.least_chars))
    return replace(budget, limit=limit, jobs=max(1, jobs)).beside(0), jobs


def bulk_of(text: str) -> int:
    """The characters of English prose that cost a build about as much as this text."""
    from .analysis import word_offsets  # a run with nothing new never pays for importing numba

    step = max(_PIECE_CHARS, len(text) // _PIECES)
    sample = "".join(text[at : at + _PIECE_CHARS] for at in range(0, len(text), step))
    return _bulk(len(text), len(word_offsets(sample)[0]) * len(text) // max(1, len(sample)))


def _bulk(chars: int, words: int) -> int:
    return max(chars, words * COSTS.word_chars)


def _least(documents: int) -> int:
    return COSTS.base + COSTS.per_char * COSTS.least_chars + documents * COSTS.per_document


def _needed(documents: int) -> str:
    return f"{-(-_least(documents) // 10**7) * 10}MB"
