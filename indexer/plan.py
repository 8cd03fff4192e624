"""Hold the files on disk against the warehouse, and decide what an index run must do."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..warehouse.schema import DOCUMENTS, digest
from ..warehouse.segment import Segment
from .document import Document
from .files import STDIN, File, InputError, StrPath, absolute, find_files, storable
from .labels import Labels
from .reading import read_document


@dataclass(frozen=True)
class IndexOptions:
    prefix: str | None = None  # name documents PREFIX/their path under the folder
    prune: bool = False  # drop the documents whose files are gone
    ignore: Sequence[str] = ()  # globs of files and folders to pass over
    labels: Labels = field(default_factory=Labels)


class Failure(NamedTuple):
    name: str
    cause: str


@dataclass
class IndexReport:
    """What a run did, or with `dry_run` would do."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    relabelled: int = 0  # of the unchanged documents, those that took a new author or metadata
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    actions: list[tuple[str, str]] = field(default_factory=list)  # a verb and a document's name

    @property
    def failed(self) -> int:
        return len(self.failures)


class _Stored(NamedTuple):
    path: str | None
    stamp: str | None
    digest: str
    author: str | None
    metadata: list[tuple[str, str]]


class Plan:
    """Walk `documents()` first: the updates and the report are complete only after it."""

    def __init__(
        self, segments: Sequence[Segment], paths: Sequence[StrPath], options: IndexOptions
    ) -> None:
        self.report = IndexReport()
        self.updates: dict[
            str, dict[str, Any]
        ] = {}  # new fields for documents that keep their text
        self._options = options
        self._stored = _stored_documents(segments)
        self._files: list[File] = []
        for file in find_files(paths, options.prefix, options.ignore):
            if isinstance(file, InputError):
                self._fail(file)
            else:
                self._files.append(file)
        self.removals = sorted({n for p in paths if options.prune for n in self._gone_from(p)})
        self.report.removed = len(self.removals)
        self.report.actions += [("remove", name) for name in self.removals]
        self._check_labels()
        self.total_bytes = sum(file.size for file in self._files if not self._is_untouched(file))
        self.read_bytes = 0

    def documents(self) -> Iterator[Document]:
        """Read the new and touched files, and yield those whose text is not in the warehouse."""
        for file in self._files:
            if self._is_untouched(file):
                self._keep(file)
                continue
            self.read_bytes += file.size
            try:
                document = read_document(file)
            except InputError as error:
                self._fail(error)
                continue
            if file.name == STDIN:  # under one name, each piped text would replace the last
                file = replace(file, name=f"stdin-{digest(document.text)[:12]}")
            stored = self._stored.get(file.name)
            if stored and stored.digest == digest(document.text):
                self._keep(file)
                continue
            self.report.added += stored is None
            self.report.changed += stored is not None
            self.report.actions.append(("change" if stored else "add", file.name))
            author, metadata = self._labels(file)
            yield replace(document, name=file.name, author=author, metadata=metadata)

    def rehearse(self) -> IndexReport:
        deque(self.documents(), maxlen=0)
        return self.report

    def _is_untouched(self, file: File) -> bool:
        stored = self._stored.get(file.name)
        return bool(
            stored and file.stamp and (stored.path, stored.stamp) == (file.path, file.stamp)
        )

    def _labels(self, file: File) -> tuple[str | None, dict[str, str]]:
        """Labels from earlier runs stay, unless this one gives others."""
        author, metadata = self._options.labels.of(file.name, storable(file.location))
        if stored := self._stored.get(file.name):
            return author or stored.author, {**dict(stored.metadata), **metadata}
        return author, metadata

    def _keep(self, file: File) -> None:
        stored = self._stored[file.name]
        author, metadata = self._labels(file)
        relabelled = (author, metadata) != (stored.author, dict(stored.metadata))
        self.report.unchanged += 1
        if relabelled:
            self.report.relabelled += 1
            self.report.actions.append(("relabel", file.name))
        if relabelled or (file.path, file.stamp) != (stored.path, stored.stamp):
            fields = {
                "path": file.path,
                "stamp": file.stamp,
                "author": author,
                "metadata": metadata,
            }
            self.updates[file.name] = fields

    def _gone_from(self, path: StrPath) -> list[str]:
        folder, prefix = Path(absolute(path)), self._options.prefix
        if not folder.is_dir():
            if not folder.exists() and os.fspath(path) != STDIN:
                self.report.notes.append(f"Nothing was pruned from {folder}, since it is missing.")
            return []
        here = _inside(storable(str(folder)))
        start, real = f"{prefix.rstrip('/')}/" if prefix else here, _inside(str(folder.resolve()))
        found = {file.name for file in self._files}
        gone = [
            name
            for name, stored in self._stored.items()
            if name.startswith(start) and name not in found
            # Another folder may have been indexed under the same prefix.
            if not prefix or (stored.path or "").startswith(storable(real))
            if _is_missing(folder / name.removeprefix(start))
        ]
        if gone and not any(storable(file.location).startswith(here) for file in self._files):
            cause = "holds no files, as if its disk were not mounted, so nothing was pruned"
            self._fail(InputError(str(folder), f"{cause}. `echoline remove` drops a whole folder."))
            return []
        return gone

    def _check_labels(self) -> None:
        labels = self._options.labels
        if labels.author_pattern:
            missed = [f.name for f in self._files if not labels.of(f.name, f.location)[0]]
            if missed:
                self.report.notes.append(
                    f"The author pattern misses {len(missed)} of {len(self._files)} files, "
                    f"such as {missed[0]}."
                )
        if rows := labels.row_keys():
            unused = rows - {labels.row_key(f.name, storable(f.location)) for f in self._files}
            if unused:
                self.report.notes.append(
                    f"{len(unused)} of {len(rows)} rows of {labels.metadata_file} name no file of "
                    f"this run, such as {min(unused)}."
                )

    def _fail(self, error: InputError) -> None:
        self.report.failures.append(Failure(error.name, error.cause))


def _stored_documents(segments: Sequence[Segment]) -> dict[str, _Stored]:
    stored: dict[str, _Stored] = {}
    for segment in segments:
        names, *fields = segment.read(DOCUMENTS, ["name", *_Stored._fields]).to_pydict().values()
        stored.update(zip(names, map(_Stored, *fields), strict=True))
    return stored


def _inside(folder: str) -> str:
    return folder.rstrip(os.sep) + os.sep


def _is_missing(path: Path) -> bool:
    """A file that was ignored, or that we may not look at, is not gone."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
