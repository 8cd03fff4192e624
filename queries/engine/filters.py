"""A choice of documents that is data, and never SQL: {"year": {"gte": 2020}, "desk": "sport"}.

The values of a key are sorted once for each segment. A condition is then a range of them, so each
of many queries can afford its own.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow.compute as pc
from cachetools import LRUCache

from ...core import variant
from ...core.errors import UsageError
from ...core.fields import spelled
from ...core.kernel import Flags
from ...indexer.reading.columns import leaves
from ...indexer.reading.versions import sortable
from ...warehouse.schema import DOCUMENTS
from ...warehouse.segment import Segment
from .reader import SegmentReader
from .searcher import Searcher

Filter = Mapping[str, Any]

_TIMES = {"date", "indexed_at", "first_indexed_at"}
_COLUMNS = {"name", "author", "authors", "language", "words", "chars", "title", "url", *_TIMES}
_ORDERS = ("gt", "gte", "lt", "lte")
_YEAR = re.compile(r"[0-9]{4}")
_MOST_KEYS = 16
_LONGEST_TIME = 40


class Condition(NamedTuple):
    key: str
    operator: str  # `in`, `not in`, or one of the orders
    operands: tuple[str | None, ...]  # as `_token` gives them. None: it has no value


Conditions = tuple[Condition, ...]


def conditions_of(given: Filter | None) -> Conditions:
    if given is None:
        return ()
    if not isinstance(given, Mapping) or not all(key and isinstance(key, str) for key in given):
        raise UsageError('A filter has names and values, such as {"desk": "sport"}.')
    if len(given) > _MOST_KEYS:
        raise UsageError(f"A filter may have {_MOST_KEYS} names.")
    return tuple(
        _condition(key, operator, operand)
        for key, asked in given.items()
        for operator, operand in _operations(key, asked)
    )


def filtered(searcher: Searcher, conditions: Conditions, is_trusted: bool = True) -> Searcher:
    """The documents that meet every condition, and the peers.

    For a stranger the submissions all stay too, or a filter could guess their labels.
    """

    def narrowed(reader: SegmentReader) -> SegmentReader:
        if int(reader.segment.doc_ids[0]) in searcher.peers:
            return reader
        meets = np.ones(len(reader.searched), np.bool_)
        for condition in conditions:
            meets &= _index(reader.segment, condition.key).meeting(condition)
        if not is_trusted:
            meets |= reader.submissions
        if searcher.veil:
            meets |= searcher.veil(reader.segment)
        return reader if meets.all() else SegmentReader(reader.segment, reader.searched & meets)

    return searcher.with_readers(map(narrowed, searcher.readers)) if conditions else searcher


def _operations(key: str, asked: object) -> list[tuple[str, object]]:
    if not isinstance(asked, Mapping):
        return [("in", asked)]
    if not asked:
        raise UsageError(f"The filter says nothing of `{key}`.")
    return list(asked.items())


def _condition(key: str, operator: str, operand: Any) -> Condition:
    if operator not in ("eq", "ne", "in", *_ORDERS):
        raise UsageError(
            f"The filter on `{key}` has `{operator}`, which is none of eq, ne, in, gt, gte, lt and "
            f"lte. A nested field is written {key}.{operator}."
        )
    operand = operand.tolist() if hasattr(operand, "tolist") else operand
    is_list = isinstance(operand, list | tuple | set) and operator not in _ORDERS
    tokens = []
    for one in operand if is_list else [operand]:
        tokens.append(token := _token(one, key in _TIMES))
        if token is None and (one is not None or operator in _ORDERS):
            raise UsageError(f"The filter cannot compare `{key}` with {one!r:.40}.")
        if token and key in _TIMES and operator in _ORDERS and token[0] != "t":
            raise UsageError(f"The filter needs a date for `{key}`, not {one!r:.40}.")
    operator = {"eq": "in", "ne": "not in"}.get(operator, operator)
    return Condition(key, operator, tuple(tokens))


def _token(value: object, is_time: bool) -> str | None:
    """It sorts as the value does, among those of the kind that its first letter tells."""
    if isinstance(value, str | int) and is_time and _YEAR.fullmatch(str(value)):
        value = date(int(value), 1, 1) if int(value) else value
    if isinstance(value, str):
        return _text_token(value)
    if isinstance(value, bool):
        return f"b{value}"
    return sortable(value) if isinstance(value, int | float | Decimal | date) else None


@lru_cache(maxsize=4096)
def _text_token(text: str) -> str | None:
    """A text that plainly spells a number or a time is one. A code such as 007 is a text."""
    if not isinstance(value := spelled(text), str):
        return _token(value, is_time=False)
    may_be_time = len(text) <= _LONGEST_TIME and _YEAR.search(text)
    token = sortable(text) if may_be_time else None
    return token if token and token[0] == "t" else "s" + text


class _Index:
    """One key's values in a segment, in order, each with its document's slot."""

    def __init__(self, segment: Segment, key: str) -> None:
        slots = segment.array(DOCUMENTS, "slot").tolist()
        entries = sorted(
            (token, slot)
            for slot, value in zip(slots, stored_values(segment, key), strict=True)
            for one in leaves(value)
            if (token := _token(one, key in _TIMES))
        )
        self._tokens = [token for token, _ in entries]
        self._slots = np.array([slot for _, slot in entries], np.uint32)
        self._size = len(segment.doc_ids)

    def meeting(self, condition: Condition) -> Flags:
        """By slot. A list meets a condition if any of its items does."""
        flags = np.zeros(self._size, np.bool_)
        for token in condition.operands:
            if token is None:
                flags |= np.bincount(self._slots, minlength=self._size) == 0
            else:
                flags[self._slots[self._range(condition.operator, token)]] = True
        return ~flags if condition.operator == "not in" else flags

    def _range(self, operator: str, token: str) -> slice:
        first, end = bisect_left(self._tokens, token), bisect_right(self._tokens, token)
        if operator in ("gt", "gte"):
            next_kind = bisect_left(self._tokens, chr(ord(token[0]) + 1))
            return slice(end if operator == "gt" else first, next_kind)
        if operator in ("lt", "lte"):
            return slice(bisect_left(self._tokens, token[0]), first if operator == "lt" else end)
        return slice(first, end)


def stored_values(segment: Segment, key: str) -> Iterator[Any]:
    """A column of `documents`, or else a field, or else a label, which is all that some have."""
    if key in _COLUMNS and key in DOCUMENTS.schema.names:
        values = segment.column(DOCUMENTS, key).to_pylist()
        if key == "author":  # as they are shown, or any one of them
            values = zip(values, segment.column(DOCUMENTS, "authors").to_pylist(), strict=True)
        yield from values
        return
    name = key.removeprefix("fields.")
    paths = [name.split("."), [name]] if "." in name else [[name]]
    labels = pc.map_lookup(segment.column(DOCUMENTS, "metadata"), name.strip().lower(), "first")
    if name == "id":  # a record's is the end of its name, unless another column gave that
        ids = pc.replace_substring_regex(
            segment.column(DOCUMENTS, "name"), "^[^#]*#", "", max_replacements=1
        )
        labels = pc.coalesce(labels, ids.cast(labels.type))
    fields = segment.column(DOCUMENTS, "fields").to_pylist()

    @lru_cache(maxsize=4096)  # many documents have the same fields
    def decoded(stored: bytes | None) -> Any:
        found = (variant.decode(stored, path) for path in paths if stored)
        return next((one for one in found if one is not None), None)

    for value, label in zip(map(decoded, fields), labels.to_pylist(), strict=True):
        yield label if value is None else value


_INDEXES, _LOCK = WeakKeyDictionary[Segment, LRUCache[str, _Index]](), Lock()


def _index(segment: Segment, key: str) -> _Index:
    with _LOCK:
        if (kept := _INDEXES.get(segment)) is None:
            kept = _INDEXES[segment] = LRUCache(_MOST_KEYS)
        index = kept.get(key)
    if index is None:
        index = _Index(segment, key)
        with _LOCK:
            kept[key] = index
    return index
