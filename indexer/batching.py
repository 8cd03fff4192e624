"""Cut a stream of documents into segments' worths."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from ..warehouse.merge_policy import MergePolicy
from .document import Document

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
