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
    policy: MergePolicy,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> IndexReport:
    plan = Plan(writer.segments, paths, options, jobs)

    if progress:
        progress(0, plan.total_bytes)
    work = ((batch, plan.read_bytes) for batch in batches(plan.documents(), policy))
    with closing(map_in_order(partial(_build, writer.root), work, scheduler or jobs)) as built:
        for entry, done in built:
            changes.add(writer, entry)
            if progress:
                progress(done, plan.total_bytes)
    changes.amend(writer, plan.removals, plan.updates)
    merge(writer, policy.tiered(writer.manifest.segments), scheduler or jobs)
    return plan.report


def _build(root: Root, task: tuple[list[Document], int]) -> tuple[SegmentEntry, int]:
    from .build import build_segment  # a run with nothing new never pays for importing numba

    latest_number(root)  # a worker that cannot see the warehouse must not write to its own disk
    documents, done = task
    return build_segment(root, documents), done


def batches(documents: Iterable[Document], policy: MergePolicy) -> Iterator[list[Document]]:
    """Documents, a segment's worth at a time. A later one replaces another of its name."""
    batch: dict[str, Document] = {}
    size, started = 0, time.monotonic()
    for document in documents:
        batch[document.name] = document
        size += policy.weight(len(document.text))
        if size >= policy.segment_chars or time.monotonic() - started > _BATCH_SECONDS:
            yield list(batch.values())
            batch, size, started = {}, 0, time.monotonic()
    if batch:
        yield list(batch.values())
