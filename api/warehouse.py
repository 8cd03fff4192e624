"""The warehouse, as a Python program uses it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from copy import copy
from datetime import date
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, Self, Unpack

import pyarrow.compute as pc

from ..core.byline import Byline
from ..core.errors import ErasureError, InputError, UsageError, WarehouseError
from ..core.executors import Workers
from ..core.imprint import Imprint
from ..core.scratch import Scratch
from ..indexer import editing, merging, migration, repairing, run
from ..indexer.batching import Budget
from ..indexer.document import Document
from ..indexer.extras import ExtraOptions
from ..indexer.files import StrPath, absolute, storable
from ..indexer.labels import Labels
from ..indexer.planning.file_plan import FileOptions, FilePlan
from ..indexer.planning.listing import Listing
from ..indexer.planning.report import Failure, IndexReport
from ..indexer.planning.row_plan import Mirror, RowPlan
from ..indexer.reading import ReadOptions, read_files
from ..indexer.reading.options import Progress
from ..indexer.reading.rows import Rows, given_documents
from ..indexer.status import Compaction, Status, pinned_note
from ..queries.corpus.clusters.results import ClusterPlace
from ..queries.corpus.duplicates.results import Duplicate
from ..queries.corpus.pairs.results import Pairing
from ..queries.engine.macros import call
from ..queries.engine.snapshots import SearcherManager, SearcherView
from ..queries.engine.work import Work
from ..queries.reuse.passages.results import Finding
from ..queries.reuse.places.results import Candidate, Parallel
from ..queries.reuse.quotations.results import Quotation
from ..warehouse import writer
from ..warehouse.contents import Contents
from ..warehouse.erasure import Erased
from ..warehouse.integrity import Damage, inspect_history, scrub
from ..warehouse.manifest import Extras
from ..warehouse.merge_policy import MergePolicy
from ..warehouse.schema import doc_id
from ..warehouse.snapshot import Snapshot
from ..warehouse.storage import Root
from . import erasure
from .doubts import with_doubts
from .erasure import ErasureRecord, ErasureReport
from .filtering import each_filtered
from .options import (
    CheckOptions,
    Detection,
    Filters,
    Query,
    Selection,
    SourcesOptions,
    as_document,
    as_documents,
    extra_options,
    in_batches,
    parted,
    several,
)

# Only queries need DuckDB and numba, so what imports those is imported where it is used.
if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from ..queries.engine.console import Console
    from ..queries.engine.searcher import Searcher
    from .peers import Peers
    from .searching import Scope


class _Group(NamedTuple):
    peers: "Peers"
    searcher: "Searcher"  # of the warehouse and of them


class Warehouse:
    """Queries share one snapshot, until `refresh` or a write of its own moves on to the next.

    A query that has begun keeps its snapshot to its end.
    """

    def __init__(
        self,
        root: Root,
        wait: float = 0,
        scheduler: str | None = None,
        memory_limit: int | None = None,
    ) -> None:
        self.root, self.wait = root, wait
        self.scheduler, self.memory_limit = scheduler, memory_limit
        self.policy = MergePolicy()
        self.description = f"the warehouse {root}"  # how findings say what was searched
        self.searchers = SearcherManager(root, scheduler)
        self._opened: Console | None = None
        self._opening = Lock()

    def index(
        self,
        *paths: StrPath,
        prefix: str | None = None,
        prune: bool = False,
        ignore: Sequence[str] = (),
        labels: Labels | None = None,
        language: str | None = None,
        text_column: str | Sequence[str] | None = None,
        id_column: str | None = None,
        version_column: str | None = None,
        deleted_column: str | None = None,
        ocr: bool | Progress = False,
        zip_encoding: str | None = None,
        replace: bool = False,
        accept_loss: bool = False,
        restore: Sequence[str] = (),
        meaning: bool | None = None,
        model: StrPath | None = None,
        noisy: bool | None = None,
        dry_run: bool = False,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Add the new and changed documents in some files and folders."""
        reading = ReadOptions(
            *(language, text_column, id_column, several(ignore), prefix or None, ocr, zip_encoding),
            version_column=version_column,
            deleted_column=deleted_column,
        )
        plan = partial(
            FilePlan, paths, reading, labels or Labels(), FileOptions(prune, replace, accept_loss)
        )
        report = self._run(
            plan, ExtraOptions(meaning, model, noisy), dry_run, jobs, progress, restore
        )
        # Nobody may be reading this warehouse, so the nightly run is where damage must show.
        if not dry_run:
            with Snapshot(self.root) as snapshot:
                scrub(snapshot.contents, date.today().toordinal())
        return report

    def add(
        self,
        rows: Rows,
        *,
        prefix: str | None = None,
        labels: Labels | None = None,
        keep_labels: bool = False,
        prune: bool = False,
        accept_loss: bool = False,
        restore: Sequence[str] = (),
        language: str | None = None,
        text_column: str | Sequence[str] | None = None,
        id_column: str | None = None,
        version_column: str | None = None,
        deleted_column: str | None = None,
        meaning: bool | None = None,
        model: StrPath | None = None,
        noisy: bool | None = None,
        dry_run: bool = False,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """The same from memory: Documents, dicts, an Arrow table or a data frame.

        With `prune` the rows are a whole table, and the documents that it has lost are dropped.
        `progress` is told the characters that are stored, and 0 for a total that nobody knows.
        """
        reading = ReadOptions(
            *(language, text_column, id_column),
            prefix=prefix or None,
            version_column=version_column,
            deleted_column=deleted_column,
        )
        if prune and not prefix:
            raise UsageError("`prune` needs a `prefix`, to tell the table's documents from others.")
        documents = given_documents(rows, reading)
        mirror = Mirror(prefix, accept_loss) if prefix and prune else None
        plan = partial(RowPlan, documents, labels or Labels(), keep_labels, mirror)
        return self._run(
            plan, ExtraOptions(meaning, model, noisy), dry_run, jobs, progress, restore
        )

    def remove(
        self, *names: StrPath, author: str | Sequence[str] = (), dry_run: bool = False
    ) -> IndexReport:
        """Drop documents, each given by its name or by a folder, archive or collection.

        Each author is passed to `erase`, and one whom that refuses is among the failures.
        """
        report, targets = IndexReport(), [os.fspath(name) for name in names]
        if dry_run:
            with self._reading() as contents:
                report = editing.remove(Listing(contents, contents.manifest.erased), targets)
        elif names or not author:
            with self._writing() as current:
                listing = Listing(current.contents, current.manifest.erased)
                report = editing.remove(listing, targets)
                current.amend(listing.removals, listing.updates, listing.tombstones)
                report.commit = current.manifest.number
        for person in several(author):
            try:
                erased = self.erase(person, dry_run=dry_run)
            except ErasureError as refusal:
                report.failures.append(Failure(person, str(refusal)))
                continue
            report.actions = sorted({*report.actions, *(("remove", n) for n in erased.documents)})
            report.removed = len(report.actions)
            if erased.pinned_files:
                report.notes.append(pinned_note(self.root, erased.pinned_files))
        return report

    def erase(self, author: str, *, dry_run: bool = False, unknown: bool = False) -> ErasureReport:
        """Erase a person from the disk and from a server's checks, and keep them out from now on.

        A name that is several people's is refused, and so is nobody's, unless `unknown` is set.
        """
        # First with no lock, since a refusal must not so much as migrate the warehouse.
        with self._reading() as contents:
            request = erasure.Request(contents, author, unknown)
        if dry_run:
            return request.report
        with self._writing() as current:
            if current.manifest != contents.manifest:
                request = erasure.Request(current.contents, author, unknown)
            report = request.carry_out(current, self._workers())
            self.refresh()
            report.pinned_files = erasure.swept(current)
        return report

    def purge(self, names: Sequence[str]) -> int:
        """For the package's own modules: erase documents as `erase` does, but keep nobody out.

        It gives the number of old files that a reader still holds.
        """
        with self._writing() as current:
            erasure.purge(current, names, self._workers())
            self.refresh()
            return erasure.swept(current)

    def erasures(self, author: str | None = None) -> list[ErasureRecord]:
        """Those of everyone, or of one name."""
        with Snapshot(self.root) as snapshot:
            erased = snapshot.manifest.erased
            return erasure.records(snapshot, erased if author is None else erased.known_as(author))

    def lift(self, author: str) -> list[ErasureRecord]:
        """Let an erased person's work in again. `author` may also be an erasure's id."""
        with self._writing() as current:
            if not (found := erasure.lifted(current.manifest.erased, author)):
                raise ErasureError(f"Nobody was erased under the name or id {author}.")
            current.set_erased(partial(Erased.without, ids=[one.id for one in found]))
        with Snapshot(self.root) as snapshot:
            return erasure.records(snapshot, found)

    def label(self, name: str, *, author: str | None, metadata: Mapping[str, str]) -> None:
        """Replace a document's author and metadata."""
        with self._writing() as current:
            editing.label(current, [name], lambda *_: (author, metadata))

    def relabel(self, names: Iterable[str], change: editing.Relabelling) -> None:
        """For the package's own modules: the same for many, in one commit."""
        with self._writing() as current:
            editing.label(current, names, change)

    def use_model(self, model: str, progress: Progress) -> None:
        """Likewise: turn meaning on with a model that is prepared, and tell of the words done."""
        with self._writing() as current:
            extras = Extras(model, current.manifest.extras.noisy)
            merging.set_extras(current, extras, self._workers(), progress)

    def compact(self, jobs: int | None = None) -> Compaction:
        """Merge small segments, and erase every trace of the removed documents.

        With a `memory_limit` that leaves room for it, full segments merge too.
        """
        return self._compact(self._budget(jobs).for_cold_segments())

    def status(self) -> Status:
        return Status.of(self.root)

    def common_folder(self) -> str | None:
        """The deepest folder that holds every document that is named by its path."""
        with self.searchers.acquire() as searcher:
            names = searcher.column("name")
        paths = names.filter(pc.match_substring_regex(names, r"^(/|\\\\|\w:\\)"))
        first, last = pc.min_max(paths).as_py().values()
        return str(Path(os.path.commonprefix([first, last]) + "_").parent) if first else None

    def bylines(self, names: Iterable[str]) -> dict[str, Byline]:
        """For the package's own modules: who wrote some stored documents."""
        with self.searchers.acquire() as searcher:
            return {one.name: one.byline for one in searcher.narrowed(list(map(doc_id, names)))}

    def imprints(self, names: Iterable[str]) -> dict[str, Imprint]:
        """Likewise: their titles, addresses and dates."""
        with self.searchers.acquire() as searcher:
            return {one.name: one.imprint for one in searcher.narrowed(list(map(doc_id, names)))}

    def verify(self, jobs: int | None = None) -> list[Damage]:
        """Hold every file to its checksum. An empty list means that every byte is sound."""
        if fault := writer.manifest_fault(self.root):
            return [Damage.of_manifest(fault)]
        with Snapshot(self.root) as snapshot:
            return repairing.damages(snapshot.segments, jobs) + inspect_history(snapshot.contents)

    def repair(self, *, accept_loss: bool = False, jobs: int | None = None) -> list[Damage]:
        """Rebuild a damaged manifest from the segments, and those from their texts or files.

        A segment that would lose texts or labels stays as it is, unless `accept_loss` is set.
        """
        fault = writer.recover(self.root, self.wait, accept_loss)
        # A damaged list of documents could not be migrated.
        with self._writing(migrate=False, thorough=True) as current:
            found = repairing.repair(current, accept_loss, jobs)
        return [Damage.of_manifest(fault), *found] if fault else found

    def sources(
        self,
        query: Query,
        k: int = 10,
        **options: Unpack[SourcesOptions],
    ) -> list[Candidate]:
        """The documents that a text is most likely to have drawn on, best first."""
        selection, ranking = parted(options)
        with self._scope(selection) as scope:
            return scope.sources([as_document(query, "query")], k, ranking)[0]

    def sources_many(
        self,
        queries: Iterable[Query],
        k: int = 10,
        *,
        filters: Filters | None = None,
        jobs: int | None = None,
        **options: Unpack[SourcesOptions],
    ) -> Iterator[list[Candidate]]:
        selection, ranking = parted(options)
        with self._scope(selection) as scope:
            yield from each_filtered(
                lambda within, some: within.sources(some, k, ranking),
                *(scope, as_documents(queries), filters, jobs, bool(self.scheduler)),
            )

    def parallels(
        self, query: Query, k: int = 10, *, unit: str = "auto", **selection: Unpack[Selection]
    ) -> list[Parallel]:
        """For each sentence or line of a text, the k places that come closest."""
        with self._scope(selection) as scope:
            return scope.parallels([as_document(query, "query")], k, unit)[0]

    def parallels_many(
        self,
        queries: Iterable[Query],
        k: int = 10,
        *,
        unit: str = "auto",
        jobs: int | None = None,
        **selection: Unpack[Selection],
    ) -> Iterator[list[Parallel]]:
        with self._scope(selection) as scope:
            work = partial(scope.parallels, k=k, unit=unit)
            yield from in_batches(work, as_documents(queries), jobs, bool(self.scheduler))

    def quotations(self, query: Query, **selection: Unpack[Selection]) -> list[Quotation]:
        """Each quotation of a text: where it stands in the warehouse, and what was altered."""
        with self._scope(selection) as scope:
            return scope.quotations([as_document(query, "query")])[0]

    def quotations_many(
        self, queries: Iterable[Query], *, jobs: int | None = None, **selection: Unpack[Selection]
    ) -> Iterator[list[Quotation]]:
        with self._scope(selection) as scope:
            documents = as_documents(queries)
            yield from in_batches(scope.quotations, documents, jobs, bool(self.scheduler))

    def check(self, query: Query, **options: Unpack[CheckOptions]) -> Finding:
        """The passages of a text that come from the warehouse's documents."""
        selection, detection = parted(options)
        style = detection.pop("style", False)
        with self._scope(selection) as scope:
            return scope.check([as_document(query, "query")], detection, style)[0]

    def check_many(
        self,
        queries: Iterable[Query],
        *,
        peers: bool = False,
        filters: Filters | None = None,
        jobs: int | None = None,
        progress: Callable[[int], None] | None = None,
        **options: Unpack[CheckOptions],
    ) -> Iterator[Finding]:
        """A finding per query, in order. With `peers`, each is also held against the others."""
        selection, detection = parted(options)
        documents, style = as_documents(queries), detection.pop("style", False)
        with ExitStack() as stack:
            group = stack.enter_context(self._peers(list(documents), options)) if peers else None
            scope = stack.enter_context(self._scope(selection, group))
            detection = scope.with_templates(detection) if group else detection
            asked = group.peers.documents if group else documents
            findings = each_filtered(
                lambda within, some: within.check(some, detection, style),
                *(scope, asked, filters, jobs, bool(self.scheduler)),
            )
            findings = map(group.peers.told, findings) if group else findings
            yield from with_doubts(_counted(findings, progress), peers)

    def pairs(
        self,
        *,
        min_words: int = 10,
        template: str | None = None,
        keep_references: bool = False,
        where: str | None = None,
        filter: Mapping[str, Any] | None = None,
        exclude: Sequence[str] = (),
        meaning: bool | None = None,
        model: StrPath | None = None,
        noisy: bool | None = None,
        min_share: float = 0,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Pairing:
        """Every pair of documents that share text, and the clusters that they form."""
        from .pairing import pairs

        options = Detection(min_words=min_words, template=template, keep_references=keep_references)
        options |= {"meaning": meaning, "model": model, "noisy": noisy}
        with self._scope({"where": where, "filter": filter, "exclude": exclude}) as scope:
            return pairs(scope, options, min_share, Work(jobs, self.scheduler, progress))

    def clusters(
        self,
        *,
        min_words: int = 10,
        date: str | None = None,
        where: str | None = None,
        filter: Mapping[str, Any] | None = None,
        exclude: Sequence[str] = (),
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> list[ClusterPlace]:
        """Every place of every shared passage, cluster by cluster. `date` is a metadata key."""
        with self._scope({"where": where, "filter": filter, "exclude": exclude}) as scope:
            work = Work(jobs, self.scheduler, progress)
            rows = call("passage_clusters", scope.selected, work, min_words=min_words, date=date)
        return [ClusterPlace(**row) for row in rows]

    def dedup(
        self,
        threshold: float = 0.8,
        *,
        date: str | None = None,
        loose: bool = False,
        against: Iterable[Query] | None = None,
        min_words: int = 13,
        where: str | None = None,
        filter: Mapping[str, Any] | None = None,
        exclude: Sequence[str] = (),
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> list[Duplicate]:
        """For each document, whether a kept one holds that share of it. Nothing is removed.

        `against` a benchmark, it is whether the document has `min_words` in a row of that instead.
        """
        from .contamination import contaminated

        with self._scope({"where": where, "filter": filter, "exclude": exclude}) as scope:
            work = Work(jobs, self.scheduler, progress)
            if against is not None:
                return contaminated(scope.selected, work, list(as_documents(against)), min_words)
            given = {"threshold": float(threshold), "date": date, "loose": loose}
            rows = call("duplicates", scope.selected, work, **given)
        return [Duplicate(**row) for row in rows]

    @contextmanager
    def cleaned(
        self, found: Iterable[Duplicate], *, cut_repeats: int | None = None, date: str | None = None
    ) -> Iterator["pa.RecordBatchReader"]:
        """The documents that `dedup` keeps, with their metadata, a batch at a time.

        A run of `cut_repeats` words stays only in the first of them that has it.
        """
        from ..queries.corpus.duplicates.cleaning import cleaned

        with self.searchers.acquire() as searcher:
            kept = searcher.narrowed([one.doc_id for one in found if one.keep])
            yield cleaned(kept, cut_repeats, date)

    def sql(
        self, query: str, params: Mapping[str, Any] | Sequence[Any] | None = None
    ) -> "duckdb.DuckDBPyRelation":
        """Run SQL over the views and macros. A statement without a result gives None."""
        return self._console().sql(query, params, Work(None, self.scheduler))

    def stream(
        self,
        query: str,
        params: Mapping[str, Any] | Sequence[Any] | None = None,
        *,
        progress: Progress | None = None,
    ) -> AbstractContextManager["pa.RecordBatchReader | None"]:
        """The same a batch of rows at a time, with failures on the way as echoline's own errors."""
        return self._console().stream(query, params, Work(None, self.scheduler, progress))

    def statements(self, script: str) -> list["duckdb.Statement"]:
        """The statements of a script, each with its `query`, `type` and `named_parameters`."""
        return self._console().statements(script)

    def export_views(self) -> str:
        """A script that gives any DuckDB the views that need no kernel, as of this snapshot."""
        if merging.is_stale((manifest := self.searchers.manifest).totals, manifest.extras):
            # Its queries read temporary files, which no other program could rely on.
            raise UsageError("Another version indexed these texts. Run `echoline compact` first.")
        return self._console().plain_views()

    def refresh(self) -> None:
        """Move on to the latest commit, which may be another process's."""
        if self.searchers.advance() and (console := self._opened):
            console.follow()

    def follow(self) -> bool:
        """Refresh if there is a later commit, which is cheap to ask often. Say if there was."""
        if is_behind := self.searchers.is_behind():
            self.refresh()
        return is_behind

    def close(self) -> None:
        self.searchers.release()
        console, self._opened = self._opened, None
        if console:
            console.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def select(self, searcher: "Searcher", where: str) -> "Searcher":
        """For the package's own modules: the documents that meet a SQL condition."""
        return self._console().select(searcher, where)

    def through(self, view: Callable[["Searcher"], "Searcher"]) -> Self:
        """Likewise: its queries see each snapshot as `view` makes it. It needs no closing."""
        other = copy(self)
        other.searchers, other._opened = SearcherView(self.searchers, view), None
        return other

    def _console(self) -> "Console":
        from ..queries.engine.console import Console

        with self._opening:
            self._opened = self._opened or Console(self.root, self.searchers, self.memory_limit)
            return self._opened

    @contextmanager
    def _peers(self, queries: list[Document], options: CheckOptions) -> Iterator["_Group"]:
        """They go into a warehouse of their own, whose segments are searched beside these."""
        from .peers import Peers

        with self.searchers.acquire() as searcher, temporary() as others:
            asked = extra_options(options)
            # With no document stored, the peers are all that needs the indexes asked for.
            extras = (asked.for_search if searcher.documents else asked.for_index)(searcher.extras)
            with others._writing() as current:
                current.commit(extras=extras)
            peers = Peers.of(searcher, queries, options.get("trust_author", True))
            add_all(others, peers.documents)
            with others.searchers.acquire() as theirs:
                yield _Group(peers, searcher.narrowed(excluding=peers.stored).with_peers(theirs))

    @contextmanager
    def _scope(self, selection: Selection, group: "_Group | None" = None) -> Iterator["Scope"]:
        from .searching import Scope

        if group:
            others = "the other queries" if len(group.peers.documents) > 1 else ""
            description = " and ".join(filter(None, (self.description, others))) or "nothing"
            yield Scope(group.searcher, description, self.select, **selection)
        else:
            with self.searchers.acquire() as searcher:
                yield Scope(searcher, self.description, self.select, **selection)

    def _workers(self) -> Workers:
        return self.scheduler or self._budget(None).jobs

    def _budget(self, jobs: int | None) -> Budget:
        return Budget.within(self.memory_limit, self.policy, jobs)

    def _compact(self, budget: Budget) -> Compaction:
        policy, workers = budget.beside(0), self.scheduler or budget.jobs
        with self._writing(thorough=True) as current:
            before = current.manifest.totals.segments
            while not merging.merge(
                current, policy.thorough([one.entry for one in current.segments]), workers
            ):
                pass  # another writer has changed the segments
            current.compact_history()
            self.refresh()
            return Compaction(before, current.manifest.totals.segments, current.sweep(True))

    def _run(
        self,
        plan: run.Planner,
        extra_options: ExtraOptions,
        dry_run: bool,
        jobs: int | None,
        progress: Progress | None = None,
        restore: Sequence[str] = (),
    ) -> IndexReport:
        def restored(erased: Erased) -> Erased:
            names = (name.strip() for label in several(restore) for name in label.split(";"))
            return erased.without(one.id for name in names for one in erasure.lifted(erased, name))

        # A document is named as it is stored, or by a path from here.
        named = [n for one in several(restore) for n in (one.rstrip("/"), storable(absolute(one)))]
        if dry_run:
            with self._reading() as contents:
                listing = Listing(contents, restored(contents.manifest.erased))
                listing.restore(named)
                return plan(listing, partial(read_files, jobs=jobs)).dry_run()
        budget = self._budget(jobs)
        with self._writing() as current:
            current.set_erased(restored)
            extras = extra_options.for_index(current.manifest.extras)
            merging.set_extras(current, extras, self.scheduler or budget.jobs)
            return run.index(current, plan, budget, self.scheduler, progress, named)

    @contextmanager
    def _reading(self) -> Iterator[Contents]:
        with Snapshot(self.root) as snapshot:
            migration.upgrade(snapshot.contents)
            yield snapshot.contents

    @contextmanager
    def _writing(self, migrate: bool = True, thorough: bool = False) -> Iterator[writer.Writer]:
        with writer.writing(self.root, self.wait, thorough) as current:
            try:
                if migrate:
                    migration.migrate(current)
                    erasure.finish(current, self._workers())
                else:
                    migration.upgrade(current.contents, skips_damage=True)
                yield current
            finally:
                # Before the writer's last sweep, which can then erase the old snapshot's files.
                with suppress(WarehouseError):
                    self.refresh()


@contextmanager
def temporary(
    description: str = "a temporary warehouse", scheduler: str | None = None
) -> Iterator[Warehouse]:
    """An empty warehouse that is erased afterwards. Findings name it by its description."""
    with Scratch() as folder:
        writer.create(root := folder / "warehouse")
        with Warehouse(root, scheduler=scheduler) as warehouse:
            warehouse.description = description
            yield warehouse


def _counted(
    findings: Iterable[Finding], progress: Callable[[int], None] | None
) -> Iterator[Finding]:
    for done, finding in enumerate(findings, 1):
        if progress:
            progress(done)
        yield finding


def add_all(warehouse: Warehouse, documents: Iterable[Document]) -> None:
    """For documents without which an answer would be wrong."""
    for failure in warehouse.add(documents).failures:
        raise InputError(*failure)
