"""Cross compression after Benedetto, Caglioti and Loreto (Basile's thesis, 2.2.3).

A text is cut from the left into the longest strings that a reference holds. It never points back
into itself. As in gzip, short strings go as letters, letters and lengths share one code that is
fitted to the text, and a pointer adds its place in the reference.
"""

from dataclasses import dataclass

import numpy as np

from ...core.kernel import Ints, kernel
from ...core.suffix_array import suffix_array
from ...indexer.analysis.characters import code_points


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
