"""Hold the files on disk against the warehouse, and decide what an index run must do."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from ...core.errors import InputError
from ...warehouse.schema import digest
from ...warehouse.segment import Segment
from ..document import Document
from ..files import STDIN, File, StrPath, find_files, matches
from ..labels import Labels
from ..reading import ReadOptions, read_files
from ..reading.documents import Unfinished
from .listing import Failure, IndexReport, Listing, Stored, pairs, shared
from .provenance import Ledger, Sending, is_spared, sendings, stamp_of
from .pruning import gone_from


@dataclass(frozen=True)
class IndexOptions:
    reading: ReadOptions = field(default_factory=ReadOptions)
    prune: bool = False  # drop the documents that are gone from their folders and files
    labels: Labels = field(default_factory=Labels)


class Plan:
    """Walk `documents()` first: the listing and the report are complete only after it."""

    def __init__(
        self,
        segments: Sequence[Segment],
        paths: Sequence[StrPath],
        options: IndexOptions,
        jobs: int | None = None,
    ) -> None:
        self.report = IndexReport()
        self.listing = Listing(segments)
        self._paths, self._options, self._jobs = paths, options, jobs
        self._stored = self.listing.stored
        self._ledger = Ledger({name: stored.stamp for name, stored in self._stored.items()})
        self._has_labels = options.labels != Labels()
        self._partless: set[str] = set()  # files that were read, and gave no rows or members
        self._locations: dict[str, str] = {}  # to tell of the labels that fit nothing
        self._failures: dict[str, list[Failure]] = defaultdict(list)  # by file
        self._files: list[File] = []
        for file in find_files(paths, options.reading.prefix, options.reading.ignore):
            if isinstance(file, InputError):
                self.report.failures.append(Failure(file.name, file.cause))
            elif not options.labels.come_from(file):
                self._files.append(file)
        # Other options find other documents in the same file.
        reading = options.reading
        asked = digest(ascii((reading.text_column, reading.id_column, list(reading.ignore))))[:8]
        self._sendings = {
            file.name: Sending(file.name, file.path, f"{file.stamp or uuid4().hex} {asked}")
            for file in self._files
        }
        self._untouched = {file.name for file in self._files if self._is_untouched(file)}
        self.total_bytes = sum(f.size for f in self._files if f.name not in self._untouched)
        self.read_bytes = 0

    @property
    def known_documents(self) -> int:
        return len(self._stored)

    def documents(self) -> Iterator[Document]:
        """Read the new and touched files, and yield the texts that are not in the warehouse."""
        for file in self._files:
            if file.name in self._untouched:
                self._keep_unread(file)
        yield from self._read([file for file in self._files if file.name not in self._untouched])
        if self._options.prune:
            yield from self._prune()
        self.listing.sum_up(self.report)
        self.report.failures += [one for file in self._files for one in self._failures[file.name]]
        self.report.notes += self._options.labels.misses(self._locations)

    def dry_run(self) -> IndexReport:
        deque(self.documents(), maxlen=0)
        return self.report

    def _is_untouched(self, file: File) -> bool:
        if stored := self._stored.get(file.name):
            is_same = (stored.path, stored.stamp) == (file.path, file.stamp)
            return bool(file.stamp) and is_same and self._has_the_language(stored)
        return bool(self._ledger.receipt(self._sendings[file.name])) and all(
            self._has_the_language(self._stored[name]) for name in self._given_by(file)
        )

    def _has_the_language(self, stored: Stored) -> bool:
        return self._options.reading.language in (None, stored.language)

    def _given_by(self, file: File) -> Iterator[str]:
        """The documents that have their text from an archive or a collection as it is now."""
        now, held = self._sendings[file.name], self._ledger.held[file.name]
        return (name for name in held if sendings(self._stored[name].stamp)[-1][:3] == now[:3])

    def _keep_unread(self, file: File) -> None:
        receipt = self._ledger.receipt(self._sendings[file.name])
        for name in self._given_by(file) if receipt else [file.name]:
            stored = self._stored[name]
            self.listing.keep(name, self._labelled(name, file, stored))
        if receipt:
            self._failures[file.name] = [Failure(*failure) for failure in receipt.failures]

    def _read(self, files: list[File]) -> Iterator[Document]:
        parts, last, is_final, done = 0, "", True, self.read_bytes
        for file in files:
            self._failures.pop(file.name, None)
        for file, read in read_files(files, self._options.reading, self._jobs):
            if isinstance(read, InputError):
                self._failures[file.name].append(Failure(read.name, read.cause))
                is_final &= not isinstance(read, Unfinished)
            elif read:
                self.read_bytes = min(self.read_bytes + len(read.text), done + file.size)
                if read.name != file.name and file.path:
                    parts, last = parts + 1, read.name
                if document := self._take(file, read):
                    yield document
            else:
                if not parts:
                    self._partless.add(file.name)
                if parts and is_final:
                    self._sign(file, last, parts)
                self.read_bytes = done = min(done + file.size, self.total_bytes)
                parts, is_final = 0, True

    def _take(self, file: File, document: Document) -> Document | None:
        """Decide about one document, and return it if its text must be indexed."""
        name, text = document.name, digest(document.text)
        if file.name == STDIN:  # under one name, each piped text would replace the last
            name = f"stdin-{text[:12]}"
        stored, stamp, keeps_labels = self._stored.get(name), file.stamp, True
        if document.name != file.name and file.name != STDIN:
            now, history = self._sendings[file.name], sendings(stored.stamp if stored else None)
            if stored and any(sent.name == now.name and sent.digest == text for sent in history):
                # An old file, read again, still holds the record that a later one replaced.
                again = (now._replace(digest=text) if s.name == now.name else s for s in history)
                self.listing.update(name, stored._replace(stamp=stamp_of(*again)))
                return None
            replaced = stored.digest if stored else None
            earlier = [
                s._replace(digest=s.digest or replaced) for s in history if s.name != now.name
            ]
            stamp = stamp_of(*earlier, now)
            keeps_labels = not history or history[-1].name == now.name
        new = Stored(
            shared(document.path, name), stamp, text, document.language, document.author, ()
        )
        old = stored if stored and keeps_labels else new
        metadata = pairs(dict(old.metadata) | document.metadata)
        new = self._labelled(
            name, file, new._replace(author=new.author or old.author, metadata=metadata)
        )
        if stored and stored.digest == text and self._has_the_language(stored):
            self.listing.keep(name, new._replace(language=stored.language))
            return None
        self.listing.put(name, new)
        return replace(
            document, name=name, stamp=stamp, author=new.author, metadata=dict(new.metadata)
        )

    def _labelled(self, name: str, file: File, stored: Stored) -> Stored:
        """Labels from earlier runs stay, unless this one gives others."""
        if not self._has_labels:
            return stored
        labels, location = self._options.labels, file.location_of(stored.path)
        if labels.author_pattern or labels.metadata_file is not None:
            self._locations[name] = location
        author, metadata = labels.of(name, location)
        merged = pairs(dict(stored.metadata) | metadata)
        return stored._replace(author=author or stored.author, metadata=merged)

    def _sign(self, file: File, name: str, documents: int) -> None:
        """Updates are committed last, so a file counts as read only once all of it is in."""
        stored, failures = self._stored[name], tuple(self._failures[file.name])
        signed = (
            sent._replace(documents=documents, failures=failures)
            if sent.name == file.name
            else sent
            for sent in sendings(stored.stamp)
        )
        self.listing.update(name, stored._replace(stamp=stamp_of(*signed)))

    def _prune(self) -> Iterator[Document]:
        origins = {
            name: sent[-1][:2] if (sent := sendings(stored.stamp)) else (name, stored.path)
            for name, stored in self._stored.items()
        }
        known = self._options.reading.prefix, self._files, set(origins.values()), self.report
        missing = {file for path in self._paths for file in gone_from(path, *known)}
        gone = [name for name, file in origins.items() if file in missing or self._has_left(name)]
        # A record whose latest file is gone may still be in an earlier one.
        earlier = {sent.name for name in gone for sent in sendings(self._stored[name].stamp)[:-1]}
        for name in gone:
            self.listing.drop(name)
        yield from self._read([file for file in self._files if file.name in earlier and file.path])

    def _has_left(self, name: str) -> bool:
        """Whether a document's archive or collection is still there, but without it."""
        for sent in sendings(self._stored[name].stamp)[-1:]:
            now = self._sendings.get(sent.name)
            if now and sent.path and now.path == sent.path and now.stamp != sent.stamp:
                if sent.name in self._partless:
                    cause = "holds no documents, as if an export had failed, so none was pruned"
                    self._failures[sent.name] = self._failures[sent.name] or [
                        Failure(sent.name, cause)
                    ]
                    return False
                failed = (failure.name for failure in self._failures[sent.name])
                inside = name.removeprefix(sent.name)
                is_ignored = inside[:1] == "/" and matches(inside, self._options.reading.ignore)
                return not is_ignored and not is_spared(name, sent.name, failed)
        return False
