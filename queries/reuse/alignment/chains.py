"""Viterbi decoding of the query: each word is the writer's own, or a hit in the source."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import log

import numpy as np

from ....core.hashing import Postings, postings
from ....core.kernel import Flags, Floats, Hashes, Ints, kernel
from ....core.ngrams import ngram_hashes
from .bitext import Bitext, Box, rarities


@dataclass(frozen=True, eq=False)
class Hits:
    """In the query's order, with at most one hit per query word."""

    words: Ints  # positions in the query
    places: Ints  # positions in the source
    surprises: Floats  # nats by which the word is unlikely as the writer's own
    gains: Floats  # its surprise, less the cost of coming to it from the hit before

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, which: slice | Flags) -> "Hits":
        return Hits(self.words[which], self.places[which], self.surprises[which], self.gains[which])

    @property
    def score(self) -> float:
        """The evidence that these hits give by themselves, in nats."""
        return float(self.surprises[0] + self.gains[1:].sum()) if len(self) else 0.0

    def between(self, start: int, end: int) -> "Hits":
        """The hits of a stretch of the query."""
        return self[self.words.searchsorted(start) : self.words.searchsorted(end)]

    def split(self, cut_after: Flags) -> list["Hits"]:
        cuts = [0, *(at + 1 for at in cut_after.nonzero()[0].tolist()), len(self)]
        return [self[start:end] for start, end in pairwise(cuts) if start < end]

    def clusters(self, gap: float) -> Ints:
        """Label the hits from 0 by their place in the source, parted by gaps wider than `gap`."""
        ordered = np.sort(self.places)
        return ordered[:-1][steps(ordered) > gap].searchsorted(self.places)


def steps(values: Ints) -> Ints:
    """As `np.diff`, whose checks take longer than a passage's subtractions."""
    return values[1:] - values[:-1]


_ONE = np.uint64(1)
_NEAREST = 2  # places of a common word that are tried on each side of the best chain


def chain(bitext: Bitext, region: Box) -> Hits:
    """The hits of the best set of chains in a region."""
    settings = bitext.settings
    ours = bitext.query.stems(bitext.language).hashes[region.in_query]
    theirs = bitext.source.stems(bitext.language).hashes[region.in_source]
    stems, phrases = postings(ours, theirs), postings(_phrases(ours), _phrases(theirs))

    surprises, follow_gains = _surprises(
        stems,
        phrases,
        rarities(bitext, region.in_query),
        bitext.skipped[region.in_query],
        settings.topic_weight / (len(ours) + len(theirs)),
        settings.phrase_doubt,
        settings.follow,
    )
    words, places, gains = decode(
        stems,
        phrases,
        surprises,
        follow_gains,
        _step_costs(settings.reach, settings.step, settings.drift),
        settings.miss,
        settings.leap + log(len(theirs) + settings.leap_words),
        settings.entry,
        settings.most_places,
    )
    return Hits(words + region.query_start, places + region.source_start, surprises[words], gains)


def _phrases(stems: Hashes) -> Hashes:
    """Per word, the hash of the two stems that end there."""
    return np.concatenate((stems[:1], ngram_hashes(stems, 2)))


@cache
def _step_costs(reach: int, step: float, drift: float) -> Floats:
    return step + np.log1p(abs(np.arange(-reach, reach + 1)) / drift)


@kernel
def _surprises(
    stems: Postings,
    phrases: Postings,
    rarities: Floats,
    skipped: Flags,
    per_use: float,
    doubt: int,
    follow: float,
) -> tuple[Floats, Floats]:
    """Of each word as a hit, and as one that follows another. Skipped words lose their places."""
    alone, following, before = np.zeros(len(rarities)), np.zeros(len(rarities)), 0
    for word in range(len(rarities)):
        # What the two texts say often, besides the two uses that a hit compares, is their topic.
        uses = max(stems.in_query[word] + stems.in_source[word] - 2, 0)
        if skipped[word]:
            stems.in_source[word] = 0
        elif stems.in_source[word]:
            chance = np.exp(-rarities[word]) + per_use * uses
            habit = max(phrases.in_query[word] + phrases.in_source[word] - 2, 0) / (before + doubt)
            alone[word] = -np.log(chance)
            following[word] = (-np.log(chance + habit) if habit else alone[word]) - follow
        before = uses
    return alone, following


@kernel
def decode(
    stems: Postings,
    phrases: Postings,
    surprises: Floats,
    follow_gains: Floats,
    step_costs: Floats,
    miss: float,
    leap: float,
    entry: float,
    most: int,
) -> tuple[Ints, Ints, Floats]:
    """Viterbi over hits only. Gives the words, places and gains of the best path.

    A hit's diagonal is its place less its word. `step_costs` is by the change of diagonal, with no
    change, the cheapest, in the middle. Every score is credited `miss` for each word so far, so
    that a waiting chain needs no update to fall behind.
    """
    size = 1
    for word in range(len(surprises)):
        count = stems.in_source[word]
        size += count if count <= most else 2 * _NEAREST + min(most, phrases.in_source[word])
    # Hit 0 stands for the start. A hit that opens a chain keeps the negative of its predecessor.
    words, places = np.empty(size, np.int32), np.empty(size, np.int32)
    before, scores = np.empty(size, np.int32), np.empty(size, np.float64)
    words[0], places[0], scores[0] = -2, -2, -np.inf

    # Per diagonal, padded by the reach: its best hit so far, that hit's score, its last hit.
    reach = len(step_costs) // 2
    best_at = np.zeros(len(stems.places) + len(surprises) + 2 * reach, np.int32)
    score_at = np.full(len(best_at), -np.inf)
    last_at = np.zeros(len(best_at), np.int32)
    bits = np.uint64(_log2(reach) + 1)  # a block is longer than the reach, so three hold any step
    block_best, cheapest = np.full((len(best_at) >> _log2(reach)) + 1, -np.inf), step_costs[reach]

    own_score, own_hit, lead, stop = 0.0, 0, 0, 1
    for word in range(len(surprises)):
        start = stop
        first, last = stems.first[word], stems.first[word] + stems.in_source[word]
        # A common word is tried where it ends the same phrase, and around the best chain.
        if last - first > most:
            near = first
            for size in range(_log2(last - first), -1, -1):
                ahead = near + (1 << size)
                near = ahead if ahead <= last and stems.places[ahead - 1] <= places[lead] else near
            first, last = max(first, near - _NEAREST), min(last, near + _NEAREST)
            count = phrases.in_source[word]
            for at in range(count if count <= most else 1):
                places[stop], stop = phrases.places[phrases.first[word] + at], stop + 1
        for at in range(first, last):
            places[stop], stop = stems.places[at], stop + 1
        tried = range(np.uint64(start), np.uint64(stop))
        for hit in tried:
            diagonal = places[hit] + len(surprises) - word
            score, previous = own_score - entry, -own_hit
            if scores[lead] - leap > score:
                score, previous = scores[lead] - leap, lead
            # The best of each block of diagonals shows that most hits have no step of use.
            low, high = np.uint64(diagonal), np.uint64(diagonal + 2 * reach)
            around = max(block_best[low >> bits], block_best[high >> bits])
            around = max(around, block_best[low + high >> bits + _ONE])
            for step in range(len(step_costs) if around - cheapest > score else 0):
                cell = np.uint64(diagonal + step)
                if score_at[cell] - step_costs[step] > score:
                    score, previous = score_at[cell] - step_costs[step], best_at[cell]
            score += surprises[word]
            neighbour = np.uint64(last_at[np.uint64(diagonal + reach)])
            if words[neighbour] == word - 1 and scores[neighbour] + follow_gains[word] > score:
                score, previous = scores[neighbour] + follow_gains[word], int(np.int64(neighbour))
            words[hit], before[hit], scores[hit] = word, previous, score + miss
        own_score += miss
        for hit in tried:
            cell = np.uint64(places[hit] + len(surprises) - word + reach)
            last_at[cell] = hit
            if scores[hit] > score_at[cell]:
                best_at[cell], score_at[cell] = hit, scores[hit]
                block_best[cell >> bits] = max(block_best[cell >> bits], scores[hit])
            if scores[hit] > scores[lead]:
                lead = int(np.int64(hit))
            if scores[hit] > own_score:
                own_score, own_hit = scores[hit], int(np.int64(hit))

    path_words, path_places = np.empty(len(surprises), np.int64), np.empty(len(surprises), np.int64)
    gains = np.empty(len(surprises), np.float64)
    first, end = len(surprises), own_hit
    while end:
        first -= 1
        word, previous = words[end], before[end]
        path_words[first], path_places[first] = word, places[end]
        if previous > 0:
            gains[first] = scores[end] - scores[previous] - miss * (word - words[previous])
        else:
            gains[first] = surprises[word] - entry
        end = abs(previous)
    return path_words[first:], path_places[first:], gains[first:]


@kernel
def _log2(number: int) -> int:
    bits = 0
    while number >> bits + 1:
        bits += 1
    return bits
