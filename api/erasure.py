"""Erase a person from the warehouse and from what a server keeps, as one operation.

One commit drops their documents and notes the erasure as unfinished. Whichever writer finds it so
rewrites the segments and clears the server's database, so a kill can delay that but not undo it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from ..core.errors import ErasureError, UsageError
from ..core.executors import Workers
from ..indexer import maintenance
from ..indexer.erasing import block_of, erasure_of, traces_in
from ..indexer.planning.listing import Listing
from ..warehouse.contents import Contents
from ..warehouse.erasure import Erased, Erasure
from ..warehouse.schema import doc_id
from ..warehouse.storage import Root
from ..warehouse.writer import Writer
from .state.database import Database, state_file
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
    # remarks, titles and tokens that have a word of their name.
    same_text: list[str] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    pinned_files: int = 0  # old files that a reader still holds; the next writer erases them


@dataclass(frozen=True)
class ErasureRecord:
    """It has no name, since none is kept."""

    id: str
    erased_at: str | None  # in UTC. None if version 0.2 erased them
    documents: int
    finished: bool

    @classmethod
    def of(cls, erasure: Erasure) -> "ErasureRecord":
        return cls(erasure.id, erasure.erased_at, len(erasure.documents), erasure.is_finished)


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
            self.report, self._names = ErasureReport(), [author]
            if erasure := self.erasure:
                documents = [one for one in stored if one.document]
                gone = {one.name for one in documents if erasure.is_of(one.byline)}
                twins = {one.name for one in documents if erasure.covers(one.byline, one.text)}
                self.report.documents, self.report.same_text = sorted(gone), sorted(twins - gone)
                theirs = (one.byline for one in (*stored, *traces) if erasure.is_of(one.byline))
                self._names += {one.authors[0] for one in theirs if len(one.authors) == 1}
                if kept:
                    stays = (self.listing.stored.keys() - gone).__contains__
                    self._add(kept.erase(erasure, stays, dry_run=True))
            if kept:
                self.report.mentions = list(kept.mentions(self._names))

    def carry_out(self, writer: Writer, jobs: Workers) -> ErasureReport:
        if self.erasure:
            maintenance.erase(writer, self.listing, self.erasure)
            self.report.id = self.erasure.id
        finish(writer, jobs)
        with _kept(writer.root) as kept:
            self.report.mentions = list(kept.mentions(self._names)) if kept else []
        return self.report

    def _add(self, removals: Removals) -> None:
        vars(self.report).update(vars(removals))


def finish(writer: Writer, jobs: Workers) -> None:
    """Those that were begun, by this writer or by one that was killed."""
    if not (begun := [one.id for one in writer.manifest.erased if not one.is_finished]):
        return
    reach_server(writer.contents)
    # An earlier version of their text may lie in any segment that has lost a document.
    while stained := [[one.entry] for one in writer.segments if one.entry.removed]:
        maintenance.merge(writer, stained, jobs)
    writer.sweep(thorough=True)
    writer.set_erased(partial(Erased.finished, ids=begun))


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


def lifted(erased: Erased, name: str) -> list[Erasure]:
    found = erased.known_as(name)
    if len(found) > 1 and not all(one.names for one in found):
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
