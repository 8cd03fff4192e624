"""What the workers run. Each task gets a way to tell its progress, and the warehouse's place."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ... import api, reports
from ...core.cells import as_json
from ...core.executors import threads
from ...core.records import plain
from ...indexer.planning.listing import Failure
from ...indexer.reading.options import Progress
from ...queries.engine.sandbox import Sandbox
from ...warehouse.storage import Root
from ..library import DESCRIPTION
from ..limits import Limits

Files = list[tuple[str, bytes]]
Problem = tuple[str, str, str]  # a document's name, `unread` or the kind of a warning, and why

_KEPT = api.ResultWarning(
    "same-file",
    "The library has an earlier submission of this very name and text. If it is the same file, "
    "remove it from the library and check again.",
)
_SWEEPS = 40
_WAIT = 24 * 3600  # seconds for the writer's lock. A job can be cancelled
_COUNTS = (
    "added",
    "changed",
    "unchanged",
    "removed",
    "failed",
    "relabelled",
    "failures",
    "warnings",
)


@dataclass
class Outcome:
    result: dict[str, Any]
    findings: list[api.Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # whose earlier problems are over
    page: str | None = None


def check(
    progress: Progress, root: Root, files: Files, ocr: bool = False, **options: Any
) -> Outcome:
    queries, unread = read(files, ocr=ocr, as_queries=True)
    if not queries:
        # With no name, which erasing a person would not find here.
        raise api.InputError("Nothing could be read", f"a file {_on_a_page(unread[0].cause)}")
    with api.open(root) as warehouse:
        warehouse.description, findings = DESCRIPTION, []
        options["peers"] &= len(queries) > 1
        for finding in warehouse.check_many(queries, jobs=1, **options):
            findings.append(_told_if_kept(finding))
            progress(len(findings), len(queries))
    problems = [(one.name, "unread", _on_a_page(one.cause)) for one in unread]
    return Outcome({"documents": len(findings), "failed": len(unread)}, findings, problems)


def _told_if_kept(finding: api.Finding) -> api.Finding:
    """With no author, nothing tells a file that is checked again from another student's copy."""
    for one in finding.sources:
        if (
            one.submission
            and not one.own_submission
            and one.holds > 0.99
            and one.source.endswith(f"/{finding.query}")
        ):
            return replace(finding, warnings=[*finding.warnings, _KEPT])
    return finding


def _on_a_page(cause: str) -> str:
    return cause.replace("Give --ocr", "Choose “Read scans and pictures”")


def index(
    progress: Progress, root: Root, files: Files, ocr: bool = False, overwrite: bool = False
) -> Outcome:
    documents, unread = read(files, ocr=ocr)
    with api.open(root, wait=_WAIT) as warehouse:
        plan = warehouse.add(documents, dry_run=True).actions
        taken = {name for verb, name in plan if verb == "change" and not overwrite}
        cause = "would replace another text of this name. Rename it, or choose to replace."
        unread += (api.InputError(name, cause) for name in sorted(taken))
        same = {name for verb, name in plan if verb == "relabel"}  # whose labels would be lost
        unread = [api.InputError(one.name, _on_a_page(one.cause)) for one in unread]
        return added(warehouse, [one for one in documents if one.name not in taken | same], unread)


def keep(progress: Progress, root: Root, files: Files, documents: list[api.Document]) -> Outcome:
    with api.open(root, wait=_WAIT) as warehouse:
        return added(warehouse, documents, [])


def meaning(progress: Progress, root: Root, files: Files) -> Outcome:
    with api.open(root, wait=_WAIT) as warehouse:
        warehouse.add([], meaning=True)
        return Outcome({"model": warehouse.status().model})


def compact(progress: Progress, root: Root, files: Files) -> Outcome:
    """It waits a while for readers, the server among them, to let go of the old files."""
    with api.open(root, wait=_WAIT) as warehouse:
        for _ in range(_SWEEPS):
            if not (done := warehouse.compact(jobs=1)).pinned_files:
                break
            time.sleep(1)
        return Outcome(plain(done))


def clusters(progress: Progress, root: Root, files: Files, **options: Any) -> Outcome:
    with api.open(root) as warehouse:
        places = warehouse.clusters(jobs=1, progress=progress, **options)
    counts = {"clusters": places[-1].cluster if places else 0, "places": len(places)}
    return Outcome(counts, page=reports.clusters_report(places).html)


def attribute(progress: Progress, root: Root, files: Files, claimed: str | None) -> Outcome:
    queries, unread = read(files, as_queries=True)
    with api.open(root) as warehouse, reports.Authors(warehouse) as authors:
        answers = []
        for answer in authors.attribute_many(queries, claimed=claimed, jobs=1):
            answers.append(answer)
            progress(len(answers), len(queries))
        counts = Counter(answer.claim or "unclaimed" for answer in answers)
        failures = [plain(Failure(one.name, _on_a_page(one.cause))) for one in unread]
        return Outcome(
            {"claims": dict(counts), "failures": failures}, page=authors.report(answers).html
        )


TASKS: dict[str, Callable[..., Outcome]] = {
    task.__name__: task for task in (check, index, keep, meaning, compact, clusters, attribute)
}


def run(
    progress: Progress, kind: str, root: Root, files: Files, options: dict[str, Any]
) -> Outcome:
    return TASKS[kind](progress, root, files, **options)


def read(files: Files, **options: Any) -> tuple[list[api.Document], list[api.InputError]]:
    found = list(api.read_uploads(files, **options))
    unread = [one for one in found if isinstance(one, api.InputError)]
    return [one for one in found if isinstance(one, api.Document)], unread


def added(
    warehouse: api.Warehouse, documents: list[api.Document], unread: Iterable[api.InputError]
) -> Outcome:
    report = warehouse.add(documents)
    return outcome_of(report, [one.name for one in documents], unread)


def outcome_of(
    report: api.IndexReport, names: list[str], unread: Iterable[api.InputError] = ()
) -> Outcome:
    report = replace(
        report, failures=[*report.failures, *(Failure(e.name, e.cause) for e in unread)]
    )
    problems = [*((name, "unread", cause) for name, cause in report.failures), *report.warnings]
    counts = {name: plain(getattr(report, name)) for name in _COUNTS}
    return Outcome(counts, problems=problems, names=names)


def sql(progress: Progress, root: Root, limits: Limits, query: str, params: dict[str, Any]) -> str:
    """The answer, as JSON."""
    warehouse, sandbox = _sandboxed(root, limits)
    warehouse.follow()
    with warehouse.searchers.acquire() as searcher:
        columns, rows = sandbox.rows(searcher, query, params, limits.sql_rows + 1)
    is_cut = len(rows) > limits.sql_rows
    answer = as_json({"columns": columns, "rows": rows[: limits.sql_rows], "truncated": is_cut})
    if len(answer) > limits.sql_bytes:
        raise api.SqlError(f"The rows hold over {limits.sql_bytes:,} characters. Ask for less.")
    return answer


def follow(progress: Progress, root: Root, limits: Limits) -> None:
    """So that an idle worker pins no old files."""
    _sandboxed(root, limits)[0].follow()


@cache
def _sandboxed(root: Root, limits: Limits) -> tuple[api.Warehouse, Sandbox]:
    warehouse = api.open(root)
    return warehouse, Sandbox(warehouse.root, limits.sql_memory // 2, max(1, threads(None) - 1))
