"""The files of the history. They are small, so each is read whole and held to its checksum."""

import hashlib
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.errors import DamageError
from ..manifest import FileEntry
from ..parquet import write_table
from ..schema import Table
from ..storage import Root, storage
from ..storage.base import history_key


def write(root: Root, table: Table, rows: pa.Table) -> FileEntry:
    name = f"{table.name}-{uuid4().hex}.parquet"
    with storage(root).create(history_key(name)) as file:
        return write_table(file, name, table, [rows])


def read(root: Root, file: FileEntry) -> pa.Table:
    with pq.ParquetFile(pa.BufferReader(content_of(root, file))) as parquet:
        return parquet.read(use_threads=False)


def content_of(root: Root, file: FileEntry) -> bytes:
    place, key = storage(root), history_key(file.name)
    try:
        content = place.read(key)
    except FileNotFoundError as error:
        raise DamageError(place.address(key), "the file is missing") from error
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise DamageError(place.address(key), "it fails its checksum")
    return content


def faults(root: Root, files: list[FileEntry]) -> dict[FileEntry, str]:
    found = {}
    for file in files:
        try:
            content_of(root, file)
        except DamageError as error:
            found[file] = f"{file.name}: {error.cause}"
    return found
