"""A query's units, as the sequences of stems that are matched."""

from dataclasses import dataclass

import numpy as np

from ...core.errors import UsageError
from ...core.kernel import Floats, Ints
from ...indexer.analysis import Analysis
from .cutting import UNITS
from .wordlists import WordLists

WEIGHTS = ("poly", "log", "exp", "dice")
_HIGHEST_POWER = 16  # far from overflow, for a unit of any length


@dataclass(frozen=True)
class Measure:
    """How two units are compared."""

    unit: str
    weight: str
    power: float  # of the polynomial weight
    shortest: int  # stems in a row; fewer are no match
    synonyms: str | None  # a file
    stop_words: str | None  # a file

    def __post_init__(self) -> None:
        for name, value, choices in (("unit", self.unit, UNITS), ("weight", self.weight, WEIGHTS)):
            if value not in choices:
                raise UsageError(f"{name} must be one of {', '.join(choices)}, not '{value}'.")
        if not 1 <= self.power <= _HIGHEST_POWER:
            raise UsageError(f"power must be from 1 to {_HIGHEST_POWER}, not {self.power:g}.")
        if self.shortest < 1:
            raise UsageError(f"n must be at least 1, not {self.shortest}.")
        if self.weight == "dice" and self.shortest > 1:
            raise UsageError("Dice takes no account of order, so n must be 1.")

    def lists(self, language: str) -> WordLists:
        return WordLists(language, self.synonyms, self.stop_words)

    def weigh(self, lengths: Ints, wholes: Ints) -> Floats:
        """w(length), up to a factor that depends on the length of the whole unit alone."""
        if self.weight == "exp":
            return np.asarray(np.exp2(lengths - wholes) - np.exp2(-wholes))
        if self.weight == "log":
            return np.asarray(np.log2(1 + lengths))
        return np.asarray(lengths ** float(self.power if self.weight == "poly" else 1))


class QueryUnits:
    """The distinct units of a query as one language reads them, with a gap after each."""

    def __init__(self, query: Analysis, starts: Ints, language: str, measure: Measure) -> None:
        self.measure, self.lists = measure, measure.lists(language)
        content, stems = self.lists.read(query)
        # A symbol is an index into `stems`.
        self.stems, symbols = np.unique(stems, return_inverse=True)
        units = np.split(symbols, np.searchsorted(content, starts[1:]))[: len(starts)]
        if measure.weight == "dice":
            units = list(map(np.unique, units))
        seen: dict[bytes, int] = {}
        # For each unit of the query, which distinct one it is.
        self.which = np.array([seen.setdefault(u.tobytes(), len(seen)) for u in units], np.int64)
        distinct = [np.append(np.frombuffer(unit, symbols.dtype), -1) for unit in seen]
        sizes = np.array([len(unit) - 1 for unit in distinct], np.int64)

        self.symbols = np.concatenate([np.empty(0, np.int64), *distinct])
        self.bounds = np.append(0, np.cumsum(sizes + 1))
        self.owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes + 1)
        # A unit has as many places as there are lengths of a match, so they hold the weights.
        lengths = np.arange(len(self.owners)) - self.bounds[self.owners]
        weights = measure.weigh(lengths, sizes[self.owners])
        self.weights = np.where(lengths < measure.shortest, 0.0, weights)
        self.wholes = measure.weigh(sizes, sizes)
        # Symbol s stands at places[cuts[s]:cuts[s + 1]], in order.
        self.places = np.argsort(self.symbols, kind="stable").astype(np.int32)
        self.cuts = np.searchsorted(self.symbols[self.places], np.arange(len(self.stems) + 1))

    def __len__(self) -> int:
        return len(self.wholes)
