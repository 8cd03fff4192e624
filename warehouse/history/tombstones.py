"""The documents that were removed, and must not come back from the files that still hold them.

A tombstone has no name, no text and no name of a file, only their hashes. It has no author either,
so an erasure could not tell whose it is.
"""

import json
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..manifest import FileEntry
from ..provenance import Provenance, from_json
from ..schema import Table, digest
from ..storage import Root
from . import files

DELETED = "deleted"  # in a provenance, it stands for the digest of a row that deletes its record
HIDDEN = "\0"  # before the hash of a name or a path, neither of which can have it

TOMBSTONES = Table(
    "tombstones",
    pa.schema(
        {
            "doc_id": pa.int64(),
            "texts": pa.list_(pa.string()),
            "target": pa.int64(),
            "is_deleted": pa.bool_(),
            "version": pa.string(),
            "stamp": pa.string(),
            "provenance": pa.string(),
            "first_indexed_at": pa.timestamp("us"),
            "is_replaced": pa.bool_(),
        }
    ),
)


class Tombstone(NamedTuple):
    texts: tuple[str, ...] = ()  # the digests of those that `remove` took out
    target: int | None = None  # the `doc_id` of the name, folder or file that `remove` was given
    is_deleted: bool = False  # by a row of its feed
    version: str | None = None  # the greatest that has been seen
    stamp: str | None = None  # of its own file, once that was found to hold one of the `texts`
    provenance: Provenance = ()  # each with its digest
    first_indexed_at: datetime | None = None
    is_replaced: bool = False  # the name has another text now, which the files know nothing of

    def after(self, text: str) -> "Tombstone | None":
        """What is left once the name has this text."""
        if not self.texts or text in self.texts:
            return None
        return self._replace(is_deleted=False, is_replaced=True)


@lru_cache(maxsize=1024)
def hidden(name: str) -> str:
    return name if name.startswith(HIDDEN) else HIDDEN + digest(ascii(name))


class Tombstones:
    """Those of one commit, in order of `doc_id`."""

    def __init__(self, root: Root, file: FileEntry | None) -> None:
        self._root, self.file = root, file

    @cached_property
    def rows(self) -> pa.Table:
        rows = files.read(self._root, self.file) if self.file else TOMBSTONES.schema.empty_table()
        return rows.cast(TOMBSTONES.schema).combine_chunks()

    @cached_property
    def ids(self) -> np.ndarray:
        return np.array(self.rows["doc_id"])

    def get(self, doc_id: int) -> Tombstone | None:
        row = int(self.ids.searchsorted(doc_id))
        if row == len(self.ids) or self.ids[row] != doc_id:
            return None
        return _tombstone(self.rows.slice(row, 1).to_pylist()[0])

    def every(self) -> dict[int, Tombstone]:
        return {row["doc_id"]: _tombstone(row) for row in self.rows.to_pylist()}

    def named(self, ids: list[int]) -> list[int]:
        """Those that have one of these ids, or were removed by it."""
        wanted, rows = pa.array(ids, pa.int64()), self.rows
        is_named = pc.or_(pc.is_in(rows["doc_id"], wanted), pc.is_in(rows["target"], wanted))
        return list(rows["doc_id"].filter(is_named).to_pylist())

    def may_list(self, file: str) -> bool:
        """Whether a file may be in the provenance of any."""
        listed = pc.match_substring(self.rows["provenance"], json.dumps(hidden(file)))
        return bool(pc.any(listed).as_py())

    def after(self, documents: pa.Table) -> FileEntry | None:
        """The file of a commit that gives texts to some of their names."""
        given = zip(*documents.select(["doc_id", "digest"]).to_pydict().values(), strict=True)
        return self.changed({key: old.after(text) for key, text in given if (old := self.get(key))})

    def changed(self, changes: Mapping[int, Tombstone | None]) -> FileEntry | None:
        """The file of the next commit. None lifts a tombstone."""
        if not changes:
            return self.file
        kept = self.rows.filter(~np.isin(self.ids, list(changes)))
        new = [
            {**one._asdict(), "doc_id": doc_id, "provenance": _stored(one.provenance)}
            for doc_id, one in changes.items()
            if one
        ]
        rows = pa.concat_tables([kept, pa.Table.from_pylist(new, TOMBSTONES.schema)])
        return files.write(self._root, TOMBSTONES, rows.sort_by("doc_id")) if len(rows) else None


def _stored(provenance: Provenance) -> str:
    return json.dumps(
        [
            one._replace(file=hidden(one.file), path=one.path and hidden(one.path))
            for one in provenance
        ]
    )


def _tombstone(row: dict[str, Any]) -> Tombstone:
    row |= {"texts": tuple(row["texts"]), "provenance": from_json(json.loads(row["provenance"]))}
    return Tombstone._make(row[field] for field in Tombstone._fields)
