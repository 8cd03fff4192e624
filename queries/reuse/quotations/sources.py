"""Lay each quotation to the place in the library that it most likely quotes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....core.kernel import Ints
from ...citations.layout import paragraphs
from ...citations.quotations import quoted_spans
from ...engine.documents import DocumentSlice, Source, StoredDocument, own_reason
from ...engine.searcher import Searcher
from ..places.search import find_places
from .alignment import NONE, equal_words
from .marked import Marked
from .settings import SETTINGS


class Original(NamedTuple):
    """A place that a quotation may be from."""

    source: StoredDocument
    places: Ints  # for each quoted word, the source's word that equals it, or `NONE`
    is_exact: bool
    score: float
    expect: float
    is_secondhand: bool = False

    def is_quoted(self) -> bool:
        """Whether the source has it in quotation marks too."""
        kept = self.places[self.places != NONE]
        text, (start, end) = self.source.text, self.source.span(kept[0], kept[-1] + 1)
        # Its whole credit would cost many times as much, since that reads the citations too.
        layout = paragraphs(text, max(0, start - SETTINGS.context), end + SETTINGS.context)
        inside = (min(b, end) - max(a, start) for a, b in quoted_spans(text, layout))
        return 2 * sum(size for size in inside if size > 0) > end - start


def originals(query: Source, quotations: list[Marked], scope: Searcher) -> list[Original | None]:
    """Submissions are searched only for what no reading has, since classmates quote alike."""
    readings, submissions = scope.readings_and_submissions
    candidates = _candidates(query, quotations, readings, SETTINGS.places)
    crowded = [at for at, some in enumerate(candidates) if _are_all_quoting(some)]
    more = _candidates(query, [quotations[at] for at in crowded], readings, SETTINGS.crowded_places)
    for at, some in zip(crowded, more, strict=True):
        candidates[at] = some
    found = _chosen(candidates)
    missing = [at for at, one in enumerate(found) if not one]
    others = _candidates(query, [quotations[at] for at in missing], submissions, SETTINGS.places)
    for at, one in zip(
        missing, _chosen([_telling(query, some, scope) for some in others]), strict=True
    ):
        found[at] = one
    return found


def _are_all_quoting(candidates: list[Original]) -> bool:
    return len(candidates) == SETTINGS.places and all(one.is_quoted() for one in candidates)


def _telling(query: Source, candidates: list[Original], scope: Searcher) -> list[Original]:
    """The writer's own draft proves nothing, nor does a classmate who quotes it otherwise."""
    others = (
        one._replace(is_secondhand=one.is_quoted())
        for one in candidates
        if not own_reason(query, one.source, one.source.doc_id in scope.peers)
    )
    return [one for one in others if one.is_exact or not one.is_secondhand]


def _candidates(
    query: Source, quotations: list[Marked], scope: Searcher, k: int
) -> list[list[Original]]:
    found: list[list[Original]] = [[] for _ in quotations]
    if not quotations or not scope.documents:
        return found
    places = find_places(query, [one.span for one in quotations], scope, k)
    columns = places.stretches, scope.doc_ids[places.numbers], places.source_firsts
    more = places.source_stops, places.scores, places.expects, places.coverages
    for at, doc_id, first, stop, score, expect, coverage in zip(
        *(column.tolist() for column in (*columns, *more)), strict=True
    ):
        marked, better = quotations[at], found[at]
        is_outdone = better and (better[0].is_exact or score < better[0].score - SETTINGS.tie)
        if (is_outdone or expect > SETTINGS.expect) and coverage < 1 and marked.is_unbroken:
            continue  # only an exact one could be chosen now
        source = scope.document(doc_id)
        one = Original(source, *_aligned(query, marked, source, first, stop), score, expect)
        if _is_convincing(one):
            better.append(one)
    parted = [at for at, one in enumerate(quotations) if len(one.parts) > 1 and not found[at]]
    for at, one in _by_parts(query, [quotations[at] for at in parted], scope):
        found[parted[at]].append(one)
    return found


def _by_parts(
    query: Source, quotations: list[Marked], scope: Searcher
) -> Iterator[tuple[int, Original]]:
    """Exact places of parts that lie too far apart to be found as one stretch."""
    parts = [(at, part) for at, one in enumerate(quotations) for part in one.parts]
    places = find_places(query, [part for _, part in parts], scope, SETTINGS.part_places)
    placed = set[int]()
    for row in np.flatnonzero(places.coverages == 1).tolist():
        if (at := parts[places.stretches[row]][0]) in placed:
            continue
        source = scope.document(int(scope.doc_ids[places.numbers[row]]))
        there = int(places.source_firsts[row]), int(places.source_stops[row])
        figures = float(places.scores[row]), float(places.expects[row])
        one = Original(source, *_aligned(query, quotations[at], source, *there), *figures)
        if one.is_exact and _is_convincing(one):
            placed.add(at)
            yield at, one


def _aligned(
    query: Source, marked: Marked, source: StoredDocument, first: int, stop: int
) -> tuple[Ints, bool]:
    ours = query.terms[marked.words]
    reach = len(ours) + (SETTINGS.ellipsis if len(marked.parts) > 1 else SETTINGS.margin)
    low = max(0, first - reach)
    theirs = DocumentSlice(source, low, min(len(source), stop + reach)).terms
    if theirs[first - low : stop - low].tobytes() == ours.tobytes():
        return np.arange(first, stop), True
    joints = marked.joints()
    places = equal_words(ours, joints, theirs)
    is_kept = places != NONE
    is_exact = is_kept.all() and ((np.diff(places) == 1) | joints[1:]).all()
    places[is_kept] += low
    return places, bool(is_exact)


def _is_convincing(one: Original) -> bool:
    kept = np.count_nonzero(one.places != NONE) / len(one.places)
    return bool(
        (one.is_exact and np.ptp(one.places) < len(one.places) * SETTINGS.loose_words)
        or (one.expect <= SETTINGS.expect and kept >= SETTINGS.kept)
        or (one.expect <= SETTINGS.sure_expect and kept >= SETTINGS.sure_kept)
    )


def _chosen(candidates: list[list[Original]]) -> list[Original | None]:
    """Of equals, one that does not itself quote it, and then the work that the text quotes most."""
    leading = list(map(_leading, candidates))
    uses = Counter(doc_id for some in leading for doc_id in {one.source.doc_id for one in some})

    def best(equals: list[Original]) -> Original:
        by_use = sorted(equals, key=lambda one: -uses[one.source.doc_id])
        return next((one for one in by_use if not one.is_quoted()), by_use[0])

    return [best(some) if some[1:] else next(iter(some), None) for some in leading]


def _leading(candidates: list[Original]) -> list[Original]:
    if exact := [one for one in candidates if one.is_exact]:
        return exact
    return [one for one in candidates if one.score >= candidates[0].score - SETTINGS.tie]
