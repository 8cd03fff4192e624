"""One query on its way from seeds to matches. Every kind of check and of pair goes this way."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from ....core.errors import UsageError
from ....indexer.meaning import store
from ....warehouse.manifest import Extras
from ...engine.documents import GivenDocument, Source, StoredDocument, own_reason
from ...engine.searcher import Searcher, SegmentReader
from ..alignment import Alignment, Box
from ..meaning.detector import align_meaning, by_language, explained
from ..meaning.regions import Region, best_regions
from ..meaning.windows import Window, nearest_windows
from ..retrieval.crowds import Crowd, boilerplate, holders_of
from ..retrieval.seeds import Seed
from .choice import Match
from .common import with_common
from .methods import detector
from .search import SearchedText

if TYPE_CHECKING:  # its libraries are an extra
    from ....indexer.meaning.model import Model


class SeededSource(NamedTuple):
    doc_id: int | None
    source: str | None
    hints: list[Seed] | None  # None: all of it is compared
    searched_words: int | None  # the size of the search, which sets how much evidence is needed
    crowds: list[Crowd] | None = None  # in the query, among these sources


class Check:
    """It holds the analysed query, so that no step analyses it again."""

    def __init__(
        self,
        text: SearchedText,
        searcher: Searcher,
        extras: Extras,
        given: GivenDocument | None = None,
    ) -> None:
        """A `given` source takes the place of the searcher's documents."""
        self.text, self.query, self.options = text, text.query, text.options
        self.searcher, self.extras, self.given = searcher, extras, given

    def __len__(self) -> int:
        return len(self.text) + (len(self.given) if self.given else 0)

    def source(self, doc_id: int | None) -> Source:
        return self.given if self.given is not None else self.searcher.document(doc_id)

    def candidates(self, scope: Searcher) -> list[SeededSource]:
        if self.given is not None:
            return [SeededSource(None, self.given.name, None, None)]
        # Each is seeded by itself, so that a crowd of peers hides no source in the warehouse.
        retrieve, found = detector(self.options.method).retrieve, []
        for side in filter(attrgetter("documents"), scope.sides):
            seeds = retrieve(self.text, side, self.extras.noisy)
            for number, hints in seeds.by_number.items():
                one = side.numbered(number)
                found.append(SeededSource(one.doc_id, one.name, hints, scope.words, seeds.crowds))
        return found

    def matches(self, candidates: list[SeededSource]) -> list[Match]:
        """Each candidate is aligned where its segment lies."""
        searcher, given = self.searcher, (self.text, self.extras.noisy)
        if self.given is not None:
            found = [
                aligned(*given, self.given, one.hints, one.searched_words) for one in candidates
            ]
        else:
            held = defaultdict(list)
            for at, one in enumerate(candidates):
                held[searcher.document(one.doc_id).segment].append((at, one))
            own = [(held[r.segment],) if r.segment in held else None for r in searcher.readers]
            by_place = dict(chain(*searcher.each(_aligned_in, searcher, *given, own=own)))
            found = [by_place[at] for at in range(len(candidates))]
        matches = (
            self.match(self.source(candidate.doc_id), one, candidate.crowds or ())
            for candidate, some in zip(candidates, found, strict=True)
            for one in some
        )
        of_peers = (one.crowds or () for one in candidates if one.doc_id in searcher.peers)
        return self._judged(matches, next(of_peers, ()))

    def match(self, source: Source, found: Alignment, crowds: Iterable[Crowd]) -> Match:
        """With how its source stands to the query."""
        is_peer = source.doc_id in self.searcher.peers
        is_own = source.doc_id is not None and (is_peer or source.is_submission)
        is_own = is_own and bool(own_reason(self.query, source, is_peer))
        crowd = holders_of(found.query_start, found.query_end, crowds)
        return Match.of(found, source, is_peer, is_own, crowd)

    def with_meaning(self, matches: list[Match], scope: Searcher) -> list[Match]:
        if not self.extras.model:
            return matches
        return self.by_sentences(self.regions(self.windows(matches, scope)), matches, scope)

    def windows(self, matches: list[Match], scope: Searcher) -> list[Window]:
        known = explained(len(self.text), [match.alignment for match in matches])
        stored = scope if self.given is None else self.given
        return nearest_windows(self._model, self._analysed, ~self.text.skipped & ~known, stored)

    def regions(self, windows: list[Window]) -> list[Region]:
        return best_regions(self._model, self._analysed, cache(self.source), windows)

    def by_sentences(
        self, regions: list[Region], matches: list[Match], scope: Searcher
    ) -> list[Match]:
        source, size = cache(self.source), scope.words if self.given is None else len(self.given)
        of_words = [(source(match.doc_id), match.alignment) for match in matches]
        boxes = [(source(region.doc_id), region.box) for region in regions]
        found = align_meaning(self._model, self._analysed, self.text.skipped, boxes, of_words, size)
        crowded = defaultdict(list)
        for one in matches:
            if one.crowd:
                crowded[one.doc_id].append(
                    Crowd(one.first_word, one.in_query.stop, one.crowd, True)
                )
        judged = self._judged(self.match(s, one, crowded[s.doc_id]) for s, one in found)
        # Essays on one reading say the same in other words. Only their shared wording then stands.
        subjects = [one for one in judged if one.is_common and one.kind == "rewritten"]
        worded = [one for one in matches if one.kind != "rewritten" and _is_in(one, subjects)]
        kept = [one for one in judged if one not in subjects] + worded
        return [one for one in kept if one.words >= self.options.min_words]

    def _judged(self, found: Iterable[Match], crowds: Iterable[Crowd] = ()) -> list[Match]:
        matches = list(found)
        if not (of_peers := [one for one in matches if one.is_peer and not one.is_own]):
            return matches
        common = with_common(self.searcher.among_peers, self.query, of_peers, crowds)
        judged = dict(zip(of_peers, common, strict=True))
        return [judged.get(one, one) for one in matches]

    @property
    def _analysed(self) -> GivenDocument:
        return self.query.analysis if isinstance(self.query, StoredDocument) else self.query

    @property
    def _model(self) -> "Model":
        if not self.extras.model:
            raise UsageError(
                "This step needs a search with meaning. Run `echoline index --meaning`."
            )
        return store.load(self.extras.model)


def aligned(
    text: SearchedText,
    noisy: bool,
    source: Source,
    seeds: Sequence[Seed] | None = None,
    searched_words: int | None = None,
    crowds: Sequence[Crowd] | None = None,
) -> list[Alignment]:
    """A source must share more than boilerplate, unless it stands for the crowd that has that."""
    align = partial(
        detector(text.options.method).align,
        text.query,
        source,
        source.language,
        min_words=text.options.min_words,
        seeds=None if seeds is None else [Box(*seed[:4]) for seed in seeds],
        searched_words=searched_words,
        noisy=noisy,
    )
    if crowds and seeds and not any(seed.crowd for seed in seeds):
        stock = boilerplate(len(text), crowds)
        if stock.any() and not align(skipped=text.skipped | stock):
            return []
    found = align(skipped=text.skipped)
    return [_verified(text.query, source, a) if a.kind == "translated" else a for a in found]


def _aligned_in(
    _: SegmentReader,
    candidates: list[tuple[int, SeededSource]],
    searcher: Searcher,
    text: SearchedText,
    noisy: bool,
) -> list[tuple[int, list[Alignment]]]:
    return [(at, aligned(text, noisy, searcher.document(c.doc_id), *c[2:])) for at, c in candidates]


def _verified(query: Source, source: Source, match: Alignment) -> Alignment:
    """A table lacks its language's stop words too."""
    if query.language == source.language:
        return replace(match, kind="rewritten")
    return by_language(query, source, match)


def _is_in(match: Match, others: list[Match]) -> bool:
    return any(
        one.doc_id == match.doc_id and one.first_word <= match.first_word < one.in_query.stop
        for one in others
    )
