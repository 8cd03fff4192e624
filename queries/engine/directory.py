"""The documents in order of name, and in the folders that their names spell.

Names are sorted once for each segment, so a page of a folder costs no pass over all of them.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.kernel import Flags, Ints
from ...warehouse.schema import DOCUMENTS
from ...warehouse.segment import Segment
from .reader import SegmentReader
from .searcher import Searcher

# A # beside a space is part of a file's name, and a / after a # is part of a row's id.
_PARENT = r"(?s)^(?:(.*?[^ ]#)(?:[^ ]|$)|(.*[/\\])|).*$"
_OUTERMOST = r"(?s)^([^/\\]*[/\\]|.*).*$"
_FOLDERS = pa.schema({"name": pa.string(), "documents": pa.int64()})


class Directory:
    """One segment's. A document's *place* is its rank by name."""

    def __init__(self, segment: Segment) -> None:
        self._segment = proxy(segment)  # or the cache would keep its own key alive
        names = segment.column(DOCUMENTS, "name")
        self.rows = pc.sort_indices(names).to_numpy().astype(np.int32)
        self.names, self.slots = names.take(self.rows), segment.array(DOCUMENTS, "slot")[self.rows]
        self._ends: list[str] = self.names.take([0, len(names) - 1]).to_pylist()

    def span(self, start: str) -> slice:
        """The places of the names that start so."""

        def before(name: pa.Scalar) -> str:
            return str(name.as_py()[: len(start)])

        least, most = (name[: len(start)] for name in self._ends)
        if least == most or not least <= start <= most:  # as in most segments of a large library
            return slice(0, len(self.names) if least == start == most else 0)
        first = bisect_left(self.names, start, key=before)
        return slice(first, bisect_left(self.names, start + "\0", first, key=before))

    @cached_property
    def parents(self) -> pa.DictionaryArray:
        """By place, its folder."""
        return pc.replace_substring_regex(self.names, _PARENT, r"\1\2").dictionary_encode()

    @cached_property
    def described(self) -> pa.Array:
        """By place, its name, author, title and labels, a line each, in small letters."""
        metadata = self._segment.column(DOCUMENTS, "metadata")
        pairs = pc.binary_join_element_wise(metadata.keys, metadata.items, ": ")
        labels = pc.binary_join(pa.ListArray.from_arrays(metadata.offsets, pairs), "\n")
        parts = [*(self._segment.column(DOCUMENTS, n) for n in ("name", "author", "title")), labels]
        large = [one.cast(pa.large_string()) for one in (*parts, pa.scalar("\n"))]
        lines = pc.binary_join_element_wise(*large, null_handling="skip")
        return _small(lines).take(self.rows)


_DIRECTORIES = WeakKeyDictionary[Segment, Directory]()


def directory_of(segment: Segment) -> Directory:
    if (made := _DIRECTORIES.get(segment)) is None:
        made = _DIRECTORIES[segment] = Directory(segment)
    return made


class Choice(NamedTuple):
    """Some documents of one segment."""

    reader: SegmentReader
    places: Ints  # in order

    @property
    def directory(self) -> Directory:
        return directory_of(self.reader.segment)

    def where(self, flags: Flags) -> "Choice":
        return Choice(self.reader, self.places[flags])

    def holding(self, text: str) -> "Choice":
        """Those that have it in their name, author, title or a label, in any case."""
        if not text or not len(self.places):
            return self
        first, last = self.places[[0, -1]].tolist()
        wanted = _small(pa.scalar(text)).as_py()
        # As a regular expression it is found several times as fast as by `match_substring`.
        escaped = "".join(rf"\x{{{ord(letter):x}}}" for letter in wanted)
        found = pc.match_substring_regex(self.directory.described[first : last + 1], escaped)
        return self.where(np.array(found)[self.places - first])


def inside(searcher: Searcher, folder: str) -> list[Choice]:
    """By reader, all the documents in a folder, however deep."""
    return [_inside(reader, folder) for reader in searcher.readers]


def children(searcher: Searcher, folder: str) -> tuple[pa.Table, list[Choice]]:
    """Its folders by name, each with the number of all its documents; and its own documents."""
    tables, own = [_FOLDERS.empty_table()], []
    for reader in searcher.readers:
        if (span := directory_of(reader.segment).span(folder)).stop > span.start:
            folders, places = reader.kept(_children, folder)
            tables.append(folders)
            own.append(Choice(reader, places))
    return _summed(pa.concat_tables(tables)).sort_by("name"), own


def page_of(choices: Sequence[Choice], offset: int, limit: int | None) -> list[Choice]:
    """One for each document of a stretch of them all, in order of name."""
    heads = [one.places[: None if limit is None else offset + limit] for one in choices]
    named = [one.directory.names.take(head) for one, head in zip(choices, heads, strict=True)]
    order = pc.sort_indices(pa.chunked_array(named, pa.string())).to_numpy()[offset:][:limit]
    owners = np.repeat(np.arange(len(heads)), list(map(len, heads)))
    places = np.concatenate([np.empty(0, np.int64), *heads])
    return [Choice(choices[owners[at]].reader, places[at : at + 1]) for at in order.tolist()]


def _inside(reader: SegmentReader, folder: str) -> Choice:
    span = (directory := directory_of(reader.segment)).span(folder)
    choice = Choice(reader, np.arange(span.start, span.stop))
    if folder.endswith("#"):
        files = directory.span(f"{folder} ")
        choice = choice.where((choice.places < files.start) | (choice.places >= files.stop))
    if reader.is_whole:
        return choice
    return choice.where(reader.searched[directory.slots[choice.places]])


def _children(reader: SegmentReader, folder: str) -> tuple[pa.Table, Ints]:
    parents, places = directory_of(reader.segment).parents, _inside(reader, folder).places
    codes = parents.indices.to_numpy()[places]
    counts = np.bincount(codes, minlength=len(parents.dictionary))
    is_deeper = np.array(pc.utf8_length(parents.dictionary)) > len(folder)
    deeper = np.flatnonzero(is_deeper & (counts > 0))
    rests = pc.utf8_slice_codeunits(parents.dictionary.take(deeper), len(folder))
    outermost = pc.replace_substring_regex(rests, _OUTERMOST, r"\1")
    names = pc.binary_join_element_wise(folder, outermost, "")
    return _summed(pa.table([names, counts[deeper]], schema=_FOLDERS)), places[~is_deeper[codes]]


def _summed(folders: pa.Table) -> pa.Table:
    sums = folders.group_by("name", use_threads=False).aggregate([("documents", "sum")])
    return pa.table([sums["name"], sums["documents_sum"]], schema=_FOLDERS)


def _small(texts: pa.Array) -> pa.Array:
    """By way of capitals, so that both small sigmas become one."""
    return pc.utf8_lower(pc.utf8_upper(texts))
