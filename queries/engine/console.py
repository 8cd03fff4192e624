"""Where users' own SQL runs: a session with every view and macro, which keeps their tables."""

import os
import time
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from threading import RLock, get_ident
from typing import Any

import duckdb
import pyarrow as pa

from ... import sql
from ...core.errors import SqlError, UsageError
from ...core.scratch import Scratch
from ...warehouse.storage import Root, storage
from . import catalogue
from .searcher import Searcher
from .session import INHERITED, Session, keep_for_good
from .snapshots import SearcherManager
from .statements import is_fixed, refuse_writes_into
from .udf import CONTEXTS, Function, translate_errors
from .work import Work

Params = Mapping[str, Any] | Sequence[Any] | None

_STREAMED_ROWS = 2048
_GRACE_SECONDS = 0.2
_KEPT_SELECTIONS = 64


class Console:
    """A relation runs when it is fetched, so the connection itself holds a snapshot.

    A forked child starts a session of its own, without its parent's tables.
    """

    def __init__(self, root: Root, searchers: SearcherManager, memory_limit: int | None) -> None:
        self._root, self._searchers, self._memory_limit = root, searchers, memory_limit
        self._locks: dict[int, RLock] = {}
        self._statements = 0
        self._start()

    @property
    def _lock(self) -> RLock:
        """One for each process, since a child may be forked while another thread holds it."""
        return self._locks.setdefault(os.getpid(), RLock())

    @property
    def _is_inherited(self) -> bool:
        return self._process != os.getpid()

    def _start(self) -> None:
        spill, memory_limit = Scratch(), self._memory_limit
        # DuckDB spills past its half. The other is for the libraries and the kernels.
        limit = {"memory_limit": f"{memory_limit // 2}B"} if memory_limit else {}
        self._session = Session(spill.path / "spill", **limit)
        self._session.register(Function("_move_on", _move_on, bool, is_volatile=True))
        self._session.load(*sql.SCRIPTS)
        self._connection, self._context = self._session.connect()
        if remote := storage(self._root).filesystem:
            self._connection.register_filesystem(remote)
        self._held, self._used = ExitStack(), 0.0
        self._thread: int | None = None  # the last to run a statement
        # A query that outlasts `close` keeps the connection alive, and so all that it needs.
        self._release = weakref.finalize(self._connection, _end, self._held, spill, self._session)
        self._process = os.getpid()

    def _restart_if_inherited(self) -> None:
        if self._is_inherited:
            with self._lock:
                if self._is_inherited:
                    self._release()
                    self._start()

    def sql(self, query: str, params: Params, work: Work) -> duckdb.DuckDBPyRelation:
        given = params.values() if isinstance(params, Mapping) else params or ()
        refuse_writes_into(self._root, query, given)
        self._restart_if_inherited()
        with self._lock, translate_errors():
            self._context.work = work
            self._statements += 1  # each may change what a condition means
            return self._current().sql(query, params=params)

    @contextmanager
    def stream(
        self, query: str, params: Params, work: Work
    ) -> Iterator[pa.RecordBatchReader | None]:
        relation = self.sql(query, params, work)
        with translate_errors():
            if relation is None:
                yield None
                return
            process, batches = os.getpid(), relation.to_arrow_reader(_STREAMED_ROWS)
            try:
                yield pa.RecordBatchReader.from_batches(batches.schema, _only_in(process, batches))
            finally:
                # DuckDB starts no query on a connection that still has a result open.
                if process == os.getpid():
                    batches.close()
                else:
                    keep_for_good(batches)

    def statements(self, script: str) -> list[duckdb.Statement]:
        self._restart_if_inherited()
        with translate_errors():
            return self._connection.extract_statements(script)

    def plain_views(self) -> str:
        self._restart_if_inherited()
        with self._lock, translate_errors():
            return catalogue.plain_views(self._current())

    def follow(self) -> None:
        """Move on to the current snapshot, unless a query is running."""
        if self._is_inherited:
            self._release()
            return
        # Another thread may be about to fetch its relation, and would find the connection busy.
        if self._thread not in (None, get_ident()):
            time.sleep(max(0, self._used + _GRACE_SECONDS - time.monotonic()))
        with self._lock, ExitStack() as stack:
            searcher = self._context.next_searcher = stack.enter_context(self._searchers.acquire())
            if self._thread and searcher is not self._context.searcher:
                # As a statement, the change cannot fall into the middle of another.
                with suppress(duckdb.ResourceInUseException, duckdb.TransactionException):
                    self._connection.execute("SELECT _move_on(_searcher())").fetchall()
                    self._held.close()
                    self._held.push(stack.pop_all())

    def select(self, searcher: Searcher, where: str) -> Searcher:
        """The documents that meet a condition, and the peers. Any thread may ask."""
        kept, key = searcher.kept(_selections), (where, self._statements)
        if (selected := kept.get(key)) is None:
            selected = searcher.narrowed([*self._meeting(searcher, where), *searcher.peers])
            if is_fixed(where):
                if len(kept) >= _KEPT_SELECTIONS:
                    kept.clear()
                kept[key] = selected
        return selected

    def _meeting(self, searcher: Searcher, where: str) -> list[int]:
        self._restart_if_inherited()
        connection, context = self._session.connect()
        context.searcher = searcher
        # On lines of its own, a comment in the condition cannot swallow the bracket.
        query = f"SELECT doc_id FROM documents WHERE (\n{where}\n)"
        try:
            with closing(connection), translate_errors():
                rows: list[Any] = connection.execute(query).fetchall()
        except SqlError as error:
            cause = str(error).partition("\n")[0]
            raise UsageError(f"`where` is no condition on `documents`: {cause}") from error
        return [doc_id for (doc_id,) in rows]

    def close(self) -> None:
        with self._lock, suppress(duckdb.ResourceInUseException):
            self._thread = None
            if not self._is_inherited:
                self._connection.close()
            self._release()

    def _current(self) -> duckdb.DuckDBPyConnection:
        if self._thread is None:
            catalogue.describe(self._connection)  # a `where` need not pay for that
        self._thread, self._used = get_ident(), time.monotonic()
        self.follow()
        return self._connection


def _selections(_: Searcher) -> dict[tuple[str, int], Searcher]:
    return {}


def _only_in(process: int, batches: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    while process == os.getpid():
        if (batch := next(batches, None)) is None:
            return
        yield batch
    raise UsageError(INHERITED)


def _move_on(connection: int) -> bool:
    CONTEXTS[connection].searcher = CONTEXTS[connection].next_searcher
    CONTEXTS[connection].recent.clear()
    return True


def _end(held: ExitStack, spill: Scratch, session: Session) -> None:
    held.close()
    spill.close()
