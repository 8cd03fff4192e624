"""The fingerprints of the stored rows and pages, which stand in the place of their stamps."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...warehouse.contents import Contents
from ...warehouse.schema import DOCUMENTS, PROVENANCE
from ..reading.fingerprints import DIGITS, Seen

_COLUMNS = ["stamp", "name", "version"]


class StoredFingerprints:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    def __bool__(self) -> bool:
        return bool(len(self._sorted[0]))

    def get(self, fingerprint: str) -> Seen | None:
        numbers, names, versions = self._sorted
        at = int(numbers.searchsorted(wanted := np.uint64(int(fingerprint, 16))))
        if at == len(numbers) or numbers[at] != wanted:
            return None
        return Seen(names[at].as_py(), versions[at].as_py())

    @cached_property
    def _sorted(self) -> tuple[NDArray[np.uint64], pa.Array, pa.Array]:
        tables, digits = [DOCUMENTS.schema.empty_table().select(_COLUMNS)], bytearray()
        for segment in () if self._contents.manifest.totals.is_old else self._contents.segments:
            if segment.has(PROVENANCE):
                rows = segment.read(DOCUMENTS, _COLUMNS).cast(tables[0].schema)
                rows = rows.filter(
                    pc.match_substring_regex(rows["stamp"], f"^[0-9a-f]{{{DIGITS}}}$")
                )
                digits += bytes.fromhex("".join(rows["stamp"].to_pylist()))
                tables.append(rows)
        numbers = np.frombuffer(digits, ">u8").astype(np.uint64)
        order = numbers.argsort()
        rows = pa.concat_tables(tables).select(["name", "version"]).take(order)
        return numbers[order], rows["name"].combine_chunks(), rows["version"].combine_chunks()
