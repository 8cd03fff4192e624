"""What every step of a check is told: the query, its options, and what those leave out of it."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from ....core.errors import within
from ....core.intervals import Span, covered, flags_of, ranges
from ....core.kernel import Flags, Hashes
from ....core.ngrams import ngram_hashes
from ....core.outline import title_key
from ....core.searching import look_up
from ....indexer.analysis import Analysis
from ....indexer.extras import ExtraOptions
from ...engine.documents import GivenText, Source
from ...engine.searcher import Searcher
from .dressed import prose_entries
from .results import LeftOut, Reason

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
    skip_sections: tuple[str, ...] = field(default=(), kw_only=True)  # by their titles
    exclude_versions: bool = field(default=False, kw_only=True)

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
        self._asked = {title_key(title): title for title in options.skip_sections}
        self.in_skipped_section = flags_of(len(query), self._skipped_sections())
        in_references = np.zeros(len(query), np.bool_)
        if not options.keep_references and len(query.references):
            prose = flags_of(len(query), prose_entries(query, sources))
            in_references = flags_of(len(query), query.references) & ~prose
        self._reasons: dict[Reason, Flags] = {
            "template": _in_template(query, options.template),
            "references": in_references,
            "section": self.in_skipped_section,
        }
        self.skipped: Flags = np.logical_or.reduce(list(self._reasons.values()))
        self.counted_words = len(query) - int(np.count_nonzero(self.skipped))

    def __len__(self) -> int:
        return len(self.query)

    @cached_property
    def section_words(self) -> list[Span]:
        """The first word of each of the query's sections, and the one past its last."""
        chars = [(one.start, one.end) for one in self.query.sections]
        return list(map(tuple, self.query.starts.searchsorted(chars).tolist())) if chars else []

    def missing_sections(self) -> list[str]:
        """Those that were to be skipped, and that it does not have."""
        return [title for key, title in self._asked.items() if not self._named(key)]

    def left_out(self) -> list[LeftOut]:
        """No word has two reasons."""
        spans, is_told = [], np.zeros(len(self), np.bool_)
        for reason, flags in self._reasons.items():
            spans += [(*words, reason) for words in ranges(flags & ~is_told)]
            is_told |= flags
        return [
            LeftOut(reason, *self.query.span(first, stop), stop - first)
            for first, stop, reason in sorted(spans)
        ]

    def _skipped_sections(self) -> list[Span]:
        return [self.section_words[at] for key in self._asked for at in self._named(key)]

    def _named(self, key: str) -> list[int]:
        """The sections whose titles have some whole words in a row."""
        sections = self.query.sections
        keys = [title_key(one.title) for one in sections]
        # A heading over all the others is the text's title, as "New methods of counting herons".
        has_title = len(sections) > 1 and all(one.level > 1 for one in sections[1:])
        return [
            at
            for at, its in enumerate(keys)
            if (key == its if has_title and not at else f" {key} " in f" {its} ")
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
