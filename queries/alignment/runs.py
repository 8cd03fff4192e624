"""Runs of words that stand in both texts exactly."""

import numpy as np

from ...indexer.analysis.hashing import hash_pairs
from ...indexer.kernel import Flags, Hashes, Ints, kernel
from .match import Box
from .postings import postings

_LONGEST_SEED = 8  # words
_MOST_TRIED = 32  # places of one seed; bounds the work on text that repeats itself


def exact_runs(query: Hashes, source: Hashes, skipped: Flags, shortest: int) -> list[Box]:
    """Runs that cover all shared stretches of `shortest` words. Neighbours may overlap."""
    seed = min(shortest, _LONGEST_SEED)
    if min(len(query), len(source)) < shortest:
        return []
    found = postings(_grams(query, seed), _grams(source, seed))
    runs = _runs(query, source, skipped, found.places, found.first, found.in_source, shortest)
    return [Box(*run) for run in runs.tolist()]


def _grams(terms: Hashes, size: int) -> Hashes:
    grams, length = terms, 1
    while length < size:
        step = min(length, size - length)
        grams = hash_pairs(grams[:-step] ^ grams[:-step] >> np.uint64(32), grams[step:])
        length += step
    return grams


@kernel
def _runs(
    query: Hashes,
    source: Hashes,
    skipped: Flags,
    places: Ints,
    first: Ints,
    counts: Ints,
    shortest: int,
) -> Ints:
    runs = np.empty((len(first), 4), np.int32)
    found = at = covered = 0
    while at < len(first):
        start = end = shift = 0
        for place in places[first[at] : first[at] + min(counts[at], _MOST_TRIED)]:
            a, b, offset = at, at, place - at
            while (
                b < min(len(query), len(source) - offset)
                and query[b] == source[b + offset]
                and not skipped[b]
            ):
                b += 1
            while (
                b > covered
                and a > max(0, -offset)
                and query[a - 1] == source[a - 1 + offset]
                and not skipped[a - 1]
            ):
                a -= 1
            if b > max(at, covered) and b - a > end - start:
                start, end, shift = a, b, offset
        at += 1
        if end - start >= shortest:
            while found and runs[found - 1, 0] >= start:
                found -= 1
            runs[found, 0], runs[found, 1] = start, end
            runs[found, 2], runs[found, 3] = start + shift, end + shift
            found += 1
            covered = end
            # The first seed that reaches past this run.
            at = max(at, end - (len(query) - len(first)))
    return runs[:found]
