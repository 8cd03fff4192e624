"""Hold files or rows against the warehouse, and decide what an index run must do."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from uuid import uuid4

from ...core.byline import Byline
from ...core.errors import InputError
from ...core.imprint import NO_IMPRINT, Imprint
from ...core.limits import DOCUMENT_WORDS
from ...core.wording import counted
from ...warehouse.erasure import named_text
from ...warehouse.provenance import Origin, Unread, interned
from ...warehouse.schema import digest
from ..document import Document
from ..files import STDIN, File, StrPath, find_files, is_another_file, is_file, matches, storable
from ..labels import Labels
from ..measuring import chars_of, digest_of, has_too_many_words, warnings_of
from ..reading import ReadOptions, as_wholes, kinds
from ..reading.documents import Read, Unfinished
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
from .pruning import gone_from, without_large_losses

Reader = Callable[[list[File], ReadOptions], Iterator[tuple[File, Read | None]]]


class FileOptions(NamedTuple):
    """What a run may drop."""

    prune: bool  # the documents that are gone from their folders and files
    replace: bool  # a document whose name another file wants, though its own file still exists
    accept_loss: bool  # most of the documents of a folder or collection


class Plan:
    """Walk `documents()` first: the listing and the report are complete only after it."""

    total_bytes = read_bytes = 0

    def __init__(self, labels: Labels, listing: Listing) -> None:
        self.listing, self.report = listing, IndexReport()
        self._labels = labels
        self._has_labels = labels != Labels()
        self._locations: dict[str, str] = {}  # to tell of the labels that fit nothing

    def documents(self) -> Iterator[Document]:
        """The texts that are not in the warehouse."""
        yield from self._changes()
        self.listing.sum_up(self.report)
        self.report.notes += self._labels.misses(self._locations)
        passed = {
            "by people who were erased. --restore NAME takes one back": self.report.erased,
            "that another download of the same export has given": len(self.report.repeated),
        }
        self.report.notes += [
            f"Passed over {counted(n, 'document')} {why}." for why, n in passed.items() if n
        ]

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
        new = self._labelled(name, location, new)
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
            is_same = all(getattr(document, key) == value for key, value in labels.items())
            yield document if is_same else replace(document, **labels)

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


class RowPlan(Plan):
    """Documents from memory. Each replaces any other of its name."""

    def __init__(
        self,
        rows: Iterable[Document | InputError],
        labels: Labels,
        keep_labels: bool,
        listing: Listing,
        _: Reader,
    ) -> None:
        super().__init__(labels, listing)
        self._rows, self._keep_labels = rows, keep_labels

    def _changes(self) -> Iterator[Document]:
        for row in self._rows:
            if isinstance(row, InputError):
                self.report.failures.append(Failure(row.name, row.cause))
            else:
                earlier = self.listing.get(row.name) if self._keep_labels else None
                yield from self._decide(row, digest(row.text), row.path or row.name, earlier)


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
        self._stored, self._read_files = listing.stored, read
        self._paths, self._reading, self._options = paths, reading, options
        self._containers = Containers({name: one.provenance for name, one in self._stored.items()})
        self._partless: set[str] = set()  # files that were read, and gave no rows or members
        self._failures: dict[str, list[Unread]] = defaultdict(list)  # by file
        self._files: list[File] = []
        self._refused: list[File] = []
        found = list(find_files(paths, reading.prefix, reading.ignore))
        self.report.failures += (
            Failure(f.name, f.cause) for f in found if isinstance(f, InputError)
        )
        for file in as_wholes([file for file in found if isinstance(file, File)]):
            if not labels.come_from(file) and (rival := self._rival(file)) and not options.replace:
                cause = (
                    f"would replace {rival}, which still exists. Give another --as, or --replace."
                )
                self.report.failures.append(Failure(storable(file.location), cause))
                self._refused.append(file)
            elif not labels.come_from(file):
                self._files.append(file)
        self._origins = {file.name: self._origin(file) for file in self._files}
        self._untouched = {file.name for file in self._files if self._is_untouched(file)}
        self.total_bytes = sum(f.size for f in self._files if f.name not in self._untouched)

    def _changes(self) -> Iterator[Document]:
        for file in self._files:
            if file.name in self._untouched:
                self._keep_unread(file)
        yield from self._read([file for file in self._files if file.name not in self._untouched])
        if self._options.prune:
            yield from self._prune()
        self.report.failures += (
            Failure(one.name, one.cause) for f in self._files for one in self._failures[f.name]
        )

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
        if stored := self._stored.get(file.name):
            path = stored.path
        else:
            path = next(
                (o.path for one in own for o in one.provenance if o.file == file.name), None
            )
        return path if path and file.path and is_another_file(path, file) else None

    def _is_untouched(self, file: File) -> bool:
        if stored := self._stored.get(file.name):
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
            stored = self._stored[name]
            if file.member.hand_in and not complete:  # its export may have grown around it
                stored = stored._replace(author=stored.byline.label, hand_in=file.member.hand_in)
            self.listing.keep(name, self._labelled(name, file.location_of(stored.path), stored))
        if complete:
            self._failures[file.name] = list(complete.failures)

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
                yield from self._take(file, read)
                if read.name != file.name and file.path:
                    parts, last = parts + 1, read.name
                    is_final &= read.name in self._stored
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
        name, text = document.name, digest_of(document)
        if file.name == STDIN:  # under one name, each piped text would replace the last
            name = f"stdin-{text[:12]}"
        stored = self._stored.get(name)
        inherited = None if self._options.replace and self._rival(file) else stored
        stamp, provenance = file.stamp and f"{file.stamp} {document.reader}", tuple[Origin, ...]()
        if document.name != file.name and file.name != STDIN:
            now, history = self._origins[file.name], stored.provenance if stored else ()
            if stored and any(one.file == now.file and one.digest == text for one in history):
                # An old file, read again, still holds the record that a later one replaced.
                again = (now._replace(digest=text) if o.file == now.file else o for o in history)
                self.listing.update(name, stored._replace(provenance=interned(*again)))
                return
            replaced = stored.digest if stored else None
            earlier = [
                o._replace(digest=o.digest or replaced) for o in history if o.file != now.file
            ]
            stamp, provenance = None, interned(*earlier, now)
            inherited = inherited if not history or history[-1].file == now.file else None
        document = replace(document, name=name, stamp=stamp, provenance=provenance)
        yield from self._decide(document, text, file.location_of(document.path), inherited)

    def _mark_complete(self, file: File, name: str, documents: int) -> None:
        """Updates are committed last, so a file counts as read only once all of it is in."""
        stored, failures = self._stored[name], tuple(self._failures[file.name])
        marked = (
            one._replace(documents=documents, failures=failures) if one.file == file.name else one
            for one in stored.provenance
        )
        self.listing.update(name, stored._replace(provenance=tuple(marked)))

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


def _asked(reading: ReadOptions, file: File, ocr: bool) -> str:
    options = reading.text_column, reading.id_column, tuple(reading.ignore), reading.zip_encoding
    return _short_digest(*options, ocr, kinds.readers_within(file.relative))


@lru_cache(maxsize=64)
def _short_digest(*values: object) -> str:
    return digest(ascii(values))[:8]
