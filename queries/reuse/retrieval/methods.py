"""The methods of `sources`. A way of ranking documents is added here, and nowhere else."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from ....core.errors import UsageError, one_of, within
from ....core.kernel import Floats, Ints
from ....core.ngrams import ngram_ids
from ....indexer.analysis import Analysis
from ....indexer.meaning import store
from ....warehouse.schema import EXTENTS, LONGEST_NGRAM
from ....warehouse.segment import Segment
from ...engine.documents import GivenDocument, GivenText
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.suffix_index import SuffixIndex, Unit
from ..meaning.detector import chains_in
from ..meaning.regions import best_regions
from ..meaning.windows import nearest_windows
from ..measures.overlap import Overlap, frequency_gaps
from ..units.query import Measure
from ..units.scores import Scoring
from .phrases import by_document, phrase_chains


def ngram_overlap(query: Analysis, searcher: Searcher, unit: Unit, n: int) -> tuple[Ints, Overlap]:
    """The numbers of the documents that share an n-gram, and what each shares."""
    within("n", n, 1, LONGEST_NGRAM)
    symbols = query.terms if unit == "word" else query.lengths
    (ids,) = ngram_ids([symbols], n)
    _, places, in_query = np.unique(ids, return_index=True, return_counts=True)
    given = symbols, unit, n, places, in_query / len(ids)
    found = searcher.each(_overlap_in, *given, own=zip(searcher.bases))
    numbers, *overlap = np.hstack([np.empty((5, 0)), *found])
    return numbers.astype(np.int64), Overlap(*overlap)


def _overlap_in(
    reader: SegmentReader,
    base: int,
    symbols: Ints,
    unit: Unit,
    n: int,
    places: Ints,
    shares: Floats,
) -> Floats:
    index = SuffixIndex.of(reader.segment, symbols, unit)
    grams, owners, in_source, _ = index.postings(places, n, reader.searched)
    slots, which = np.unique(owners, return_inverse=True)
    totals = np.diff(reader.segment.starts)[slots] - n
    gaps = frequency_gaps(shares[grams], in_source / totals[which])
    sizes = np.full(len(slots), len(places)), totals - _repeats(reader.segment, unit, n, slots)
    shared = (np.bincount(which, weights, len(slots)) for weights in (None, gaps))
    return np.array([base + slots, *sizes, *shared])


def _repeats(segment: Segment, unit: Unit, n: int, slots: Ints) -> Ints:
    lists = segment.column(EXTENTS, f"{unit}_repeats")
    offsets, repeats = lists.offsets.to_numpy(), np.zeros(len(slots), np.int64)
    at = offsets[slots] + n - 1
    listed = at < offsets[slots + 1]
    repeats[listed] = lists.values.to_numpy()[at[listed]]
    return repeats


Scores = tuple[Ints, Floats]  # the numbers of some documents, and for each its score


def _by_phrases(query: Analysis, searcher: Searcher, _: Measure) -> Scores:
    return by_document(phrase_chains(query, searcher))


def _by_ngrams(
    unit: Unit,
    usual_n: int,
    score: Callable[[Overlap], Floats],
    query: Analysis,
    searcher: Searcher,
    options: Measure,
) -> Scores:
    n = usual_n if options.n is None else options.n
    numbers, overlap = ngram_overlap(query, searcher, unit, n)
    return numbers, score(overlap)


def _by_units(query: Analysis, searcher: Searcher, options: Measure) -> Scores:
    return Scoring(query.text, searcher, options).sources()


def _by_meaning(query: Analysis, searcher: Searcher, options: Measure) -> Scores:
    """The evidence of each document's sentences, and beside it that of its phrases."""
    if not searcher.extras.model:
        raise UsageError("The warehouse lacks that index. Run `echoline index --meaning`.")
    model = store.load(searcher.extras.model)
    text, source = GivenDocument(GivenText(query.text)), cache(searcher.document)
    windows = nearest_windows(model, text, np.ones(len(text), np.bool_), searcher)
    regions = [(source(one.doc_id), one.box) for one in best_regions(model, text, source, windows)]
    numbers, scores = _by_phrases(query, searcher, options)
    found = defaultdict(float, zip(numbers.tolist(), np.sqrt(scores).tolist(), strict=True))
    for holder, some in chains_in(model, text, np.zeros(len(text), np.bool_), regions):
        found[searcher.number(holder.doc_id)] += sum(chain.evidence for chain in some)
    numbers, scores = np.array(list(found), np.int64), np.array(list(found.values()), float)
    return numbers[scores > 0], scores[scores > 0]


# Of the options, the n-gram methods read `n` alone, and the default none.
RANKERS: dict[str, Callable[[Analysis, Searcher, Measure], Scores]] = {
    "phrases": _by_phrases,
    "wordlen": partial(_by_ngrams, "wordlen", 8, lambda overlap: 1 - overlap.distance()),
    "wordlen-jaccard": partial(_by_ngrams, "wordlen", 12, Overlap.jaccard),
    "jaccard": partial(_by_ngrams, "word", 5, Overlap.jaccard),
    "match-length": _by_units,
    "meaning": _by_meaning,
}


def best_documents(
    query: Analysis, searcher: Searcher, method: str, k: int, options: Measure
) -> list[tuple[int, float]]:
    """The numbers and scores of the best k, best first. Ties go by name."""
    one_of("method", method, RANKERS)
    within("k", k, 0)
    return leaders(*RANKERS[method](query, searcher, options), searcher, k)


def leaders(numbers: Ints, scores: Floats, searcher: Searcher, k: int) -> list[tuple[int, float]]:
    best = (scores >= np.sort(scores)[::-1][:k].min(initial=np.inf)).nonzero()[0]
    found = zip(numbers[best].tolist(), scores[best].tolist(), strict=True)
    is_tied = len({*scores[best].tolist()}) < len(best)
    return sorted(found, key=lambda one: (-one[1], is_tied and searcher.numbered(one[0]).name))[:k]
