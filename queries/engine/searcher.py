"""What a query searches: the segments of one snapshot, and the documents that it may see."""

import os
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, repeat
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.byline import Byline
from ...core.errors import UsageError
from ...core.kernel import Flags, Ints
from ...core.names import folded, names_in
from ...warehouse.manifest import NO_EXTRAS, Extras, LogPart
from ...warehouse.schema import ALL_DOCUMENTS, DOCUMENTS, doc_id
from ...warehouse.segment import Segment
from ...warehouse.storage import Root
from .documents import StoredDocument, recent
from .id_search import holding
from .reader import SegmentReader
from .shards import LOCAL, Shards
from .share import LocalReaders

Made = TypeVar("Made")
# By reader, its own arguments. One with None, or whose place is no key, is passed over.
Own = Iterable[tuple[Any, ...] | None] | dict[int, tuple[Any, ...]]
Ids = Sequence[int | None]  # `doc_id`s
Veil = Callable[[Segment], Flags]  # by slot, the documents of which a reader may know nothing
Log = Sequence[tuple[Root, LogPart]]  # the parts of the change log
_FEW_READERS = 16  # that are asked for a document one by one


class Searcher:
    """It never changes. A document's *number* is its slot, counted on from segment to segment."""

    def __init__(
        self,
        readers: Iterable[SegmentReader],
        extras: Extras = NO_EXTRAS,
        peers: frozenset[int] = frozenset(),
        shards: Shards = LOCAL,
        stored: Callable[[Segment, int], StoredDocument] | None = None,
        log: Log = (),
        veil: Veil | None = None,
    ) -> None:
        self.log, self.veil = log, veil
        self.readers = tuple(reader for reader in readers if reader.documents)
        self.extras, self.shards, self._made = extras, shards, dict[Hashable, object]()
        self.peers = peers  # the `doc_id`s of queries that stand among the sources
        self.documents = sum(reader.documents for reader in self.readers)
        # Each reader's first number, and then the end.
        self.bases = list(accumulate((len(one.searched) for one in self.readers), initial=0))
        # A view reads a document a block at a time, and each step of a check meets its sources.
        self.stored = stored or recent(4_000_000, 16)(partial(StoredDocument, shards=shards))

    @classmethod
    def of(
        cls,
        segments: Iterable[Segment],
        extras: Extras = NO_EXTRAS,
        shards: Shards = LOCAL,
        log: Log = (),
    ) -> "Searcher":
        return cls(
            (SegmentReader(segment, _live(segment)) for segment in segments),
            extras,
            shards=shards,
            log=log,
        )

    def __iter__(self) -> Iterator[StoredDocument]:
        """The documents as they lie on disk. None of them is kept."""
        return map(self.numbered, self.numbers.tolist())

    def each(self, work: Callable[..., Made], *shared: Any, own: Own | None = None) -> list[Made]:
        """`work(reader, *own, *shared)` for each reader in order, where its segment lies."""
        found: dict[int, Made] = {}
        for share in self.shards.run(partial(_each, self, work, shared), self._asked(own)):
            found |= share
        return [found[at] for at in sorted(found)]

    def together(self, work: Callable[..., Made], *shared: Any) -> list[Made]:
        """`work(share, *shared)` on each machine, for all the readers that lie there."""
        return self.shards.run(partial(_together, self, work, shared), self._places)

    def kept(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """What is made of it and of some more arguments, made once.

        It should not refer back to it: a cycle keeps files mapped until Python collects it.
        """
        if (key := (make, *arguments)) not in self._made:
            self._made[key] = make(self, *arguments)
        return cast(Made, self._made[key])

    def forget(self) -> None:
        """Let go of the files, and of all that was made of them."""
        self._made.clear()
        for reader in self.readers:
            reader.made.clear()
            reader.segment.unmap()

    @cached_property
    def _places(self) -> list[tuple[Segment, int]]:
        return [(reader.segment, at) for at, reader in enumerate(self.readers)]

    def _asked(self, own: Own | None) -> list[tuple[Segment, tuple[int, tuple[Any, ...]]]]:
        if isinstance(own, dict):
            return [(self.readers[at].segment, (at, some)) for at, some in own.items()]
        given = zip(enumerate(self.readers), repeat(()) if own is None else own, strict=False)
        return [(reader.segment, (at, some)) for (at, reader), some in given if some is not None]

    @cached_property
    def words(self) -> int:
        return sum(reader.words for reader in self.readers)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it may see all that its segments hold."""
        return all(reader.is_whole for reader in self.readers)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(sorted({one for r in self.readers for one in r.segment.entry.languages}))

    @cached_property
    def numbers(self) -> Ints:
        """Those of the documents that it may see."""
        flags = (reader.searched for reader in self.readers)
        return np.flatnonzero(np.concatenate([np.empty(0, np.bool_), *flags]))

    @cached_property
    def sizes(self) -> Ints:
        """In words, by number."""
        sizes = (np.diff(reader.segment.starts) - 1 for reader in self.readers)
        return np.concatenate([np.empty(0, np.int64), *sizes])

    @cached_property
    def doc_ids(self) -> Ints:
        """By number."""
        return np.concatenate([np.empty(0, np.int64), *(r.segment.doc_ids for r in self.readers)])

    def narrowed(self, among: Ids = ALL_DOCUMENTS, excluding: Ids = ()) -> "Searcher":
        """It answers as would a warehouse that held nothing else."""
        readers = self.readers
        if tuple(among[:2]) != ALL_DOCUMENTS:
            ids = _known(among)
            readers = tuple(reader.narrowed(ids, is_kept=True) for reader in readers)
        if excluding:
            ids = _known(excluding)
            readers = tuple(reader.narrowed(ids, is_kept=False) for reader in readers)
        return self if readers is self.readers else self.with_readers(readers)

    def of_either(self, some: Ids, others: Ids) -> "Searcher":
        is_all = ALL_DOCUMENTS in (tuple(some[:2]), tuple(others[:2]))
        return self if is_all else self.narrowed([*some, *others])

    def with_readers(self, readers: Iterable[SegmentReader]) -> "Searcher":
        shared = self.extras, self.peers, self.shards, self.stored, self.log, self.veil
        return Searcher(readers, *shared)

    def veiled(self, veil: Veil) -> "Searcher":
        """Some documents are still found, but no filter or author tells whose they are."""
        made = recent(200_000, 16)(partial(_veiled_document, self.shards))

        def stored(segment: Segment, slot: int) -> StoredDocument:
            is_peer = self.peers and int(segment.doc_ids[0]) in self.peers
            return (made if not is_peer and veil(segment)[slot] else self.stored)(segment, slot)

        return Searcher(self.readers, self.extras, self.peers, self.shards, stored, self.log, veil)

    @property
    def unveiled(self) -> "Searcher":
        """Without those."""
        return self.kept(_unveiled) if self.veil else self

    def with_peers(self, peers: "Searcher") -> "Searcher":
        """Some more documents, whose names none of these may have."""
        ids = frozenset(peers.column("doc_id").to_pylist())
        both = Searcher([*self.readers, *peers.readers], peers.extras, ids, self.shards)
        return both.veiled(self.veil) if self.veil else both

    @property
    def among_peers(self) -> "Searcher":
        return self.sides[1]

    @property
    def sides(self) -> tuple["Searcher", "Searcher"]:
        """The stored documents, and the peers, which have segments of their own."""
        if not self.peers:
            return self, self.with_readers(())
        of_peers = [one for one in self.readers if int(one.segment.doc_ids[0]) in self.peers]
        stored = [one for one in self.readers if one not in of_peers]
        return self.with_readers(stored), self.with_readers(of_peers)

    @property
    def readings_and_submissions(self) -> tuple["Searcher", "Searcher"]:
        """The stored documents that no student handed in; and the others, with the peers."""
        return self.kept(_by_origin) or self.sides

    def column(self, name: str) -> pa.ChunkedArray:
        """One column of the documents table, in order of number."""
        kind = DOCUMENTS.schema.field(name).type
        return pa.chunked_array([reader.column(name) for reader in self.readers], kind)

    def ids_where(self, name: str, values: Sequence[str]) -> list[int]:
        """The documents that have one of some values in a column of text."""
        wanted, ids = pa.array(values, pa.string()), list[int]()
        for reader in self.readers:
            column = reader.column(name)
            # Each query asks for its own path, and to compare is far cheaper than to hash.
            chosen = pc.equal(column, wanted[0]) if len(wanted) == 1 else pc.is_in(column, wanted)
            if chosen.true_count:
                ids += reader.column("doc_id").filter(chosen).to_pylist()
        return ids

    def ids_at(self, path: str) -> list[int]:
        """The documents that were read from a file, or from one place in a file."""
        readers = self.readers
        # A whole file is in no segment that holds only rows and members.
        if os.path.isfile(path):  # noqa: PTH113
            entries = ((one, one.segment.entry) for one in readers)
            readers = tuple(one for one, entry in entries if entry.parts != entry.documents)
        return self.with_readers(readers).ids_where("path", [path])

    def ids_by(self, byline: Byline) -> list[int]:
        """The documents that are certainly by the same person or group."""
        labels = self.column("author").unique().drop_null().to_pylist()
        names = {*map(folded, byline.authors)}
        ids = {
            *self.ids_where("author", [n for n in labels if names & {*map(folded, names_in(n))}])
        }
        if hand_in := byline.hand_in:
            ours = pa.table({"doc_id": self.column("doc_id"), "in": self.column("hand_in")})
            is_near = pc.field("in", "export") == hand_in.export
            ids.update(ours.filter(is_near | (pc.field("in", "id") == hand_in.id))[0].to_pylist())
        return [one for one in sorted(ids) if byline.own_reason(self.document(one).byline)]

    def reader(self, segment_id: str) -> SegmentReader:
        return next(reader for reader in self.readers if reader.segment.entry.id == segment_id)

    def number(self, doc_id: int | None) -> int:
        document = self.document(doc_id)
        place = [reader.segment for reader in self.readers].index(document.segment)
        return self.bases[place] + document.slot

    def numbered(self, number: int) -> StoredDocument:
        at = bisect_right(self.bases, number) - 1
        return StoredDocument(self.readers[at].segment, number - self.bases[at], self.shards)

    def document(self, doc_id: int | None) -> StoredDocument:
        readers: Sequence[SegmentReader] = self.readers
        if len(readers) > _FEW_READERS:
            readers = holding(self.kept(_share, tuple(range(len(readers)))), doc_id or 0)
        for reader in readers:
            ids = reader.segment.doc_ids
            slot = int(ids.searchsorted(doc_id or 0))
            if slot < len(ids) and ids[slot] == doc_id and reader.searched[slot]:
                return self.stored(reader.segment, slot)
        raise UsageError(f"No document has the doc_id {doc_id}.")

    def named(self, name: str) -> StoredDocument:
        """The document of this name, or the only one whose name ends in these folders and file."""
        with suppress(UsageError):
            return self.document(doc_id(name))
        names = self.column("name")
        slashed = pc.replace_substring(names, "\\", "/")
        endings = names.filter(pc.ends_with(slashed, "/" + name.replace("\\", "/")))
        found = names.filter(pc.equal(names, name)).to_pylist() or sorted(endings.to_pylist())
        if not found:
            raise UsageError(f"No document is named {name}. The view `documents` lists the names.")
        if len(found) > 1:
            raise UsageError(f"{name} could be {found[0]} or {found[1]}. Give more of the name.")
        return self.document(doc_id(found[0]))


NOTHING = Searcher([])  # for the methods that are given their texts


def _veiled_document(shards: Shards, segment: Segment, slot: int) -> StoredDocument:
    (document := StoredDocument(segment, slot, shards)).is_veiled = True
    return document


def _unveiled(searcher: Searcher) -> Searcher:
    def rest(reader: SegmentReader) -> SegmentReader:
        if not searcher.veil or int(reader.segment.doc_ids[0]) in searcher.peers:
            return reader
        veiled = searcher.veil(reader.segment)
        return SegmentReader(reader.segment, reader.searched & ~veiled) if veiled.any() else reader

    return searcher.with_readers(map(rest, searcher.readers))


def _by_origin(scope: Searcher) -> tuple[Searcher, Searcher] | None:
    stored, peers = scope.sides
    if not any(one.submissions.any() for one in stored.readers):
        return (stored, peers) if scope.peers else None
    readings = [one.kept(_part, False) for one in stored.readers]
    handed_in = [one.kept(_part, True) for one in stored.readers]
    return scope.with_readers(readings), scope.with_readers([*handed_in, *peers.readers])


def _part(reader: SegmentReader, are_submissions: bool) -> SegmentReader:
    return SegmentReader(reader.segment, reader.searched & (reader.submissions == are_submissions))


def _each(
    searcher: Searcher, work: Callable[..., Made], shared: tuple[Any, ...], asked: list[Any]
) -> dict[int, Made]:
    return {at: work(searcher.readers[at], *own, *shared) for at, own in asked}


def _together(
    searcher: Searcher, work: Callable[..., Made], shared: tuple[Any, ...], places: list[int]
) -> Made:
    return work(searcher.kept(_share, tuple(places)), *shared)


def _share(searcher: Searcher, places: tuple[int, ...]) -> LocalReaders:
    return LocalReaders({at: searcher.readers[at] for at in sorted(places)})


def _known(ids: Ids) -> Ints:
    return np.fromiter((one for one in ids if one is not None), np.int64)


def _live(segment: Segment) -> Flags:
    """Most segments have lost no document, and the manifest says so with no file read."""
    entry = segment.entry
    return segment.rows >= 0 if entry.removed else np.ones(entry.documents, np.bool_)
