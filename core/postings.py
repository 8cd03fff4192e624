"""Posting lists in memory: where each key of a query stands in a source."""

from typing import NamedTuple

import numpy as np

from .hashing import FREE, find_slot, hash_table
from .kernel import Hashes, Ints, kernel, plain


class Postings(NamedTuple):
    """Query key i stands at `places[first[i] : first[i] + in_source[i]]`, in rising order."""

    places: Ints
    first: Ints
    in_source: Ints
    in_query: Ints


def postings(query: Hashes, source: Hashes) -> Postings:
    return Postings(*_postings(plain(query), plain(source)))


@kernel
def _postings(query: Hashes, source: Hashes) -> tuple[Ints, Ints, Ints, Ints]:
    # A key is known by the first query position that holds it. The last id is for all others.
    absent, table = len(query), hash_table(2 * len(query))
    ids = np.empty(len(query) + len(source), np.int32)
    for at in range(len(ids)):
        slot = find_slot(table, query, query[at] if at < absent else source[at - absent])
        if at < absent and table[slot] == FREE:
            table[slot] = at
        ids[at] = absent if table[slot] == FREE else table[slot]

    in_query, in_source = np.zeros(absent + 1, np.int32), np.zeros(absent + 1, np.int32)
    for at in range(absent):
        in_query[ids[at]] += 1
    for at in range(absent, len(ids)):
        in_source[ids[at]] += 1
    first, total = np.empty(absent + 1, np.int32), 0
    for key_id in range(absent + 1):
        total += in_source[key_id]
        first[key_id] = total
    places = np.empty(len(source), np.int32)
    for place in range(len(source) - 1, -1, -1):
        first[ids[absent + place]] -= 1
        places[first[ids[absent + place]]] = place
    for at in range(absent):
        first[at], in_source[at], in_query[at] = (
            first[ids[at]],
            in_source[ids[at]],
            in_query[ids[at]],
        )
    return places, first[:absent], in_source[:absent], in_query[:absent]
