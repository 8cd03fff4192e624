"""How a segment of format 1 differs, for opening it and for its migration.

Its other tables are those of today, but it has no `checkpoints`.
"""

import json
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .provenance import Origin, Provenance


def entry(fields: dict[str, Any]) -> dict[str, Any]:
    """Its entry in a manifest names no format, and has another name for the Bloom filter."""
    files = {"bloom" if table == "sieve" else table: one for table, one in fields["files"].items()}
    return {**fields, "format": 1, "files": files}


def lists(documents: pa.Table) -> tuple[pa.Table, dict[int, Provenance]]:
    """Its documents, and the provenance that stands as JSON in their column `stamp`."""
    is_json = pc.starts_with(documents["stamp"], "[")
    slots, stamps = documents.select(["slot", "stamp"]).filter(is_json).to_pydict().values()
    plain = pc.if_else(is_json, None, documents["stamp"])
    listed = documents.set_column(documents.column_names.index("stamp"), "stamp", plain)
    return listed, dict(zip(slots, map(_origins, stamps), strict=True))


@lru_cache(maxsize=1024)
def _origins(stamp: str) -> Provenance:
    return tuple(Origin._make([*one[:-1], tuple(map(tuple, one[-1]))]) for one in json.loads(stamp))
