"""The people who were erased, and must not come back from the files that still hold their work.

Only digests are kept. They can confirm a guess, but hold no name.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ..core.byline import Byline
from ..core.names import CONJUNCTION, folded
from .schema import digest


@dataclass(frozen=True)
class Erasure:
    """Of one person."""

    id: str
    erased_at: str | None  # None: by format 2, which knew only a name and its files' names
    known_as: frozenset[str]  # what finds this record again: names, and platforms' ids
    names: frozenset[str]  # those that are this person's alone
    documents: frozenset[str]  # the names of the documents that went
    ids: frozenset[str] = frozenset()
    platforms: frozenset[str] = frozenset()  # on which the id decides, and not the name
    texts: frozenset[str] = frozenset()
    rewritten: int | None = 0  # the commit from which no segment holds their text. None: not yet

    def is_of(self, byline: Byline) -> bool:
        if not self.erased_at:
            return any(digest(folded(name)) in self.names for name in byline.authors)
        if not self.ids.isdisjoint(map(digest, byline.ids)):
            return True
        hand_in = byline.hand_in
        is_told_by_id = hand_in and byline.lasting_id and hand_in.platform in self.platforms
        if is_told_by_id and len(byline.authors) == 1:
            return False
        return not self.names.isdisjoint(map(digest, names_of(byline)))

    def covers(self, byline: Byline, text: str | None) -> bool:
        """A text counts only where nobody is named, since another person may have the same."""
        return self.is_of(byline) or (not byline.authors and text in self.texts)


@dataclass(frozen=True)
class Erased:
    erasures: tuple[Erasure, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.erasures)

    def __iter__(self) -> Iterator[Erasure]:
        return iter(self.erasures)

    def covers(self, byline: Byline, text: str | None = None) -> bool:
        """`text` is a document's digest."""
        if not self:
            return False
        keys = (*map(digest, (*byline.ids, *names_of(byline), *map(folded, byline.authors))), text)
        if any(one.covers(byline, text) for key in keys for one in self._by_key.get(key, ())):
            return True
        # Format 2 cut a name at every "and".
        parts = _parts(byline.label) if len(byline.authors) == 1 else set()
        return bool(parts) and parts <= self._old_names

    def covered_by_name(self, byline: Byline, name: str, is_file: bool) -> bool:
        """Whether format 2 erased a document of this name, and this is likely the same one."""
        if digest(name) not in self._old_files:
            return False
        is_unlabelled = not byline.author or bool(byline.hand_in)
        return (is_file and is_unlabelled) or bool(_parts(byline.label) & self._old_names)

    def known_as(self, name: str) -> list[Erasure]:
        """Those that an id, a person's name or a platform's id stands for."""
        key, parts = digest(folded(name)), _parts(name)
        are_old = parts <= self._old_names
        return [
            one
            for one in self
            if name == one.id
            or key in one.known_as
            or (are_old and not one.erased_at and one.names <= parts)
        ]

    def with_erasure(self, erasure: Erasure) -> "Erased":
        return Erased((*(one for one in self if one.id != erasure.id), erasure))

    def without(self, ids: Iterable[str]) -> "Erased":
        lifted = set(ids)
        return Erased(tuple(one for one in self if one.id not in lifted))

    def rewritten(self, ids: Iterable[str], commit: int) -> "Erased":
        done = set(ids)
        return Erased(tuple(replace(e, rewritten=commit) if e.id in done else e for e in self))

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {key: sorted(v) if isinstance(v, frozenset) else v for key, v in asdict(one).items()}
            for one in self
        ]

    @classmethod
    def from_json(cls, stored: Mapping[str, list[str]] | Iterable[dict[str, Any]]) -> "Erased":
        if isinstance(stored, Mapping):  # format 2 has each name with those of its documents
            people = ((name[:8], frozenset([name]), frozenset(stored[name])) for name in stored)
            return cls(tuple(Erasure(id, None, name, name, files) for id, name, files in people))
        fields: Iterator[dict[str, Any]] = (
            {key: frozenset(v) if isinstance(v, list) else v for key, v in one.items()}
            for one in stored
        )
        return cls(tuple(Erasure(**one) for one in fields))

    @cached_property
    def _by_key(self) -> dict[str | None, list[Erasure]]:
        """So that a document costs the same among many erasures as among few."""
        found: dict[str | None, list[Erasure]] = {}
        for one in self:
            for key in one.ids | one.names | one.texts:
                found.setdefault(key, []).append(one)
        return found

    @cached_property
    def _old_names(self) -> set[str]:
        return {name for one in self if not one.erased_at for name in one.names}

    @cached_property
    def _old_files(self) -> set[str]:
        return {name for one in self if not one.erased_at for name in one.documents}


def names_of(byline: Byline) -> frozenset[str]:
    """A label that lists several can be erased as it is shown, too."""
    return byline.names | {folded(byline.label)} if byline.label else byline.names


def named_text(name: str, text: str | None) -> str:
    """A digest of one document's name and text together."""
    return digest(f"{name} {text}")


def _parts(label: str | None) -> set[str]:
    return {digest(folded(part)) for part in CONJUNCTION.split(label)} if label else set()
