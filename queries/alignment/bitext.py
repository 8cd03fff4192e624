"""Two texts under comparison, and what is found in them. Positions count words, ends exclusive."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ...core.intervals import covered
from ...core.kernel import Flags, Floats, Hashes
from ...core.ngrams import ngram_hashes
from ...core.searching import look_up
from ...indexer.analysis import Analysed
from ...indexer.analysis.characters import code_points
from .settings import DetectorSettings

Kind = Literal["verbatim", "edited", "summary", "rewritten", "translated"]


class Box(NamedTuple):
    """A stretch of the query, and a stretch of the source."""

    query_start: int
    query_end: int
    source_start: int
    source_end: int

    @property
    def in_query(self) -> slice:
        return slice(self.query_start, self.query_end)

    @property
    def in_source(self) -> slice:
        return slice(self.source_start, self.source_end)


@dataclass(frozen=True)
class Alignment:
    """A passage of the query, and where in the source it comes from."""

    query_start: int
    query_end: int
    source_start: int
    source_end: int
    kind: Kind
    score: float  # the evidence for reuse, in nats
    is_near_copy: bool = False  # which, as a copy, needs no more evidence in a larger search

    @property
    def box(self) -> Box:
        return Box(self.query_start, self.query_end, self.source_start, self.source_end)


@dataclass(frozen=True, eq=False)
class Bitext:
    query: Analysed
    source: Analysed
    language: str
    skipped: Flags  # per query word
    min_words: int
    threshold: float  # nats
    settings: DetectorSettings
    is_noisy: bool = False


# A Han character or a Hangul syllable says as much as a few letters.
_FIRST_SYLLABIC, _LAST_SYLLABIC, _SYLLABLE_LETTERS = 0x3400, 0xD7FF, 2.5


def rarities(bitext: Bitext, words: slice) -> Floats:
    """Per word of a stretch of the query, in nats. In every language, long words are the rarer."""
    query, settings = bitext.query, bitext.settings
    starts, ends = query.offsets(words)
    letters, text = (ends - starts).astype(np.float64), query.text[starts[0] : ends[-1]]
    if not text.isascii():
        initials = code_points(text)[starts - starts[0]]
        letters[(initials >= _FIRST_SYLLABIC) & (initials <= _LAST_SYLLABIC)] *= _SYLLABLE_LETTERS
    by_length = np.minimum(
        settings.base_rarity + settings.letter_rarity * letters, settings.top_rarity
    )
    return np.where(query.stems(bitext.language).is_content[words], by_length, settings.stop_rarity)


RUN = 3  # words in a row that show a wording to be shared


def in_shared_runs(here: Hashes, there: Hashes) -> Flags:
    """Which of some terms stand in a run that the others have too."""
    places, _ = look_up(np.sort(ngram_hashes(there, RUN)), ngram_hashes(here, RUN))
    return covered(len(here), places, places + RUN)
