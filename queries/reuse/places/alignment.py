"""Align a stretch with the words around a window: Smith-Waterman, over the matches alone."""

from typing import NamedTuple

import numpy as np

from ....core.hashing import HALF
from ....core.kernel import Floats, Hashes, Ints, checked_kernel, kernel
from ....core.packed import Packed
from ....warehouse.schema import TOKENS, VOCABULARY
from ...engine.reader import SegmentReader
from .forms import forms_of, language_of, places_among
from .seeds import StretchBatch
from .settings import SETTINGS
from .voting import NUMBER, STRETCH, WORD

_REPEATS = 64  # of one stem in a stretch that can match, which keeps the work linear
_NONE = -1

# A row of boxes has these: words of the stretch, words of the source, and how many match.
QUERY_FIRST, QUERY_STOP, SOURCE_FIRST, SOURCE_STOP, MATCHED = range(5)
# A row of matches has a word of each, and the match before it in its best chain.
_OURS, _THEIRS, _BEFORE = range(3)


class Gains(NamedTuple):
    """What a match earns, by word of the batch."""

    alone: Floats
    adjacent: Floats  # in its place, right after another match
    same_form: Floats  # on top


class Costs(NamedTuple):
    query_gap: float
    source_gap: float
    displaced: float  # infinite if the order must be kept


def align_in(
    reader: SegmentReader, base: int, windows: Ints, batch: StretchBatch, gains: Gains, costs: Costs
) -> tuple[Floats, Ints]:
    """Each window's score and box."""
    segment = reader.segment
    vocabulary = segment.mapped(VOCABULARY, "stem_hash"), segment.mapped(VOCABULARY, "term_hash")
    text = segment.packed(TOKENS), *vocabulary, forms_of(segment).suffixes
    languages = reader.kept(places_among, batch.languages)
    query = batch.cuts, batch.stems, batch.terms
    return _align(
        *text, languages, segment.starts, base, windows, SETTINGS.cell, *query, gains, costs
    )


@checked_kernel
def _align(
    tokens: Packed,
    their_stems: Hashes,
    their_terms: Hashes,
    forms: Hashes,
    languages: Ints,
    starts: Ints,
    base: int,
    windows: Ints,
    cell: int,
    cuts: Ints,
    stems: Hashes,
    terms: Hashes,
    gains: Gains,
    costs: Costs,
) -> tuple[Floats, Ints]:
    scores, boxes = np.zeros(len(windows)), np.zeros((len(windows), 5), np.int64)
    longest = 0
    for stretch in range(len(cuts) - 1):
        longest = max(longest, cuts[stretch + 1] - cuts[stretch])
    widest, buckets = 2 * (cell + longest), 256
    while buckets < 16 * longest:
        buckets *= 2
    # The stretch as a hash table: a bucket's last word, and for each word the one before it.
    lasts, earlier = np.empty(buckets, np.int32), np.empty(longest, np.int32)
    matches = np.empty((widest * min(longest, _REPEATS), 3), np.int64)
    bonuses, totals = np.empty(len(matches)), np.empty(len(matches))
    marks, values = np.empty((3, widest), np.int64), np.empty(longest + 1)
    alone, adjacent, same_form = gains
    hashed = _NONE
    for window in range(len(windows)):
        stretch, slot = windows[window, STRETCH], windows[window, NUMBER] - base
        first, size = cuts[stretch], cuts[stretch + 1] - cuts[stretch]
        start, middle = starts[slot], starts[slot] + windows[window, WORD]
        low, high = (
            max(start, middle - cell - size),
            min(starts[slot + 1] - 1, middle + cell + size),
        )
        language = languages[language_of(forms, tokens[start])]
        if hashed != stretch * len(stems) + language:
            hashed = stretch * len(stems) + language
            lasts.fill(_NONE)
            for word in range(size):
                bucket = np.int64(stems[language, first + word] >> HALF) & buckets - 1
                earlier[word], lasts[bucket] = lasts[bucket], word
        count = 0
        for position in range(low, high):
            row = tokens[position]
            stem, limit = their_stems[row], count + _REPEATS
            word = lasts[np.int64(stem >> HALF) & buckets - 1]
            while word != _NONE and count < limit:
                if stems[language, first + word] == stem:
                    matches[count, _OURS], matches[count, _THEIRS] = word, position - low
                    is_same = their_terms[row] == terms[first + word]
                    bonuses[count] = same_form[first + word] * is_same
                    count += 1
                word = earlier[word]
        ours = alone[first : first + size], adjacent[first : first + size]
        box = boxes[window]
        scores[window] = chain(matches[:count], bonuses, *ours, costs, totals, marks, values, box)
        box[SOURCE_FIRST] += low - start
        box[SOURCE_STOP] += low - start
    return scores, boxes


@kernel
def chain(
    matches: Ints,
    bonuses: Floats,
    alone: Floats,
    adjacent: Floats,
    costs: Costs,
    totals: Floats,
    marks: Ints,
    values: Floats,
    box: Ints,
) -> float:
    """The score of the best chain in order, with the words near it that are out of order.

    Matches come by the source's word, and for each by falling word of the stretch. The arrays from
    `totals` on are room to work in, and `box` takes the result.
    """
    # Gaps cost by the word. So with the cost from the origin added to each chain's score, the best
    # chain to go on from is a running maximum: `values[w]`, of those that end before our word w.
    size, best = len(alone), _NONE
    leaders, latest, is_taken = marks[0], marks[1], marks[2]
    for word in range(size + 1):
        values[word], latest[word] = -np.inf, _NONE
    for match in range(len(matches)):
        ours, theirs = matches[match, _OURS], matches[match, _THEIRS]
        way = costs.query_gap * ours + costs.source_gap * theirs
        total, before = alone[ours], _NONE
        if values[ours] > way:
            total, before = total + values[ours] - way, leaders[ours]
        last = latest[ours]
        is_next = last != _NONE and matches[last, _THEIRS] == theirs - 1
        if is_next and totals[last] + adjacent[ours] > total:
            total, before = totals[last] + adjacent[ours], last
        totals[match] = total = total + bonuses[match]
        matches[match, _BEFORE], latest[ours + 1], is_taken[theirs] = before, match, False
        value, word = total + way + costs.query_gap + costs.source_gap, ours + 1
        while word < size and values[word] < value:
            values[word], leaders[word] = value, match
            word += 1
        if best == _NONE or total > totals[best]:
            best = match
    if best == _NONE:
        return 0.0

    # Now `values` has what each word would add out of order, and `leaders` by which match.
    for word in range(size):
        values[word] = 0
    score, match, matched = totals[best], best, 0
    query_first = query_last = matches[best, _OURS]
    source_first = source_last = matches[best, _THEIRS]
    while match != _NONE:
        query_first, source_first = matches[match, _OURS], matches[match, _THEIRS]
        values[query_first], is_taken[source_first] = np.inf, True
        match, matched = matches[match, _BEFORE], matched + 1
    for match in range(len(matches)):
        ours, theirs = matches[match, _OURS], matches[match, _THEIRS]
        gain = alone[ours] + bonuses[match] - costs.displaced
        gain -= costs.query_gap * max(0, query_first - ours - 1, ours - query_last - 1)
        gain -= costs.source_gap * max(0, source_first - theirs - 1, theirs - source_last - 1)
        if gain > values[ours] and not is_taken[theirs]:
            values[ours], leaders[ours] = gain, theirs
    for ours in range(size):
        theirs = leaders[ours]
        if 0 < values[ours] < np.inf and not is_taken[theirs]:
            score, matched, is_taken[theirs] = score + values[ours], matched + 1, True
            query_first, query_last = min(query_first, ours), max(query_last, ours)
            source_first, source_last = min(source_first, theirs), max(source_last, theirs)
    box[QUERY_FIRST], box[QUERY_STOP], box[MATCHED] = query_first, query_last + 1, matched
    box[SOURCE_FIRST], box[SOURCE_STOP] = source_first, source_last + 1
    return float(score)
