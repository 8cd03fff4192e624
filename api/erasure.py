"""Erase a person from the warehouse and from what a server keeps, as one operation.

One commit drops their documents and notes the erasure as unfinished. Whichever writer finds it so
rewrites the segments and clears the server's database, so a kill can delay that but not undo it.
"""

import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from ..core.errors import ErasureError, UsageError
from ..core.executors import Workers
from ..core.names import are_alike
from ..indexer import editing, merging
from ..indexer.erasing import Trace, block_of, erasure_of, traces_in
from ..indexer.planning.listing import Listing
from ..warehouse.contents import Contents
from ..warehouse.erasure import Erased, Erasure
from ..warehouse.schema import digest, doc_id
from ..warehouse.snapshot import Snapshot
from ..warehouse.storage import Root
from ..warehouse.writer import Writer
from .state.database import Database, now, state_file
from .state.erasing import Kept, Removals

_PATIENCE_SECONDS, _LOOK_SECONDS = 2, 0.1  # for readers to let go of the old files


@dataclass
class ErasureReport:
    """What went, or with `dry_run` would go."""

    id: str | None = None  # of the record that keeps them out. None in a dry run
    documents: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # their own, in a server's kept checks
    excerpts: list[str] = field(default_factory=list)  # others' findings that lose them as a source
    uploads: list[str] = field(default_factory=list)  # in jobs that have not run yet
    results: list[str] = field(default_factory=list)  # of other jobs, which can be run again
    # What stays, for a person to judge: documents with one of their texts and no author, and
    # authors, remarks, titles and tokens that are like their name.
    same_text: list[str] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    pinned_files: int = 0  # old files that a reader still holds; the next writer erases them


@dataclass(frozen=True)
class ErasureRecord:
    """It has no name, since none is kept."""

    id: str
    erased_at: str | None  # in UTC. None if version 0.2 erased them
    documents: int
    finished: bool  # no file holds their work any more


class Request:
    """Who is meant, and what of theirs is where. To make one changes nothing."""

    def __init__(self, contents: Contents, author: str, if_unknown: bool) -> None:
        if not author.strip():
            raise UsageError("The name of the person to erase is empty.")
        erased = contents.manifest.erased
        self.listing = Listing(contents, erased)
        stored = list(traces_in(self.listing))
        with _kept(contents.root, is_read_only=True) as kept:
            traces = list(kept.traces()) if kept else []
            self.erasure: Erasure | None = None  # None: they have been erased already
            try:
                self.erasure = erasure_of(author, stored, traces)
            except ErasureError as refusal:
                if refusal.choices or not (if_unknown or erased.known_as(author)):
                    raise
                self.erasure = None if erased.known_as(author) else block_of(author)
            self.report, self._names, self._alike = ErasureReport(), [author], list[str]()
            if erasure := self.erasure:
                documents = [one for one in stored if one.document]
                gone = {one.name for one in documents if erasure.is_of(one.byline)}
                self.report.documents = sorted(gone)
                self._note_others(erasure, [*stored, *traces], gone)
                if kept:
                    stays = (self.listing.stored.keys() - gone).__contains__
                    self._add(kept.erase(erasure, stays, dry_run=True))
            self._note_mentions(kept)

    def carry_out(self, writer: Writer, jobs: Workers) -> ErasureReport:
        if self.erasure:
            editing.erase(writer, self.listing, self.erasure)
            self.report.id = self.erasure.id
        finish(writer, jobs)
        with _kept(writer.root) as kept:
            self._note_mentions(kept)
        return self.report

    def _note_others(self, erasure: Erasure, traces: list[Trace], gone: set[str]) -> None:
        """What stays, though it may be theirs."""
        theirs = [one for one in traces if erasure.is_of(one.byline)]
        self._names += {one.byline.authors[0] for one in theirs if len(one.byline.authors) == 1}
        texts = {one.text for one in theirs if one.text} - erasure.texts
        others = [
            one for one in traces if not erasure.is_of(one.byline) and one.document not in gone
        ]
        twins = {one.name for one in others if one.text in texts and not one.byline.authors}
        self.report.same_text = sorted(twins)
        authors = {name for one in others for name in one.byline.authors}
        self._alike = sorted(a for a in authors if any(are_alike(a, n) for n in self._names))

    def _note_mentions(self, kept: Kept | None) -> None:
        self.report.mentions = [f"An author with a like name: {name}" for name in self._alike]
        self.report.mentions += kept.mentions(self._names) if kept else ()

    def _add(self, removals: Removals) -> None:
        vars(self.report).update(vars(removals))


def purge(writer: Writer, names: Sequence[str], jobs: Workers) -> None:
    """As an erasure of nobody, which is lifted once it has reached the log and the server."""
    listing = Listing(writer.contents, writer.manifest.erased)
    editing.remove(listing, names)
    nobody, documents = frozenset[str](), frozenset(map(digest, names))
    erasure = Erasure(secrets.token_hex(8), now(), nobody, nobody, documents, rewritten=None)
    writer.amend(listing.removals, listing.updates, listing.tombstones, erasure)
    finish(writer, jobs)
    writer.set_erased(partial(Erased.without, ids=[erasure.id]))


def finish(writer: Writer, jobs: Workers) -> None:
    """Those that were begun, by this writer or by one that was killed."""
    if not (begun := [one.id for one in writer.manifest.erased if one.rewritten is None]):
        return
    reach_server(writer.contents)
    # An earlier version of their text may lie in any segment that has lost a document.
    while stained := [[one.entry] for one in writer.segments if one.entry.removed]:
        merging.merge(writer, stained, jobs)
    writer.sweep(thorough=True)
    writer.set_erased(partial(Erased.rewritten, ids=begun, commit=writer.manifest.number))


def reach_server(contents: Contents) -> None:
    """Carry out in the server's database the erasures that it has not seen."""

    def is_stored(name: str) -> bool:
        return bool(contents.holding(np.array([doc_id(name)])))

    for erasure in contents.manifest.erased:
        with _kept(contents.root) as kept:
            if kept and not kept.has_seen(erasure):
                kept.erase(erasure, is_stored)


def swept(writer: Writer) -> int:
    """The old files that are left once readers, such as a server, have had time to move on."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (pinned := writer.sweep(thorough=True)) and time.monotonic() < deadline:
        if not isinstance(writer.root, Path):  # a bucket keeps them for hours
            break
        time.sleep(_LOOK_SECONDS)
    return pinned


def records(snapshot: Snapshot, erasures: Iterable[Erasure]) -> list[ErasureRecord]:
    oldest = snapshot.oldest_held()
    return [
        ErasureRecord(
            one.id,
            one.erased_at,
            len(one.documents),
            finished=one.rewritten is not None and one.rewritten <= oldest,
        )
        for one in erasures
    ]


def lifted(erased: Erased, name: str) -> list[Erasure]:
    found = erased.known_as(name)
    # Format 2 made several records of one name with "and" in it.
    if sum(1 for one in found if one.erased_at) > 1:
        ids = ", ".join(one.id for one in found)
        raise ErasureError(f"Several people called {name} were erased. Give one of: {ids}.")
    return found


@contextmanager
def _kept(root: Root, is_read_only: bool = False) -> Iterator[Kept | None]:
    """None, if no server has kept anything."""
    if not (file := state_file(root)).exists():
        yield None
    elif is_read_only:
        with Database.unchanged(file) as database:
            yield Kept(database)
    else:
        yield Kept(Database(file))
