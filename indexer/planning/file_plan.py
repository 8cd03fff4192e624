"""The plan for files: which to read, and what becomes of their rows and members."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from ...core.byline import Byline
from ...core.errors import InputError
from ...warehouse.history.tombstones import DELETED
from ...warehouse.provenance import Origin, Unread, interned
from ...warehouse.schema import digest
from ..document import Document
from ..files import STDIN, File, StrPath, absolute, find_files, is_another_file, storable
from ..labels import Labels
from ..measuring import chars_of, digest_of
from ..reading import ReadOptions, as_wholes, kinds
from ..reading.documents import Read, Unfinished
from ..reading.fingerprints import Unchanged
from .containers import Containers
from .ledger import Bookkeeper
from .listing import Listing
from .plan import Plan, Reader, with_digest
from .precedence import Precedence
from .pruning import Findings, Pruner
from .report import Failure

_BYTES_PER_FINGERPRINT = 20  # of the files to read, from which the stored ones are loaded
_FEW_FILES = 400  # new ones that are looked up one by one


class FileOptions(NamedTuple):
    """What a run may drop."""

    prune: bool  # the documents that are gone from their folders and files
    replace: bool  # a document whose name another file wants, though its own file still exists
    accept_loss: bool  # most of the documents of a folder or collection


class FilePlan(Plan):
    def __init__(
        self,
        paths: Sequence[StrPath],
        reading: ReadOptions,
        labels: Labels,
        options: FileOptions,
        listing: Listing,
        read: Reader,
    ) -> None:
        super().__init__(labels, listing)
        self._paths, self._reading, self._options, self._read_files = paths, reading, options, read
        self._partless: set[str] = set()  # files that were read, and gave no rows or members
        self._whole: set[str] = set()  # those of which every row or member is accounted for
        self._failures: dict[str, list[Unread]] = defaultdict(list)  # by file
        self._has_pruned = False
        self._files: list[File] = []
        self._refused: list[File] = []
        found = list(find_files(paths, reading.prefix, reading.ignore))
        self.report.failures += (
            Failure(f.name, f.cause) for f in found if isinstance(f, InputError)
        )
        files = as_wholes([file for file in found if isinstance(file, File)])
        files = [file for file in files if not labels.come_from(file)]
        listing.files = files
        given = {storable(absolute(path)) for path in paths}
        listing.restore(given | {file.name for file in files if storable(file.location) in given})
        self._books = Bookkeeper(listing.ledger, reading.language)
        self._scope = sorted(given), reading.prefix, tuple(reading.ignore)
        self._settled, self._must_prune = self._settled_among(files)
        self._containers = self._containers_of([f for f in files if f.name not in self._settled])
        for file in files:
            if (
                file.name not in self._settled
                and (rival := self._rival(file))
                and not options.replace
            ):
                cause = (
                    f"would replace {rival}, which still exists. Give another --as, or --replace."
                )
                self.report.failures.append(Failure(storable(file.location), cause))
                self._refused.append(file)
            else:
                self._files.append(file)
        self._origins = {f.name: self._settled.get(f.name) or self._origin(f) for f in self._files}
        self._untouched = {file.name for file in self._files if self._is_untouched(file)}
        to_read = self._origins.keys() - self._untouched
        self._precedence = Precedence(listing, self.report, to_read)
        self.total_bytes = sum(f.size for f in self._files if f.name not in self._untouched)

    def _changes(self) -> Iterator[Document]:
        for file in self._files:
            if file.name in self._untouched and file.name not in self._settled:
                self._keep_unread(file)
        yield from self._read([file for file in self._files if file.name not in self._untouched])
        if self._must_prune:
            yield from self._prune()
        self.report.failures += (
            Failure(one.name, one.cause) for f in self._files for one in self._failures[f.name]
        )
        self.report.notes += self._precedence.notes()
        self._close_the_books()

    def _settled_among(self, files: list[File]) -> tuple[dict[str, Origin], bool]:
        """The files that the ledger vouches for, and whether there may be anything to prune."""
        settled = {}
        for file in files if self.listing.ledger and not self._has_labels else ():
            for ocr in {True, bool(self._reading.ocr)}:
                stamp = f"{file.stamp} {_asked(self._reading, file, ocr)}"
                if self._books.counts(origin := Origin(file.name, file.path, stamp)):
                    settled[file.name] = origin
        if self._options.prune and not (
            settled
            and not self.report.failures
            and self._books.was_pruned(self._scope, settled.values())
        ):
            return {}, True
        return settled, False

    def _containers_of(self, files: list[File]) -> Containers:
        """Listing every document is dear, and tells nothing about files that are new."""
        listing = self.listing
        if len(files) <= _FEW_FILES and not any(listing.lookup.may_know(f.name) for f in files):
            return Containers(())
        live = ((name, listing.stored.common(name).provenance) for name in listing.stored)
        removed = ((None, one.provenance) for one in listing.every_tombstone().values())
        return Containers(chain(live, removed))

    def _close_the_books(self) -> None:
        for file, origin in self._settled.items():
            given, held = self._books.counts(origin) or (0, 0)
            self._passed_over += given - self._books.left(file, is_held=False)
            self.report.held_back += held - self._books.left(file, is_held=True)
        examined = self._origins.keys() - self._settled.keys()
        sources = self.listing.sources() if examined else Counter()
        self.report.held_back += sum(sources[file, True] for file in examined)
        if self._has_pruned:
            self.ledger = {}  # what went has left other files incomplete
            return
        whole = [self._origins[f.name] for f in self._files if f.name in self._whole and f.stamp]
        is_pruned = self._options.prune and not self.report.failures
        pruned = (self._scope, list(self._origins.values())) if is_pruned else None
        self.ledger = self._books.next(examined, whole, sources, pruned)

    def _origin(self, file: File) -> Origin:
        """Other options, and better readers, find other documents in the same file."""
        reading, stamp = self._reading, file.stamp or uuid4().hex
        if file.name in self._containers.held:
            scanned = Origin(file.name, file.path, f"{stamp} {_asked(reading, file, ocr=True)}")
            if self._containers.complete(scanned):  # what OCR gave stays in a run without it
                return scanned
        return Origin(file.name, file.path, f"{stamp} {_asked(reading, file, bool(reading.ocr))}")

    def _rival(self, file: File) -> str | None:
        """Another file that gave the documents of this name, and is still there.

        Rows that are named by their ids are records, which any file may send again.
        """
        if not self._reading.prefix:  # the name is then the file's own, wherever its link leads
            return None
        held = self._containers.held.get(file.name, ())
        own = (self.listing.stored[name] for name in held if name.startswith(file.name))
        if stored := self.listing.get(file.name):
            path = stored.path
        else:
            path = next(
                (o.path for one in own for o in one.provenance if o.file == file.name), None
            )
        return path if path and file.path and is_another_file(path, file) else None

    def _is_untouched(self, file: File) -> bool:
        if file.name in self._settled:
            return True
        if (tombstone := self.listing.tombstone(file.name)) and tombstone.stamp:
            return tombstone.stamp.rpartition(" ")[0] == file.stamp
        if stored := self.listing.get(file.name):
            stamp, _, reader = (stored.stamp or "").rpartition(" ")
            is_same = (stored.path, stamp) == (file.path, file.stamp)
            is_read = kinds.is_current(reader, bool(self._reading.ocr))
            return is_same and is_read and self._has_the_language(file.name)
        return bool(self._containers.complete(self._origins[file.name])) and all(
            map(self._has_the_language, self._given_by(file))
        )

    def _has_the_language(self, name: str) -> bool:
        asked = self._reading.language
        return asked is None or ((stored := self.listing.get(name)) and stored.language) == asked

    def _given_by(self, file: File) -> Iterator[str]:
        """The documents that have their text from an archive or a collection as it is now."""
        now, held = self._origins[file.name], self._containers.held[file.name]
        common = self.listing.stored.common
        return (name for name in held if common(name).provenance[-1][:3] == now[:3])

    def _keep_unread(self, file: File) -> None:
        complete = self._containers.complete(self._origins[file.name])
        for name in self._given_by(file) if complete else [file.name]:
            tombstone = None if complete else self.listing.tombstone(name)
            if not (stored := self.listing.get(name)) or (tombstone and tombstone.stamp):
                self.report.held_back += 1
                continue
            if file.member.hand_in and not complete:  # its export may have grown around it
                stored = stored._replace(author=stored.byline.label, hand_in=file.member.hand_in)
            self.listing.relabel(name, self._labelled(name, file.location_of(stored.path), stored))
        if complete:
            self._failures[file.name] = list(complete.failures)
            if not complete.failures:
                self._whole.add(file.name)

    def _read(self, files: list[File]) -> Iterator[Document]:
        parts, last, is_final, done = array("q"), "", True, self.read_bytes
        for file in files:
            self._failures.pop(file.name, None)
        for file, read in self._records(files):
            if isinstance(read, InputError) and self._is_of_erased(read):
                is_final = False  # so that lifting the erasure shows it again
            elif isinstance(read, InputError):
                self._failures[file.name].append(Unread(read.name, read.cause, read.hand_in))
                is_final &= not isinstance(read, Unfinished)
            elif read:
                self.read_bytes = min(self.read_bytes + chars_of(read), done + file.size)
                before = self.listing.source(read.name)
                if isinstance(read, Unchanged):
                    self._take_unchanged(file, read)
                else:
                    yield from self._take(file, read)
                if before:
                    self._books.note_move(before, self.listing.source(read.name))
                if read.name != file.name and file.path:
                    parts.append(hash(last := read.name))
                    now, origins = self._origins[file.name], self.listing.provenance(read.name)
                    is_final &= any(one[:3] == now[:3] for one in origins)
            else:
                if not parts:
                    self._partless.add(file.name)
                if parts and is_final:
                    # A dump may hold a page twice.
                    self._mark_complete(file, last, len(np.unique(parts)))
                self.read_bytes = done = min(done + file.size, self.total_bytes)
                parts, is_final = array("q"), True

    def _records(self, files: list[File]) -> Iterator[tuple[File, Read | None]]:
        """One that has given a stored document is not parsed, unless that has changed since."""
        reading, listing = self._reading, self.listing
        if not (self._has_labels or self._options.replace or listing.erased):
            # Loading them costs what the warehouse holds, and a night must cost what it brings.
            is_worth = sum(file.size for file in files) >= _BYTES_PER_FINGERPRINT * len(listing)
            reading = replace(reading, fingerprints=listing.fingerprints if is_worth else {})
        for file, read in self._read_files(files, reading):
            if isinstance(read, Unchanged) and not (file.path and listing.is_as_it_was(read)):
                yield from ((file, one) for one in read.read())
            else:
                yield file, read

    def _is_of_erased(self, unread: InputError) -> bool:
        byline = Byline.of(None, unread.hand_in)
        return bool(unread.hand_in) and self._is_erased(byline, None, unread.name, is_file=True)

    def _take(self, file: File, document: Document) -> Iterator[Document]:
        name, text = document.name, DELETED if document.is_deleted else digest_of(document)
        if file.name == STDIN and not document.is_deleted:
            name = f"stdin-{text[:12]}"  # under one name, each piped text would replace the last
        stored = self.listing.get(name)
        inherited = None if self._options.replace and self._rival(file) else stored
        stamp, provenance = file.stamp and f"{file.stamp} {document.reader}", tuple[Origin, ...]()
        if document.name != file.name and file.name != STDIN:
            now, history = self._origins[file.name], self.listing.provenance(name)
            if self._precedence.is_superseded(document, text, now, history):
                return
            self._precedence.note_clash(document, text, stored, now)
            known = with_digest(history, stored.digest if stored else None) if history else ()
            stamp, provenance = None, interned(*(o for o in known if o.file != now.file), now)
            if document.version or (history and history[-1].file != now.file):
                inherited = None
        fingerprint = document.fingerprint if provenance else None
        document = document.with_changes(
            name=name, stamp=stamp, provenance=provenance, fingerprint=fingerprint
        )
        if document.is_deleted:
            self._delete(document)
        else:
            take = self._decide if file.name == STDIN else self._fed
            yield from take(document, text, file.location_of(document.path), inherited)

    def _take_unchanged(self, file: File, record: Unchanged) -> None:
        """As `_take`, where only the file can be new."""
        stored = self.listing.get(record.name)
        assert stored
        now, history = self._origins[file.name], self.listing.provenance(record.name)
        if not self._precedence.is_superseded(record, stored.digest, now, history):
            self._precedence.note_clash(record, stored.digest, stored, now)
            earlier = (one for one in history if one.file != now.file)
            provenance = interned(*with_digest(tuple(earlier), stored.digest), now)
            self.listing.move(record.name, record.path, provenance)

    def _mark_complete(self, file: File, name: str, documents: int) -> None:
        """Updates are committed last, so a file counts as read only once all of it is in."""
        failures = tuple(self._failures[file.name])
        marked = (
            one._replace(documents=documents, failures=failures) if one.file == file.name else one
            for one in self.listing.provenance(name)
        )
        self.listing.set_provenance(name, marked)
        if not failures:
            self._whole.add(file.name)

    def _prune(self) -> Iterator[Document]:
        stored, files = self.listing.stored, [*self._files, *self._refused]
        run = Findings(files, self._origins, self._failures, self._partless)
        pruner = Pruner(stored, self._paths, self._reading, run, self.report)
        gone = pruner.gone(self._options.accept_loss)
        # A record whose latest file is gone may still be in an earlier one.
        earlier = {origin.file for name in gone for origin in stored[name].provenance[:-1]}
        for name in gone:
            self.listing.drop(name)
        self._has_pruned = bool(gone)
        yield from self._read([file for file in self._files if file.name in earlier and file.path])


def _asked(reading: ReadOptions, file: File, ocr: bool) -> str:
    options = reading.text_column, reading.id_column, tuple(reading.ignore), reading.zip_encoding
    feed = reading.version_column, reading.deleted_column
    asked = *options, ocr, kinds.readers_within(file.relative)
    return _short_digest(*asked, *feed) if any(feed) else _short_digest(*asked)


@lru_cache(maxsize=64)
def _short_digest(*values: object) -> str:
    return digest(ascii(values))[:8]
