"""Extend the hits of chains word by word, to learn what they cover and where they are densest."""

from typing import NamedTuple

import numpy as np

from ....core.kernel import Floats, Hashes, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import slot_at
from ....indexer.analysis import Analysis
from ....warehouse.schema import TOKENS, VOCABULARY
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ..retrieval.phrases import Chains, Weighed
from .forms import forms_of, language_of, places_among
from .settings import SETTINGS


class Extended(NamedTuple):
    """What a document's chains come to."""

    words: int  # of the query that it has
    first: int  # its best place, in words
    stop: int
    score: float  # of that place


def extended(
    query: Analysis,
    searcher: Searcher,
    weighed: Weighed,
    hits: Ints,
    chains: Chains,
    numbers: list[int],
) -> dict[int, Extended]:
    """By number, for some documents that have chains."""
    if not numbers:
        return {}
    chosen, bases = np.array(sorted(numbers)), searcher.bases
    rows, weights = _in_chains(hits, weighed.places, weighed.weights, *chains, chosen)
    cuts = rows[:, _NUMBER].searchsorted(bases).tolist()
    own = [
        (base, rows[first:stop], weights[first:stop]) if first < stop else None
        for base, first, stop in zip(bases, cuts, cuts[1:], strict=False)
    ]
    stems = query.spelling_stems(searcher.languages).hashes
    found = searcher.each(_extended_in, searcher.languages, stems, query.ids, own=own)
    return {number: one for some in found for number, one in some}


# A row has a document, a word of the query, a word there, and whether its chain is the heaviest.
_NUMBER, _OURS, _THEIRS, _IS_BEST = range(4)
_SIEVE = 1024


@checked_kernel
def _in_chains(
    hits: Ints,
    places: Ints,
    weights: Floats,
    owners: Ints,
    totals: Floats,
    boxes: Ints,
    chosen: Ints,
) -> tuple[Ints, Floats]:
    """The hits in the chains of some documents, by document and word of the query."""
    rows, kept, count = np.empty((len(hits), 4), np.int64), np.empty(len(hits)), 0
    # Each chosen document's hits as a linked list.
    heads, nexts = np.full(len(chosen), -1), np.empty(len(hits), np.int64)
    may_be_chosen = np.zeros(_SIEVE, np.bool_)
    for number in chosen:
        may_be_chosen[number % _SIEVE] = True
    for hit in range(len(hits) - 1, -1, -1):
        if may_be_chosen[hits[hit, 1] % _SIEVE]:
            at = slot_at(chosen, hits[hit, 1])
            if chosen[at] == hits[hit, 1]:
                nexts[hit], heads[at] = heads[at], hit
    first = 0
    for at, number in enumerate(chosen):
        while owners[first] != number:
            first += 1
        best = stop = first
        while stop < len(owners) and owners[stop] == number:
            best = stop if totals[stop] > totals[best] else best
            stop += 1
        hit = heads[at]
        while hit >= 0:
            ours, theirs, is_in, is_best = places[hits[hit, 0]], hits[hit, 2], False, False
            while first < stop and boxes[first, 1] <= ours:
                first += 1
            for one in range(first, stop):
                if boxes[one, 0] > ours:
                    break
                if ours < boxes[one, 1] and boxes[one, 2] <= theirs < boxes[one, 3]:
                    is_in, is_best = True, is_best or one == best
            rows[count, _NUMBER], rows[count, _OURS], rows[count, _THEIRS] = number, ours, theirs
            rows[count, _IS_BEST], kept[count] = is_best, weights[hits[hit, 0]]
            count, hit = count + is_in, nexts[hit]
    return rows[:count], kept[:count]


def _extended_in(
    reader: SegmentReader,
    base: int,
    rows: Ints,
    weights: Floats,
    languages: tuple[str, ...],
    stems: Hashes,
    ids: Ints,
) -> list[tuple[int, Extended]]:
    segment = reader.segment
    text = segment.packed(TOKENS), segment.mapped(VOCABULARY, "stem_hash"), segment.starts
    spoken = forms_of(segment).suffixes, reader.kept(places_among, languages)
    found, scores = _extend(*text, *spoken, base, rows, weights, stems, ids, SETTINGS.hit_gap)
    both = zip(found.tolist(), scores.tolist(), strict=True)
    return [
        (number, Extended(words, first, stop, score))
        for (number, words, first, stop), score in both
    ]


@checked_kernel
def _extend(
    tokens: Packed,
    their_stems: Hashes,
    starts: Ints,
    forms: Hashes,
    languages: Ints,
    base: int,
    rows: Ints,
    weights: Floats,
    stems: Hashes,
    ids: Ints,
    gap_cost: float,
) -> tuple[Ints, Floats]:
    """The best place is the run of the heaviest chain's hits that weighs most, less its gaps."""
    found, scores, at = np.zeros((len(rows), 4), np.int64), np.zeros(len(rows)), -1
    covered = shift = start = language = our_end = their_end = first = stop = 0
    total = 0.0
    for row in range(len(rows)):
        number, ours, theirs = rows[row, _NUMBER], rows[row, _OURS], rows[row, _THEIRS]
        if not row or number != rows[row - 1, _NUMBER]:
            at, start = at + 1, starts[number - base]
            found[at, 0], covered, total = number, 0, 0.0
            language = languages[language_of(forms, tokens[start])]
        # Only words that no earlier hit has reached are compared, so the work stays linear.
        low, high, is_new = ours, ours + 1, ours >= covered
        if is_new:
            shift = theirs - ours
            while low > covered and low + shift > 0:
                if their_stems[tokens[start + low - 1 + shift]] != stems[language, ids[low - 1]]:
                    break
                low -= 1
            # The separator that ends a document has no word's stem.
            while high < len(ids):
                if their_stems[tokens[start + high + shift]] != stems[language, ids[high]]:
                    break
                high += 1
            found[at, 1], covered = found[at, 1] + high - low, high
        elif theirs - ours == shift:
            high = covered
        elif total > 0:
            continue  # these words have their place already
        if rows[row, _IS_BEST]:
            their_low = theirs - (ours - low)
            if is_new:
                total -= gap_cost * max(low - our_end, abs(their_low - their_end))
            if total <= 0:
                total, first, stop = 0.0, their_low, theirs
            total += weights[row]
            our_end, their_end = high, theirs + high - ours
            first, stop = min(first, their_low), max(stop, their_end)
            if total > scores[at]:
                scores[at], found[at, 2], found[at, 3] = total, first, stop
    return found[: at + 1], scores[: at + 1]
