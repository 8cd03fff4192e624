"""Which documents each archive or collection has held, and whether it was read to its end."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ...warehouse.provenance import Origin, Provenance

_FileState = tuple[str, str | None, str]  # a file's name, path and stamp


class Containers:
    """The provenance of all documents, looked up by file. A removed one has no name."""

    def __init__(self, documents: Iterable[tuple[str | None, Provenance]]) -> None:
        self.held: dict[str, list[str]] = defaultdict(list)  # the documents that each file has held
        self._counts = Counter[_FileState]()
        self._complete: dict[_FileState, Origin] = {}
        for name, provenance in documents:
            for origin in provenance:
                if name is not None:
                    self.held[origin.file].append(name)
                self._counts[origin[:3]] += 1
                if origin.documents:
                    self._complete[origin[:3]] = origin

    def complete(self, file: Origin) -> Origin | None:
        """Proof that a file was read as it is now, and that all its documents are still in."""
        found = self._complete.get(file[:3])
        return found if found and found.documents == self._counts[file[:3]] else None
