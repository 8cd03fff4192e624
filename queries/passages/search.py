"""What every step of a check is told: the query, its options, and what those leave out of it."""

from dataclasses import dataclass

import numpy as np

from ...core.errors import within
from ...core.intervals import Span, covered, ranges
from ...core.kernel import Flags, Ints
from ...core.ngrams import ngram_ids
from ...core.records import Added
from ...indexer.analysis import Analysis
from ...indexer.extras import Wishes
from ...warehouse.manifest import NO_EXTRAS, Extras
from ..engine.documents import GivenDocument, GivenText, recent
from ..engine.searcher import Searcher
from .dressed import prose_entries
from .results import LeftOut

FEWEST_WORDS = 3
# Fewer words in a row than this may be the writer's own, though the template has them too.
_TEMPLATE_RUN = 6


@dataclass(frozen=True)
class Options:
    method: str
    min_words: int
    template: str | None
    keep_references: bool
    meaning: bool | None = None  # None: as the warehouse has it
    model: str | None = None
    noisy: bool | None = None
    given: Added[tuple[Span, ...]] = ()  # further words of the query to treat as a template

    def __post_init__(self) -> None:
        within("min_words", self.min_words, FEWEST_WORDS)


@dataclass(frozen=True)
class Search:
    """The value of the SQL macro `search`."""

    query: GivenText
    source: GivenText | None  # a text to compare with, in place of the warehouse
    options: Options


def extras_of(search: Search, searcher: Searcher) -> Extras:
    """The optional indexes that a search uses."""
    wishes = Wishes(search.options.meaning, search.options.model, search.options.noisy)
    return wishes.for_index(NO_EXTRAS) if search.source else wishes.for_search(searcher.extras)


class SearchedText:
    """A query, with the words that are neither searched nor counted."""

    def __init__(self, query: GivenDocument, options: Options, prose: tuple[Span, ...]) -> None:
        self.query, self.options = query, options
        in_template = _covered(query, options.given)
        if options.template:
            in_template |= _in_template(query, options.template)
        lists = _covered(query, () if options.keep_references else query.references)
        self.skipped: Flags = in_template | lists & ~_covered(query, prose)
        self.counted_words = len(query) - int(self.skipped.sum())
        self._in_template = in_template

    def __len__(self) -> int:
        return len(self.query)

    def left_out(self) -> list[LeftOut]:
        """No word has two reasons."""
        return [
            LeftOut(
                "template" if self._in_template[first] else "references",
                *self.query.span(first, stop),
                stop - first,
            )
            for first, stop in sorted(
                ranges(self._in_template) + ranges(self.skipped & ~self._in_template)
            )
        ]


# Each step needs them again, and a list of pairs names the same query many times in a row.
@recent(words=1_000_000, fewest=4)
def analysed(given: GivenText) -> GivenDocument:
    return GivenDocument(given)


def searched_text(search: Search, searcher: Searcher) -> SearchedText:
    sources = analysed(search.source) if search.source else searcher
    is_left_out = not search.options.keep_references
    return _searched(search, prose_entries(analysed(search.query), sources) if is_left_out else ())


@recent(words=1_000_000, fewest=4)
def _searched(search: Search, prose: tuple[Span, ...]) -> SearchedText:
    return SearchedText(analysed(search.query), search.options, prose)


def _covered(query: Analysis, spans: tuple[Span, ...] | Ints) -> Flags:
    return covered(len(query), *np.array(spans, np.int64).reshape(-1, 2).T)


def _in_template(query: Analysis, template: str) -> Flags:
    terms = Analysis(template).terms
    n = max(1, min(_TEMPLATE_RUN, len(terms)))
    in_query, in_template = ngram_ids([query.terms, terms], n)
    places = np.flatnonzero(np.isin(in_query, in_template))
    return covered(len(query), places, places + n)
