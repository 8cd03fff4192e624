"""An index run: plan, build segments side by side, commit each as it is ready, then merge."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from ..warehouse import changes
from ..warehouse.manifest import SegmentEntry
from ..warehouse.merging import MergePolicy
from ..warehouse.snapshot import latest_number
from ..warehouse.storage import Root
from ..warehouse.writer import Writer
from .document import Document
from .files import StrPath
from .memory import Budget, bulk_of
from .plan import IndexOptions, IndexReport, Plan
from .upkeep import merge
from .workers import map_in_order

Progress = Callable[[int, int], None]  # bytes done, of bytes in all

# Files that are slow to read are still committed about this often.
_BATCH_SECONDS = 60


def index(
    writer: Writer,
    paths: Sequence[StrPath],
    options: IndexOptions,
    budget: Budget,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> IndexReport:
    plan = Plan(writer.segments, paths, options, jobs)

    if progress:
        progress(0, plan.total_bytes)
    cut = _batches(plan.documents(), lambda: budget.beside(plan.known_documents))
    work = ((batch, plan.read_bytes) for batch in cut)
    with closing(map_in_order(partial(_build, writer.root), work, scheduler or jobs)) as built:
        for entry, done in built:
            changes.add(writer, entry)
            if progress:
                progress(done, plan.total_bytes)
    changes.amend(writer, plan.removals, plan.updates)
    groups = budget.beside(plan.known_documents).tiered(writer.manifest.segments)
    merge(writer, groups, scheduler or jobs)
    plan.report.notes += budget.shortfall(plan.known_documents)
    # Nobody may be reading this warehouse, so the nightly run is where damage must come to light.
    for segment in writer.segments:
        segment.check_sizes()
    return plan.report


def _build(root: Root, task: tuple[list[Document], int]) -> tuple[SegmentEntry, int]:
    from .build import build_segment  # a run with nothing new never pays for importing numba

    latest_number(root)  # a worker that cannot see the warehouse must not write to its own disk
    documents, done = task
    return build_segment(root, documents), done


def batches(documents: Iterable[Document], policy: MergePolicy) -> Iterator[list[Document]]:
    """Documents, a segment's worth at a time. A later one replaces another of its name."""
    return _batches(documents, lambda: policy)


def _batches(
    documents: Iterable[Document], policy_now: Callable[[], MergePolicy]
) -> Iterator[list[Document]]:
    batch: dict[str, Document] = {}
    size, started, policy = 0, time.monotonic(), policy_now()
    for document in documents:
        weight = policy.weight(bulk_of(document.text))
        is_overdue = time.monotonic() - started > _BATCH_SECONDS
        if batch and (size + weight > policy.segment_chars or is_overdue):
            yield list(batch.values())
            batch, size, started, policy = {}, 0, time.monotonic(), policy_now()
        batch[document.name] = document
        size += weight
    if batch:
        yield list(batch.values())
