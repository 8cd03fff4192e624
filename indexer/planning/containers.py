"""What the warehouse knows of the archives and collections that its documents came in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ...warehouse.provenance import Origin, Provenance

Version = tuple[str, str | None, str]  # a file's name, path and stamp


class Containers:
    """The provenance of all documents, looked up by file."""

    def __init__(self, documents: Mapping[str, Provenance]) -> None:
        self.held: dict[str, list[str]] = defaultdict(list)  # the documents that each file has held
        self._counts = Counter[Version]()
        self._complete: dict[Version, Origin] = {}
        for name, provenance in documents.items():
            for origin in provenance:
                self.held[origin.file].append(name)
                self._counts[origin[:3]] += 1
                if origin.documents:
                    self._complete[origin[:3]] = origin

    def complete(self, file: Origin) -> Origin | None:
        """Proof that a file was read as it is now, and that all its documents are still in."""
        found = self._complete.get(file[:3])
        return found if found and found.documents == self._counts[file[:3]] else None


def is_spared(name: str, file: str, failed: Iterable[str]) -> bool:
    """Whether a document may still be in a file, in a part of it that could not be read."""
    return any(part in (file, name) or name.startswith((f"{part}/", f"{part}#")) for part in failed)
