"""Two texts under comparison, and what is found in them. Positions count words, ends exclusive."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ....core.hashing import FREE, find_slot, hash_table
from ....core.kernel import Flags, Floats, Hashes, kernel, plain
from ....core.ngrams import ngram_hashes
from ....indexer.analysis import Analysed
from .settings import DetectorSettings

Kind = Literal["verbatim", "edited", "summary", "rewritten", "translated"]
# Exact runs of words; those too slight to stand alone; runs of letters with slips; chains of stems;
# chains of sentences.
Detector = Literal["copy", "piece", "near copy", "chain", "meaning"]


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

    @property
    def size(self) -> int:
        """The words of both."""
        return self.query_end - self.query_start + self.source_end - self.source_start


@dataclass(frozen=True)
class Alignment:
    """A passage of the query, and where in the source it comes from."""

    query_start: int
    query_end: int
    source_start: int
    source_end: int
    kind: Kind
    score: float  # the evidence for reuse, in nats
    found_by: Detector = "chain"
    # Those that a loose match holds. They stand if it falls.
    copies: tuple["Alignment", ...] = field(default=(), compare=False)

    @property
    def words(self) -> int:
        return self.query_end - self.query_start

    @property
    def box(self) -> Box:
        return Box(self.query_start, self.query_end, self.source_start, self.source_end)

    @property
    def is_copy(self) -> bool:
        return self.found_by in ("copy", "piece", "near copy")

    def cut_to(self, first: int, stop: int) -> "Alignment":
        """Some words of an exact run."""
        shift = self.source_start - self.query_start
        there = first + shift, stop + shift
        return Alignment(first, stop, *there, self.kind, self.score, self.found_by)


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


def rarities(bitext: Bitext, words: slice) -> Floats:
    """Per word of a stretch of the query, in nats. In every language, long words are the rarer."""
    query, settings = bitext.query, bitext.settings
    return _rarities(
        query.sizes[words],
        query.stems(bitext.language).is_content[words],
        settings.base_rarity,
        settings.letter_rarity,
        settings.top_rarity,
        settings.stop_rarity,
    )


@kernel
def _rarities(
    sizes: Floats, is_content: Flags, base: float, per_letter: float, top: float, stop: float
) -> Floats:
    found = np.empty(len(sizes))
    for word in range(len(sizes)):
        found[word] = min(base + per_letter * sizes[word], top) if is_content[word] else stop
    return found


def distinct_rarity(bitext: Bitext, words: slice) -> tuple[float, float]:
    """Of a stretch's distinct words: how far they are from plain, and their score as a run."""
    settings, terms = bitext.settings, plain(bitext.query.terms[words])
    return _distinct_rarity(terms, rarities(bitext, words), settings.plain_rarity, settings.follow)


@kernel
def _distinct_rarity(terms: Hashes, each: Floats, usual: float, cost: float) -> tuple[float, float]:
    table, rarity, score = hash_table(len(terms)), 0.0, 0.0
    for word in range(len(terms)):
        slot = find_slot(table, terms, terms[word])
        if table[slot] == FREE:
            table[slot] = word
            rarity, score = rarity + max(each[word] - usual, 0), score + each[word] - cost
    return rarity, score


RUN = 3  # words in a row that show a wording to be shared


def in_shared_runs(here: Hashes, there: Hashes, n: int = RUN) -> Flags:
    """Which of some terms stand in a run that the others have too."""
    return _in_runs(ngram_hashes(here, n), ngram_hashes(there, n), len(here), n)


@kernel
def _in_runs(ours: Hashes, theirs: Hashes, size: int, n: int) -> Flags:
    table, flags = hash_table(len(theirs)), np.zeros(size, np.bool_)
    for at in range(len(theirs)):
        table[find_slot(table, theirs, theirs[at])] = at
    for at in range(len(ours)):
        if table[find_slot(table, theirs, ours[at])] != FREE:
            flags[at : at + n] = True
    return flags
