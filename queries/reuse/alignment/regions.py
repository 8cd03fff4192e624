"""Where two texts are compared: around their seeds, and on from there while a match goes on."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from ....core.intervals import union
from .bitext import Alignment, Box
from .settings import SETTINGS, DetectorSettings


def grown(
    seeds: Sequence[Box],
    whole: Box,
    search: Callable[[Box], list[Alignment]],
    settings: DetectorSettings = SETTINGS,
) -> list[Alignment]:
    """What is found around the seeds. A region that cuts a match off is widened."""
    searched: dict[Box, list[Alignment]] = {}
    boxes = [_padded(seed, settings.seed_margin, whole) for seed in seeds]
    while True:
        boxes = _joined(boxes, whole)
        fresh = {box: search(box) for box in boxes if box not in searched}
        searched |= fresh
        wider = [
            # By its own length at least, so that a long match takes few rounds.
            _padded(match.box, max(settings.seed_margin, match.words), whole)
            for region, matches in fresh.items()
            for match in matches
            if _hull([region, _padded(match.box, settings.longest_gap, whole)]) != region
        ]
        if not wider:
            return [match for box in boxes for match in searched[box]]
        boxes += wider


def regions(seeds: Sequence[Box], whole: Box, margin: int = SETTINGS.seed_margin) -> list[Box]:
    return _joined([_padded(seed, margin, whole) for seed in seeds], whole)


def _joined(boxes: list[Box], whole: Box) -> list[Box]:
    """Those that meet in both texts become one."""
    boxes = [box for box in set(boxes) if box.query_start < box.query_end and box[2] < box[3]]
    if len(boxes) > 1:
        boxes = [_hull(some) for along in _meeting(boxes, 0) for some in _meeting(along, 2)]
    return [whole] if sum(box.size for box in boxes) >= whole.size else boxes


def _padded(box: Box, margin: int, whole: Box) -> Box:
    return Box(
        max(0, box.query_start - margin),
        min(whole.query_end, box.query_end + margin),
        max(0, box.source_start - margin),
        min(whole.source_end, box.source_end + margin),
    )


def _meeting(boxes: list[Box], side: int) -> list[list[Box]]:
    """Group the boxes that overlap on one side, given as the index of that side's start."""
    starts = [start for start, _ in union((box[side], box[side + 1]) for box in boxes)]
    ordered = sorted(boxes, key=itemgetter(side))
    return [list(group) for _, group in groupby(ordered, lambda box: bisect(starts, box[side]))]


def _hull(boxes: Iterable[Box]) -> Box:
    query_starts, query_ends, source_starts, source_ends = zip(*boxes, strict=True)
    return Box(min(query_starts), max(query_ends), min(source_starts), max(source_ends))
