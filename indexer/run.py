"""An index run: plan, build segments side by side, commit each as it is ready, then merge."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing

from ..warehouse import changes
from ..warehouse.manifest import SegmentEntry
from ..warehouse.merging import MergePolicy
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
    progress: Progress | None = None,
) -> IndexReport:
    plan = Plan(writer.segments, paths, options, jobs)

    def build(batch: tuple[list[Document], int]) -> tuple[SegmentEntry, int]:
        # A run with nothing new never pays for importing numba.
        from .build import build_segment

        return build_segment(writer.root, batch[0]), batch[1]

    if progress:
        progress(0, plan.total_bytes)
    work = ((batch, plan.read_bytes) for batch in batches(plan.documents(), policy))
    with closing(map_in_order(build, work, jobs)) as built:
        for entry, done in built:
            changes.add(writer, entry)
            if progress:
                progress(done, plan.total_bytes)
    changes.amend(writer, plan.removals, plan.updates)
    merge(writer, policy.tiered(writer.manifest.segments), jobs)
    return plan.report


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
