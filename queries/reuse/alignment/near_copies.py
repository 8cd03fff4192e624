"""Copies with slips or small edits in them: seed and extend over letters, with X-drop and gaps."""

from collections.abc import Iterator

import numpy as np

from ....core.hashing import Postings, postings
from ....core.kernel import Bytes, Flags, Hashes, Ints, kernel, plain
from ....core.ngrams import ngram_hashes
from ....core.searching import slot_at
from .bitext import Alignment, Bitext, Box, distinct_rarity

# In tenths of a letter that agrees.
_MATCH, _MISMATCH, _OPEN, _GAP, _DROP = 10, 15, 15, 7, 160
_WIDEST = 128  # letters of the source that are alive for one of the query's
_MOST_PLACES = 6  # of a seed in the source
_AROUND, _NEEDED = 10, 5  # words on each side of two that agree, and how many more must agree there
_NOISY_SEED = 7  # letters
_NONE = -(2**30)


def near_copies(bitext: Bitext, region: Box, settled: Flags) -> Iterator[Alignment]:
    """None starts at a word of the query that is `settled`."""
    seeds = (
        _letter_seeds(bitext, region) if bitext.is_noisy else _word_seeds(bitext, region, settled)
    )
    if not len(seeds):
        return
    ours, theirs, settings = bitext.query.letters, bitext.source.letters, bitext.settings
    rows = _within_barriers(seeds, ours.cuts, settled, bitext.skipped)
    for *ends, tenths in extended(
        ours.codes, theirs.codes, *rows, _MATCH * settings.near_letters
    ).tolist():
        box = Box(*_words(ours.cuts, *ends[:2]), *_words(theirs.cuts, *ends[2:]))
        if not bitext.is_long_enough(*box[:2]) or box.source_start >= box.source_end:
            continue
        if np.array_equal(bitext.query.terms[box.in_query], bitext.source.terms[box.in_source]):
            continue  # an exact run has been judged as one
        faithful = tenths / _MATCH / (ends[1] - ends[0])
        of_words, score = distinct_rarity(bitext, box.in_query)
        rarity = faithful * of_words
        is_copy = faithful >= settings.faithful and rarity >= settings.fragment_rarity
        if is_copy or (bitext.is_noisy and min(rarity, tenths / _MATCH) >= settings.noisy_rarity):
            yield Alignment(*box, "edited", faithful * score, "near copy")


@kernel
def _within_barriers(seeds: Ints, cuts: Ints, settled: Flags, skipped: Flags) -> tuple[Ints, Ints]:
    """The seeds that may start a copy, and the letters between the skipped words around each."""
    kept, bounds = np.empty((len(seeds), 2), np.int64), np.empty((len(seeds), 2), np.int64)
    count = first = stop = 0
    for seed in range(len(seeds)):
        word = slot_at(cuts, seeds[seed, 0])
        if word >= len(skipped) or settled[word] or skipped[word]:
            continue
        if word >= stop:
            first = stop = word
            while first and not skipped[first - 1]:
                first -= 1
            while stop < len(skipped) and not skipped[stop]:
                stop += 1
        kept[count, 0], kept[count, 1] = seeds[seed, 0], seeds[seed, 1]
        bounds[count, 0], bounds[count, 1] = cuts[first], cuts[stop]
        count += 1
    return kept[:count], bounds[:count]


def _word_seeds(bitext: Bitext, region: Box, settled: Flags) -> Ints:
    """Rows of a letter in the query and one in the source. Most pairs of texts need no letters."""
    ours, theirs = (
        plain(bitext.query.terms[region.in_query]),
        plain(bitext.source.terms[region.in_source]),
    )
    pairs = postings(ngram_hashes(ours, 2), ngram_hashes(theirs, 2))
    seeds = _in_company(ours, theirs, pairs, settled[region.in_query])
    if len(seeds):
        seeds[:, 0] = bitext.query.letters.cuts[region.query_start :][seeds[:, 0]]
        seeds[:, 1] = bitext.source.letters.cuts[region.source_start :][seeds[:, 1]]
    return seeds


def _letter_seeds(bitext: Bitext, region: Box) -> Ints:
    sides = (bitext.query.letters, region[:2]), (bitext.source.letters, region[2:])
    spans = [letters.cuts[list(words)] for letters, words in sides]
    found = postings(
        *(one.shingles(_NOISY_SEED, *span) for (one, _), span in zip(sides, spans, strict=True))
    )
    counts = np.where(found.in_source <= _MOST_PLACES, found.in_source, 0)
    here = np.repeat(np.arange(len(counts)), counts)
    there = found.places[found.first[here] + np.arange(len(here)) - np.searchsorted(here, here)]
    return np.column_stack([here + spans[0][0], there + spans[1][0]])


@kernel
def _words(cuts: Ints, start: int, end: int) -> tuple[int, int]:
    """Those that have most of their letters in a stretch."""
    first, last = slot_at(cuts, start), min(slot_at(cuts, max(start, end - 1)), len(cuts) - 2)
    first += 2 * start >= cuts[first] + cuts[min(first, last) + 1]
    return first, last + (2 * end > cuts[last] + cuts[last + 1])


@kernel
def _in_company(ours: Hashes, theirs: Hashes, pairs: Postings, settled: Flags) -> Ints:
    """The shared pairs of words around which more words agree, at about the same distance."""
    rows, found = np.empty((len(pairs.first), 2), np.int64), 0
    for word in range(len(pairs.first)):
        most, count = _NEEDED - 1, pairs.in_source[word]
        for at in range(count if count <= _MOST_PLACES and not settled[word] else 0):
            shift, agreeing = pairs.places[pairs.first[word] + at] - word, -2
            low, high = max(0, 1 - shift), min(len(ours), len(theirs) - 1 - shift)
            for near in range(max(low, word - _AROUND), min(high, word + 2 + _AROUND)):
                one, other = ours[near], near + shift
                agreeing += (
                    (one == theirs[other]) | (one == theirs[other - 1]) | (one == theirs[other + 1])
                )
            if agreeing > most:
                most, rows[found, 0], rows[found, 1] = agreeing, word, word + shift
        found += most >= _NEEDED
    return rows[:found]


@kernel
def extended(ours: Bytes, theirs: Bytes, seeds: Ints, bounds: Ints, least: int) -> Ints:
    """A row for each that scores enough: its ends in ours and in theirs, and its score.

    Seeds come in the order of ours. Each stays within its `bounds` there.
    """
    rows, found, reached = np.empty((len(seeds), 5), np.int64), 0, 0
    for seed in range(len(seeds)):
        here, there, first = seeds[seed, 0], seeds[seed, 1], bounds[seed, 0]
        if here < reached:
            continue
        on, on_here, on_there = extension(ours[here : bounds[seed, 1]], theirs[there:])
        back, back_here, back_there = extension(
            ours[max(first, reached) : here][::-1], theirs[:there][::-1]
        )
        if on + back >= least:
            reached = here + on_here
            rows[found, 0], rows[found, 1] = here - back_here, reached
            rows[found, 2], rows[found, 3], rows[found, 4] = (
                there - back_there,
                there + on_there,
                on + back,
            )
            found += 1
    return rows[:found]


@kernel
def extension(ours: Bytes, theirs: Bytes) -> tuple[int, int, int]:
    """The best score of two beginnings, by Gotoh's recurrence, and the length of each."""
    scores, gaps = np.full(2 * _WIDEST, _NONE), np.full(2 * _WIDEST, _NONE)  # rings, by column
    best = best_row = best_column = low = high = 0
    for row in range(len(ours) + 1):
        diagonal, across, first, stop = _NONE, _NONE, -1, 0
        for column in range(low, min(len(theirs), low + _WIDEST) + 1):
            at = column % len(scores)
            above, down = (scores[at], gaps[at]) if column < high else (_NONE, _NONE)
            down, score = max(above - _OPEN, down) - _GAP, 0 if row == column == 0 else across
            if row and column:
                score = max(
                    score,
                    diagonal + (_MATCH if ours[row - 1] == theirs[column - 1] else -_MISMATCH),
                )
            score = max(score, down)
            if score >= best - _DROP:
                first, stop = column if first < 0 else first, column + 1
            elif column >= high:
                break
            if score > best:
                best, best_row, best_column = score, row, column
            diagonal, across, scores[at], gaps[at] = (
                above,
                max(score - _OPEN, across) - _GAP,
                score,
                down,
            )
        if first < 0:
            break
        low, high = first, stop
    return best, best_row, best_column
