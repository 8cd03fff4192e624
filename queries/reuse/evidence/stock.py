"""The words of a query that many documents hold: its stock wording, and the works that it has."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....core.intervals import covered, flags_of, ranges, union
from ....core.kernel import Flags, Ints
from ...engine.documents import Source
from ..retrieval.crowds import Crowd, document_counts
from ..retrieval.runs import Runs
from ..retrieval.seeds import Seed
from .frequencies import Background
from .holders import StockJudge
from .settings import SETTINGS


class WidelyHeld(NamedTuple):
    """Flags are by word of the query."""

    stock: Flags
    phrases: Flags  # stock wording that is too short to be set aside, since it would part a copy
    works: Flags
    shown: dict[int, list[Seed]]  # by `doc_id`, a document that has each piece of the stock
    crowds: list[Crowd]  # how many have each

    @classmethod
    def nothing(cls, size: int) -> "WidelyHeld":
        none = np.zeros(size, np.bool_)
        return cls(none, none, none, {}, [])


def widely_held(query: Source, runs: Runs, background: Background) -> WidelyHeld:
    n, size, needed = runs.n, len(query), SETTINGS.few + (query.doc_id is not None)
    if not ((counts := runs.occurrences()) >= needed).any():
        return WidelyHeld.nothing(size)
    starts = np.flatnonzero(document_counts(runs.only(counts >= needed), needed) == needed)
    holders, held_by = StockJudge(query, background, n), np.zeros(size, np.int64)
    for first, stop in union(ranges(covered(size, starts, starts + n)), across=n // 2):
        if holders.could_be_stock(stop - first):
            for some in _by_holders(starts[slice(*starts.searchsorted((first, stop)))], counts):
                place = int(some[len(some) // 2])
                rows = _rows_at(runs, place)
                if holders.hold_stock(rows, stop - first) and not query.credit.quoted(
                    place, place + n
                ):
                    held_by[some] = len(rows)
    of_works, of_stock = starts[held_by[starts] == 0], np.flatnonzero(held_by)
    works = covered(size, of_works, of_works + n)
    is_stock = flags_of(size, union(ranges(covered(size, of_stock, of_stock + n)), n // 2)) & ~works
    crowds, shown = list[Crowd](), defaultdict[int, list[Seed]](list)
    stock = np.zeros(size, np.bool_)
    for first, stop in ranges(is_stock):
        if not len(some := of_stock[slice(*of_stock.searchsorted((first, stop - n + 1)))]):
            continue
        crowds.append(Crowd(first, stop, int(held_by[some].max()), is_reprint=False))
        if query.ruler.length(first, stop) >= SETTINGS.shortest_stock:
            stock[first:stop] = True
            for place in {*some[:: query.ruler.scaled(SETTINGS).stride].tolist(), int(some[-1])}:
                document, word = next(holders.of(_rows_at(runs, place)))
                seed = Seed(place, place + n, word, word + n, is_slight=True)
                shown[document.doc_id].append(seed)
    return WidelyHeld(stock, is_stock & ~stock, works, dict(shown), crowds)


def _by_holders(starts: Ints, counts: Ints) -> Iterator[Ints]:
    """Cut where other documents take over, so that a copy is not judged with a cover sheet."""
    before, after = counts[starts[:-1]], counts[starts[1:]]
    is_step = np.maximum(before, after) > SETTINGS.step * np.minimum(before, after)
    yield from np.split(starts, 1 + np.flatnonzero(is_step | (np.diff(starts) > 1)))


def _rows_at(runs: Runs, place: int) -> Ints:
    """The number of each document that has a run, and its word, in the order of their `doc_id`s."""
    rows = runs.at(place).firsts()[:, ::2]
    return rows[runs.searcher.doc_ids[rows[:, 0]].argsort()]
