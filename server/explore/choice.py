"""The documents that a table is of. Their values are those by which counts are grouped."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache

from ...core.errors import UsageError
from ...core.kernel import Flags, Ints
from ...queries.corpus.concordance.groups import Groups
from ...queries.engine.searcher import Searcher
from ..schemas import Body, Line, Name


class Condition(Body):
    field: Name
    test: Literal["has", "is", "is not", "from", "up to", "is missing"] = "is"
    value: Line = ""


def chosen(searcher: Searcher, conditions: Sequence[Condition]) -> Searcher:
    """A few recent choices are kept, so that turning a page takes no pass over the documents."""
    if not conditions:
        return searcher
    recent, key = searcher.kept(_recent), tuple(one.model_dump_json() for one in conditions)
    if key not in recent:
        recent[key] = searcher.narrowed(_meeting(searcher, conditions))
    if not recent[key].documents:  # an empty table would pass for a finding about the words
        said = (f"{one.field} {one.test} {one.value}".strip() for one in conditions)
        raise UsageError(f"No document meets this: {', and '.join(said)}.")
    return recent[key]


def _recent(_: Searcher) -> LRUCache[tuple[str, ...], Searcher]:
    return LRUCache(4)


def _meeting(searcher: Searcher, conditions: Sequence[Condition]) -> list[int]:
    """The `doc_id`s. A document with several values meets a condition if any of them does."""
    ids = searcher.doc_ids[searcher.numbers]
    for one in conditions:
        values, indices, owners = _values(searcher, one.field.strip())
        meeting = owners[_passing(values, one.test, one.value)[indices]]
        ids = ids[np.isin(ids, meeting, invert=one.test == "is not")]
    return list(ids.tolist())


def _values(searcher: Searcher, field: str) -> tuple[pa.Array, Ints, Ints]:
    """The distinct values; and for each that a document has, its index and that `doc_id`."""
    if field == "name" or not searcher.readers:
        names = searcher.column("name").combine_chunks()
        return names, np.arange(len(names)), searcher.column("doc_id").to_numpy()
    groups = Groups.by(searcher, searcher, field)
    members = zip(searcher.readers, groups.members, strict=True)
    owners = [reader.segment.doc_ids[slots] for reader, (slots, _) in members]
    return groups.labels, np.concatenate([one for _, one in groups.members]), np.concatenate(owners)


def _passing(values: pa.Array, test: str, given: str) -> Flags:
    if test == "is missing":
        flags = pc.is_null(values)
    elif test == "has":
        flags = pc.match_substring(values, given, ignore_case=True)
    elif test in ("is", "is not"):
        flags = pc.equal(values, given)
    else:
        side = 1 if test == "from" else -1
        found = values.to_pylist()
        return np.array([one is not None and side * _order(one, given) >= 0 for one in found], bool)
    return np.asarray(flags.fill_null(False))


def _order(value: str, bound: str) -> float:
    """Numbers as numbers. A text counts as far as the bound goes, so 1859-11-24 is up to 1859."""
    try:
        return float(value) - float(bound)
    except ValueError:
        if bound[:1].isdigit() and not value[:1].isdigit():
            return math.nan  # "unknown" is neither before nor after a year
        value, bound = value[: len(bound)].casefold(), bound.casefold()
        return (value > bound) - (value < bound)
