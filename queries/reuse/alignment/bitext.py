"""Two texts under comparison, and what is found in them. Positions count words, ends exclusive."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ....core.hashing import FREE, find_slot, hash_table
from ....core.intervals import share_of
from ....core.kernel import Flags, Floats, Hashes, kernel, plain
from ....core.ngrams import ngram_hashes
from ....indexer.analysis import Analysed
from .settings import SETTINGS, DetectorSettings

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

    def is_long_enough(self, start: int, end: int) -> bool:
        """Whether a stretch of the query says as much as `min_words` of English."""
        return self.query.ruler.length(start, end) >= self.min_words


def rarities(bitext: Bitext, words: slice) -> Floats:
    """Per word of a stretch of the query, in nats. In every language, long words are the rarer."""
    query, settings = bitext.query, bitext.settings
    whole = _rarities(
        query.sizes[words],
        query.stems(bitext.language).is_content[words],
        settings.base_rarity,
        settings.letter_rarity,
        settings.top_rarity,
        settings.stop_rarity,
    )
    return whole if query.ruler.is_plain else whole * query.ruler.each(words)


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
    terms, lengths = plain(bitext.query.terms[words]), np.array(bitext.query.ruler.each(words))
    if not bitext.query.ruler.is_plain and len(terms) >= RUN:
        # A letter recurs in any text. It is a repeat only with those before it.
        runs = np.concatenate((terms[: RUN - 1], ngram_hashes(terms, RUN)))
        terms = plain(np.where(lengths < 1, runs, terms))
    each = rarities(bitext, words)
    return _distinct_rarity(terms, each, lengths, SETTINGS.plain_rarity, SETTINGS.follow)


@kernel
def _distinct_rarity(
    terms: Hashes, each: Floats, lengths: Floats, usual: float, cost: float
) -> tuple[float, float]:
    table, rarity, score = hash_table(len(terms)), 0.0, 0.0
    for word in range(len(terms)):
        slot = find_slot(table, terms, terms[word])
        if table[slot] == FREE:
            table[slot] = word
            rarity += max(each[word] - usual * lengths[word], 0)
            score += each[word] - cost * lengths[word]
    return rarity, score


RUN = 3  # words in a row that show a wording to be shared


def in_shared_runs(here: Hashes, there: Hashes, n: int = RUN) -> Flags:
    """Which of some terms stand in a run that the others have too."""
    return _in_runs(ngram_hashes(here, n), ngram_hashes(there, n), len(here), n)


def worded_share(query: Analysed, source: Analysed, box: Box) -> float:
    """How much of the query's side stands in runs that show its wording to be the source's."""
    terms = query.terms[box.in_query], source.terms[box.in_source]
    return share_of(in_shared_runs(*terms, round(RUN * query.ruler.pace)))


@kernel
def _in_runs(ours: Hashes, theirs: Hashes, size: int, n: int) -> Flags:
    table, flags = hash_table(len(theirs)), np.zeros(size, np.bool_)
    for at in range(len(theirs)):
        table[find_slot(table, theirs, theirs[at])] = at
    for at in range(len(ours)):
        if table[find_slot(table, theirs, ours[at])] != FREE:
            flags[at : at + n] = True
    return flags
