"""The passages of a region that are edited or summarised."""

from collections.abc import Iterator

import numpy as np

from ...indexer.kernel import Ints
from .chains import chain
from .hits import Hits
from .match import Box, Match, Span
from .pair import Pair
from .stretches import query_stretches, source_extent


def rewrites(pair: Pair, region: Box, copy_ids: Ints) -> Iterator[Match]:
    """`copy_ids` has, per query word, the number from 1 of the copy that holds it, or else 0."""
    hits = chain(pair, region)
    if not len(hits):
        return
    crosses_skipped = np.logical_or.reduceat(pair.skipped[: hits.words[-1] + 1], hits.words)[:-1]
    for group in hits.split(crosses_skipped | (np.diff(hits.words) > pair.settings.longest_gap)):
        for span, inside in _passages(pair, group, copy_ids):
            if summary := _summary(pair, span, inside, copy_ids):
                yield summary
                continue
            parts = _by_place(pair, inside)
            if len(parts[0]) == len(inside):
                yield _edited(pair, span, inside)
                continue
            for part in parts:
                yield from (_edited(pair, *found) for found in _passages(pair, part, copy_ids))


def _passages(pair: Pair, hits: Hits, copy_ids: Ints) -> Iterator[tuple[Span, Hits]]:
    """The stretches of the query that are long enough, sure enough, and more than copies."""
    if hits.score < pair.threshold:
        return
    for start, end in _bridged(pair, query_stretches(pair, hits), hits):
        inside = hits.between(start, end)
        is_enough = end - start >= pair.min_words and inside.score >= pair.threshold
        if is_enough and not _is_copied(pair, inside, copy_ids):
            yield (start, end), inside


def _bridged(pair: Pair, stretches: list[Span], hits: Hits) -> list[Span]:
    """Close gaps where a passage is much reordered: its shortest scraps make no chain."""
    settings = pair.settings
    turns = hits.words[1:][np.diff(hits.places) < -settings.reach]
    joined = stretches[:1]
    for start, end in stretches[1:]:
        around = np.searchsorted(turns, (start - settings.turn_words, start + settings.turn_words))
        if start - joined[-1][1] <= settings.bridge * np.ptp(around):
            start, _ = joined.pop()
        joined.append((start, end))
    return joined


def _is_copied(pair: Pair, hits: Hits, copy_ids: Ints) -> bool:
    """Whether the hits are one copy, or several that do not make up one piece of the source."""
    ids = copy_ids[hits.words]
    rest = (part for part in hits.split(np.diff(ids) != 0) if not copy_ids[part.words[0]])
    if not ids.any() or any(part.score >= pair.settings.crumbs for part in rest):
        return False
    copied = hits[ids > 0]
    shorter, longer = sorted((np.ptp(copied.words), np.ptp(copied.places)))
    is_one = copy_ids[copied.words[0]] == copy_ids[copied.words[-1]]
    return bool(is_one or longer > pair.settings.edited_ratio * shorter)


def _by_place(pair: Pair, hits: Hits) -> list[Hits]:
    """Cut where the hits move to another place in the source, after dropping the stray ones."""
    # Sparse hits leave wide gaps in the source, and so does a long passage that is reordered.
    length = np.ptp(hits.words) + 1
    labels = hits.clusters(
        length * max(pair.settings.place_gap / len(hits), pair.settings.place_share)
    )
    weights = np.bincount(labels, hits.surprises)
    kept = weights[labels] >= min(weights.max(), pair.threshold)
    return hits[kept].split(np.diff(labels[kept]) != 0)


def _edited(pair: Pair, span: Span, hits: Hits) -> Match:
    return Match(*span, *source_extent(pair, hits), "edited", hits.score)


def _summary(pair: Pair, span: Span, hits: Hits, copy_ids: Ints) -> Match | None:
    """A summary rewords a little from each of several spots in a much longer stretch."""
    length = span[1] - span[0]
    areas = hits.clusters(pair.settings.summary_gap * length)
    hits = hits[areas == np.bincount(areas).argmax()]
    spots = np.bincount(hits.clusters(pair.settings.spot_gap))
    copied = np.bincount(copy_ids[hits.words])[1:]
    first, stop = int(hits.places.min()), int(hits.places.max()) + 1
    if (
        len(spots) < pair.settings.least_spots
        or np.average(spots, weights=spots) > pair.settings.spot_hits
        or stop - first < pair.settings.summary_ratio * length
        or copied[copied > pair.settings.summary_clause].sum()
        > pair.settings.summary_copied * len(hits)
        or spots.max() > pair.settings.spot_share * len(hits)
        or hits.score < max(pair.threshold, pair.settings.summary_density * length)
    ):
        return None
    # The spots are a sample of what was summarised, which reaches past the outermost ones.
    margin = int(pair.settings.summary_margin * (stop - first) / (len(spots) - 1))
    first, stop = max(0, first - margin), min(len(pair.source), stop + margin)
    return Match(*span, first, stop, "summary", hits.score)
