"""What the workers run. Each task gets a way to tell its progress, and the warehouse's place."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from ... import api, reports
from ...api.state.erasing import trace_of
from ...api.state.rows import Upload, byline_of, documents_in, reading_of
from ...core.byline import NOBODY, Byline
from ...core.processes import Caller
from ...core.records import plain
from ...core.wording import counted
from ...indexer.erasing import Trace
from ...indexer.meaning import store
from ...indexer.planning.pruning import is_large_loss
from ...indexer.planning.report import DocumentWarning, Failure
from ...indexer.reading.documents import Read
from ...indexer.spool import logged_warnings
from ...reports.advice import without_flags
from ...warehouse.storage import Root
from ..access.sight import Sight
from ..library import DESCRIPTION
from ..logs import withhold_names
from ..refusals import cause_of
from ..wording import in_words
from . import labelling
from .progress import Stages

Files = list[Upload]

SIGHTED = "check", "clusters", "attribute"  # these get their owner's `sight`
_ERASED = "is by a person who was erased, so nothing of it is kept"
_REPEATED = re.compile(r""".*?[/\\]files[/\\]+(.*)['"]: (only the last row .*)""")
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
    "erased",
)


class Problem(NamedTuple):
    name: str
    kind: str  # `unread`, or that of a warning
    message: str
    byline: Byline


@dataclass
class Outcome:
    result: dict[str, Any]
    findings: list[api.Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # whose earlier problems are over
    page: str | None = None
    places: list[api.ClusterPlace] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)  # of all whom its result or page may name


def check(
    stages: Stages, root: Root, files: Files, sight: Sight, ocr: bool | None = False, **options: Any
) -> Outcome:
    with api.open(root) as warehouse:
        queries, unread, erased = read_to_keep(warehouse, files, stages, ocr)
        if not queries:
            # With no name, which erasing a person would not find here.
            cause = in_words(unread[0].cause) if unread else _ERASED
            raise api.InputError("Nothing could be checked", f"a file {cause}")
        warehouse.description = DESCRIPTION
        options["peers"] &= len(queries) > 1
        progress = stages.begin(f"Checking {counted(len(queries), 'document')}")
        findings = list(
            sight.searched(warehouse).check_many(
                queries, jobs=1, progress=lambda done: progress(done, len(queries)), **options
            )
        )
    counts = {"documents": len(findings), "failed": len(unread)} | _if_any(erased)
    return Outcome(counts, findings, list(map(_unread, unread)))


def _if_any(erased: int) -> dict[str, int]:
    return {"erased": erased} if erased else {}


def _unread(error: api.InputError) -> Problem:
    return Problem(error.name, "unread", in_words(error.cause), byline_of(error))


def index(
    stages: Stages,
    root: Root,
    files: Files,
    overwrite: bool = False,
    submissions: bool = False,
    **reading: Any,
) -> Outcome:
    labels = api.Labels(metadata={"submission": "yes"} if submissions else {})
    with api.open(root, wait=_WAIT) as warehouse:
        with logged_warnings() as logged:
            documents, unread = _parted(_read_all(files, stages, reading))
        unread = [one for one in unread if not is_erased(warehouse, one)]
        add = partial(warehouse.add, labels=labels, keep_labels=True)
        plan = [] if overwrite else add(documents, dry_run=True).actions
        taken = {name for verb, name in plan if verb == "change"}
        taken -= _corrections(documents, taken)
        cause = "would replace another text of this name. Rename it, or choose to replace."
        unread += (api.InputError(d.name, cause, d.hand_in) for d in documents if d.name in taken)
        documents = [one for one in documents if one.name not in taken]
        report = add(documents, progress=_indexing(stages, warehouse, documents))
        report.warnings += filter(None, map(_of_rows, logged))
        return outcome_of(report, documents, unread)


def _corrections(documents: list[api.Document], changed: set[str]) -> set[str]:
    """Rows with an id. But if most of a table's have other texts, it only has another's name."""
    tables = defaultdict[str, set[str]](set)
    for one in documents:
        if one.is_record:
            tables[one.name.partition("#")[0]].add(one.name)
    alike = (rows for rows in tables.values() if not is_large_loss(len(rows & changed), len(rows)))
    return {name for rows in alike for name in rows}


def _of_rows(message: str) -> DocumentWarning | None:
    """A reader's warning of repeated ids, without the folder that the upload was written to."""
    found = _REPEATED.fullmatch(message)
    return DocumentWarning(found[1], "repeated-id", found[2]) if found else None


def keep(stages: Stages, root: Root, files: Files, documents: list[api.Document]) -> Outcome:
    with api.open(root, wait=_WAIT) as warehouse:
        progress = _indexing(stages, warehouse, documents)
        return outcome_of(warehouse.add(documents, keep_labels=True, progress=progress), documents)


def _indexing(
    stages: Stages, warehouse: api.Warehouse, documents: list[api.Document]
) -> Callable[[int, int], None]:
    chars = sum(len(one.text) for one in documents)
    progress = stages.writing(warehouse, f"Indexing {counted(len(documents), 'document')}")
    # Until a first segment is stored, a share of 0% would only seem stuck.
    return lambda done, _: progress(done, chars if done else 0)


def remove(stages: Stages, root: Root, files: Files, ids: list[int]) -> Outcome:
    with api.open(root, wait=_WAIT) as warehouse:
        stages.writing(warehouse, "Removing")
        names = _names_of(warehouse, ids)
        return Outcome({"removed": warehouse.remove(*names).removed}, names=names)


def label(
    stages: Stages,
    root: Root,
    files: Files,
    ids: list[int],
    seen: dict[str, str] | None = None,
    **new: Any,
) -> Outcome:
    """`new` has `labels`, of which an empty one is taken away, and may have an `author`."""
    changes = labelling.changes_of(new)

    def changed(author: str | None, old: dict[str, str]) -> tuple[str | None, dict[str, str]]:
        if seen and labelling.conflicts(seen, labelling.values_of(author, old), changes):
            raise api.UsageError("Someone else changed these labels first, so theirs stay.")
        return new.get("author", author), old | new["labels"]

    with api.open(root, wait=_WAIT) as warehouse:
        stages.writing(warehouse, "Labelling")
        names = _names_of(warehouse, ids)
        warehouse.relabel(names, changed)
        return Outcome({"labelled": len(names)})


def _names_of(warehouse: api.Warehouse, ids: list[int]) -> list[str]:
    warehouse.follow()
    with warehouse.searchers.acquire() as searcher:
        return list(searcher.narrowed(ids).column("name").to_pylist())


def meaning(stages: Stages, root: Root, files: Files) -> Outcome:
    with api.open(root, wait=_WAIT) as warehouse:

        def downloading(done: int, size: int) -> None:
            is_whole = done >= size > 0
            stage = "Preparing the model" if is_whole else f"Downloading {size / 1e6:,.0f} MB"
            stages.tell(stage, *((0, 0) if is_whole or not size else (done, size)))

        stages.begin("Preparing the model")
        model = store.prepared(None, warehouse.status().model, downloading)
        warehouse.use_model(model, stages.writing(warehouse, "Indexing the library by meaning"))
        return Outcome({"model": warehouse.status().model})


def compact(stages: Stages, root: Root, files: Files) -> Outcome:
    """It waits a while for readers, the server among them, to let go of the old files."""
    with api.open(root, wait=_WAIT) as warehouse:
        stages.writing(warehouse, "Rewriting the library’s files")
        for _ in range(_SWEEPS):
            if not (done := warehouse.compact(jobs=1)).pinned_files:
                break
            time.sleep(1)
        return Outcome(plain(done))


def clusters(stages: Stages, root: Root, files: Files, sight: Sight, **options: Any) -> Outcome:
    with api.open(root) as whole, sight.library(whole) as warehouse:
        places = warehouse.clusters(jobs=1, progress=stages.begin("Comparing"), **options)
        bylines = warehouse.bylines({one.name for one in places})
    counts = {"clusters": places[-1].cluster if places else 0, "places": len(places)}
    traces = [Trace(name, byline, None, name) for name, byline in bylines.items()]
    return Outcome(counts, page=clusters_page(places), places=places, traces=traces)


def clusters_page(places: list[api.ClusterPlace]) -> str:
    return reports.clusters_report(places, app="../").html


def attribute(
    stages: Stages,
    root: Root,
    files: Files,
    sight: Sight,
    claimed: str | None,
    ocr: bool | None = False,
) -> Outcome:
    with (
        api.open(root) as whole,
        sight.library(whole) as warehouse,
        reports.Authors(warehouse) as authors,
    ):
        queries, unread, erased = read_to_keep(warehouse, files, stages, ocr)
        if not queries and erased:
            raise api.InputError("Nothing could be judged", f"a file {_ERASED}")
        answers, progress = [], stages.begin("Comparing the styles")
        for answer in authors.attribute_many(queries, claimed=claimed, jobs=1):
            answers.append(answer)
            progress(len(answers), len(queries))
        counts = Counter(answer.claim or "unclaimed" for answer in answers)
        failures = [plain(Failure(one.name, in_words(one.cause))) for one in unread]
        result = {"claims": dict(counts), "failures": failures} | _if_any(erased)
        # The page may name any author of the library.
        known = warehouse.sql("SELECT name FROM documents WHERE author IS NOT NULL").fetchall()
        bylines = warehouse.bylines(name for (name,) in known)
        traces = [Trace(name, byline, None, name) for name, byline in bylines.items()]
        traces += [*map(trace_of, queries), *map(trace_of, unread)]
        return Outcome(result, page=authors.report(answers).html, traces=traces)


TASKS: dict[str, Callable[..., Outcome]] = {
    task.__name__: task
    for task in (check, index, keep, remove, label, meaning, compact, clusters, attribute)
}


def run(caller: Caller, kind: str, root: Root, files: Files, options: dict[str, Any]) -> Outcome:
    withhold_names()
    try:
        return TASKS[kind](Stages(caller.tell), root, files, **options)
    except OSError as error:
        raise api.WarehouseError(cause_of(error)) from error


def read(files: Files, **options: Any) -> tuple[list[api.Document], list[api.InputError]]:
    return _parted(list(documents_in(files, **options)))


def _read_all(files: Files, stages: Stages, options: dict[str, Any], **more: Any) -> list[Read]:
    """How much an archive holds is not known before its end, so they are only counted."""
    found: list[Read] = []

    def pictures(done: int, total: int) -> None:
        if done < total:
            stages.tell("Reading the text in pictures", done, total)

    stages.begin("Reading")
    for one in documents_in(files, **reading_of(options, pictures), **more):
        found.append(one)
        stages.tell("Reading", len(found))
    return found


def read_to_keep(
    warehouse: api.Warehouse, files: Files, stages: Stages, ocr: bool | None
) -> tuple[list[api.Document], list[api.InputError], int]:
    """Without those of erased people, which are only counted."""
    found = _read_all(files, stages, {"ocr": ocr}, as_queries=True)
    others = [one for one in found if not is_erased(warehouse, one)]
    return *_parted(others), len(found) - len(others)


def is_erased(warehouse: api.Warehouse, read: Read) -> bool:
    trace = trace_of(read)
    return warehouse.searchers.manifest.erased.covers(trace.byline, trace.text)


def _parted(found: list[Read]) -> tuple[list[api.Document], list[api.InputError]]:
    unread = [one for one in found if isinstance(one, api.InputError)]
    return [one for one in found if isinstance(one, api.Document)], unread


def outcome_of(
    report: api.IndexReport, documents: list[api.Document], unread: Sequence[api.InputError] = ()
) -> Outcome:
    bylines = {one.name: one.byline for one in documents}
    warnings = [one._replace(message=without_flags(one.message)) for one in report.warnings]
    report = replace(report, warnings=warnings)
    told = [*((name, "unread", cause) for name, cause in report.failures), *report.warnings]
    problems = [Problem(*one, bylines.get(one[0], NOBODY)) for one in told]
    problems += map(_unread, unread)
    failures = [Failure(one.name, in_words(one.cause)) for one in unread]
    report = replace(report, failures=report.failures + failures)
    counts = {name: plain(getattr(report, name)) for name in _COUNTS}
    counts["unchanged"] += len(report.repeated)
    traces = [Trace(one.name, one.byline, None, one.name) for one in problems]
    tables = {name.partition("#")[0] for name in bylines}
    return Outcome(counts, problems=problems, names=[*bylines, *tables], traces=traces)
