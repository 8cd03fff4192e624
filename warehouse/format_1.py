"""What opening a segment of format 1 needs. The next write rebuilds it from its texts.

Its other tables are those of today, but it has no `checkpoints`.
"""

import json
from functools import lru_cache
from typing import Any

import pyarrow as pa

from .provenance import Origin, Provenance


def entry(fields: dict[str, Any]) -> dict[str, Any]:
    """Its entry in a manifest names no format, and has another name for the Bloom filter."""
    files = {"bloom" if table == "sieve" else table: one for table, one in fields["files"].items()}
    return {**fields, "format": 1, "files": files}


def provenance(documents: pa.Table) -> dict[int, Provenance]:
    """It stands in the column `stamp`, as JSON."""
    rows = zip(documents["slot"].to_pylist(), documents["stamp"].to_pylist(), strict=True)
    return {slot: _origins(stamp) for slot, stamp in rows if stamp and stamp.startswith("[")}


@lru_cache(maxsize=1024)
def _origins(stamp: str) -> Provenance:
    return tuple(Origin._make([*one[:-1], tuple(map(tuple, one[-1]))]) for one in json.loads(stamp))
