"""A query's units, as the sequences of stems that are matched, under a user's word lists."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ....core.confinement import refuse_if_confined
from ....core.errors import UsageError, one_of, within
from ....core.graph import components
from ....core.kernel import Flags, Floats, Hashes, Ints
from ....core.searching import look_up
from ....indexer.analysis import Analysis
from .cutting import UNITS


class WordLists:
    """Two files, as one language reads them. In both, `#` starts a comment."""

    def __init__(self, language: str, synonyms: str | None, stop_words: str | None) -> None:
        self.language = language
        self._members, self._heads = _grouped(_read(synonyms, "synonyms"), language)
        self._stop_terms = Analysis(_read(stop_words, "stop words")).terms

    def merged(self, stems: Hashes) -> Hashes:
        """Each stem, or the one that stands for its group."""
        found, rows = look_up(self._members, stems)
        merged = stems.copy()
        merged[found] = self._heads[rows]
        return merged

    def content(self, terms: Hashes, is_content: Flags) -> Flags:
        """Which terms are stop words neither of their language nor of the user."""
        return is_content & ~np.isin(terms, self._stop_terms)

    def read(self, text: Analysis) -> tuple[Ints, Hashes]:
        """The positions of a text's content words, and their stems."""
        stems = text.stems(self.language)
        content = np.flatnonzero(self.content(text.terms, stems.is_content))
        return content, self.merged(stems.hashes[content])


def _read(path: str | None, what: str) -> str:
    if path is not None:
        refuse_if_confined(f"read a file of {what}")
    try:
        listed = "" if path is None else Path(path).expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read the {what} in {path}: {error.strerror}.") from error
    except ValueError as error:
        raise UsageError(f"Cannot read the {what} in {path}. Save them as UTF-8.") from error
    return re.sub("#.*", "", listed)


@lru_cache(maxsize=8)
def _grouped(listed: str, language: str) -> tuple[Hashes, Hashes]:
    """From lines of words between commas: their stems in order, and the head of each group."""
    entries = [
        (number, entry)
        for number, line in enumerate(listed.splitlines(), 1)
        for entry in line.split(",")
    ]
    words = Analysis(",".join(entry for _, entry in entries))
    stems = words.stems(language)
    ends = np.cumsum([len(entry) + 1 for _, entry in entries])
    owners = np.searchsorted(ends, words.starts[stems.is_content], "right")
    for owner in owners[1:][np.diff(owners) == 0][:1]:
        number, entry = entries[owner]
        raise UsageError(
            f"Line {number} of the synonyms has '{entry.strip()}', which is more than one word. "
            "Put commas between the words of a group."
        )
    members, which = np.unique(stems.hashes[stems.is_content], return_inverse=True)
    # Groups that share a stem are one group.
    heads, first_of_line = members.copy(), dict[int, int]()
    links = [
        (member, first_of_line.setdefault(entries[owner][0], member))
        for owner, member in zip(owners.tolist(), which.tolist(), strict=True)
    ]
    for group in components(links) if links else ():
        heads[list(group)] = members[min(group)]
    return members, heads


WEIGHTS = ("poly", "log", "exp", "dice")
_HIGHEST_POWER = 16  # far from overflow, for a unit of any length


@dataclass(frozen=True)
class Measure:
    """How two units are compared."""

    unit: str = "sentence"
    weight: str = "poly"
    power: float = 2  # of the polynomial weight
    n: int | None = None
    synonyms: str | None = None  # a file
    stop_words: str | None = None  # a file

    @property
    def shortest(self) -> int:
        """Stems in a row; fewer are no match."""
        return 1 if self.n is None else self.n

    def check(self) -> None:
        one_of("unit", self.unit, UNITS)
        one_of("weight", self.weight, WEIGHTS)
        within("power", self.power, 1, _HIGHEST_POWER)
        within("n", self.shortest, 1)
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
