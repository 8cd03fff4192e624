"""The passages that several documents hold, and that cannot grow without losing one of them.

A segment's LCP array sees no other segment. So the stored arrays find the n-grams that are shared,
and those alone, in the order of the text, get one suffix array and LCP array across all segments.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ....core.errors import UsageError
from ....core.kernel import Ints, kernel
from ....core.suffix_array import SEPARATOR, common_prefixes, suffix_array
from ...engine.document_map import DocumentMap
from ...engine.udf import Columns
from .forms import as_lists
from .grams import NgramQuery, blocks, grams_between, holders

_MOST = 50_000_000  # shared n-grams, occurrences or words of passages; about 4 GB of memory


class Occurrence(NamedTuple):
    name: str
    start_char: int
    end_char: int


def maximal_repeats(document_map: DocumentMap, min_words: int, min_documents: int) -> Columns:
    symbols, places = _shared_text(document_map, min_words, min_documents)
    order = suffix_array(symbols)
    lcp = common_prefixes(symbols, order)
    # Within one document, each occurrence counts as a holder.
    owners = (places >> 32)[order] if min_documents > 1 else np.arange(len(order))
    nodes = _right_maximal(lcp, owners, int(owners.max(initial=0)) + 1, max(2, min_documents))
    lengths, firsts, ends, _ = nodes[_is_left_maximal(nodes, order)].T
    words, occurrences = lengths + min_words - 1, ends - firsts
    _check_size(max(words.sum(), occurrences.sum()))

    ids = np.repeat(np.arange(len(words)), occurrences)
    cuts = occurrences.cumsum() - occurrences
    found = places[order[np.arange(len(ids)) + (firsts - cuts)[ids]]]
    documents, ordinals = holders(ids, found >> 32)
    every, pos = np.divmod(found[np.lexsort((found, ids))], 2**32)
    ordinal = every[cuts]
    passage, starts, ends = document_map.quote(every, pos, pos + words[ids], cuts)
    columns = document_map.names.take(every), starts, ends
    return {
        "passage": passage.take(cuts),
        "words": words,
        "documents": documents,
        "occurrences": occurrences,
        "names": as_lists(documents, document_map.names.take(ordinals)),
        "name": document_map.names.take(ordinal),
        "start_char": starts.take(cuts),
        "end_char": ends.take(cuts),
        "places": as_lists(occurrences, pa.StructArray.from_arrays(columns, Occurrence._fields)),
    }


def _shared_text(document_map: DocumentMap, n: int, min_documents: int) -> tuple[Ints, Ints]:
    """A symbol per shared n-gram, with a separator after each run of them; and their places."""
    all_ids, all_places, used, size = [], [], SEPARATOR + 1, 0
    for low, high in blocks(document_map, n):
        grams = grams_between(document_map, NgramQuery(n, min_documents, twice=True), low, high)
        all_ids.append((grams.ids + used).astype(np.int32))
        all_places.append(grams.places)
        used, size = used + int(grams.ids.max(initial=-1)) + 1, size + len(grams.ids)
        _check_size(size)
    places = np.concatenate(all_places)
    order = np.argsort(places)
    symbols, places = np.concatenate(all_ids)[order], places[order]
    ends = np.flatnonzero(np.diff(places, append=-1) != 1) + 1
    return np.insert(symbols, ends, SEPARATOR), np.insert(places, ends, places[ends - 1])


def _check_size(size: int) -> None:
    if size > _MOST:
        raise UsageError(
            f"Over {_MOST:,} words are repeated. "
            "Raise min_words or min_documents, or choose documents with `among`."
        )


def _is_left_maximal(nodes: Ints, order: Ints) -> Ints:
    """A repeat could grow to the left if it is another one without its first symbol."""
    lengths, firsts, ends, documents = nodes.T
    rank_of = np.empty_like(order)
    rank_of[order] = np.arange(len(order))
    keys = lengths << 32 | firsts
    by_key = np.argsort(keys)
    ranks = rank_of[order[firsts] + 1]
    tails = by_key[np.searchsorted(keys[by_key], (lengths - 1) << 32 | ranks, "right") - 1]
    grows = (
        (lengths[tails] == lengths - 1) & (ranks < ends[tails]) & (documents[tails] == documents)
    )
    return np.delete(np.arange(len(nodes)), tails[grows])


@kernel
def _right_maximal(lcp: Ints, owners: Ints, documents: int, min_documents: int) -> Ints:
    """The nodes of the suffix tree that have more documents than any child.

    A row each: depth, first and end rank, documents. A node's documents are its suffixes less those
    that follow one of the same document, which are booked where the two meet (Hui's method).
    """
    found, count = np.empty((len(lcp), 4), np.int64), 0
    stack = np.zeros((4, len(lcp) + 1), np.int64)
    depth, first, repeated, widest, top = stack[0], stack[1], stack[2], stack[3], 0
    previous = np.full(documents, -1, np.int64)
    for rank in range(len(lcp) + 1):
        shared = lcp[rank] if rank < len(lcp) else 0
        child_first, child_repeated, child_documents = rank - 1, 0, 1
        while depth[top] > shared:
            held = rank - first[top] - repeated[top] - child_repeated
            if held >= min_documents and held > max(widest[top], child_documents):
                found[count, 0], found[count, 1] = depth[top], first[top]
                found[count, 2], found[count, 3] = rank, held
                count += 1
            child_first, child_documents = first[top], held
            child_repeated += repeated[top]
            top -= 1
        if depth[top] < shared:
            top += 1
            depth[top], first[top], repeated[top], widest[top] = shared, child_first, 0, 0
        repeated[top] += child_repeated
        widest[top] = max(widest[top], child_documents)
        if rank < len(lcp):
            before, low, high = previous[owners[rank]], 0, top + 1
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if first[middle] <= before else (low, middle)
            repeated[low] += 1
            previous[owners[rank]] = rank
    return found[:count]
