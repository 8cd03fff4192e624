"""Some files as documents, one for each row whatever its id, and written again without some."""

import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, Unpack
from uuid import uuid4

from ...core.errors import InputError, UsageError
from ...core.fields import CellTypes, Fields
from ...core.scratch import UNFINISHED, Scratch
from ...indexer.document import Document
from ...indexer.files import STDIN, File, StrPath, find_files, is_url
from ...indexer.labels import Labels
from ...indexer.planning.report import Failure, IndexReport
from ...indexer.reading.compression import compressed, decompressed
from ...indexer.reading.options import LIMITS, ReadOptions, Unreadable, damaged
from ...indexer.reading.unpacking import opened
from ...queries.corpus.duplicates.results import Duplicate
from ...warehouse.schema import doc_id
from ..reading import Reading
from ..warehouse import Warehouse
from .rows import RowReader
from .shards import ONE_COLUMN, Editing, Shard, Verdict, copy_text, kind_of, suffix_of

_log = logging.getLogger("echoline")
_MOST_FAILURES = 20  # bad rows of a file that are named one by one


class Dataset:
    """`add_to` a temporary warehouse, `dedup` that, and `write` what is kept."""

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        labels: Labels | None = None,
        **options: Unpack[Reading],
    ) -> None:
        self._paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self._labels, self._options = labels or Labels(), options
        self._reading, self._stack = ReadOptions(**options), ExitStack()
        self._reader = RowReader(self._reading)
        found = list(find_files(self._paths))
        self._unlisted = [Failure(f.name, f.cause) for f in found if isinstance(f, InputError)]
        self._inputs = [file for file in found if isinstance(file, File)]
        files = [self._spooled(file) for file in self._inputs if not self._labels.come_from(file)]
        self._shards: list[Shard] = []
        self._others: list[File] = []
        for file in files:
            if (kind := kind_of(file.relative)) and file.size:
                self._shards.append(Shard(file, kind, self._reader.text_columns))
            else:
                self._others.append(file)
        self._versions = {file: _version(file) for file in files}
        self._broken: list[InputError] = []
        self._asides: list[File] = []  # named as collections are, but with no rows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def check_output(self, output: StrPath, *beside: "Dataset", is_edited: bool = False) -> bool:
        """Refuse what `write` would, and what would replace a file of the datasets `beside`.

        Say whether these files can be written there as they came.
        """
        if is_url(output):
            raise UsageError("The output must be on this machine.")
        output = Path(output)
        if not output.parent.is_dir():
            raise UsageError(f"There is no folder {output.parent}.")
        is_folder = _is_folder(output)
        if is_folder and output.is_file():
            raise UsageError(f"{output} is a file, where a folder is needed.")
        if not is_folder and not kind_of(output.name):
            raise UsageError("The output must be a folder, or end in .parquet, .jsonl or .csv.")
        files = list(self._versions)
        targets = [output / file.relative for file in files] if is_folder else [output]
        if len(set(targets)) < len(targets):
            twice = max(targets, key=targets.count)
            raise UsageError(f"Two inputs would be written to {twice}. Give the folder above them.")
        for dataset in (self, *beside):
            dataset._protect([output, *targets])
        # An empty file, such as Spark's _SUCCESS, has nothing to lose.
        others = [file for file in self._others if file.size or _is_pipe(file)]
        if is_folder and (piped := [one for one in self._others if _is_pipe(one)]):
            raise UsageError(f"{piped[0].name} cannot be read twice. Save it as a file first.")
        if is_folder and others and is_edited:
            raise UsageError(f"{others[0].name} is no collection, so it cannot be cut or marked.")
        return bool(self._paths) if is_folder else bool(self._shards) and not others

    def add_to(self, warehouse: Warehouse, **options: Any) -> IndexReport:
        """It takes `jobs` and `progress`. A row that cannot be read is a failure, and stays."""
        progress = options.pop("progress", None)
        reading: dict[str, Any] = {**self._options, **options, "labels": self._labels}
        if not self._shards:
            return warehouse.index(*self._paths, progress=progress, **reading)
        report = IndexReport()
        if others := [file.location for file in self._others if file.size or _is_pipe(file)]:
            report = warehouse.index(*others, **reading)
        report.failures += self._unlisted

        def documents() -> Iterator[Document]:
            for done, shard in enumerate(list(self._shards), 1):
                yield from self._documents(shard, report.failures)
                if progress:
                    progress(done, max(done, len(self._shards)))

        added = warehouse.add(documents(), **options)
        report.added += added.added
        report.failures += added.failures
        report.warnings += added.warnings
        return report

    def write(
        self,
        warehouse: Warehouse,
        found: Iterable[Duplicate],
        output: StrPath,
        *,
        mark: str | None = None,
        cut_repeats: int | None = None,
        date: str | None = None,
        shown: Callable[[str], str] = str,
    ) -> None:
        """The kept rows, into one file, or into a folder with a file for each input.

        With `mark` no row is dropped: a column of that name has `duplicate_of`, as `shown`.
        """
        from ...queries.corpus.duplicates.cleaning import Cutter

        if not self.check_output(output, is_edited=bool(mark or cut_repeats)):
            raise UsageError("Only collections can be written to one file. Give a folder.")
        if cut_repeats and self._reading.text_columns[1:]:
            raise UsageError(ONE_COLUMN)
        if self._broken:
            raise InputError(self._broken[0].name, "was not read whole, so nothing is written")
        output, keepers = Path(output), {one.doc_id: one.duplicate_of for one in found}
        with warehouse.searchers.acquire() as searcher, ExitStack() as drafts:
            unselected = {one for one in searcher.doc_ids.tolist() if one not in keepers}
            kept = [one for one, keeper in keepers.items() if keeper is None]
            cutter = Cutter(searcher.narrowed(kept), cut_repeats, date) if cut_repeats else None

            def verdict(doc_id: int) -> Verdict:
                if doc_id not in keepers:  # it was not read, or was not selected
                    return Verdict(doc_id not in unselected)
                if (keeper := keepers[doc_id]) is not None:
                    return Verdict(bool(mark), None, shown(keeper))
                text = cutter.cut(doc_id) if cutter else None
                return Verdict(text != "", text)

            editing = Editing(verdict, self._reader.text_columns, mark)
            if not _is_folder(output):
                is_empty = not len(searcher.doc_ids)
                if not self._shards or (is_empty and any(s.doc_ids for s in self._shards)):
                    raise UsageError("No row could be read, so nothing is written.")
                _write(self._shards, editing, output, drafts)
            else:
                for shard in self._shards:
                    _write([shard], editing, output / shard.file.relative, drafts)
                self._copy_others(searcher.column("name").to_pylist(), verdict, output, drafts)
            for file, version in self._versions.items():
                if version != _version(file):
                    raise InputError(file.name, "changed while it was read, so nothing is written")
        if cutter:
            cutter.tell_emptied()

    def _protect(self, targets: list[Path]) -> None:
        given = [Path(path).resolve() for path in self._paths if path != STDIN]
        inputs = {_identity(file.location) for file in self._inputs} - {None}
        for target in targets:
            if _identity(target) in inputs or any(map(target.resolve().is_relative_to, given)):
                raise UsageError(f"{target} would be among the inputs. Write somewhere else.")

    def _documents(self, shard: Shard, failures: list[Failure]) -> Iterator[Document]:
        file, names, bad, has_rows = shard.file, set[int](), 0, False
        try:
            types = None
            if shard.kind == "csv":
                types = CellTypes(row for _, row in shard.rows() if isinstance(row, dict))
            for number, (where, row) in enumerate(shard.rows(), 1):
                has_rows |= isinstance(row, dict)
                try:
                    if isinstance(row, Unreadable):
                        raise row
                    document = self._reader.document(row, number)
                except Unreadable as error:
                    shard.note(where, 0)
                    if (bad := bad + 1) <= _MOST_FAILURES:
                        failures.append(Failure(file.name, f"{where} {error}"))
                    continue
                if types:
                    typed = types.typed(Fields.of(document.fields).as_dict())
                    document = replace(document, fields=Fields.of(typed))
                key = document.name
                while (identity := doc_id(name := f"{file.name}#{key}")) in names:
                    key += f" (row {number})"
                names.add(identity)
                shard.note(where, identity)
                path = file.path and f"{file.path}#{key}"
                author, metadata = self._labels.of(name, file.location_of(path), False)
                author, metadata = author or document.author, document.metadata | metadata
                yield replace(document, name=name, path=path, author=author, metadata=metadata)
        except (Unreadable, OSError) as error:
            cause = error if isinstance(error, Unreadable) else damaged("a collection", error)
            self._broken.append(InputError(file.name, str(cause)))
            failures.append(Failure(file.name, str(cause)))
        if bad > _MOST_FAILURES:
            failures.append(
                Failure(file.name, f"{bad - _MOST_FAILURES:,} more rows cannot be read")
            )
        if bad and not has_rows:  # such as a dataset's description, in JSON
            self._shards.remove(shard)
            self._asides.append(file)

    def _copy_others(
        self, names: list[str], verdict: Callable[[int], Verdict], folder: Path, drafts: ExitStack
    ) -> None:
        """A file is copied unless all that it holds is dropped."""
        verdicts: dict[str, set[bool]] = {file.name: set() for file in self._others}
        for name in names if verdicts else ():
            owner = name
            while owner and owner not in verdicts:  # an archive holds it
                owner = owner[: max(owner.rfind("/"), owner.rfind("#"), 0)]
            verdicts.get(owner, set()).add(verdict(doc_id(name)).is_written)
        for file in (*self._others, *self._asides):
            if (held := verdicts.get(file.name)) == {False}:
                continue
            if held == {True, False}:
                _log.warning("%r is copied whole, duplicates and all. Unpack it first.", file.name)
            copy = drafts.enter_context(_drafted(folder / file.relative))
            with opened(file, LIMITS.archive_bytes) as (stream, _), copy.open("wb") as written:
                shutil.copyfileobj(stream, written)

    def _spooled(self, file: File) -> File:
        """Standard input is a collection if its text column is named, and is then read twice."""
        if file.location != STDIN or not self._reading.text_column or sys.stdin is None:
            return file
        copy = self._stack.enter_context(Scratch()) / "input"
        with copy.open("w+b") as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
            try:
                with decompressed(stream) as plain:
                    head = plain.read(1024).lstrip()
            except Unreadable as error:
                raise InputError(file.name, str(error)) from error
        kind = "parquet" if head.startswith(b"PAR1") else "jsonl" if head[:1] == b"{" else "csv"
        return replace(file, location=str(copy), relative=f"input.{kind}", size=copy.stat().st_size)


def _write(shards: list[Shard], editing: Editing, output: Path, drafts: ExitStack) -> None:
    from .columnar import copy_parquet
    from .conversion import convert

    first, suffix = shards[0], suffix_of(output.name)
    is_as_given = suffix == suffix_of(first.file.relative) or (
        kind_of(output.name) == first.kind == "jsonl" and not first.is_array
    )
    if is_as_given and shards[1:]:
        form = first.form()
        is_as_given = all(one.kind == first.kind and one.form() == form for one in shards[1:])
    with (
        drafts.enter_context(_drafted(output)).open("wb") as file,
        compressed(file, output.name) as stream,
    ):
        if not is_as_given:
            convert(shards, editing, suffix, stream)
        elif first.kind == "parquet":
            copy_parquet(shards, editing, stream)
        else:
            copy_text(shards, editing, stream)


@contextmanager
def _drafted(output: Path) -> Iterator[Path]:
    """A failure on the way leaves the old file as it was."""
    output.parent.mkdir(parents=True, exist_ok=True)
    UNFINISHED.add(draft := output.with_name(f".{uuid4().hex}"))
    try:
        yield draft
        if output.exists():
            draft.chmod(output.stat().st_mode)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def _is_folder(output: Path) -> bool:
    return output.is_dir() or not output.suffix


def _is_pipe(file: File) -> bool:
    return not is_url(file.location) and not Path(file.location).is_file()


def _identity(path: StrPath) -> tuple[int, int] | None:
    """The same for a file under any name."""
    if is_url(path) or not Path(path).is_file():
        return None
    status = Path(path).stat()
    return status.st_dev, status.st_ino


def _version(file: File) -> object:
    if is_url(file.location):
        return [one.stamp for one in find_files([file.location]) if isinstance(one, File)]
    if _is_pipe(file):
        return None
    status = Path(file.location).stat()
    return status.st_size, status.st_mtime_ns
