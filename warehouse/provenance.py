"""The archives and collections that have held a document, of which the last gave its text."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import starmap
from typing import Any, NamedTuple

import pyarrow as pa

from ..core.byline import HandIn
from .schema import PROVENANCE, hand_in_of


class Unread(NamedTuple):
    name: str
    cause: str
    hand_in: HandIn | None = None


class Origin(NamedTuple):
    file: str
    path: str | None
    stamp: str
    digest: str | None = None  # of the text that it held, once another file's has replaced that
    # On one document of a file that was read to its end: how many it held, and what failed.
    documents: int | None = None
    failures: tuple[Unread, ...] = ()


Provenance = tuple[Origin, ...]  # empty for a document that is a file of its own


@lru_cache(maxsize=1024)
def interned(*origins: Origin) -> Provenance:
    """Most documents of a file have the same, and a run remembers that of every document."""
    return origins


def _unread(name: str, cause: str, hand_in: Any = None) -> Unread:
    return Unread(name, cause, hand_in_of(hand_in))


def from_json(origins: list[list[Any]]) -> Provenance:
    return interned(
        *(Origin._make([*one[:-1], tuple(starmap(_unread, one[-1]))]) for one in origins)
    )


def to_table(by_slot: Mapping[int, Provenance]) -> pa.Table:
    rows = [(slot, *origin) for slot in sorted(by_slot) for origin in by_slot[slot]]
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(PROVENANCE.schema)))


def from_table(table: pa.Table) -> dict[int, Provenance]:
    by_slot: dict[int, Provenance] = defaultdict(tuple)
    for batch in table.to_batches(4096):
        for slot, *fields, failures in zip(*batch.to_pydict().values(), strict=True):
            origin = Origin._make([*fields, tuple(_unread(**one) for one in failures)])
            by_slot[slot] = interned(*by_slot[slot], origin)
    return dict(by_slot)
