"""Where reuse starts and stops, judged by how thickly hits lie and by where sentences start."""

import numpy as np

from ...indexer.analysis import Analysed
from ...indexer.analysis.sentences import sentence_starts
from ...indexer.kernel import Flags, Floats, Ints, kernel
from .hits import Hits
from .match import Span
from .pair import Pair

UNSHARED, ALONE, FOLLOWS, SKIPPED = range(4)
_MARGIN = 40  # words; further than a passage could extend without a hit


def query_stretches(pair: Pair, hits: Hits) -> list[Span]:
    return _stretches(pair, pair.query, hits.words, _marks(pair, hits), pair.skipped)


def source_extent(pair: Pair, hits: Hits) -> Span:
    """From the first stretch of the source that the hits draw on to the last."""
    found = _stretches(pair, pair.source, hits.places, _marks(pair, hits), None)
    if not found:
        return int(hits.places.min()), int(hits.places.max()) + 1
    return found[0][0], found[-1][1]


def _marks(pair: Pair, hits: Hits) -> Ints:
    return np.where(hits.follow(), FOLLOWS, ALONE * (hits.surprises > pair.settings.telling))


def _stretches(
    pair: Pair, text: Analysed, positions: Ints, marks: Ints, skipped: Flags | None
) -> list[Span]:
    settings = pair.settings
    first = max(0, int(positions.min()) - _MARGIN)
    stop = min(len(text), int(positions.max()) + 1 + _MARGIN)
    seen = np.zeros(stop - first, np.int64)
    np.maximum.at(seen, positions - first, marks)
    if skipped is not None:
        seen[skipped[first:stop]] = SKIPPED

    switch_costs = np.full(len(seen) + 1, settings.switch + settings.mid_sentence)
    switch_costs[sentence_starts(text, pair.language, first, stop) - first] = settings.switch
    switch_costs[-1] = settings.switch

    alone, follows = np.transpose(
        [settings.own_shares, settings.loose_shares, settings.close_shares, settings.exact_shares]
    )
    only_own = np.where(np.arange(len(alone)), -np.inf, 0)
    likelihoods = np.array([np.log(1 - alone - follows), np.log(alone), np.log(follows), only_own])
    reused = closeness(seen, likelihoods, switch_costs) > 0
    edges = (first + np.flatnonzero(np.diff(reused, prepend=False, append=False))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


@kernel
def closeness(seen: Ints, likelihoods: Floats, switch_costs: Floats) -> Ints:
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
