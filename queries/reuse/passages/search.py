"""What every step of a check is told: the query, its options, and what those leave out of it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....core.errors import within
from ....core.intervals import covered, flags_of, ranges
from ....core.kernel import Flags, Hashes
from ....core.ngrams import ngram_hashes
from ....core.searching import look_up
from ....indexer.analysis import Analysis
from ....indexer.extras import ExtraOptions
from ...engine.documents import GivenText, Source
from ...engine.searcher import Searcher
from .dressed import prose_entries
from .results import LeftOut

FEWEST_WORDS = 3
DEFAULT_MIN_WORDS = 10
MOSAIC_WORDS = 6  # the shortest run that is reported where several stand together
# Fewer words in a row than this may be the writer's own, though the template has them too.
_TEMPLATE_RUN = 6


@dataclass(frozen=True)
class Options:
    method: str
    given_min_words: int | None
    template: str | None
    keep_references: bool
    meaning: bool | None = None  # None: as the warehouse has it
    model: str | None = None
    noisy: bool | None = None

    def __post_init__(self) -> None:
        within("min_words", self.min_words, FEWEST_WORDS)

    @property
    def min_words(self) -> int:
        """The shortest passage that is reported by itself."""
        return DEFAULT_MIN_WORDS if self.given_min_words is None else self.given_min_words

    @property
    def has_mosaics(self) -> bool:
        return self.given_min_words is None

    @property
    def shortest(self) -> int:
        """The shortest passage that is reported at all."""
        return MOSAIC_WORDS if self.has_mosaics else self.min_words

    @property
    def extras(self) -> ExtraOptions:
        return ExtraOptions(self.meaning, self.model, self.noisy)


@dataclass(frozen=True)
class Search:
    """The value of the SQL macro `search`."""

    query: GivenText
    source: GivenText | None  # a text to compare with, in place of the warehouse
    options: Options


class SearchedText:
    """A query, with the words that are neither searched nor counted."""

    def __init__(self, query: Source, options: Options, sources: Searcher | Source) -> None:
        self.query, self.options = query, options
        self._in_template = self.skipped = _in_template(query, options.template)
        if not options.keep_references and len(query.references):
            prose = flags_of(len(query), prose_entries(query, sources))
            self.skipped = self.skipped | flags_of(len(query), query.references) & ~prose
        self.counted_words = len(query) - int(np.count_nonzero(self.skipped))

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


def _in_template(query: Source, template: str | None) -> Flags:
    if not template:
        return np.zeros(len(query), np.bool_)
    n, runs = _runs_of(template)
    places, _ = look_up(runs, ngram_hashes(query.terms, n))
    return covered(len(query), places, places + n)


@lru_cache(maxsize=2)
def _runs_of(template: str) -> tuple[int, Hashes]:
    terms = Analysis(template).terms
    n = max(1, min(_TEMPLATE_RUN, len(terms)))
    return n, np.sort(ngram_hashes(terms, n))
