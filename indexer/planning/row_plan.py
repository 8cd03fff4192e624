"""The plan for documents from memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...core.errors import InputError
from ...core.wording import counted
from ...warehouse.schema import digest
from ..document import Document
from ..labels import Labels
from .listing import Listing
from .plan import Plan, Reader
from .pruning import is_large_loss
from .report import Failure


class Mirror(NamedTuple):
    """The rows are a whole table, and the documents that it has lost go."""

    prefix: str
    accept_loss: bool


class RowPlan(Plan):
    """Documents from memory. Each replaces any other of its name, unless that is newer."""

    def __init__(
        self,
        rows: Iterable[Document | InputError],
        labels: Labels,
        keep_labels: bool,
        mirror: Mirror | None,
        listing: Listing,
        _: Reader,
    ) -> None:
        super().__init__(labels, listing)
        self._rows, self._keep_labels, self._mirror = rows, keep_labels, mirror

    def _changes(self) -> Iterator[Document]:
        unseen = self._mirrored(self._mirror.prefix) if self._mirror else set()
        held = len(unseen)
        for row in self._rows:
            if isinstance(row, InputError):
                self.report.failures.append(Failure(row.name, row.cause))
                continue
            unseen.discard(row.name)
            self.read_bytes += len(row.text)
            text = digest(row.text)
            if self.listing.is_outdated(row):
                self.report.outdated += 1
            elif row.is_deleted:
                self._delete(row)
            else:
                earlier = self.listing.get(row.name) if self._keep_labels else None
                take = self._fed if self._mirror else self._decide  # else it is asked for
                yield from take(row, text, row.path or row.name, earlier)
        if self._mirror and unseen:
            self._prune(unseen, held, self._mirror)

    def _mirrored(self, prefix: str) -> set[str]:
        """The documents that came from memory, under this prefix."""
        start, stored = f"{prefix.rstrip('/')}#", self.listing.stored
        return {name for name, one in stored.items() if not one.path and name.startswith(start)}

    def _prune(self, gone: set[str], held: int, mirror: Mirror) -> None:
        if self.report.failures:
            self.report.notes.append("Nothing was pruned, since some rows could not be read.")
        elif not mirror.accept_loss and (len(gone) == held or is_large_loss(len(gone), held)):
            cause = (
                f"has lost {len(gone):,} of {counted(held, 'document')}, as if an export were cut "
                "short, so nothing was pruned. If they are gone for good, add accept_loss=True."
            )
            self.report.failures.append(Failure(mirror.prefix, cause))
        else:
            for name in gone:
                self.listing.drop(name)
