"""Where each key of the query stands in the source."""

from typing import NamedTuple

import numpy as np

from .hashing import MIXER
from .kernel import Hashes, Ints, kernel


class Postings(NamedTuple):
    """Query key i stands at `places[first[i] : first[i] + in_source[i]]`, in rising order."""

    places: Ints
    first: Ints
    in_source: Ints
    in_query: Ints


def postings(query: Hashes, source: Hashes) -> Postings:
    return Postings(*_postings(plain(query), plain(source)))


def plain(keys: Hashes) -> Hashes:
    """A plain array, copied only if need be: a kernel is compiled anew for each other layout."""
    return np.require(keys, np.uint64, ["C", "W", "A"])


@kernel
def _postings(query: Hashes, source: Hashes) -> tuple[Ints, Ints, Ints, Ints]:
    bits = 4
    while 1 << bits < 2 * len(query):
        bits += 1
    # A key is known by the first query position that holds it. The last id is for all others.
    absent = len(query)
    slots = np.empty(1 << bits, np.int32)
    slots[:] = absent
    ids = np.empty(len(query) + len(source), np.int32)
    for at in range(len(ids)):
        key = query[at] if at < absent else source[at - absent]
        slot = np.int64(key * MIXER >> np.uint64(64 - bits))
        while slots[slot] != absent and query[slots[slot]] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if at < absent and slots[slot] == absent:
            slots[slot] = at
        ids[at] = slots[slot]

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
