"""The archives and collections that a run may pass over without listing their documents.

It is a cache of what the provenance says, so that a night costs what it brings.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from ...warehouse.history.tombstones import hidden
from ...warehouse.manifest import Ledger
from ...warehouse.provenance import Origin
from ...warehouse.schema import digest

# The file that last gave a document, and whether that is held back. None: no file, or a deletion.
Source = tuple[str, bool] | None

_MOST_FILES = 10_000  # each commit of a run's end writes them all


class Bookkeeper:
    def __init__(self, ledger: Ledger, language: str | None) -> None:
        self._old, self._language = ledger, language
        self._left = Counter[tuple[str, bool]]()

    def counts(self, file: Origin) -> tuple[int, int] | None:
        """If it is as it was: the documents that have their text from it, and those held back."""
        entry = self._old.get(_key(file.file))
        return entry[1:] if entry and entry[0] == self._state(file) else None

    def was_pruned(self, scope: object, files: Iterable[Origin]) -> bool:
        """Whether the last run that changed anything pruned this, and found just these files."""
        return self._old.get(_hash("prune", scope), ("",))[0] == self._state(*files)

    def note_move(self, before: Source, after: Source) -> None:
        if before and before != after:
            self._left[_key(before[0]), before[1]] += 1

    def left(self, file: str, is_held: bool) -> int:
        return self._left[_key(file), is_held]

    def next(
        self,
        examined: Iterable[str],
        whole: Iterable[Origin],
        sources: Mapping[Source, int],
        pruned: tuple[object, list[Origin]] | None,
    ) -> Ledger:
        """Of the `examined` files, those that are `whole` have all their documents in."""
        stale = {_key(file) for file in examined}
        ledger = {
            key: (state, given - self._left[key, False], held - self._left[key, True])
            for key, (state, given, held) in self._old.items()
            if key not in stale and not (stale and given < 0)
        }
        for one in whole:
            counts = sources.get((one.file, False), 0), sources.get((one.file, True), 0)
            ledger[_key(one.file)] = self._state(one), *counts
        if pruned and pruned[1] and all(_key(one.file) in ledger for one in pruned[1]):
            ledger[_hash("prune", pruned[0])] = self._state(*pruned[1]), -1, -1  # it has no counts
        return ledger if len(ledger) <= _MOST_FILES else {}

    def _state(self, *files: Origin) -> str:
        return _hash(self._language, sorted(one[:3] for one in files))


def _key(file: str) -> str:
    """The same for a name and for what a tombstone has of it."""
    return hidden(file)[-16:]


def _hash(*values: object) -> str:
    return digest(ascii(values))[:16]
