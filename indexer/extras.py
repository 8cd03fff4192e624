"""From the options `meaning`, `model` and `noisy` to the optional indexes that they stand for."""

from typing import NamedTuple

from ..core.errors import UsageError
from ..warehouse.manifest import Extras
from .files import StrPath
from .meaning import store


class ExtraOptions(NamedTuple):
    """None leaves it as the warehouse has it."""

    meaning: bool | None = None
    model: StrPath | None = None
    noisy: bool | None = None

    def for_index(self, now: Extras) -> Extras:
        """Also for texts that are in no warehouse. Only here is a model fetched."""
        model = now.model if self.meaning is None else None
        if self.model and not (self.meaning or model):
            raise UsageError("--model goes with --meaning.")
        if self.meaning or self.model:
            model = store.prepared(self.model, now.model)
        return Extras(model, now.noisy if self.noisy is None else self.noisy)

    def for_search(self, now: Extras) -> Extras:
        """A search never goes without what was asked for."""
        for name, has in (("meaning", now.model), ("noisy", now.noisy)):
            if getattr(self, name) and not has:
                raise UsageError(f"The warehouse lacks that index. Run `echoline index --{name}`.")
        return self.for_index(now)
