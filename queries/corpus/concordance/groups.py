"""Sort documents into the groups that are counted apart. One may be in several, or in none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ....core.cells import as_json
from ....core.dates import date_of
from ....core.errors import UsageError
from ....core.kernel import Ints
from ....core.records import plain
from ....indexer.reading.columns import leaves
from ....warehouse.schema import DOCUMENTS
from ...engine.filters import stored_values
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher

_COLUMNS = ("doc_id", "author", "path")  # which a filter does not take as they are


@dataclass(frozen=True, eq=False)
class Groups:
    searcher: Searcher
    labels: pa.Array  # by group
    members: list[tuple[Ints, Ints]]  # by reader: slots, and the group that each is in

    @classmethod
    def by(cls, whole: Searcher, chosen: Searcher, key: str) -> "Groups":
        """By the values of a column or a field. With no key, all are one group."""
        if not key:
            return cls.of(chosen, [chosen])
        found = [reader.kept(_labelled, key) for reader in chosen.readers]
        names = {label for _, labels in found for label in labels}
        if names == {None} and not _is_known(whole, key):
            raise UsageError(f"No document has a column, a field or a label called {key}.")
        ordered = sorted(names, key=lambda label: (label is None, label))
        numbers = {label: number for number, label in enumerate(ordered)}
        members = [(slots, np.array([numbers[one] for one in labels])) for slots, labels in found]
        return cls(chosen, pa.array(list(numbers), "string"), members)

    @classmethod
    def of(cls, whole: Searcher, sides: Sequence[Searcher]) -> "Groups":
        """A nameless group for each of some parts of the whole."""
        searched = [{one.segment: one.searched for one in side.readers} for side in sides]
        members: list[tuple[Ints, Ints]] = []
        for reader in whole.readers:
            none = np.zeros_like(reader.searched)
            groups, slots = np.nonzero([side.get(reader.segment, none) for side in searched])
            members.append((slots.copy(), groups.copy()))
        return cls(whole, pa.nulls(len(sides), "string"), members)

    def total(self, by_slot: Sequence[Ints]) -> Ints:
        """By group, the sum of a number that each reader has for each slot."""
        totals = np.zeros(len(self.labels), np.int64)
        for (slots, groups), numbers in zip(self.members, by_slot, strict=True):
            np.add.at(totals, groups, numbers[slots])
        return totals

    @property
    def words(self) -> Ints:
        return self.total([np.diff(one.segment.starts) - 1 for one in self.searcher.readers])


def _is_known(searcher: Searcher, key: str) -> bool:
    is_column = key in ("author", "authors", "title", "url", "date", "path")
    return is_column or any(any(reader.kept(_labelled, key)[1]) for reader in searcher.readers)


def _labelled(reader: SegmentReader, key: str) -> tuple[Ints, list[str | None]]:
    """A row for each document and each of its values, or for its having none."""
    segment = reader.segment
    values = list(
        segment.column(DOCUMENTS, key).to_pylist()
        if key in _COLUMNS
        else stored_values(segment, key)
    )
    if key == "year":
        dates = (one and date_of(one) for one in segment.column(DOCUMENTS, "date").to_pylist())
        values = [
            own or (date.year if date else None) for own, date in zip(values, dates, strict=True)
        ]
    rows = [
        (slot, label)
        for slot, value in zip(segment.array(DOCUMENTS, "slot").tolist(), values, strict=True)
        if reader.searched[slot]
        for label in _labels(value)
    ]
    return np.array([slot for slot, _ in rows]), [label for _, label in rows]


def _labels(value: Any) -> Iterable[str | None]:
    if value is None:
        return [None]
    if type(value) in (str, int):  # as most are
        return [str(value)]
    return {*map(_label, leaves(value))} or [None]


def _label(value: Any) -> str:
    value = plain(value)
    return value if isinstance(value, str) else as_json(value)
