"""The likeliest account of the query: each word is the writer's own, or drawn from the source."""

import numpy as np

from ...indexer.kernel import Flags, Floats, Ints, kernel


@kernel
def decode(
    places: Ints,
    first: Ints,
    counts: Ints,
    pair_places: Ints,
    pair_first: Ints,
    pair_counts: Ints,
    surprise: Floats,
    follow: Floats,
    skipped: Flags,
    steps: Floats,
    miss: float,
    leap: float,
    entry: float,
    most: int,
    block: int,
) -> tuple[Ints, Floats]:
    reach = len(steps) // 2
    # Scores are kept as if every word so far had been charged a miss, so that none needs ageing.
    value = np.full(len(places) + 2 * reach, -np.inf)
    holder = np.zeros(len(value), np.int32)
    block_value = np.full(len(places) // block + 3, -np.inf)
    block_holder = np.zeros(len(block_value), np.int32)
    size = 1
    for i in range(len(first)):
        size += counts[i] if counts[i] <= most else 4 + min(most, pair_counts[i])
    hits = np.empty((size, 4), np.int32)
    scores = np.empty(size)
    hits[0, 0] = hits[0, 1] = -2
    n = 1
    own, own_hit = 0.0, 0
    lead, lead_place = -np.inf, 0
    floor = 0
    for i in range(len(first)):
        if skipped[i]:
            own += 1e3
        row = n
        if not skipped[i]:
            a, b = first[i], first[i] + counts[i]
            if counts[i] > most:
                lo, hi = a, b
                while lo < hi:
                    mid = (lo + hi) // 2
                    if places[mid] <= lead_place:
                        lo = mid + 1
                    else:
                        hi = mid
                a, b = max(a, lo - 2), min(b, lo + 2)
                for k in range(pair_counts[i] if pair_counts[i] <= most else 1):
                    hits[n, 1] = pair_places[pair_first[i] + k]
                    n += 1
            for k in range(a, b):
                hits[n, 1] = places[k]
                n += 1
        for h in range(row, n):
            j = hits[h, 1]
            best, back, opens = own - entry, own_hit, 1
            for k in range(j // block, j // block + 3):
                if block_value[k] - leap > best:
                    best, back, opens = block_value[k] - leap, block_holder[k], 0
            for k in range(len(steps)):
                if value[j + k] + steps[k] > best:
                    best, back, opens = value[j + k] + steps[k], holder[j + k], 0
            best += surprise[i]
            k = j + reach - 1
            if hits[holder[k], 0] == i - 1 and value[k] + follow[i] > best:
                best, back, opens = value[k] + follow[i], holder[k], 0
            hits[h, 0], hits[h, 2], hits[h, 3] = i, back, opens
            scores[h] = best + miss
        own += miss
        for h in range(row, n):
            j, score = hits[h, 1], scores[h]
            if score > value[j + reach]:
                value[j + reach], holder[j + reach] = score, h
            if score > block_value[j // block + 1]:
                block_value[j // block + 1], block_holder[j // block + 1] = score, h
            if score > lead:
                lead, lead_place = score, j
            if score > own:
                own, own_hit = score, h
    path = np.empty((len(first), 3), np.int32)
    gains = np.empty(len(first))
    at, h = len(first), own_hit
    while h:
        at -= 1
        i, back = hits[h, 0], hits[h, 2]
        path[at, 0], path[at, 1], path[at, 2] = i, hits[h, 1], hits[h, 3]
        gains[at] = (
            surprise[i] if hits[h, 3] else scores[h] - scores[back] - miss * (i - hits[back, 0])
        )
        h = back
    return path[at:], gains[at:]
