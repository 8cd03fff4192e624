"""Find the documents that overlap a benchmark: a run of its words, or the whole of a short item."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....core.intervals import share_of
from ....core.kernel import Hashes, Ints
from ...engine.documents import GivenDocument, GivenText
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...reuse.retrieval.repeats import run_hashes, run_hashes_in
from .details import Details
from .holders import OUT, RUN, Wanted, numbered, postings

_HASHED = 13  # words of a run by which candidates are found. A rolling hash forgets any more


def overlapping(
    searcher: Searcher, texts: Sequence[str], min_words: int
) -> Iterator[tuple[int, int, float]]:
    """A document's number, the first text that it overlaps, and its share that lies in any."""
    items: dict[int, dict[int, int]] = {}  # by a run's length, then by its hash
    hashes: dict[int, list[Hashes]] = {}
    for at, text in enumerate(texts):
        item = GivenDocument(GivenText(text))
        if (n := min(len(item.terms), min_words)) >= RUN:
            known, hashed = items.setdefault(n, {}), min(n, _HASHED)
            for run in _runs(Details(item).words, n):
                known.setdefault(run, at)
            hashes.setdefault(hashed, []).append(run_hashes(item.terms, hashed)[hashed - 1 :])
    every = {n: np.concatenate(some) for n, some in hashes.items()}
    wanted = {n: Wanted(some, *numbered(some)[1:]) for n, some in every.items()}

    for base, slots in zip(searcher.bases, searcher.each(_candidates, wanted), strict=False):
        for number in (base + slots).tolist():
            words = Details(searcher.numbered(number)).words
            is_held, found = np.zeros(len(words), np.bool_), set[int]()
            for n, known in items.items():
                for start, run in enumerate(_runs(words, n)):
                    if run in known:
                        is_held[start : start + n] = True
                        found.add(known[run])
            if found:
                yield number, min(found), share_of(is_held)


def _runs(words: Hashes, n: int) -> Iterator[int]:
    content, size = words.tobytes(), words.itemsize
    return (hash(content[at * size : (at + n) * size]) for at in range(len(words) - n + 1))


def _candidates(reader: SegmentReader, wanted: dict[int, Wanted]) -> Ints:
    """The slots that have one of the runs, as the index spells them."""
    slots = np.where(reader.searched, np.arange(len(reader.searched)), OUT)
    found = [
        postings(run_hashes_in(reader, n), reader.segment.starts, slots, runs) & 0xFFFFFFFF
        for n, runs in wanted.items()
    ]
    return np.unique(np.concatenate([np.empty(0, np.int64), *found]))
