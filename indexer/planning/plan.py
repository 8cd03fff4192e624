"""Hold files or rows against the warehouse, and decide what an index run must do."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from ...core.byline import Byline
from ...core.fields import Fields, with_labels
from ...core.imprint import NO_IMPRINT, Imprint
from ...core.limits import DOCUMENT_WORDS
from ...core.wording import counted
from ...warehouse.erasure import named_text
from ...warehouse.history.tombstones import DELETED, Tombstone
from ...warehouse.manifest import Ledger
from ...warehouse.provenance import Provenance, interned
from ..document import Document
from ..files import File, is_file
from ..labels import Labels
from ..measuring import has_too_many_words, warnings_of
from ..reading import ReadOptions
from ..reading.documents import Read
from .listing import Listing
from .report import DocumentWarning, Failure, IndexReport
from .stored import Stored, hash_of

Reader = Callable[[list[File], ReadOptions], Iterator[tuple[File, Read | None]]]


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
        earlier = earlier and _without_columns(earlier, document)
        label = document.byline.label or (earlier.byline.label if earlier else None)
        hand_in = document.hand_in or (earlier.hand_in if earlier else None)
        metadata = tuple((dict(earlier.metadata if earlier else ()) | document.metadata).items())
        origin = document.path, document.stamp, document.provenance
        new = Stored(*origin, text, document.language, label, hand_in, metadata, NO_IMPRINT)
        version = document.version or (stored.version if stored else None)
        new = self._labelled(name, location, new)
        fields = self._fields(document, location, new, bool(earlier))
        new = new._replace(version=version, fields=hash_of(fields.stored))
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
        labels: dict[str, Any] = {"author": new.author, "hand_in": new.hand_in}
        labels |= {"metadata": dict(new.metadata), "version": version, "fields": fields}
        if not labels.items() <= vars(document).items():  # it is more than its record
            document = document.with_changes(**labels, fingerprint=None)
        if stored and stored.digest == text and document.language in (None, stored.language):
            self.listing.keep(
                name, new._replace(language=stored.language), document.sections, fields.stored
            )
            self.listing.set_fingerprint(name, document.fingerprint)
        elif has_too_many_words(document):
            cause = f"is over the limit of {DOCUMENT_WORDS:,} words. Split it into parts."
            self.report.failures.append(Failure(name, cause))
        else:
            self.listing.put(name, new)
            yield document

    def _fields(self, document: Document, location: str, new: Stored, inherits: bool) -> Fields:
        """With its labels. A row has only this run's: the others may be columns it has lost."""
        name, own = document.name, document.metadata
        if document.fields:
            given = self._labels.of(name, location)[1] if self._has_labels else None
            return (
                with_labels(document.fields, own, own | given)
                if given
                else Fields.of(document.fields)
            )
        if inherits and not document.path and (stored := self.listing.get(name)) and stored.fields:
            return with_labels(self.listing.fields(name), dict(stored.metadata), dict(new.metadata))
        return with_labels(document.fields, {}, dict(new.metadata))

    def _fed(
        self, document: Document, text: str, location: str, earlier: Stored | None
    ) -> Iterator[Document]:
        """As `_decide`, for what a feed sends unasked."""
        if not self._is_held_back(document, text):
            yield from self._decide(document, text, location, earlier)
            if (stored := self.listing.get(document.name)) and stored.digest == text:
                self.listing.lift(document.name)

    def _is_held_back(self, document: Document, text: str) -> bool:
        """Whether this very text was removed. Its tombstone then notes where it still is."""
        tombstone = self.listing.tombstone(document.name)
        if not tombstone or text not in tombstone.texts:
            return False
        seen = tombstone._replace(
            is_deleted=False,
            version=document.version or tombstone.version,
            stamp=document.stamp,
            provenance=with_digest(document.provenance, text),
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
        provenance = with_digest(document.provenance, DELETED)
        new = tombstone._replace(version=version, provenance=provenance)
        self.listing.set_tombstone(name, new._replace(is_deleted=True, is_replaced=False))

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
            merged = tuple((dict(stored.metadata) | metadata).items())
            stored = stored._replace(author=author or stored.author, metadata=merged)
        if stored.hand_in and not stored.author:
            return stored._replace(author=stored.hand_in.author)
        return stored


def _without_columns(earlier: Stored, row: Document) -> Stored:
    """A row inherits no label for which it has a column, so that an emptied cell takes it away."""
    if not (earlier.metadata and row.fields):
        return earlier
    columns = {name.strip().lower() for name in row.fields}
    kept = tuple(pair for pair in earlier.metadata if pair[0] not in columns)
    was_its_own = any(
        key in ("author", "authors") and key in columns for key, _ in earlier.metadata
    )
    return earlier._replace(metadata=kept, author=None if was_its_own else earlier.author)


def with_digest(provenance: Provenance, text: str | None) -> Provenance:
    """The last origin has no digest while its text is the stored one."""
    return interned(*(one._replace(digest=one.digest or text) for one in provenance))
