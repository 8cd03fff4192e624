"""The stored documents, and the changes that a run has decided on."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from ...core.fields import Fields, with_labels
from ...core.imprint import Imprint
from ...core.outline import Section
from ...warehouse.contents import Contents
from ...warehouse.erasure import Erased
from ...warehouse.history.tombstones import DELETED, HIDDEN, Tombstone, hidden
from ...warehouse.manifest import Ledger
from ...warehouse.provenance import Origin, Provenance, interned
from ...warehouse.schema import doc_id
from ..document import Document
from ..files import File
from .fingerprints import StoredFingerprints
from .ledger import Source
from .lookup import Lookup
from .report import IndexReport
from .stored import Common, Stored, StoredByName, hash_of

# What can become of a document. If several files hold it, the first of these is what is reported.
_VERBS = ("add", "change", "relabel", "keep")


class Listing:
    """The stored documents, and what a run makes of them. A list is read when it is needed."""

    def __init__(self, contents: Contents, erased: Erased) -> None:
        self.erased = erased
        self.updates: dict[str, dict[str, Any]] = {}  # for documents that keep their text
        self.tombstones: dict[int, Tombstone | None] = {}  # by `doc_id`. None lifts one
        self.ledger: Ledger = contents.manifest.ledger
        self.lookup, self.fingerprints = Lookup(contents), StoredFingerprints(contents)
        self.files: Sequence[File] = ()  # those of the run, which tombstones know only by hashes
        self._contents, self._unread = contents, contents.manifest.totals.documents
        self._stored = StoredByName()
        self._verbs: dict[str, str] = {}
        self._dropped: set[str] = set()
        self._unborn: set[str] = set()  # those that this run both added and dropped

    def __len__(self) -> int:
        return len(self._stored) + self._unread

    @property
    def stored(self) -> StoredByName:
        """All of them, by name."""
        if self._unread:
            self._read(self._contents.documents())
            self._unread = 0
        return self._stored

    def get(self, name: str) -> Stored | None:
        if self._unread and name not in self._stored and name not in self._dropped:
            self._read(self.lookup.rows(name))
        return self._stored.find(name)

    def failures(self) -> dict[str, str]:
        """The members that could not be read, each with the document whose provenance names it."""
        if self._unread:
            self._read(self.lookup.rows_with_failures())
        origins = ((name, o) for name in self._stored for o in self._stored.common(name).provenance)
        return {failure.name: name for name, origin in origins for failure in origin.failures}

    def tombstone(self, name: str) -> Tombstone | None:
        if not self.tombstones and not self._contents.tombstones.file:
            return None
        if (key := doc_id(name)) in self.tombstones:
            return self.tombstones[key]
        return (found := self._contents.tombstones.get(key)) and self._shown(found)

    def every_tombstone(self) -> dict[int, Tombstone]:
        every = self._contents.tombstones.every() | self.tombstones
        return {key: self._shown(one) for key, one in every.items() if one}

    def set_tombstone(self, name: str, new: Tombstone) -> None:
        if new != self.tombstone(name):
            self.tombstones[doc_id(name)] = new

    def lift(self, name: str) -> None:
        """Its feed has sent a new text."""
        if self.tombstone(name):
            self.tombstones[doc_id(name)] = None

    def restore(self, names: Iterable[str]) -> None:
        """Forget that some documents were removed, or all that went by one of these names."""
        if lifted := self._contents.tombstones.named(list(map(doc_id, names))):
            self.tombstones |= dict.fromkeys(lifted)
            self.ledger = {}

    def provenance(self, name: str) -> Provenance:
        """That of a document, live or removed."""
        known = self._filed(name)
        return self._revealed(known.provenance) if known else ()

    def set_provenance(self, name: str, origins: Iterable[Origin]) -> None:
        if isinstance(known := self._filed(name), Stored):
            self.update(name, known._replace(provenance=interned(*origins)))
        elif known:
            self.set_tombstone(name, known._replace(provenance=interned(*origins)))

    def source(self, name: str) -> Source:
        return _source(self._filed(name))

    def sources(self) -> Counter[Source]:
        """Complete only for the files that this run has read, or looked up in `Containers`."""
        live, removed = map(self._stored.common, self._stored), self.every_tombstone().values()
        return Counter(chain(map(_source, live), map(_source, removed)))

    def fields(self, name: str) -> Fields:
        """Those of a document that `get` has found."""
        if "fields" in self.updates.get(name, ()):
            return Fields(self.updates[name]["fields"])
        return Fields(self.lookup.fields(name) if self._stored[name].fields else None)

    @property
    def removals(self) -> list[str]:
        return sorted(name for name in self._dropped if name not in self._stored)

    def put(self, name: str, new: Stored) -> None:
        """A document has a text to index."""
        was_stored = name in self._stored or (name in self._dropped and name not in self._unborn)
        self._note(name, "change" if was_stored else "add")
        if self.tombstones and (tombstone := self.tombstones.get(doc_id(name))):
            self.tombstones[doc_id(name)] = tombstone.after(new.digest)
        self._stored[name] = new
        self.updates.pop(name, None)

    def keep(
        self, name: str, new: Stored, sections: Sequence[Section] = (), fields: bytes | None = None
    ) -> None:
        """A document has the text that it had. It keeps its sections, unless it is given some."""
        old = self._stored[name]
        is_same = new is old or _labels(new) == _labels(old)
        is_same &= old.fields in (None, new.fields)  # an older format only lacked them
        self._note(name, "keep" if is_same else "relabel")
        self.update(name, new)
        if new.fields != old.fields:
            self._revise(name, fields=fields)
        if sections:
            self._revise(name, sections=sections)

    def is_as_it_was(self, record: Document) -> bool:
        """Whether the document that a record gave is still that, at this point of the run."""
        stored = self.get(name := record.name)
        if not stored or self.tombstone(name) or self._verbs.get(name, "keep") != "keep":
            return False
        return record.version in (None, stored.version)

    def is_outdated(self, document: Document, loses_ties: bool = False) -> bool:
        """Whether a greater version has come. Of equal ones, a deletion wins."""
        known = self.get(document.name) or self.tombstone(document.name)
        if not (known and known.version and document.version):
            return False
        if document.version != known.version or document.is_deleted:
            return document.version < known.version
        return known.is_deleted if isinstance(known, Tombstone) else loses_ties

    def move(self, name: str, path: str | None, provenance: Provenance) -> None:
        """A file has given the very record again."""
        old = self._stored[name]
        self._verbs[name] = "keep"
        if (path, provenance) != (old.path, old.provenance):
            self._stored[name] = Stored(path, old.stamp, provenance, *old[3:])
            self.updates.setdefault(name, {}).update(path=path, provenance=provenance)

    def set_fingerprint(self, name: str, fingerprint: str | None) -> None:
        """Only along with another update. Any later one, such as a new label, takes it away."""
        if fingerprint and name in self.updates:
            self.updates[name]["stamp"] = fingerprint

    def relabel(self, name: str, new: Stored, dropped: Collection[str] = ()) -> None:
        """Its fields follow its metadata, and lose the `dropped` ones."""
        old, fields = self._stored[name], None
        if dropped or new.metadata != old.metadata:
            labelled = with_labels(self.fields(name), dict(old.metadata), dict(new.metadata))
            kept = {k: v for k, v in labelled.as_dict().items() if k.lower() not in dropped}
            fields = Fields.of(kept).stored
            new = new._replace(fields=hash_of(fields))
        self.keep(name, new, fields=fields)

    def update(self, name: str, new: Stored) -> None:
        if new != self._stored[name]:
            self._stored[name] = new
            self._revise(name)

    def _revise(self, name: str, **more: object) -> None:
        new = self._stored[name]
        fields = {
            f: getattr(new, f) for f in ("path", "stamp", "provenance", "metadata", "version")
        }
        byline = {f: getattr(new.byline, f) for f in ("author", "authors", "hand_in")}
        imprint = new.imprint.labelled(dict(new.metadata))._asdict()
        self.updates.setdefault(name, {}).update(fields | byline | imprint | more)

    def drop(self, name: str) -> None:
        """One that `get` has found. Its file may give it again."""
        del self._stored[name]
        self._dropped.add(name)
        if self._verbs.pop(name, None) == "add":
            self._unborn.add(name)
        self.updates.pop(name, None)

    def remove(self, name: str, target: str) -> None:
        """Drop it, and keep out each text that its files have given.

        Any file may send a record again, with a new text. Its old files must then be known as old.
        """
        stored, provenance = self._stored[name], self.provenance(name)
        texts = {stored.digest, *(one.digest for one in provenance if one.digest)}
        texts.update((self.tombstone(name) or Tombstone()).texts)
        self.drop(name)
        held = tuple(sorted(texts - {DELETED}))
        origins = (
            one._replace(digest=one.digest or stored.digest, documents=None, failures=())
            for one in provenance
            if not name.startswith(one.file)
        )
        tombstone = Tombstone(held, doc_id(target), version=stored.version)
        self.set_tombstone(name, tombstone._replace(provenance=interned(*origins)))

    def sum_up(self, report: IndexReport) -> None:
        counts = Counter(self._verbs.values())
        removals = [name for name in self.removals if name not in self._unborn]
        report.added, report.changed = counts["add"], counts["change"]
        report.removed = len(removals)
        report.unchanged, report.relabelled = counts["keep"] + counts["relabel"], counts["relabel"]
        report.actions = [("remove", name) for name in removals]
        report.actions += ((verb, name) for name, verb in self._verbs.items() if verb != "keep")

    def _filed(self, name: str) -> Stored | Tombstone | None:
        """What knows a name's files. A text from memory leaves that to the one that was removed."""
        stored = self.get(name)
        return stored if stored and stored.provenance else self.tombstone(name) or stored

    def _shown(self, tombstone: Tombstone) -> Tombstone:
        return tombstone._replace(provenance=self._revealed(tombstone.provenance))

    def _revealed(self, origins: Provenance) -> Provenance:
        if not origins or not any(
            HIDDEN in (one.file[:1], (one.path or "")[:1]) for one in origins
        ):
            return origins
        name = self._by_hash.get
        return interned(
            *(
                o._replace(file=name(o.file, o.file), path=o.path and name(o.path, o.path))
                for o in origins
            )
        )

    @cached_property
    def _by_hash(self) -> dict[str, str]:
        return {hidden(one): one for file in self.files for one in (file.name, file.path) if one}

    def _note(self, name: str, verb: str) -> None:
        if name not in self._verbs or _VERBS.index(verb) < _VERBS.index(self._verbs[name]):
            self._verbs[name] = verb

    def _read(self, rows: Iterable[dict[str, Any]]) -> None:
        for row in rows:
            if (name := row["name"]) not in self._stored and name not in self._dropped:
                origin = row["path"], row["stamp"], row["provenance"]
                metadata = dict(row["metadata"])
                imprint = Imprint(*map(row.get, Imprint._fields)).unlabelled(metadata)
                record = row.get("version"), hash_of(row.get("fields"))
                labels = row["author"], row["hand_in"], tuple(metadata.items())
                self._stored[name] = Stored._make(
                    (*origin, row["digest"], row["language"], *labels, imprint, *record)
                )
                self._unread -= 1


def _source(known: Stored | Common | Tombstone | None) -> Source:
    if not known or not known.provenance or (isinstance(known, Tombstone) and known.is_deleted):
        return None
    return known.provenance[-1].file, isinstance(known, Tombstone)


def _labels(stored: Stored) -> tuple[object, ...]:
    return stored.author, dict(stored.metadata), stored.imprint
