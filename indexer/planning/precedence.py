"""Which row counts, when several files hold one id."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from ...warehouse.provenance import Origin, Provenance
from ..document import Document
from .listing import Listing
from .report import IndexReport
from .stored import Stored


class Precedence:
    def __init__(self, listing: Listing, report: IndexReport, to_read: Collection[str]) -> None:
        self._listing, self._report = listing, report
        self._to_read = to_read  # the files that are new or changed
        self._clashes: dict[tuple[str, str], list[str]] = defaultdict(list)  # by pair of files
        self._late: dict[tuple[str, str], list[str]] = defaultdict(list)  # likewise
        self._exists = cache(os.path.exists)

    def is_superseded(
        self, document: Document, text: str, now: Origin, history: Provenance
    ) -> bool:
        """Whether a row has lost to another. Its record then only notes that this file holds it."""
        is_known = any(one.file == now.file and one.digest == text for one in history)
        if document.version:
            loses_ties = self._loses_ties(document.name, text, now, history)
            if not self._listing.is_outdated(document, loses_ties):
                return False
            self._report.outdated += not is_known
        elif not is_known:  # else an old file, read again, still holds what a later one replaced
            return False
        others = [one for one in history if one.file != now.file]
        if not history:  # it came from memory, or was removed, and this file has no part in it
            origins = [now._replace(digest=text)] if not self._listing.get(document.name) else []
        elif history[-1].file == now.file:
            origins = [*others, now._replace(digest=history[-1].digest)]
        elif is_known:
            origins = [now._replace(digest=text) if o.file == now.file else o for o in history]
        else:
            origins = [*others[:-1], now._replace(digest=text), others[-1]]
        self._listing.set_provenance(document.name, origins)
        return True

    def _loses_ties(self, name: str, text: str, now: Origin, history: Provenance) -> bool:
        """As in one run, of two equal versions that of the file with the later name counts.

        But a file that is gone hands its records on, whatever next month's dump is called.
        """
        if not history or history[-1].file <= now.file:
            return False
        stored, path = self._listing.get(name), history[-1].path
        return not (stored and stored.digest == text and path and not self._exists(path))

    def note_clash(self, document: Document, text: str, stored: Stored | None, now: Origin) -> None:
        """Two files have a row with one id, and only the order in which they came ranks them."""
        if stored and stored.provenance and not document.is_deleted:
            earlier = stored.provenance[-1].file
            is_rival = earlier != now.file and earlier in self._to_read
            if is_rival and document.version == stored.version:
                self._clashes[earlier, now.file].append(document.name)
            elif not document.version and text != stored.digest and _is_before(now.file, earlier):
                self._late[earlier, now.file].append(document.name)

    def notes(self) -> Iterator[str]:
        yield from (
            f"{later!r}: only the last row of each id counts, which leaves out {len(names):,} of "
            f"{earlier!r}, such as {names[0]!r}."
            for (earlier, later), names in self._clashes.items()
        )
        yield from (
            f"{late!r} came after {other!r}, and replaces {len(names):,} of its records, such as "
            f"{names[0]!r}. If it is the older file, give --version-column."
            for (other, late), names in self._late.items()
        )


def _is_before(file: str, other: str) -> bool:
    """By name, with 9 before 10."""
    padded = (re.sub("[0-9]+", lambda number: number[0].zfill(20), one) for one in (file, other))
    return next(padded) < next(padded)
