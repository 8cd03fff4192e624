"""The one choice among what the detectors propose: weighted interval scheduling over the query."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

import numpy as np

from .bitext import Alignment, Bitext
from .copies import verbatim
from .settings import SETTINGS


def scheduled(bitext: Bitext, proposals: list[Alignment]) -> list[Alignment]:
    """Those that explain the most of the query with no overlap, in its order."""
    ordered = sorted(proposals, key=attrgetter("query_start", "query_end", "source_start"))
    if all(one.query_end <= other.query_start for one, other in pairwise(ordered)):
        return ordered
    ordered = sorted([*ordered, *_rests(bitext, ordered)], key=attrgetter("query_end"))
    ends = [one.query_end for one in ordered]
    before = [bisect_right(ends, one.query_start) for one in ordered]
    best = [0.0]  # the most that the first so many can weigh
    for one, free in zip(ordered, before, strict=True):
        best.append(max(best[-1], best[free] + _weight(one)))
    chosen, left = [], len(ordered)
    while left:
        if best[left] > best[left - 1]:
            chosen.append(ordered[left - 1])
            left = before[left - 1]
        else:
            left -= 1
    return chosen[::-1]


def _weight(match: Alignment) -> float:
    price = SETTINGS.near_price if match.found_by == "near copy" else SETTINGS.match_price
    return match.words - price


def _rests(bitext: Bitext, proposals: list[Alignment]) -> Iterator[Alignment]:
    """What is left of each beside the longer ones that overlap its ends."""
    first = proposals[0].query_start
    is_taken = np.zeros(max(one.query_end for one in proposals) - first, np.bool_)
    for match in sorted(proposals, key=_weight, reverse=True):
        words = is_taken[match.query_start - first : match.query_end - first]
        free = match.query_start + np.flatnonzero(~words)
        words[:] = True
        if bitext.min_words <= len(free) < match.words:
            start, end = int(free[0]), int(free[-1]) + 1
            if match.kind == "verbatim":
                yield verbatim(bitext, start, end, match.source_start - match.query_start)
            elif 2 * len(free) >= match.words:
                yield replace(match, query_start=start, query_end=end)
