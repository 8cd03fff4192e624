"""The parts of two texts that are worth comparing, given some hints."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from .match import Box
from .settings import SETTINGS


def regions(hints: Sequence[Box], whole: Box) -> list[Box]:
    """Boxes around the hints, joined where they meet in both texts."""
    padded = [_padded(hint, whole) for hint in hints]
    padded = [box for box in padded if min(box[1] - box[0], box[3] - box[2]) > 0]
    found = [_hull(boxes) for in_query in _meeting(padded, 0) for boxes in _meeting(in_query, 2)]
    return [whole] if sum(map(_words, found)) >= _words(whole) else found


def _padded(box: Box, whole: Box) -> Box:
    margin = SETTINGS.hint_margin
    return Box(
        max(0, box.query_start - margin),
        min(whole.query_end, box.query_end + margin),
        max(0, box.source_start - margin),
        min(whole.source_end, box.source_end + margin),
    )


def _meeting(boxes: Iterable[Box], side: int) -> Iterator[list[Box]]:
    """Group the boxes that overlap on one side, given as the index of that side's start."""
    group: list[Box] = []
    end = 0
    for box in sorted(boxes, key=itemgetter(side)):
        if group and box[side] > end:
            yield group
            group = []
        group.append(box)
        end = max(end, box[side + 1])
    if group:
        yield group


def _hull(boxes: list[Box]) -> Box:
    query_starts, query_ends, source_starts, source_ends = zip(*boxes, strict=True)
    return Box(min(query_starts), max(query_ends), min(source_starts), max(source_ends))


def _words(box: Box) -> int:
    return box.query_end - box.query_start + box.source_end - box.source_start
