"""Two distances between texts, from Basile's thesis.

Kešelj's (formula 2.1) is between profiles of the commonest n-grams.

Cross compression (2.2.3), after Benedetto, Caglioti and Loreto, cuts a text from the left into the
longest strings that a reference holds. It never points back into itself. As in gzip, short strings
go as letters, letters and lengths share one code that is fitted to the text, and a pointer adds its
place in the reference.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....core.kernel import Floats, Hashes, Ints, kernel
from ....core.ngrams import ngram_hashes, ngram_ids
from ....core.suffix_array import suffix_array
from ....indexer.analysis.characters import code_points
from ...reuse.measures.overlap import frequency_gaps
from .features import Piece
from .known import Held, Known, Opinion, Tuning, nearest


@dataclass(frozen=True)
class Keselj:
    n: int = 4  # characters; the shortest of the thesis's usual 4 to 8
    profile: int = 3000  # n-grams


class Profile(NamedTuple):
    """N-grams by falling frequency, and those of one frequency in the order of their letters."""

    hashes: Hashes
    frequencies: Floats

    @classmethod
    def of(cls, text: str, n: int, size: int) -> "Profile":
        if len(text) < n:
            return cls(np.empty(0, np.uint64), np.empty(0))
        symbols = Piece(text).symbols("chars")
        (ids,) = ngram_ids([symbols], n)
        _, firsts, counts = np.unique(ids, return_index=True, return_counts=True)
        top = np.argsort(-counts, kind="stable")[:size]
        return cls(ngram_hashes(symbols, n)[firsts[top]], counts[top] / len(ids))

    def distance(self, other: "Profile", size: int | None = None) -> float:
        """With `size`, the other profile is cut to so many n-grams."""
        theirs = other.hashes[:size]
        _, here, there = np.intersect1d(self.hashes, theirs, True, return_indices=True)
        gaps = frequency_gaps(self.frequencies[here], other.frequencies[there])
        return float(len(self.hashes) + len(theirs) - 2 * len(here) + gaps.sum())


class Profiles:
    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known = known
        self._n, self._size = tuning.n or Keselj.n, tuning.profile or Keselj.profile
        self._profile = lru_cache(2 * len(known.authors))(
            lambda documents: Profile.of(known.joined(documents), self._n, self._size)
        )

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        authors = [self._profile(own) if own else None for own in self._known.by_author(held)]
        # Each n-gram of a profile can only add to the sum, so the shortest profile would win.
        size = min(len(one.hashes) for one in authors if one is not None)
        query = Profile.of(text, self._n, size)
        return nearest(
            np.array([np.inf if one is None else query.distance(one, size) for one in authors])
        )


@dataclass(frozen=True)
class Coding:
    shortest: int = 3  # characters; gzip's bounds on the length of a pointer
    longest: int = 258


CODING = Coding()


def cross_compression(text: str, reference: str) -> float:
    """The bits per character that a text costs, given a reference. An empty text costs none."""
    return Reference(reference).rate(code_points(text))


class Reference:
    """A text that is indexed once, and then compresses any number of others."""

    def __init__(self, text: str) -> None:
        self._points = code_points(text).astype(np.int32)
        self._order = suffix_array(self._points)

    def rate(self, points: Ints) -> float:
        """Bits per character, for a text given as its `code_points`."""
        return self._rate(np.require(points, np.int32, ["C", "A", "W"]), 0, 0)

    def window_rate(self, start: int, end: int) -> float:
        """Bits per character for characters `start` to `end` of the reference, given the rest."""
        start, end, _ = slice(start, end).indices(len(self._points))
        return self._rate(self._points[start:end], start, end)

    def _rate(self, points: Ints, hidden_start: int, hidden_end: int) -> float:
        if not len(points):
            return 0.0
        bounds = hidden_start, hidden_end, CODING.shortest, CODING.longest
        symbols = _parse(points, self._points, self._order, *bounds)
        counts = np.unique(symbols, return_counts=True)[1]
        places = max(1, len(self._points) - (hidden_end - hidden_start))
        bits = counts @ np.log2(len(symbols) / counts) + np.sum(symbols < 0) * np.log2(places)
        return float(bits / len(points))


@kernel
def _shared(text: Ints, at: int, reference: Ints, place: int, most: int) -> int:
    most, n = min(most, len(reference) - place), 0
    while n < most and text[at + n] == reference[place + n]:
        n += 1
    return n


@kernel
def _parse(
    text: Ints,
    reference: Ints,
    order: Ints,
    hidden_start: int,
    hidden_end: int,
    shortest: int,
    longest: int,
) -> Ints:
    """A symbol per phrase: a letter's code point, or a pointer's length with a minus sign."""
    symbols = np.empty(len(text), np.int32)
    at = phrases = 0
    while at < len(text):
        most = min(longest, len(text) - at)
        low, high = 0, len(order)
        while low < high:
            middle = (low + high) // 2
            place = order[middle]
            n = _shared(text, at, reference, place, most)
            if n < most and (place + n == len(reference) or reference[place + n] < text[at + n]):
                low = middle + 1
            else:
                high = middle
        # The longest match is a neighbour in the order, unless the hidden part cuts it short.
        best = 0
        for rank, step in ((low - 1, -1), (low, 1)):
            while 0 <= rank < len(order):
                place = order[rank]
                n = _shared(text, at, reference, place, most)
                if n <= best:
                    break
                best = max(best, n if place >= hidden_end else min(n, hidden_start - place))
                rank += step
        symbols[phrases] = -best if best >= shortest else text[at]
        at += best if best >= shortest else 1
        phrases += 1
    return symbols[:phrases]
