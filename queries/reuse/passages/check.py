"""One query on its way from seeds to matches. Every kind of check and of pair goes this way."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from ....core.errors import UsageError
from ....indexer.meaning import store
from ....warehouse.manifest import Extras
from ...engine.documents import GivenDocument, Source, StoredDocument, own_reason
from ...engine.reader import SegmentReader
from ...engine.searcher import NOTHING, Searcher
from ..alignment import Alignment
from ..evidence.weighing import SourcedMatch
from ..meaning.detector import align_meaning, explained
from ..meaning.regions import Region, best_regions
from ..meaning.windows import Window, nearest_windows
from ..retrieval.crowds import Crowd, holders_of
from ..retrieval.runs import Runs
from ..retrieval.seeds import Seed
from .aligning import aligned
from .choice import Match
from .common import with_common
from .footnotes import without_footnotes
from .methods import detector
from .search import SearchedText
from .survey import Survey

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
        self._survey: Survey | None = None

    def __len__(self) -> int:
        return len(self.text) + (len(self.given) if self.given else 0)

    def source(self, doc_id: int | None) -> Source:
        return self.given if self.given is not None else self.searcher.document(doc_id)

    def survey(self, scope: Searcher, runs: Callable[[], Runs] | None = None) -> Survey:
        """The last one is kept. `runs` is a quicker way to the query's runs in the scope."""
        scope = scope if self.given is None else NOTHING
        if not self._survey or self._survey.scope is not scope:
            self._survey = Survey(self.text, scope, runs)
        return self._survey

    def candidates(self, scope: Searcher) -> list[SeededSource]:
        if self.given is not None:
            return [SeededSource(None, self.given.name, None, None)]
        survey, retrieve = self.survey(scope), detector(self.options.method).retrieve
        found: dict[int, SeededSource] = {}
        # Each is seeded by itself, so that a crowd of peers hides no source in the warehouse.
        for side in filter(attrgetter("documents"), scope.sides):
            seeds = retrieve(survey.text, side, self.extras.noisy)
            for number, hints in seeds.by_number.items():
                one = side.numbered(number)
                found[one.doc_id] = SeededSource(
                    one.doc_id, one.name, hints, scope.words, seeds.crowds
                )
        for doc_id, more in survey.seeds():
            name = self.source(doc_id).name
            known = found.setdefault(doc_id, SeededSource(doc_id, name, [], scope.words))
            if known.hints is not None:
                known.hints.extend(more)
        return list(found.values())

    def matches(self, candidates: list[SeededSource], scope: Searcher) -> list[Match]:
        survey = self.survey(scope)
        found = [
            SourcedMatch(self.source(candidate.doc_id), one)
            for candidate, some in zip(candidates, self._aligned(candidates, survey), strict=True)
            for one in some
        ]
        counting, stock = survey.weighed(found)
        stock += survey.stock_in(self.source(one.doc_id) for one in candidates)
        crowds = {one.doc_id: one.crowds or () for one in candidates}
        matches = (self.match(one.source, one.match, crowds[one.source.doc_id]) for one in counting)
        of_peers = (crowds[one] for one in crowds if one in self.searcher.peers)
        return self._judged(matches, next(of_peers, ())) + [
            replace(self.match(one.source, one.match, survey.crowds), is_stock=True)
            for one in stock
        ]

    def _aligned(self, candidates: list[SeededSource], survey: Survey) -> list[list[Alignment]]:
        """Each candidate is aligned where its segment lies."""
        searcher, given = self.searcher, (survey.text, self.extras.noisy)
        if self.given is not None:
            return [aligned(*given, self.given, c.hints, c.searched_words) for c in candidates]
        held = defaultdict(list)
        for at, one in enumerate(candidates):
            held[searcher.document(one.doc_id).segment].append((at, one))
        own = [(held[r.segment],) if r.segment in held else None for r in searcher.readers]
        by_place = dict(chain(*searcher.each(_aligned_in, searcher, *given, own=own)))
        return [by_place[at] for at in range(len(candidates))]

    def match(self, source: Source, found: Alignment, crowds: Iterable[Crowd]) -> Match:
        """With how its source stands to the query."""
        is_peer = source.doc_id in self.searcher.peers
        is_own = source.doc_id is not None and (is_peer or source.is_submission)
        is_own = is_own and bool(own_reason(self.query, source, is_peer))
        crowd = holders_of(found.query_start, found.query_end, crowds)
        return Match.of(
            without_footnotes(self.query, source, found), source, is_peer, is_own, crowd
        )

    def with_meaning(self, matches: list[Match], scope: Searcher) -> list[Match]:
        if not self.extras.model:
            return matches
        return self.by_sentences(self.regions(self.windows(matches, scope)), matches, scope)

    def windows(self, matches: list[Match], scope: Searcher) -> list[Window]:
        known = explained(self.query, [match.alignment for match in matches])
        stored = scope if self.given is None else self.given
        return nearest_windows(
            self._model, self._analysed, ~self.survey(scope).text.skipped & ~known, stored
        )

    def regions(self, windows: list[Window]) -> list[Region]:
        return best_regions(self._model, self._analysed, cache(self.source), windows)

    def by_sentences(
        self, regions: list[Region], matches: list[Match], scope: Searcher
    ) -> list[Match]:
        source, size = cache(self.source), scope.words if self.given is None else len(self.given)
        survey, stock = self.survey(scope), [one for one in matches if one.is_stock]
        matches = [one for one in matches if not one.is_stock]
        of_words = [(source(match.doc_id), match.alignment) for match in matches]
        boxes = [(source(region.doc_id), region.box) for region in regions]
        found = align_meaning(
            self._model, self._analysed, survey.text.skipped, boxes, of_words, size, survey.credits
        )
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
        length, shortest = self.query.ruler.length, self.options.shortest
        return [o for o in kept if length(o.first_word, o.in_query.stop) >= shortest] + stock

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


def _aligned_in(
    _: SegmentReader,
    candidates: list[tuple[int, SeededSource]],
    searcher: Searcher,
    text: SearchedText,
    noisy: bool,
) -> list[tuple[int, list[Alignment]]]:
    return [(at, aligned(text, noisy, searcher.document(c.doc_id), *c[2:])) for at, c in candidates]


def _is_in(match: Match, others: list[Match]) -> bool:
    return any(
        one.doc_id == match.doc_id and one.first_word <= match.first_word < one.in_query.stop
        for one in others
    )
