"""An index run: plan, build segments side by side, commit each as it is ready, then merge."""

from collections.abc import Callable
from contextlib import closing

from ..core.executors import map_in_order
from ..warehouse.manifest import SegmentEntry
from ..warehouse.merge_policy import MergePolicy
from ..warehouse.writer import Writer
from .batching import Budget, batches, evened
from .document import Document
from .maintenance import build_in, merge
from .planning.listing import IndexReport, Listing
from .planning.plan import Plan
from .reading.options import Progress
from .version import analysis_version, require_analysis

Planner = Callable[[Listing, int | None], Plan]  # from what is stored, and the jobs


def index(
    writer: Writer,
    planner: Planner,
    budget: Budget,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> IndexReport:
    plan = planner(Listing(writer.segments, writer.manifest.erased), budget.jobs)
    root, workers, analysis = writer.root, scheduler or budget.jobs, analysis_version()

    extras = writer.manifest.extras

    def policy_now() -> MergePolicy:
        policy = budget.beside(len(plan.listing.stored))
        is_sized = plan.total_bytes and not scheduler
        return evened(policy, plan.total_bytes, budget.jobs) if is_sized else policy

    if progress:
        progress(0, plan.total_bytes)

    def build(task: tuple[list[Document], int]) -> tuple[SegmentEntry, int]:
        require_analysis(analysis)
        return build_in(root, task[0], extras), task[1]

    work = ((batch, plan.read_bytes) for batch in batches(plan.documents(), policy_now))
    with closing(map_in_order(build, work, workers)) as built:
        for entry, done in built:
            writer.add(entry)
            if progress:
                progress(done, plan.total_bytes)
    writer.amend(plan.listing.removals, plan.listing.updates)
    groups = budget.beside(len(plan.listing.stored)).tiered(writer.manifest.segments)
    merge(writer, groups, workers)
    plan.report.notes += budget.shortfall(len(plan.listing.stored))
    return plan.report
