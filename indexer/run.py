"""An index run: plan, build segments side by side, commit each as it is ready, then merge."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from ..core.executors import map_in_order
from ..warehouse.manifest import Extras, SegmentEntry
from ..warehouse.merge_policy import MergePolicy
from ..warehouse.storage import Root
from ..warehouse.writer import Writer
from .batching import Budget, batches, evened
from .document import Document
from .merging import build_in, merge
from .planning.listing import Listing
from .planning.plan import Plan, Reader
from .planning.report import IndexReport
from .reading import read_files
from .reading.options import Progress
from .spool import Spool, with_texts
from .version import analysis_version, require_analysis

Planner = Callable[[Listing, Reader], Plan]


def index(
    writer: Writer,
    planner: Planner,
    budget: Budget,
    scheduler: str | None = None,
    progress: Progress | None = None,
    restore: Sequence[str] = (),
) -> IndexReport:
    listing = Listing(writer.contents, writer.manifest.erased)
    listing.restore(restore)
    spool = Spool(writer.root, scheduler or "", budget.jobs)
    workers = scheduler or budget.jobs
    build = partial(_build, writer.root, writer.manifest.extras, analysis_version())

    def policy_now() -> MergePolicy:
        policy = budget.beside(len(listing))
        is_sized = plan.total_bytes and not scheduler
        return evened(policy, plan.total_bytes, budget.jobs) if is_sized else policy

    with writer.pin(), ExitStack() as stack:
        stack.callback(lambda: spool.erase(spool.pieces))
        plan = planner(listing, spool.read if scheduler else partial(read_files, jobs=budget.jobs))
        if progress:
            progress(0, plan.total_bytes)
        # The next batch begins in the latest piece, and none needs those before it.
        work = (
            (batch, (plan.read_bytes, spool.pieces - 1))
            for batch in batches(plan.documents(), policy_now)
        )
        for entry, (done, pieces) in stack.enter_context(
            closing(map_in_order(build, work, workers))
        ):
            writer.add(entry)
            spool.erase(pieces)
            if progress:
                progress(done, plan.total_bytes)
    writer.amend(listing.removals, listing.updates, listing.tombstones, ledger=plan.ledger)
    merge(writer, budget.beside(len(listing)).tiered(writer.manifest.loose), workers)
    plan.report.notes += budget.shortfall(len(listing))
    plan.report.commit = writer.manifest.number
    return plan.report


def _build(
    root: Root, extras: Extras, analysis: str, task: tuple[list[Document], tuple[int, int]]
) -> tuple[SegmentEntry, tuple[int, int]]:
    require_analysis(analysis)
    return build_in(root, with_texts(root, task[0]), extras), task[1]
