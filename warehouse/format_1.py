"""How a segment of format 1 differs, for opening it and for its migration.

Its indexes are only verified: a query has its texts analysed anew.
"""

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..core.metadata import with_lower_keys
from .provenance import Provenance, from_json


def entry(fields: dict[str, Any]) -> dict[str, Any]:
    """Its entry in a manifest names no format, and has another name for the Bloom filter."""
    files = {"bloom" if table == "sieve" else table: one for table, one in fields["files"].items()}
    # Its numbers fill whole bytes, and a phrase's entry has all of its key.
    widths = {"tokens": 32, "suffixes": 32, "phrases": 28}
    widths["wordlen"] = 24 if fields["tokens"] <= 2**24 else 32
    buckets = {language: [*rows, 1, 0, 64] for language, rows in fields["buckets"].items()}
    return {**fields, "format": 1, "files": files, "widths": widths, "buckets": buckets}


def provenance(documents: pa.Table) -> dict[int, Provenance]:
    """It stands as JSON in the column `stamp`."""
    held = documents.select(["slot", "stamp"]).filter(pc.starts_with(documents["stamp"], "["))
    slots, stamps = held.to_pydict().values()
    parsed = {stamp: from_json(json.loads(stamp)) for stamp in set(stamps)}
    return {slot: parsed[stamp] for slot, stamp in zip(slots, stamps, strict=True)}


def lists(documents: pa.Table) -> tuple[pa.Table, dict[int, Provenance]]:
    """Its documents as format 2 has them, and their provenance."""
    stamps, metadata = documents["stamp"], documents["metadata"]
    lowered = map(with_lower_keys, metadata.to_pylist(maps_as_pydicts="lossy"))
    columns = dict(zip(documents.column_names, documents.columns, strict=True))
    columns["stamp"] = pc.if_else(pc.starts_with(stamps, "["), None, stamps)
    columns["metadata"] = pa.array(lowered, metadata.type)
    return pa.table(columns, documents.schema), provenance(documents)
