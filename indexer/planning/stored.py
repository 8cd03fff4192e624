"""What a run remembers of each document, packed so that millions fit in memory."""

import pickle
from collections.abc import Iterator, MutableMapping
from typing import NamedTuple

from ...core.byline import NOBODY, Byline, HandIn
from ...core.imprint import NO_IMPRINT, Imprint
from ...warehouse.provenance import Provenance

_NUMBER_BYTES = 4  # with which a packed document opens, and which point to its `Common`


class Common(NamedTuple):
    """What the documents of one file or folder mostly have alike. It is kept once."""

    path_start: str | None
    provenance: Provenance
    language: str | None
    keys: tuple[str, ...]  # of the metadata


class Stored(NamedTuple):
    path: str | None
    stamp: str | None
    provenance: Provenance
    digest: str
    language: str | None
    author: str | None
    hand_in: HandIn | None
    metadata: tuple[tuple[str, str], ...]
    imprint: Imprint  # without what the metadata says
    version: str | None = None
    fields: int | None = None  # a hash of them, which tells if they have changed

    @property
    def byline(self) -> Byline:
        return Byline.of(self.author, self.hand_in) if self.author or self.hand_in else NOBODY


def hash_of(fields: bytes | None) -> int | None:
    return hash(fields) if fields else None


class StoredByName(MutableMapping[str, Stored]):
    """A document is one string of bytes here. As objects it would take three times the room."""

    def __init__(self) -> None:
        self._packed: dict[str, bytes] = {}
        self._common: list[Common] = []
        self._numbers: dict[Common, int] = {}
        self._latest: tuple[str, Stored] | None = None  # a plan asks for one many times in a row

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __contains__(self, name: object) -> bool:
        return name in self._packed

    def __getitem__(self, name: str) -> Stored:
        if not (latest := self._latest) or latest[0] != name:
            self._latest = latest = name, self._unpack(name)
        return latest[1]

    def find(self, name: str) -> Stored | None:
        """As `get`, which is slow to miss."""
        return self[name] if name in self._packed else None

    def common(self, name: str) -> Common:
        """Far quicker than the whole document, for a pass over them all."""
        return self._common[int.from_bytes(self._packed[name][:_NUMBER_BYTES])]

    def __setitem__(self, name: str, one: Stored) -> None:
        self._packed[name], self._latest = self._pack(name, one), (name, one)

    def __delitem__(self, name: str) -> None:
        del self._packed[name]
        self._latest = None

    def _pack(self, name: str, one: Stored) -> bytes:
        start, path = None, one.path
        if path and path.endswith(end := _ending(name)):
            start, path = path.removesuffix(end), None
        keys, values = zip(*one.metadata, strict=True) if one.metadata else ((), ())
        common = Common(start, one.provenance, one.language, keys)
        if (number := self._numbers.setdefault(common, len(self._common))) == len(self._common):
            self._common.append(common)
        hand_in = tuple(one.hand_in) if one.hand_in else None
        imprint = None if one.imprint == NO_IMPRINT else tuple(one.imprint)
        labels = one.author, hand_in, imprint, *values
        own = path, one.stamp, one.digest, one.version, one.fields, *labels
        return number.to_bytes(_NUMBER_BYTES) + pickle.dumps(own)

    def _unpack(self, name: str) -> Stored:
        own = pickle.loads(self._packed[name][_NUMBER_BYTES:])
        path, stamp, digest, version, fields, author, hand_in, imprint, *values = own
        start, provenance, language, keys = self.common(name)
        return Stored(
            path if start is None else start + _ending(name),
            stamp,
            provenance,
            digest,
            language,
            author,
            HandIn(*hand_in) if hand_in else None,
            tuple(zip(keys, values, strict=True)),
            Imprint(*imprint) if imprint else NO_IMPRINT,
            version,
            fields,
        )


def _ending(name: str) -> str:
    """What a name mostly shares with its path: a row's id, or a file's own name."""
    return name.partition("#")[2] or name.rpartition("/")[2]
