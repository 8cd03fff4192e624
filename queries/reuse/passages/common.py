"""Tell what a class has from one reading from what two of it have from each other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....core.hashing import Postings, postings
from ....core.intervals import meets, union
from ....core.kernel import Hashes, Ints, kernel
from ....core.ngrams import ngram_hashes
from ...engine.documents import Source
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.suffix_index import SuffixIndex
from ..alignment.bitext import RUN
from ..retrieval.crowds import Crowd, boilerplate
from .choice import Match


@dataclass(frozen=True)
class CommonSettings:
    """Evidence is counted in the distinct runs of three words that a match's two sides share."""

    held: float = 1 / 3  # of its runs, that others hold too if it is common
    # What makes another document a holder, and not just one in the same language.
    holder_share: float = 0.15
    holder_runs: tuple[int, int] = (2, 20)  # but at least the first, and the second is enough
    holder_words: int = 500  # within which it has them
    own_share: float = 0.1  # of its runs; with less outside the boilerplate, it is that alone
    # Three can collude, so a match of more runs than this needs several holders.
    weak_runs: int = 50
    holders: int = 3
    loose: float = 0.5  # runs for each of its words, up to which a match is loose
    # Two that share so much of the query, closely or at all, are always named.
    ring: tuple[float, float] = (0.5, 0.75)


SETTINGS = CommonSettings()


def with_common(
    group: Searcher, query: Source, matches: Sequence[Match], crowds: Iterable[Crowd]
) -> list[Match]:
    """`group` holds the sources of these matches, and the other texts. It may hold the query.

    What a crowd of them has as boilerplate is known to be common, and is not looked up again.
    """
    shared = {one: _shared_runs(query, group.document(one.doc_id), one) for one in matches}
    by_source = defaultdict[int | None, list[Match]](list)
    for match in matches:
        by_source[match.doc_id].append(match)
    judged = [m for some in by_source.values() if not _is_ring(query, some, shared) for m in some]
    is_crowded = boilerplate(len(query), crowds)
    runs = {one: shared[one][~is_crowded[one.in_query][shared[one]]] for one in judged}
    held = {
        one
        for one in judged
        if len(runs[one]) < SETTINGS.own_share * len(shared[one])
        or _is_held(group, query, one, runs[one])
    }
    # Whoever draws on a reading will share loose bits of it that no third happens to have.
    loose = {
        one
        for one in judged
        if held and len(runs[one]) <= min(SETTINGS.weak_runs, SETTINGS.loose * one.words)
    }
    return [replace(one, is_common=one in held or one in loose) for one in matches]


def agreed_sides(
    ours: list[Match], theirs: list[Match], is_reading: bool = False
) -> tuple[list[Match], list[Match]]:
    """A passage is common only if it is so from both sides of a pair. In doubt, it counts."""
    if is_reading or _is_all_named(ours) or _is_all_named(theirs):
        ours, theirs = ([replace(one, is_common=False) for one in side] for side in (ours, theirs))
    while (both := (_named(ours, theirs), _named(theirs, ours))) != (ours, theirs):
        ours, theirs = both
    return ours, theirs


def _is_all_named(side: list[Match]) -> bool:
    return bool(side) and not any(one.is_common for one in side)


def _named(ours: list[Match], theirs: list[Match]) -> list[Match]:
    """Ours, of which none is common where the other side names its partner."""
    named = union(
        (one.source_first_word, one.in_source.stop) for one in theirs if not one.is_common
    )
    return [
        replace(one, is_common=False)
        if one.is_common and meets(named, one.first_word, one.in_query.stop)
        else one
        for one in ours
    ]


def _is_ring(query: Source, matches: list[Match], runs: Mapping[Match, Ints]) -> bool:
    strong = sum(one.words for one in matches if len(runs[one]) > SETTINGS.weak_runs)
    close = max(strong, sum(len(runs[one]) for one in matches))
    every = sum(one.words for one in matches)
    return close >= SETTINGS.ring[0] * len(query) or every >= SETTINGS.ring[1] * len(query)


def _shared_runs(query: Source, source: Source, match: Match) -> Ints:
    """Where each first starts in the match."""
    sides = query.terms[match.in_query], source.terms[match.in_source]
    return _first_shared(postings(*(ngram_hashes(terms, RUN) for terms in sides)))


@kernel
def _first_shared(runs: Postings) -> Ints:
    is_met, found = np.zeros(len(runs.places) + 1, np.bool_), np.empty(len(runs.first), np.int64)
    count = 0
    for at in range(len(found)):
        if runs.in_source[at] and not is_met[runs.first[at]]:
            is_met[runs.first[at]], found[count], count = True, at, count + 1
    return found[:count]


def _is_held(group: Searcher, query: Source, match: Match, runs: Ints) -> bool:
    source = group.document(match.doc_id)
    holders = 1 if len(runs) <= SETTINGS.weak_runs else SETTINGS.holders
    least = sorted([SETTINGS.holder_share * len(runs), *SETTINGS.holder_runs])[1]
    by_writer = defaultdict[str, set[int]](set)
    terms = query.terms[match.in_query]
    found = group.each(_spots_in, terms, runs, least) if len(runs) >= least else ()
    for reader, (which, spots, frequent) in zip(group.readers, found, strict=False):
        for spot, _ in sorted(frequent.tolist(), key=lambda row: -row[1]):
            other = group.stored(reader.segment, spot >> 32)
            is_theirs = any(one.byline.own_reason(other.byline) for one in (query, source))
            if other.name not in (query.name, source.name) and not is_theirs:
                by_writer[other.author or other.name].update(which[spots == spot].tolist())
                if len(by_writer) >= holders and _enough(by_writer, len(runs), holders):
                    return True
    return False


def _spots_in(
    reader: SegmentReader, terms: Hashes, runs: Ints, least: float
) -> tuple[Ints, Ints, Ints]:
    """For each hit its run and its stretch of a document; and the stretches with enough."""
    index = SuffixIndex.of_terms(reader.segment, terms)
    which, slots, _, words = index.postings(runs, RUN, reader.searched)
    spots = slots.astype(np.int64) << 32 | words // SETTINGS.holder_words
    frequent = _frequent(np.sort(spots), least)
    return (which, spots, frequent) if len(frequent) else (which[:0], spots[:0], frequent)


@kernel
def _frequent(ascending: Ints, least: float) -> Ints:
    """A row for each value that occurs often enough, with how often."""
    found, count, first = np.empty((len(ascending), 2), np.int64), 0, 0
    for stop in range(1, len(ascending) + 1):
        if stop == len(ascending) or ascending[stop] != ascending[first]:
            found[count, 0], found[count, 1] = ascending[first], stop - first
            count, first = count + (stop - first >= least), stop
    return found[:count]


def _enough(by_writer: dict[str, set[int]], runs: int, holders: int) -> bool:
    """Whether enough of the runs are held without the largest holders but one."""
    rest = sorted(by_writer.values(), key=len, reverse=True)[holders - 1 :]
    return len(set[int]().union(*rest)) >= SETTINGS.held * runs
