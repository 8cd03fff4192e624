"""Hold files or rows against the warehouse, and decide what an index run must do."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple
from uuid import uuid4

from ...core.byline import Byline
from ...core.errors import InputError
from ...core.imprint import NO_IMPRINT, Imprint
from ...core.limits import DOCUMENT_WORDS
from ...core.wording import counted
from ...warehouse.erasure import named_text
from ...warehouse.history.tombstones import DELETED, Tombstone
from ...warehouse.manifest import Ledger
from ...warehouse.provenance import Origin, Provenance, Unread, interned
from ...warehouse.schema import digest
from ..document import Document
from ..files import (
    STDIN,
    File,
    StrPath,
    absolute,
    find_files,
    is_another_file,
    is_file,
    matches,
    storable,
)
from ..labels import Labels
from ..measuring import chars_of, digest_of, has_too_many_words, warnings_of
from ..reading import ReadOptions, as_wholes, kinds
from ..reading.documents import Read, Unfinished
from .ledger import Bookkeeper
from .listing import (
    Containers,
    DocumentWarning,
    Failure,
    IndexReport,
    Listing,
    Stored,
    is_spared,
    pairs,
    shared,
)
from .pruning import gone_from, is_large_loss, without_large_losses

Reader = Callable[[list[File], ReadOptions], Iterator[tuple[File, Read | None]]]

_FEW_FILES = 400  # new ones that are looked up one by one


class FileOptions(NamedTuple):
    """What a run may drop."""

    prune: bool  # the documents that are gone from their folders and files
    replace: bool  # a document whose name another file wants, though its own file still exists
    accept_loss: bool  # most of the documents of a folder or collection


class Plan:
    """Walk `documents()` first: the listing and the report are complete only after it."""

    total_bytes = read_bytes = 0
    ledger: Ledger | None = None  # for the last commit of the run

    def __init__(self, labels: Labels, listing: Listing) -> None:
        self.listing, self.report = listing, IndexReport()
        self._labels = labels
        self._passed_over = 0  # unchanged documents that were not even looked up
        self._has_labels = labels != Labels()
        self._locations: dict[str, str] = {}  # to tell of the labels that fit nothing

    def documents(self) -> Iterator[Document]:
        """The texts that are not in the warehouse."""
        yield from self._changes()
        self.listing.sum_up(self.report)
        self.report.unchanged += self._passed_over
        self.report.notes += self._labels.misses(self._locations)
        passed = {
            "by people who were erased. --restore NAME takes one back": self.report.erased,
            "that another download of the same export has given": len(self.report.repeated),
            "of which a greater version has come": self.report.outdated,
        }
        self.report.notes += [
            f"Passed over {counted(n, 'document')} {why}." for why, n in passed.items() if n
        ]
        if held := self.report.held_back:
            self.report.notes.append(
                f"Held back {counted(held, 'removed document')}. --restore NAME takes one back."
            )

    def dry_run(self) -> IndexReport:
        deque(self.documents(), maxlen=0)
        return self.report

    def _changes(self) -> Iterator[Document]:
        raise NotImplementedError

    def _decide(
        self, document: Document, text: str, location: str, earlier: Stored | None = None
    ) -> Iterator[Document]:
        """Yield a document if its text must be indexed. It inherits the labels of `earlier`."""
        name, stored = document.name, self.listing.get(document.name)
        label = document.byline.label or (earlier.byline.label if earlier else None)
        hand_in = document.hand_in or (earlier.hand_in if earlier else None)
        metadata = pairs(dict(earlier.metadata if earlier else ()) | document.metadata)
        origin = shared(document.path, name), document.stamp, document.provenance
        new = Stored(*origin, text, document.language, label, hand_in, metadata, NO_IMPRINT)
        version = document.version or (stored.version if stored else None)
        new = self._labelled(name, location, new._replace(version=version))
        if document.title or document.url or document.date:
            metadata_now = dict(new.metadata)
            own = Imprint(document.title, document.url, document.date).labelled(metadata_now)
            new = new._replace(imprint=own.unlabelled(metadata_now))
        if self.listing.erased and self._is_erased(new.byline, text, name, bool(document.path)):
            self.report.erased += 1
            return
        if not stored and self._is_repeated(name, new):
            self.report.repeated.append(name)
            return
        self.report.warnings += (
            DocumentWarning(name, one.kind, one.message) for one in warnings_of(document)
        )
        if stored and stored.digest == text and document.language in (None, stored.language):
            self.listing.keep(name, new._replace(language=stored.language), document.sections)
        elif has_too_many_words(document):
            cause = f"is over the limit of {DOCUMENT_WORDS:,} words. Split it into parts."
            self.report.failures.append(Failure(name, cause))
        else:
            self.listing.put(name, new)
            labels: dict[str, Any] = {"author": new.author, "hand_in": new.hand_in}
            labels["metadata"] = dict(new.metadata)
            labels["version"] = version
            is_same = all(getattr(document, key) == value for key, value in labels.items())
            yield document if is_same else replace(document, **labels)

    def _is_outdated(self, document: Document, loses_ties: bool = False) -> bool:
        """Whether a greater version has come. Of equal ones, a deletion wins."""
        known = self.listing.get(document.name) or self.listing.tombstone(document.name)
        if not (known and known.version and document.version):
            return False
        if document.version != known.version or document.is_deleted:
            return document.version < known.version
        return known.is_deleted if isinstance(known, Tombstone) else loses_ties

    def _is_held_back(self, document: Document, text: str) -> bool:
        """Whether this very text was removed. Its tombstone then notes where it still is."""
        tombstone = self.listing.tombstone(document.name)
        if not tombstone or text not in tombstone.texts:
            return False
        seen = tombstone._replace(
            is_deleted=False,
            version=document.version or tombstone.version,
            stamp=document.stamp,
            provenance=_with_digest(document.provenance, text),
        )
        self.listing.set_tombstone(document.name, seen)
        if not document.provenance:  # the others are counted by file, at the end
            self.report.held_back += 1
        return True

    def _delete(self, document: Document) -> None:
        """Also of a record that has yet to come, so that the order of arrival does not matter."""
        name = document.name
        if stored := self.listing.get(name):
            self.listing.drop(name)
        tombstone = self.listing.tombstone(name) or Tombstone()
        version = document.version or (stored or tombstone).version
        provenance = _with_digest(document.provenance, DELETED)
        new = tombstone._replace(is_deleted=True, version=version, provenance=provenance)
        self.listing.set_tombstone(name, new)

    def _is_erased(self, byline: Byline, text: str | None, name: str, is_file: bool) -> bool:
        erased = self.listing.erased
        is_theirs = erased.covers(byline, text) or erased.covers(byline, named_text(name, text))
        return is_theirs or erased.covered_by_name(byline, name, is_file)

    def _is_repeated(self, name: str, new: Stored) -> bool:
        """Whether a hand-in is stored under another name, unless from a file that has moved."""
        if not new.hand_in or not new.hand_in.is_known_again:
            return False
        first = self._handed_in.setdefault((new.hand_in.member, new.digest), name)
        if not (stored := self.listing.get(first)) or stored.digest != new.digest:
            return False
        path = stored.provenance[-1].path if stored.provenance else stored.path
        return not path or is_file(path)

    @cached_property
    def _handed_in(self) -> dict[tuple[str, str], str]:
        stored = self.listing.stored.items()
        return {(one.hand_in.member, one.digest): name for name, one in stored if one.hand_in}

    def _labelled(self, name: str, location: str, stored: Stored) -> Stored:
        """Labels from earlier runs stay, unless this one gives others."""
        if self._has_labels:
            if self._labels.author_pattern or self._labels.metadata_file is not None:
                self._locations[name] = location
            author, metadata = self._labels.of(name, location, bool(stored.hand_in))
            merged = pairs(dict(stored.metadata) | metadata)
            stored = stored._replace(author=author or stored.author, metadata=merged)
        if stored.hand_in and not stored.author:
            return stored._replace(author=stored.hand_in.author)
        return stored


class Mirror(NamedTuple):
    """The rows are a whole table, and the documents that it has lost go."""

    prefix: str | None
    accept_loss: bool


class RowPlan(Plan):
    """Documents from memory. Each replaces any other of its name, unless that is newer."""

    def __init__(
        self,
        rows: Iterable[Document | InputError],
        labels: Labels,
        keep_labels: bool,
        mirror: Mirror | None,
        listing: Listing,
        _: Reader,
    ) -> None:
        super().__init__(labels, listing)
        self._rows, self._keep_labels, self._mirror = rows, keep_labels, mirror

    def _changes(self) -> Iterator[Document]:
        unseen = self._mirrored(self._mirror.prefix) if self._mirror else set()
        held = len(unseen)
        for row in self._rows:
            if isinstance(row, InputError):
                self.report.failures.append(Failure(row.name, row.cause))
                continue
            unseen.discard(row.name)
            text = digest(row.text)
            if self._is_outdated(row):
                self.report.outdated += 1
            elif row.is_deleted:
                self._delete(row)
            elif not (self._mirror and self._is_held_back(row, text)):  # else it is asked for
                earlier = self.listing.get(row.name) if self._keep_labels else None
                yield from self._decide(row, text, row.path or row.name, earlier)
        if self._mirror and unseen:
            self._prune(unseen, held, self._mirror)

    def _mirrored(self, prefix: str | None) -> set[str]:
        """The documents that came from memory, under this prefix or under none."""
        names = (name for name, one in self.listing.stored.items() if not one.path)
        if prefix:
            return {name for name in names if name.startswith(f"{prefix.rstrip('/')}#")}
        return {name for name in names if "#" not in name}

    def _prune(self, gone: set[str], held: int, mirror: Mirror) -> None:
        if self.report.failures:
            self.report.notes.append("Nothing was pruned, since some rows could not be read.")
        elif not mirror.accept_loss and (len(gone) == held or is_large_loss(len(gone), held)):
            cause = (
                f"has lost {len(gone):,} of {counted(held, 'document')}, as if an export were cut "
                "short, so nothing was pruned. If they are gone for good, add accept_loss=True."
            )
            self.report.failures.append(Failure(mirror.prefix or "the table", cause))
        else:
            for name in gone:
                self.listing.drop(name)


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
        self._clashes: dict[tuple[str, str], list[str]] = defaultdict(list)  # by pair of files
        self._has_pruned = False
        self._files: list[File] = []
        self._refused: list[File] = []
        found = list(find_files(paths, reading.prefix, reading.ignore))
        self.report.failures += (
            Failure(f.name, f.cause) for f in found if isinstance(f, InputError)
        )
        files = as_wholes([file for file in found if isinstance(file, File)])
        files = [file for file in files if not labels.come_from(file)]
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
        self.report.notes += (
            f"{later!r}: only the last row of each id counts, which leaves out {len(names):,} of "
            f"{earlier!r}, such as {names[0]!r}."
            for (earlier, later), names in self._clashes.items()
        )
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
        live = ((name, one.provenance) for name, one in listing.stored.items())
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

    @property
    def _stored(self) -> dict[str, Stored]:
        return self.listing.stored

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
        own = (self._stored[name] for name in held if name.startswith(file.name))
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
            return is_same and is_read and self._has_the_language(stored)
        return bool(self._containers.complete(self._origins[file.name])) and all(
            self._has_the_language(self._stored[name]) for name in self._given_by(file)
        )

    def _has_the_language(self, stored: Stored) -> bool:
        return self._reading.language in (None, stored.language)

    def _given_by(self, file: File) -> Iterator[str]:
        """The documents that have their text from an archive or a collection as it is now."""
        now, held = self._origins[file.name], self._containers.held[file.name]
        return (name for name in held if self._stored[name].provenance[-1][:3] == now[:3])

    def _keep_unread(self, file: File) -> None:
        complete = self._containers.complete(self._origins[file.name])
        for name in self._given_by(file) if complete else [file.name]:
            if not (stored := self.listing.get(name)):
                self.report.held_back += 1
                continue
            if file.member.hand_in and not complete:  # its export may have grown around it
                stored = stored._replace(author=stored.byline.label, hand_in=file.member.hand_in)
            self.listing.keep(name, self._labelled(name, file.location_of(stored.path), stored))
        if complete:
            self._failures[file.name] = list(complete.failures)
            if not complete.failures:
                self._whole.add(file.name)

    def _read(self, files: list[File]) -> Iterator[Document]:
        parts, last, is_final, done = 0, "", True, self.read_bytes
        for file in files:
            self._failures.pop(file.name, None)
        for file, read in self._read_files(files, self._reading):
            if isinstance(read, InputError) and self._is_of_erased(read):
                is_final = False  # so that lifting the erasure shows it again
            elif isinstance(read, InputError):
                self._failures[file.name].append(Unread(read.name, read.cause, read.hand_in))
                is_final &= not isinstance(read, Unfinished)
            elif read:
                self.read_bytes = min(self.read_bytes + chars_of(read), done + file.size)
                before = self.listing.source(read.name)
                yield from self._take(file, read)
                if before:
                    self._books.note_move(before, self.listing.source(read.name))
                if read.name != file.name and file.path:
                    parts, last = parts + 1, read.name
                    now, origins = self._origins[file.name], self.listing.provenance(read.name)
                    is_final &= any(one[:3] == now[:3] for one in origins)
            else:
                if not parts:
                    self._partless.add(file.name)
                if parts and is_final:
                    self._mark_complete(file, last, parts)
                self.read_bytes = done = min(done + file.size, self.total_bytes)
                parts, is_final = 0, True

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
            if self._is_superseded(document, text, now, history):
                return
            self._note_clash(document, stored, now)
            known = _with_digest(history, stored.digest if stored else None) if history else ()
            stamp, provenance = None, interned(*(o for o in known if o.file != now.file), now)
            inherited = inherited if not history or history[-1].file == now.file else None
        document = replace(document, name=name, stamp=stamp, provenance=provenance)
        if document.is_deleted:
            self._delete(document)
        elif file.name == STDIN or not self._is_held_back(document, text):
            yield from self._decide(document, text, file.location_of(document.path), inherited)

    def _is_superseded(
        self, document: Document, text: str, now: Origin, history: Provenance
    ) -> bool:
        """Whether a row has lost to another. Its record then only notes that this file holds it."""
        is_known = any(one.file == now.file and one.digest == text for one in history)
        if document.version:
            # As in one run, of two equal versions that of the file with the later name counts.
            if not self._is_outdated(document, bool(history) and history[-1].file > now.file):
                return False
            self.report.outdated += not is_known
        elif not is_known:  # else an old file, read again, still holds what a later one replaced
            return False
        others = [one for one in history if one.file != now.file]
        if not history:  # it came from memory, or was removed, and this file has no part in it
            origins = [now._replace(digest=text)] if not self.listing.get(document.name) else []
        elif history[-1].file == now.file:
            origins = [*others, now._replace(digest=history[-1].digest)]
        elif is_known:
            origins = [now._replace(digest=text) if o.file == now.file else o for o in history]
        else:
            origins = [*others[:-1], now._replace(digest=text), others[-1]]
        self.listing.set_provenance(document.name, origins)
        return True

    def _note_clash(self, document: Document, stored: Stored | None, now: Origin) -> None:
        """Two files that are read in one run have a row with one id, and nothing ranks them."""
        if stored and stored.provenance and not document.is_deleted:
            earlier = stored.provenance[-1].file
            is_rival = earlier != now.file and earlier in self._origins
            if is_rival and earlier not in self._untouched and document.version == stored.version:
                self._clashes[earlier, now.file].append(document.name)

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
        origins = {
            name: origin[-1][:2] if (origin := stored.provenance) else (name, stored.path)
            for name, stored in self._stored.items()
        }
        known = self._reading.prefix, [*self._files, *self._refused], set(origins.values())
        missing = {file for path in self._paths for file in gone_from(path, *known, self.report)}
        gone = [name for name, file in origins.items() if file in missing or self._has_left(name)]
        if not self._options.accept_loss:
            gone = without_large_losses(
                gone, origins, missing, self._paths, self._reading.prefix, self.report
            )
        # A record whose latest file is gone may still be in an earlier one.
        earlier = {origin.file for name in gone for origin in self._stored[name].provenance[:-1]}
        for name in gone:
            self.listing.drop(name)
        self._has_pruned = bool(gone)
        yield from self._read([file for file in self._files if file.name in earlier and file.path])

    def _has_left(self, name: str) -> bool:
        """Whether a document's archive or collection is still there, but without it."""
        for origin in self._stored[name].provenance[-1:]:
            now = self._origins.get(origin.file)
            if now and origin.path and now.path == origin.path and now.stamp != origin.stamp:
                if origin.file in self._partless:
                    cause = "holds no documents, as if an export had failed, so none was pruned"
                    self._failures[origin.file] = self._failures[origin.file] or [
                        Unread(origin.file, cause)
                    ]
                    return False
                failed = (failure.name for failure in self._failures[origin.file])
                inside = name.removeprefix(origin.file)
                is_ignored = inside[:1] == "/" and matches(inside, self._reading.ignore)
                return not is_ignored and not is_spared(name, origin.file, failed)
        return False


def _with_digest(provenance: Provenance, text: str | None) -> Provenance:
    """The last origin has no digest while its text is the stored one."""
    return interned(*(one._replace(digest=one.digest or text) for one in provenance))


def _asked(reading: ReadOptions, file: File, ocr: bool) -> str:
    options = reading.text_column, reading.id_column, tuple(reading.ignore), reading.zip_encoding
    feed = reading.version_column, reading.deleted_column
    asked = *options, ocr, kinds.readers_within(file.relative)
    return _short_digest(*asked, *feed) if any(feed) else _short_digest(*asked)


@lru_cache(maxsize=64)
def _short_digest(*values: object) -> str:
    return digest(ascii(values))[:8]
