"""Kiwix's ZIM files, read by their specification, since libzim is under the GPL.

A directory says in which blob of which cluster each entry lies. A cluster is compressed as a whole.
"""

import io
import re
import struct
from array import array
from collections.abc import Iterator
from html import unescape
from itertools import groupby, pairwise
from typing import IO, NamedTuple

from ....core.imprint import Imprint
from ....core.links import web_link
from .. import compression
from ..options import LIMITS, Allowance, Unreadable, damaged
from .pages import Page, Record

_KIND = "a ZIM file"
_HEADER = struct.Struct("<24xIIQ8xQQ8xQ")
_ENTRY = struct.Struct("<HxcIII")  # its media type, namespace, revision, cluster and blob
_ENTRY_BYTES = 1024  # which nearly every entry fits in
_LONGEST_ENTRY = 1 << 17
_ARTICLES, _METADATA = (b"A", b"C"), b"M"
_FIRST_REDIRECT = 0xFFFD  # of the media types
_WIDE_OFFSETS, _METHOD, _STORED = 0x10, 0x0F, (0, 1)
_REDIRECT = re.compile(rb"""(?i)<meta\s+http-equiv=["']?refresh""")
# Kiwix ends each page of a wiki with a notice, whose first link is to its source.
_NOTICE = re.compile(
    rb"(?s)(?:<!--htdig_noindex-->|<div><div style=\"clear:both;[^>]*dashed)"
    rb"(?!.*<!--htdig_noindex-->).*"
)
_NOTICE_WITHIN = 4000  # bytes of the end
_LINK, _DATE = (
    re.compile(rb'href="(https?://[^"]*)"'),
    re.compile(rb'title="[^"]*(\d{4}-\d\d-\d\d)'),
)


class Entry(NamedTuple):
    cluster: int
    blob: int
    path: str
    title: str


class Cluster(NamedTuple):
    site: str
    date: str | None
    entries: list[Entry]


def records(stream: IO[bytes]) -> Iterator[Record]:
    try:
        yield from _Zim(stream).records()
    except (struct.error, ValueError, IndexError, OverflowError) as error:
        raise damaged(_KIND, error) from error


class _Zim:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._size = stream, stream.seek(0, io.SEEK_END)
        header = _HEADER.unpack(self._read(0, _HEADER.size))
        self._count, clusters, self._paths_at, clusters_at, self._types_at, end = header
        if end >= self._size:
            raise ValueError("it is cut short, or is one part of several")
        self._starts = self._numbers(clusters_at, clusters)
        self._ends = dict(pairwise(sorted({*self._starts, end})))

    def records(self) -> Iterator[Record]:
        import numpy as np

        types = self._read(self._types_at, _LONGEST_ENTRY).partition(b"\0\0")[0].split(b"\0")
        html = {number for number, one in enumerate(types) if one.startswith(b"text/html")}
        places, clusters, told = array("Q"), array("I"), dict[str, str]()
        for at in self._numbers(self._paths_at, self._count):
            kind, space, _, cluster, _ = _ENTRY.unpack(self._read(at, _ENTRY.size))
            if kind in html and space in _ARTICLES:
                places.append(at)
                clusters.append(cluster)
            elif space == _METADATA and kind < _FIRST_REDIRECT:
                entry = self._entry(at)
                if entry.path in ("Name", "Date"):
                    told[entry.path] = _blobs(self._cluster(cluster))[entry.blob].decode().strip()
        order = np.argsort(np.array(clusters), kind="stable")
        entries = (self._entry(places[number]) for number in order)
        for number, within in groupby(entries, key=lambda entry: entry.cluster):
            about = Cluster(told.get("Name", ""), told.get("Date"), list(within))
            yield Record(self._cluster(number), about)

    def _read(self, at: int, size: int) -> bytes:
        self._stream.seek(min(at, self._size))
        return self._stream.read(min(size, self._size))

    def _numbers(self, at: int, count: int) -> "array[int]":
        if at + 8 * count > self._size:
            raise ValueError("a list lies past its end")
        return array("Q", self._read(at, 8 * count))

    def _entry(self, at: int) -> Entry:
        content = self._read(at, _ENTRY_BYTES)
        if content.count(0, _ENTRY.size) < 2:
            content = self._read(at, _LONGEST_ENTRY)
        path, title, _ = content[_ENTRY.size :].split(b"\0", 2)
        *_, cluster, blob = _ENTRY.unpack_from(content)
        return Entry(cluster, blob, path.decode(errors="replace"), title.decode(errors="replace"))

    def _cluster(self, number: int) -> bytes:
        start = self._starts[number]
        return self._read(start, min(self._ends.get(start, start) - start, LIMITS.file_bytes))


def _blobs(cluster: bytes) -> list[bytes]:
    """What follows a cluster may be no part of it, so it is read only as far as it says."""
    width = 8 if cluster[0] & _WIDE_OFFSETS else 4
    stream: IO[bytes] = io.BytesIO(cluster[1:])
    if cluster[0] & _METHOD not in _STORED:
        if not (codec := compression.codec_of(cluster[1:11])):
            raise Unreadable("is compressed in a way that ZIM files no longer are")
        stream = codec.reader(stream)
    allowance = Allowance(len(cluster))
    try:
        first = int.from_bytes(stream.read(width), "little")
        allowance.spend(first)
        offsets = [first, *array("Q" if width == 8 else "I", stream.read(max(0, first - width)))]
        if offsets != sorted(offsets):
            raise ValueError("a cluster's offsets are out of order")
        allowance.spend(offsets[-1] - first)
        return [stream.read(end - start) for start, end in pairwise(offsets)]
    except compression.DAMAGE as error:
        raise damaged(_KIND, error) from error


def pages(record: Record) -> Iterator[Page]:
    from . import web

    cluster, blobs = record.about, _blobs(record.content)
    for entry in cluster.entries:
        content, url, date = blobs[entry.blob], None, cluster.date
        if _REDIRECT.search(content, 0, 1000):
            continue
        if notice := _NOTICE.search(content, max(0, len(content) - _NOTICE_WITHIN)):
            content = content[: notice.start()]
            if link := _LINK.search(notice[0]):
                url = web_link(unescape(link[1].decode(errors="replace")))
            if edited := _DATE.search(notice[0]):
                date = edited[1].decode()
        read = web.of_html(content, Imprint(entry.title, url, date))
        yield Page(cluster.site, entry.path, read, cluster.date)
