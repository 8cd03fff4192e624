"""A query as the documents of one search show it: its stock wording, and what its matches weigh."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import partial

from ...engine.documents import Source
from ...engine.searcher import Searcher
from ..alignment import Alignment
from ..evidence.frequencies import Background
from ..evidence.mosaics import in_mosaics, near_others, piece_seeds, short_runs
from ..evidence.settings import SETTINGS
from ..evidence.stock import WidelyHeld, widely_held
from ..evidence.weighing import Scales, SourcedMatch
from ..retrieval.runs import Runs
from ..retrieval.seeds import Seed
from .aligning import stock_in
from .methods import detector
from .search import SearchedText


class Survey:
    def __init__(
        self, text: SearchedText, scope: Searcher, runs: Callable[[], Runs] | None = None
    ) -> None:
        self.scope, background = scope, Background(scope)
        self._is_weighed = detector(text.options.method).is_weighed
        self._held = WidelyHeld.nothing(len(text))
        if self._is_weighed and scope.documents >= SETTINGS.few:
            runs = runs or partial(
                Runs.of, scope, text.query.terms, text.query.ruler.fewest(SETTINGS.run)
            )
            self._held = widely_held(text.query, runs().outside(text.skipped), background)
        self.crowds = self._held.crowds
        self.text = copy(text)  # in which stock wording is no evidence
        self.text.skipped = text.skipped | self._held.stock
        self._scales = Scales(text.query, background, self._held)

    def seeds(self) -> Iterator[tuple[int, list[Seed]]]:
        """Of stock wording and of mosaics, which retrieval passes over. With their `doc_id`s."""
        yield from self._held.shown.items()
        query, options = self.text.query, self.text.options
        if self._is_weighed and options.has_mosaics:
            n = query.ruler.fewest(options.shortest)
            runs = short_runs(query, self.scope, n).outside(self.text.skipped)
            yield from piece_seeds(query, runs).items()

    def weighed(
        self, found: Sequence[SourcedMatch]
    ) -> tuple[list[SourcedMatch], list[SourcedMatch]]:
        """Those that count, and the copies of stock phrases."""
        if not self._is_weighed:
            return list(found), []
        pieces = [one for one in found if one.match.found_by == "piece"]
        counting, stock = self._scales.weighed([o for o in found if o.match.found_by != "piece"])
        spans = [(one.match.query_start, one.match.query_end) for one in counting]
        # To weigh a piece costs more than to see whether it stands alone.
        if pieces := near_others(self.text.query, pieces, spans):
            counting += in_mosaics(self.text.query, self._scales.weighed(pieces)[0], spans)
        return counting, stock

    def credits(self, matches: Sequence[tuple[Source, Alignment]]) -> list[float]:
        return [
            credit for _, credit in self._scales.credits([SourcedMatch(*one) for one in matches])
        ]

    def stock_in(self, sources: Iterable[Source]) -> Iterator[SourcedMatch]:
        """In those of some sources that were chosen to show it."""
        for source in sources:
            if seeds := self._held.shown.get(source.doc_id or -1):
                for match in stock_in(self.text, self._held.stock, source, seeds):
                    yield SourcedMatch(source, match)
