"""Words whose term follows from their neighbours, as Russian сор is `cop` between Latin words.

The suffix arrays are in the order of terms, so these stand apart from the same word elsewhere.
"""

from dataclasses import dataclass, field
from itertools import takewhile
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow.compute as pc

from ....core.kernel import Ints
from ....indexer.analysis import Lexicon
from ....indexer.analysis.homoglyphs import DOUBTFUL
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from ....warehouse.segment import Segment
from ...engine.suffix_index import SuffixIndex

Ordered = tuple[list[list[str]], Ints]


@dataclass(frozen=True, eq=False)
class _Strays:
    terms: dict[int, str]  # by row of the vocabulary, the term of the word when it stands alone
    positions: Ints
    ordered: dict[int, Ordered] = field(default_factory=dict)


_FOUND = WeakKeyDictionary[Segment, _Strays]()


def near_strays(segment: Segment, n: int) -> Ints:
    """Where each run of n tokens starts that has one, in order."""
    positions = _strays(segment).positions
    reached = np.minimum(np.diff(positions, prepend=-1), n)
    starts: Ints = np.repeat(positions + 1 - reached.cumsum(), reached)
    starts += np.arange(len(starts))
    return starts[starts + n <= segment.entry.tokens]


def strays_in_order(segment: Segment, n: int) -> Ordered:
    """Those runs by the terms that their words have alone, and their positions."""
    strays = _strays(segment)
    if n not in strays.ordered:
        tokens, terms = segment.packed(TOKENS), segment.column(VOCABULARY, "term")
        runs = []
        for at in near_strays(segment, n).tolist():
            rows = takewhile(bool, tokens[at : at + n].tolist())  # the separator is row 0
            runs.append(([strays.terms.get(row) or terms[row].as_py() for row in rows], at))
        runs.sort()
        strays.ordered[n] = [run for run, _ in runs], np.array([at for _, at in runs], np.int64)
    return strays.ordered[n]


def _strays(segment: Segment) -> _Strays:
    if segment not in _FOUND:
        words, stored = (segment.column(VOCABULARY, name) for name in ("word", "term"))
        rows = np.flatnonzero(pc.not_equal(words, stored))
        rows = rows[np.array(pc.match_substring_regex(words.take(rows), f"^{DOUBTFUL}$"))]
        alone = Lexicon(words.take(rows).to_pylist()).terms
        found = zip(rows.tolist(), alone, stored.take(rows).to_pylist(), strict=True)
        terms = {row: own for row, own, term in found if own != term}
        _FOUND[segment] = _Strays(terms, _positions(segment, np.array(list(terms), np.int64)))
    return _FOUND[segment]


def _positions(segment: Segment, rows: Ints) -> Ints:
    if not len(rows):
        return rows
    hashes = np.unique(segment.mapped(VOCABULARY, "term_hash")[rows])
    ranges = SuffixIndex.of_terms(segment, hashes).ranges(np.arange(len(hashes)), 1)
    order = segment.packed(SUFFIXES)
    positions = np.concatenate([order[first:end] for first, end in zip(*ranges, strict=True)])
    positions = np.sort(positions).astype(np.int64)
    return positions[np.isin(segment.packed(TOKENS)[positions], rows)]
