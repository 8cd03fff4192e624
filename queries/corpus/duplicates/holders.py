"""Find the documents that hold a given share of one, with no sampling and so no miss.

Each segment is read from end to end, so that many cost no more than one. If a holder may lack k
words it has one of any k + 1, so only the holders of the rarest are tried.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ....core.hashing import FREE, find_slot, hash_table
from ....core.intervals import share_of
from ....core.kernel import Flags, Hashes, Ints, kernel
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import LocalReaders
from ...engine.work import Work
from ...reuse.alignment.bitext import in_shared_runs
from ...reuse.retrieval.repeats import Repeats, cell_and_mark, run_hashes, run_hashes_in

RUN = 5  # words in a row that count as held
OUT = 2**31 - 1  # the rank of a document that holds nothing


class Wanted(NamedTuple):
    """Some runs, to be looked up."""

    hashes: Hashes
    table: Ints
    bits: Hashes


def possible_copies(searcher: Searcher, threshold: float) -> Flags:
    """By number, whether enough of its words stand in runs that occur twice."""
    shares = searcher.together(_repeated_words, Repeats.of(searcher, RUN))
    words = np.zeros(searcher.bases[-1], np.int64)
    for at, counts in (one for share in shares for one in share):
        words[searcher.bases[at] : searcher.bases[at + 1]] = counts
    return words >= threshold * searcher.sizes - 1e-9


class Holders:
    """For some documents, the postings of their runs. Documents are known by their `ranks`."""

    def __init__(self, searcher: Searcher, numbers: Ints, ranks: Ints, work: Work) -> None:
        self._searcher, self._ranks, self._numbers = searcher, ranks, np.zeros_like(ranks)
        self._numbers[ranks[ranks < OUT]] = np.flatnonzero(ranks < OUT)  # by rank
        self._terms = {n: searcher.numbered(n).terms for n in numbers.tolist()}
        hashes = [run_hashes(terms, RUN)[RUN - 1 :] for terms in self._terms.values()]
        ids, table, bits = numbered(every := np.concatenate(hashes))
        runs = Wanted(every, table, bits)
        cuts = np.cumsum([len(some) for some in hashes])
        self._runs = dict(zip(self._terms, np.split(ids, cuts), strict=False))
        sizes = [reader.words for reader in searcher.readers]
        found = work.map(partial(_postings_at, searcher, runs, ranks), range(len(sizes)), sizes)
        pairs = np.sort(np.concatenate(list(found)))
        self._cuts = np.append(0, np.bincount(pairs >> 32, minlength=len(every)).cumsum())
        self._holders = pairs.astype(np.int32)

    def of(self, number: int, threshold: float, is_kept: Flags) -> Iterator[tuple[int, float]]:
        """The earlier documents that are kept and hold enough of it, with their shares."""
        terms, rank, other = self._terms[number], int(self._ranks[number]), -1
        lacking = int(len(terms) * (1 - threshold) + 1e-9)
        costs = _costs(self._runs[number], self._cuts, self._holders, rank)
        if len(terms) - np.count_nonzero(costs) > lacking:
            return
        rarest = np.argsort(costs, kind="stable")[: lacking + 1]
        lists = self._runs[number], rarest, self._cuts, self._holders
        while (other := _next_holder(*lists, other)) < rank:
            if is_kept[holder := int(self._numbers[other])]:
                theirs = self._searcher.document(int(self._searcher.doc_ids[holder])).terms
                if (share := share_of(in_shared_runs(terms, theirs, RUN))) >= threshold:
                    yield holder, share


def _repeated_words(share: LocalReaders, repeats: Repeats) -> list[tuple[int, Ints]]:
    return [
        (at, _covered(repeats.starts(run_hashes_in(reader, RUN)), reader.segment.starts))
        for at, reader in share.readers.items()
    ]


def _postings_at(searcher: Searcher, runs: Wanted, ranks: Ints, at: int) -> Ints:
    own = [None] * at + [(ranks[searcher.bases[at] : searcher.bases[at + 1]],)]
    return searcher.each(_postings_in, runs, own=own)[0]


def _postings_in(reader: SegmentReader, ranks: Ints, runs: Wanted) -> Ints:
    return postings(run_hashes_in(reader, RUN), reader.segment.starts, ranks, runs)


@kernel
def _covered(starts: Flags, documents: Ints) -> Ints:
    """For each document, its words that lie in a run from one of some starts."""
    words = np.zeros(len(documents) - 1, np.int64)
    for slot in range(len(words)):
        end = count = 0
        for at in range(documents[slot], documents[slot + 1] - 1):
            end = max(end, (at + RUN) * starts[at])
            count += at < end
        words[slot] = count
    return words


@kernel
def numbered(hashes: Hashes) -> tuple[Ints, Ints, Hashes]:
    """For each, the first place that has it; a table of those; and a filter before that."""
    table, ids = hash_table(len(hashes)), np.empty(len(hashes), np.int32)
    bits = np.zeros(len(hashes) // 4 + 1, np.uint64)
    for at in range(len(hashes)):
        slot = find_slot(table, hashes, hashes[at])
        ids[at] = table[slot] = at if table[slot] == FREE else table[slot]
        cell, mark = cell_and_mark(hashes[at], len(bits))
        bits[cell] |= mark
    return ids, table, bits


@kernel
def postings(hashes: Hashes, starts: Ints, ranks: Ints, wanted: Wanted) -> Ints:
    """For each of a segment's runs that is wanted, its id and then its document's rank."""
    found, count = np.empty(len(hashes), np.int64), 0
    for slot in range(len(ranks)):
        for at in range(starts[slot] + RUN - 1, starts[slot + 1] - 1 if ranks[slot] < OUT else 0):
            cell, mark = cell_and_mark(hashes[at], len(wanted.bits))
            if wanted.bits[cell] & mark == mark:
                run = np.int64(wanted.table[find_slot(wanted.table, wanted.hashes, hashes[at])])
                found[count] = run << 32 | ranks[slot]
                count += run != FREE
    return found[:count].copy()


@kernel
def _costs(runs: Ints, cuts: Ints, holders: Ints, rank: int) -> Ints:
    """For each word, the earlier holders of the runs that it lies in."""
    costs = np.zeros(len(runs) + RUN - 1, np.int64)
    for at, run in enumerate(runs):
        earlier = _after(holders, cuts[run], cuts[run + 1], rank - 1) - cuts[run]
        for word in range(at, at + RUN):
            costs[word] += earlier
    return costs


@kernel
def _next_holder(runs: Ints, words: Ints, cuts: Ints, holders: Ints, after: int) -> int:
    """The least rank after one, among the holders of the runs that some words lie in."""
    least = OUT
    for word in words:
        for place in range(max(0, word - RUN + 1), min(word + 1, len(runs))):
            stop = cuts[runs[place] + 1]
            at = _after(holders, cuts[runs[place]], stop, after)
            if at < stop:
                least = min(least, holders[at])
    return least


@kernel
def _after(ascending: Ints, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ascending[middle] <= value else (low, middle)
    return low
