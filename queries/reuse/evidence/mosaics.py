"""Mosaics: rare runs that are each too short to report, where several stand together."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from ....core.intervals import Span, covered, flags_of, ranges, union
from ....core.kernel import Flags
from ...engine.documents import Source
from ...engine.reader import LAST
from ...engine.searcher import Searcher
from ..retrieval.crowds import SETTINGS as CROWD
from ..retrieval.phrases import query_phrases
from ..retrieval.probes import followed
from ..retrieval.runs import Runs
from ..retrieval.seeds import Seed
from .settings import SETTINGS
from .weighing import SourcedMatch


def short_runs(query: Source, searcher: Searcher, n: int) -> Runs:
    """Those with enough words that are not stop words. Such a run has two phrases in a row, and
    few segments have those, whereas a Bloom filter passes one in seven of the shortest runs.
    """
    if n > len(query) or not searcher.documents:
        return Runs(searcher, query.terms, n, {})
    phrases, words = query_phrases(query, searcher.languages)
    is_content = np.all([query.stems(one).is_content for one in searcher.languages], axis=0)
    content = np.append(0, is_content.cumsum())
    may_start = np.append(content[n:] - content[:-n] >= SETTINGS.piece_words, np.zeros(n, np.bool_))
    readers, firsts = followed(searcher, searcher.languages, phrases, words).T
    places = np.maximum(0, words[firsts, None] - np.arange(n - 2))
    keys = np.unique((readers[:, None] << 32 | places)[may_start[places]])
    return Runs.among(searcher, query.terms, n, np.column_stack([keys >> 32, keys & 2**32 - 1]))


def piece_seeds(query: Source, runs: Runs) -> dict[int, list[Seed]]:
    """By `doc_id`, where short runs stand so close that they may be a mosaic."""
    n, counts, seeds = runs.n, runs.occurrences(), defaultdict[int, list[Seed]](list)
    starts = np.flatnonzero((counts > 0) & (counts <= CROWD.documents))
    if not len(starts):
        return {}
    is_held = covered(len(query), starts, starts + n)
    close = (
        (first, stop)
        for first, stop in union(ranges(is_held), across=query.ruler.scaled(SETTINGS).gap)
        if is_held[first:stop].sum() >= SETTINGS.pieces * (n - 1)
    )
    is_tried = np.zeros(len(query), np.bool_)
    is_tried[starts] = flags_of(len(query), close)[starts]
    for number, here, there in runs.only(is_tried).starts(LAST).tolist():
        seed = Seed(here, here + n, there, there + n, is_slight=True)
        seeds[int(runs.searcher.doc_ids[number])].append(seed)
    return seeds


def near_others(
    query: Source, pieces: Sequence[SourcedMatch], passages: Sequence[Span]
) -> list[SourcedMatch]:
    """The pieces that may be part of a mosaic."""
    is_taken = flags_of(len(query), passages)
    pieces = [one for one in pieces if not is_taken[one.match.box.in_query].all()]
    groups = _together(query, {one.match.box[:2] for one in pieces}, passages)
    kept = {span for group in groups for span in group}
    return [one for one in pieces if one.match.box[:2] in kept]


def in_mosaics(
    query: Source, pieces: Sequence[SourcedMatch], passages: Sequence[Span]
) -> list[SourcedMatch]:
    """Of the pieces outside the passages, those that have enough others around them."""
    by_span = dict(
        _apart(pieces, flags_of(len(query), passages), query.ruler.scaled(SETTINGS).overlap)
    )
    return [
        one
        for group in _together(query, by_span, passages)
        if sum(b - a for a, b in group) >= SETTINGS.piece_share * (group[-1][1] - group[0][0])
        for span in group
        for one in by_span.get(span, ())
    ]


def _together(
    query: Source, pieces: Iterable[Span], passages: Iterable[Span]
) -> Iterator[list[Span]]:
    """The groups that are large enough. A short passage is one of its group."""
    lengths = query.ruler.scaled(SETTINGS)
    spans = sorted([*pieces, *((a, b) for a, b in union(passages) if b - a < lengths.sure_run)])
    firsts = [first for first, _ in union(spans, across=lengths.gap)]
    for _, group in groupby(spans, lambda span: bisect(firsts, span[0])):
        if len(some := list(group)) >= SETTINGS.pieces:
            yield some


def _apart(
    pieces: Sequence[SourcedMatch], is_taken: Flags, overlap: int
) -> Iterator[tuple[Span, list[SourcedMatch]]]:
    """The best first. Two may share a word or two by chance, which the better one keeps."""
    by_span = defaultdict[Span, list[SourcedMatch]](list)
    for one in sorted(pieces, key=lambda one: (-one.match.score, one.match.query_start)):
        by_span[one.match.query_start, one.match.query_end].append(one)
    for (first, stop), some in by_span.items():
        free = ranges(~is_taken[first:stop], first)
        if len(free) == 1 and free[0][1] - free[0][0] >= stop - first - overlap:
            is_taken[first:stop] = True
            yield free[0], [one._replace(match=one.match.cut_to(*free[0])) for one in some]
