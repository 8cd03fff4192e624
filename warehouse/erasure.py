"""The people who were erased, and must not come back from the files that still hold their work.

Only digests are kept: of each one's name, and of the names of their documents.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..core.authors import people
from .schema import digest


@dataclass(frozen=True)
class Erased:
    documents: Mapping[str, list[str]] = field(default_factory=dict)  # by person

    def covers(self, name: str, author: str | None) -> bool:
        return bool(self.documents) and (
            digest(name) in self._names or any(digest(p) in self.documents for p in people(author))
        )

    def with_person(self, person: str, names: Iterable[str]) -> "Erased":
        key = digest(person)
        every = sorted({*self.documents.get(key, ()), *map(digest, names)})
        return Erased({**self.documents, key: every})

    def without(self, authors: Iterable[str]) -> "Erased":
        keys = {digest(person) for author in authors for person in people(author)}
        return Erased({key: names for key, names in self.documents.items() if key not in keys})

    @cached_property
    def _names(self) -> set[str]:
        return {name for names in self.documents.values() for name in names}
