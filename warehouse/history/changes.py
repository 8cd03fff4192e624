"""The change log: a row for each document that a commit added, changed, relabelled or removed.

A commit appends a part, and parts merge as a binary counter carries, so they stay few. A merge
compacts the log as Kafka does: of the old rows, only each live document's latest stays.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.byline import Byline
from ..erasure import Erasure, names_of
from ..manifest import History, LogPart
from ..schema import Table, digest, hand_in_of
from ..storage import Root
from . import files

RETENTION = timedelta(days=90)  # for which every row is kept

CHANGES = Table(
    "changes",
    pa.schema(
        {
            "commit": pa.int64(),
            "committed_at": pa.timestamp("us"),
            "name": pa.string(),
            "doc_id": pa.int64(),
            "change": pa.string(),
            # Digests of its authors' names and ids, by which an erasure finds what is long gone.
            "people": pa.list_(pa.string()),
        }
    ),
)
SUBJECT = ["name", "doc_id", "author", "hand_in"]  # the columns of `documents` that `of` needs


def of(change: str, documents: pa.Table) -> pa.Table:
    """Rows for some documents, which their commit has yet to date."""
    count = len(documents)
    people: list[list[str] | None] = [None] * count
    known: dict[Byline, list[str]] = {}
    is_signed = pc.or_(documents["author"].is_valid(), documents["hand_in"].is_valid())
    signed = documents.select(["author", "hand_in"]).filter(is_signed).to_pydict().values()
    for row, author, hand_in in zip(np.flatnonzero(is_signed).tolist(), *signed, strict=True):
        if (byline := Byline.of(author, hand_in_of(hand_in))) not in known:
            known[byline] = sorted(map(digest, {*byline.ids, *names_of(byline)}))
        people[row] = known[byline]
    undated = pa.nulls(count)
    columns = undated, undated, documents["name"], documents["doc_id"], pa.repeat(change, count)
    return pa.table([*columns, people], schema=CHANGES.schema)


def joined(tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([CHANGES.schema.empty_table(), *tables])


def read(root: Root, parts: Sequence[LogPart]) -> pa.Table:
    return joined(files.read(root, part.file).cast(CHANGES.schema) for part in parts)


def appended(root: Root, history: History, rows: pa.Table, commit: int, now: datetime) -> History:
    if not len(rows):
        return history
    dated = pa.repeat(commit, len(rows)), pa.repeat(pa.scalar(now, pa.timestamp("us")), len(rows))
    rows = pa.table([*dated, *rows.columns[2:]], schema=CHANGES.schema)
    kept, size = len(history.changes), len(rows)
    while kept and history.changes[kept - 1].rows < 2 * size:
        kept -= 1
        size += history.changes[kept].rows
    rows = joined([read(root, history.changes[kept:]), rows])
    return _with_tail(root, history, kept, *_compacted(rows, now, is_whole=not kept))


def compacted(root: Root, history: History, now: datetime) -> History:
    """With nothing that has outlived the retention."""
    every = read(root, history.changes)
    rows, horizon = _compacted(every, now, is_whole=True)
    return _with_tail(root, history, 0, rows, horizon) if len(rows) < len(every) else history


def without(
    root: Root, history: History, erasure: Erasure, live: np.ndarray
) -> tuple[History, pa.Table]:
    """With no row of any document that was ever this person's, unless it lives on as another's.

    And the rows to log instead: a removal with no name for each, so that readers drop their copies.
    """
    rows = read(root, history.changes)
    people = rows["people"].combine_chunks()
    keys = pa.array(erasure.ids | erasure.names, pa.string())
    is_theirs = np.zeros(len(rows), np.bool_)
    is_theirs[pc.list_parent_indices(people).filter(pc.is_in(people.flatten(), keys))] = True
    ids = rows["doc_id"].to_numpy()
    is_gone = ~np.isin(ids, live) & np.array(rows["name"].is_valid(), np.bool_)
    names = rows["name"].filter(is_gone).to_pylist()
    is_theirs[is_gone] |= np.array([digest(name) in erasure.documents for name in names], np.bool_)
    dropped = is_gone & np.isin(ids, ids[is_theirs])
    gone = np.unique(ids[dropped])
    blank = pa.nulls(len(gone))
    columns = [blank, blank, blank, gone, pa.repeat("removed", len(gone)), blank]
    purged = _with_tail(root, history, 0, rows.filter(~dropped), 0) if len(gone) else history
    return purged, pa.table(columns, schema=CHANGES.schema)


def missing(root: Root, history: History, lists: Iterable[pa.Table]) -> pa.Table:
    """The rows after which a replay of the log gives the documents of these lists."""
    present = joined(of("added", documents) for documents in lists)
    rows = read(root, history.changes)
    replayed = rows.filter(_is_latest(rows) & ~_is_removal(rows))
    lost = replayed.filter(pc.invert(pc.is_in(replayed["doc_id"], present["doc_id"])))
    unknown = present.filter(pc.invert(pc.is_in(present["doc_id"], replayed["doc_id"])))
    removals = lost.set_column(4, "change", pa.repeat("removed", len(lost)))
    return joined([removals, unknown])


def _compacted(rows: pa.Table, now: datetime, is_whole: bool) -> tuple[pa.Table, int]:
    """And the last commit that lost a row. A removal stays while an earlier part may need it."""
    is_old = rows["committed_at"].to_numpy() < np.datetime64(now - RETENTION)
    if not is_old.any():
        return rows, 0
    is_spent = ~_is_latest(rows)
    if is_whole:
        is_spent |= _is_removal(rows)
    is_spent &= is_old
    return rows.filter(~is_spent), int(rows["commit"].to_numpy()[is_spent].max(initial=0))


def _is_latest(rows: pa.Table) -> np.ndarray:
    flags = np.zeros(len(rows), np.bool_)
    flags[np.unique(rows["doc_id"].to_numpy()[::-1], return_index=True)[1]] = True
    return flags[::-1]


def _is_removal(rows: pa.Table) -> np.ndarray:
    return np.array(pc.equal(rows["change"], "removed"), np.bool_)


def _with_tail(root: Root, history: History, kept: int, rows: pa.Table, horizon: int) -> History:
    tail = [LogPart(files.write(root, CHANGES, rows), len(rows))] if len(rows) else []
    parts = *history.changes[:kept], *tail
    return replace(history, changes=parts, horizon=max(history.horizon, horizon))
