"""Runs of words that stand in both texts exactly."""

import numpy as np

from ...indexer.analysis.hashing import hash_grams
from ...indexer.kernel import Flags, Hashes, Ints, kernel
from .match import Box
from .pair import Pair
from .postings import Postings, plain, postings

_LONGEST_SEED = 16  # words
_MOST_TRIED = 32  # places of one seed; bounds the work on text that repeats itself


def exact_runs(pair: Pair, region: Box) -> list[Box]:
    """Runs that cover every shared stretch of `min_words` in a region. Neighbours may overlap."""
    ours = pair.query.terms[region.in_query]
    theirs = pair.source.terms[region.in_source]
    if min(len(ours), len(theirs)) < pair.min_words:
        return []
    size = min(pair.min_words, _LONGEST_SEED)
    seeds = postings(hash_grams(ours, size), hash_grams(theirs, size))
    runs = _extend(plain(ours), plain(theirs), pair.skipped[region.in_query], seeds, pair.min_words)
    corner = (region.query_start, region.query_start, region.source_start, region.source_start)
    return [Box(*run) for run in (runs + corner).tolist()]


@kernel
def _extend(query: Hashes, source: Hashes, skipped: Flags, seeds: Postings, shortest: int) -> Ints:
    """From left to right, take the longest run through each seed that no run holds yet."""
    runs = np.empty((len(seeds.first), 4), np.int32)
    found = seed = covered = 0
    while seed < len(seeds.first):
        best_start = best_end = best_shift = 0
        for tried in range(min(seeds.in_source[seed], _MOST_TRIED)):
            shift = seeds.places[seeds.first[seed] + tried] - seed
            start = end = seed
            stop = min(len(query), len(source) - shift)
            while end < stop and query[end] == source[end + shift] and not skipped[end]:
                end += 1
            if end <= max(seed, covered):
                continue
            while start > max(0, -shift) and query[start - 1] == source[start - 1 + shift]:
                if skipped[start - 1]:
                    break
                start -= 1
            if end - start > best_end - best_start:
                best_start, best_end, best_shift = start, end, shift
        seed += 1
        if best_end - best_start >= shortest:
            while found and runs[found - 1, 0] >= best_start:
                found -= 1
            runs[found, 0], runs[found, 1] = best_start, best_end
            runs[found, 2], runs[found, 3] = best_start + best_shift, best_end + best_shift
            found += 1
            covered = best_end
            seed = max(seed, covered - (len(query) - len(seeds.first)))
    return runs[:found]
