"""From chains of hits to edited passages and summaries, and where each starts and stops."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from ....core.intervals import Span, ranges
from ....core.kernel import Flags, Floats, Ints, kernel
from ....indexer.analysis import Analysed
from .bitext import Alignment, Bitext
from .chains import Hits, steps


def rewrites(bitext: Bitext, hits: Hits, copy_ids: Ints) -> Iterator[Alignment]:
    """`copy_ids` has, per query word, the number from 1 of the copy that holds it, or else 0."""
    if hits.surprises.sum() < bitext.threshold:
        return
    crosses_skipped = np.logical_or.reduceat(bitext.skipped[: hits.words[-1] + 1], hits.words)[:-1]
    for group in hits.split(crosses_skipped | (steps(hits.words) > bitext.settings.longest_gap)):
        for span, inside in _passages(bitext, group, copy_ids):
            if summary := _summary(bitext, span, inside, copy_ids):
                yield summary
                continue
            parts = _by_place(bitext, inside)
            if len(parts[0]) == len(inside):
                yield _edited(bitext, span, inside)
                continue
            for part in parts:
                yield from (_edited(bitext, *found) for found in _passages(bitext, part, copy_ids))


def _passages(bitext: Bitext, hits: Hits, copy_ids: Ints) -> Iterator[tuple[Span, Hits]]:
    """The stretches of the query that are long enough, sure enough, and more than copies."""
    if hits.score < bitext.threshold:
        return
    for start, end in _bridged(bitext, query_stretches(bitext, hits), hits):
        inside = hits.between(start, end)
        is_enough = bitext.is_long_enough(start, end) and inside.score >= bitext.threshold
        if is_enough and not _is_copied(bitext, inside, copy_ids):
            yield (start, end), inside


def _bridged(bitext: Bitext, stretches: list[Span], hits: Hits) -> list[Span]:
    """Close gaps where a passage is much reordered: its shortest scraps make no chain."""
    if len(stretches) < 2:
        return stretches
    settings = bitext.settings
    turns = hits.words[1:][steps(hits.places) < -settings.reach]
    joined = stretches[:1]
    for start, end in stretches[1:]:
        around = np.searchsorted(turns, (start - settings.turn_words, start + settings.turn_words))
        if start - joined[-1][1] <= settings.bridge * np.ptp(around):
            start, _ = joined.pop()
        joined.append((start, end))
    return joined


def _is_copied(bitext: Bitext, hits: Hits, copy_ids: Ints) -> bool:
    """Whether the hits are one copy, or several that do not make up one piece of the source."""
    ids = copy_ids[hits.words]
    if not ids.any():
        return False
    cuts = [0, *((steps(ids) != 0).nonzero()[0] + 1).tolist(), len(ids)]
    if any(hits[a:b].score >= bitext.settings.crumbs for a, b in pairwise(cuts) if not ids[a]):
        return False
    copied = hits[ids > 0]
    shorter, longer = sorted((copied.words[-1] - copied.words[0], np.ptp(copied.places)))
    is_one = copy_ids[copied.words[0]] == copy_ids[copied.words[-1]]
    return bool(is_one or longer > bitext.settings.edited_ratio * shorter)


def _by_place(bitext: Bitext, hits: Hits) -> list[Hits]:
    """Cut where the hits move to another place in the source, after dropping the stray ones."""
    # Sparse hits leave wide gaps in the source, and so does a long passage that is reordered.
    length = int(hits.words[-1] - hits.words[0]) + 1
    labels = hits.clusters(
        length * max(bitext.settings.place_gap / len(hits), bitext.settings.place_share)
    )
    if not labels.any():
        return [hits]
    weights = np.bincount(labels, hits.surprises)
    kept = weights[labels] >= min(weights.max(), bitext.threshold)
    return hits[kept].split(steps(labels[kept]) != 0)


def _edited(bitext: Bitext, span: Span, hits: Hits) -> Alignment:
    return Alignment(*span, *source_extent(bitext, hits), "edited", hits.score)


def _summary(bitext: Bitext, span: Span, hits: Hits, copy_ids: Ints) -> Alignment | None:
    """A summary rewords a little from each of several spots in a much longer stretch."""
    length = span[1] - span[0]
    if np.ptp(hits.places) + 1 < bitext.settings.summary_ratio * length:
        return None
    areas = hits.clusters(bitext.settings.summary_gap * length)
    hits = hits[areas == np.bincount(areas).argmax()]
    spots = np.bincount(hits.clusters(bitext.settings.spot_gap))
    copied = np.bincount(copy_ids[hits.words])[1:]
    first, stop = int(hits.places.min()), int(hits.places.max()) + 1
    if (
        len(spots) < bitext.settings.least_spots
        or np.average(spots, weights=spots) > bitext.settings.spot_hits
        or stop - first < bitext.settings.summary_ratio * length
        or copied[copied > bitext.settings.summary_clause].sum()
        > bitext.settings.summary_copied * len(hits)
        or spots.max() > bitext.settings.spot_share * len(hits)
        or hits.score < max(bitext.threshold, bitext.settings.summary_density * length)
    ):
        return None
    # The spots are a sample of what was summarised, which reaches past the outermost ones.
    margin = int(bitext.settings.summary_margin * (stop - first) / (len(spots) - 1))
    first, stop = max(0, first - margin), min(len(bitext.source), stop + margin)
    return Alignment(*span, first, stop, "summary", hits.score)


UNSHARED, ALONE, FOLLOWS, SKIPPED = range(4)
_NONE_SKIPPED = np.empty(0, np.bool_)
_MARGIN = 40  # words; further than a passage could extend without a hit


def query_stretches(bitext: Bitext, hits: Hits) -> list[Span]:
    return _stretches(bitext, bitext.query, hits.words, hits, bitext.skipped)


def source_extent(bitext: Bitext, hits: Hits) -> Span:
    """From the first stretch of the source that the hits draw on to the last."""
    found = _stretches(bitext, bitext.source, hits.places, hits, _NONE_SKIPPED)
    if not found:
        return int(hits.places.min()), int(hits.places.max()) + 1
    return found[0][0], found[-1][1]


def _stretches(
    bitext: Bitext, text: Analysed, positions: Ints, hits: Hits, skipped: Flags
) -> list[Span]:
    """`positions` are those of the hits in this text."""
    settings = bitext.settings
    first = max(0, int(positions.min()) - _MARGIN)
    stop = min(len(text), int(positions.max()) + 1 + _MARGIN)
    seen, switch_costs = _observed(
        positions - first,
        hits.words,
        hits.places,
        hits.surprises > settings.telling,
        skipped[first:stop],
        text.opens(bitext.language, first, stop),
        settings.switch,
        settings.mid_sentence,
    )
    likelihoods = _likelihoods(
        settings.own_shares, settings.loose_shares, settings.close_shares, settings.exact_shares
    )
    return ranges(viterbi_states(seen, likelihoods, switch_costs) > 0, first)


@cache
def _likelihoods(*shares: tuple[float, float]) -> Floats:
    alone, follows = np.transpose(shares)
    only_own = np.where(np.arange(len(alone)), -np.inf, 0)
    return np.array([np.log(1 - alone - follows), np.log(alone), np.log(follows), only_own])


@kernel
def _observed(
    positions: Ints,
    words: Ints,
    places: Ints,
    is_telling: Flags,
    skipped: Flags,
    opens: Flags,
    switch: float,
    mid_sentence: float,
) -> tuple[Ints, Floats]:
    """Each word's mark, and the cost of a change of state before it."""
    seen, costs = np.zeros(len(opens), np.int64), np.full(len(opens) + 1, switch)
    for hit, at in enumerate(positions):
        follows = hit > 0 and words[hit] - words[hit - 1] == places[hit] - places[hit - 1] == 1
        seen[at] = max(seen[at], FOLLOWS if follows else ALONE * is_telling[hit])
    for at in range(len(opens)):
        costs[at] += 0 if opens[at] else mid_sentence
        if at < len(skipped) and skipped[at]:
            seen[at] = SKIPPED
    return seen, costs


@kernel
def viterbi_states(seen: Ints, likelihoods: Floats, switch_costs: Floats) -> Ints:
    """The likeliest state of each word, on a path that starts and ends in state 0.

    `likelihoods[mark, state]` is a logarithm. `switch_costs[i]` is paid for a change before word i.
    """
    states = likelihoods.shape[1]
    came_from = np.empty((len(seen) + 1, states), np.int8)
    scores = np.full(states, -np.inf)
    scores[0] = 0
    for word in range(len(seen) + 1):
        best = 0
        for state in range(states):
            if scores[state] > scores[best]:
                best = state
        switched = scores[best] - switch_costs[word]
        for state in range(states):
            came_from[word, state] = best if switched > scores[state] else state
            scores[state] = max(scores[state], switched)
            if word < len(seen):
                scores[state] += likelihoods[seen[word], state]
    path = np.zeros(len(seen) + 1, np.int8)
    for word in range(len(seen), 0, -1):
        path[word - 1] = came_from[word, path[word]]
    return path[:-1]
