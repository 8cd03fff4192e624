"""The warehouse, as a Python program uses it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, Unpack

import pyarrow.compute as pc

from ..core.errors import WarehouseError
from ..core.executors import map_in_order
from ..indexer import maintenance, run
from ..indexer.document import Document
from ..indexer.files import StrPath
from ..indexer.labels import Labels
from ..indexer.memory import Budget
from ..indexer.planning.listing import IndexReport
from ..indexer.planning.plan import IndexOptions, Plan
from ..indexer.reading import ReadOptions
from ..warehouse import writer
from ..warehouse.integrity import Damage, inspect
from ..warehouse.merge_policy import MergePolicy
from ..warehouse.schema import doc_id
from ..warehouse.snapshot import Snapshot
from ..warehouse.storage import Root
from .options import (
    CheckOptions,
    Detection,
    Query,
    Selection,
    SourcesOptions,
    as_document,
    as_documents,
    parted,
)
from .results import Candidate, Finding, Pairing
from .status import Compaction, Status

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from ..queries.engine.session import Session
    from .reader import Reader
    from .searching import Search

_STREAMED_ROWS = 2048


class Warehouse:
    """Queries see one snapshot, from the first of them until `refresh` or a write of its own."""

    def __init__(
        self, root: Root, wait: float, scheduler: str | None, memory_limit: int | None
    ) -> None:
        self.root, self.wait = root, wait
        self.scheduler, self.memory_limit = scheduler, memory_limit
        self.policy = MergePolicy()
        self.description = f"the warehouse {root}"  # how findings say what was searched
        self._opened: Reader | None = None
        self._opening = Lock()

    def index(
        self,
        *paths: StrPath,
        prefix: str | None = None,
        prune: bool = False,
        ignore: Sequence[str] = (),
        labels: Labels | None = None,
        language: str | None = None,
        text_column: str | None = None,
        id_column: str | None = None,
        dry_run: bool = False,
        jobs: int | None = None,
        progress: run.Progress | None = None,
    ) -> IndexReport:
        """Add the new and changed documents in some files and folders."""
        globs = [ignore] if isinstance(ignore, str) else ignore
        reading = ReadOptions(language, text_column, id_column, globs, prefix or None)
        options = IndexOptions(reading, prune, labels or Labels())
        if dry_run:
            with Snapshot(self.root) as snapshot:
                return Plan(snapshot.segments, paths, options, jobs).dry_run()
        budget = Budget.within(self.memory_limit, self.policy, jobs)
        with self._writing() as current:
            return run.index(current, paths, options, budget, self.scheduler, progress)

    def remove(self, *names: StrPath) -> IndexReport:
        """Drop documents, each given by its name or by a folder, archive or collection."""
        with self._writing() as current:
            return maintenance.remove(current, [os.fspath(name) for name in names])

    def compact(self, jobs: int | None = None) -> Compaction:
        """Merge small segments, and erase every trace of the removed documents."""
        budget = Budget.within(self.memory_limit, self.policy, jobs)
        policy, workers = budget.beside(0), self.scheduler or budget.jobs
        with self._writing() as current:
            before = len(current.segments)
            while not maintenance.merge(
                current, policy.thorough(current.manifest.segments), workers
            ):
                pass  # another writer has changed the segments
            return Compaction(before, len(current.segments), current.sweep())

    def status(self) -> Status:
        return Status.of(self.root)

    def common_folder(self) -> str | None:
        """The deepest folder that holds every document that is named by its path."""
        names = self.session.searcher.column("name")
        paths = names.filter(pc.match_substring_regex(names, r"^(/|\\\\|\w:\\)"))
        first, last = pc.min_max(paths).as_py().values()
        return str(Path(os.path.commonprefix([first, last]) + "_").parent) if first else None

    def verify(self, jobs: int | None = None) -> list[Damage]:
        """Hold every file to its checksum. An empty list means that every byte is sound."""
        with Snapshot(self.root) as snapshot:
            return list(filter(None, map_in_order(inspect, snapshot.segments, jobs)))

    def repair(self, *, accept_loss: bool = False, jobs: int | None = None) -> list[Damage]:
        """Rebuild damaged segments from their stored texts, and return what was found.

        One that would lose texts or labels stays as it is, unless `accept_loss` is set.
        """
        with self._writing() as current:
            return maintenance.repair(current, accept_loss, jobs)

    def sources(
        self,
        query: Query,
        k: int = 10,
        **options: Unpack[SourcesOptions],
    ) -> list[Candidate]:
        """The documents that a text is most likely to have drawn on, best first."""
        selection, ranking = parted(options)
        return self._search(selection).sources(as_document(query, "query"), k, ranking)

    def sources_many(
        self,
        queries: Iterable[Query],
        k: int = 10,
        *,
        jobs: int | None = None,
        **options: Unpack[SourcesOptions],
    ) -> Iterator[list[Candidate]]:
        selection, ranking = parted(options)
        search = self._search(selection)
        return map_in_order(
            lambda query: search.sources(query, k, ranking),
            as_documents(queries),
            self.scheduler or jobs,
            backlog=8,
        )

    def check(self, query: Query, **options: Unpack[CheckOptions]) -> Finding:
        """The passages of a text that come from the warehouse's documents."""
        selection, detection = parted(options)
        return self._search(selection).check(as_document(query, "query"), detection)

    def check_many(
        self,
        queries: Iterable[Query],
        *,
        peers: bool = False,
        jobs: int | None = None,
        **options: Unpack[CheckOptions],
    ) -> Iterator[Finding]:
        """A finding per query, in order. With `peers`, each is also held against the others."""
        from .searching import Search

        selection, detection = parted(options)
        documents: Iterable[Document] = as_documents(queries)
        with ExitStack() as stack:
            if peers:
                documents = list(map(self._search({}).with_author, documents))
                session = stack.enter_context(self._reader().with_peers(documents))
                described = " and ".join(filter(None, [self.description, "the other queries"]))
                ids = {doc_id(document.name) for document in documents}
                search = Search(session, described, ids, **selection)
            else:
                search = self._search(selection)
            yield from map_in_order(
                lambda q: search.check(q, detection), documents, self.scheduler or jobs, backlog=8
            )

    def pairs(
        self,
        *,
        min_words: int = 10,
        template: str | None = None,
        keep_references: bool = False,
        where: str | None = None,
        exclude: Sequence[str] = (),
        jobs: int | None = None,
    ) -> Pairing:
        """Every pair of documents that share text, and the clusters that they form."""
        options = Detection(min_words=min_words, template=template, keep_references=keep_references)
        return self._search({"where": where, "exclude": exclude}).pairs(
            options, jobs, self.scheduler
        )

    def sql(
        self, query: str, params: Mapping[str, Any] | Sequence[Any] | None = None
    ) -> "duckdb.DuckDBPyRelation":
        """Run SQL over the views and macros. A statement without a result gives None."""
        from ..queries.engine.catalogue import describe
        from ..queries.engine.guard import refuse_writes_into

        refuse_writes_into(
            self.root, query, params.values() if isinstance(params, Mapping) else params or ()
        )
        session = self.session
        with session.translate_errors():
            describe(session)
            return session.connection.sql(query, params=params)

    @contextmanager
    def stream(
        self, query: str, params: Mapping[str, Any] | Sequence[Any] | None = None
    ) -> Iterator["pa.RecordBatchReader | None"]:
        """The same a batch of rows at a time, with failures on the way as echoline's own errors."""
        relation = self.sql(query, params)
        with self.session.translate_errors():
            if relation is None:
                yield None
                return
            # DuckDB starts no query on a connection that still has a result open.
            with closing(relation.to_arrow_reader(_STREAMED_ROWS)) as batches:
                yield batches

    def statements(self, script: str) -> list["duckdb.Statement"]:
        """The statements of a script, each with its `query`, `type` and `named_parameters`."""
        with self.session.translate_errors():
            return self.session.connection.extract_statements(script)

    def export_views(self) -> str:
        """A script that gives any DuckDB the views that need no kernel, as of this snapshot."""
        from ..queries.engine.catalogue import plain_views

        return plain_views(self.session)

    def refresh(self) -> None:
        """Move on to the latest commit, which may be another process's."""
        if self._opened:
            self._opened.release()
            self._reader()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
            self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def session(self) -> "Session":
        """For the package's own modules: the session in which they run their macros."""
        return self._reader().session

    def _reader(self) -> "Reader":
        # Only queries need DuckDB and numba.
        from .reader import Reader

        with self._opening:
            self._opened = self._opened or Reader(self.root, self.memory_limit)
            self._opened.pin()
            return self._opened

    def _search(self, selection: Selection) -> "Search":
        from .searching import Search

        return Search(self.session, self.description, **selection)

    @contextmanager
    def _writing(self) -> Iterator[writer.Writer]:
        with writer.writing(self.root, self.wait) as current:
            if self._opened:
                self._opened.release()
            try:
                yield current
            finally:
                # A relation made earlier must see the new commit, and not an empty warehouse.
                with suppress(WarehouseError):
                    self.refresh()
