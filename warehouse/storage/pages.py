"""Pages of the manifest: files that list its older segments, so that no commit writes them all."""

from collections.abc import Collection, Iterable
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.errors import ManifestError, UsageError
from ..manifest import FileEntry, Manifest, PageEntry, SegmentEntry, Totals
from ..parquet import write_table
from ..schema import Table
from .base import Storage, contents_key, file_key, history_key

# A small segment's `doc_ids` and `documents` are repeated here, to spare writers its own files.
PAGE = Table(
    "page",
    pa.schema(
        {
            "id": pa.string(),
            "entry": pa.string(),
            "doc_ids": pa.list_(pa.int64()),
            "documents": pa.string(),
        }
    ),
)


def read_page(place: Storage, page: PageEntry, columns: list[str] | None = None) -> pa.Table:
    key = contents_key(page.file.name)
    try:
        content = pa.BufferReader(place.map(key, page.file, has_checksums=True))
        with pq.ParquetFile(content, page_checksum_verification=True, pre_buffer=False) as file:
            rows = file.read(columns, use_threads=False)
        if len(rows) != page.totals.segments:
            raise ValueError("it lacks rows")
    except (PermissionError, MemoryError, UsageError):
        raise
    except (OSError, ValueError, KeyError, pa.ArrowException) as error:
        raise ManifestError(f"{place.address(key)} is damaged or missing") from error
    return rows


def check_page(place: Storage, page: PageEntry) -> None:
    read_page(place, page, ["id"])
    if place.checksum(key := contents_key(page.file.name)) != page.file.sha256:
        raise ManifestError(f"{place.address(key)} fails its checksum")


def write_page(place: Storage, rows: pa.Table) -> PageEntry:
    name = f"{uuid4().hex}.parquet"
    with place.create(contents_key(name)) as file:
        written = write_table(file, name, PAGE, [rows])
    return PageEntry(written, Totals.sum(map(Totals.of, entries_of(rows))))


def entries_of(rows: pa.Table) -> list[SegmentEntry]:
    return list(map(SegmentEntry.from_json, rows["entry"].to_pylist()))


def listed_files(
    place: Storage, manifest: Manifest, skipped: Collection[PageEntry] = ()
) -> dict[str, FileEntry]:
    """By key, without some pages and what they list."""
    files = _files(manifest.loose) | {history_key(one.name): one for one in manifest.history.files}
    for page in (page for page in manifest.pages if page not in skipped):
        files |= _files(entries_of(read_page(place, page, ["entry"])))
        files[contents_key(page.file.name)] = page.file
    return files


def replaced_files(place: Storage, old: Manifest, new: Manifest) -> dict[str, FileEntry]:
    """Those that only the first lists. The pages that both have are not read."""
    kept = listed_files(place, new, old.pages)
    return {key: one for key, one in listed_files(place, old, new.pages).items() if key not in kept}


def _files(entries: Iterable[SegmentEntry]) -> dict[str, FileEntry]:
    return {file_key(one.id, file.name): file for one in entries for file in one.files.values()}
