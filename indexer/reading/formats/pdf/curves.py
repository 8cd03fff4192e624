"""Letters that were turned into curves, so that a page shows them and has no text for them."""

from collections.abc import Iterator
from dataclasses import dataclass

from .objects import Box, Shape, around


@dataclass(frozen=True)
class CurveSettings:
    tallest: float = 30  # points, of a line
    gap: float = 1.5  # the widest between two words, in heights of their line
    length: float = 8  # of the shortest line, in the same
    segments: float = 12  # the fewest along one such height
    sizes: int = 5  # that the letters of a line have, where a chart's dots have one
    block_segments: int = 2000  # from which one tall shape may be several lines


SETTINGS = CurveSettings()


def lines(shapes: list[Shape]) -> list[Box]:
    """A shape may be a letter, a word or a line."""
    found = []
    for row in _rows(shapes):
        left, bottom, right, top = box = around([shape.box for shape in row])
        length = (right - left) / max(1, top - bottom)
        sizes = {(round(b[2] - b[0], 1), round(b[3] - b[1], 1)) for b, _ in row}
        if (
            top - bottom <= SETTINGS.tallest
            and length >= SETTINGS.length
            and sum(shape.segments for shape in row) >= SETTINGS.segments * length
            and len(sizes) >= min(len(row), SETTINGS.sizes)
        ):
            found.append(box)
    return found


def blocks(shapes: list[Shape]) -> list[Box]:
    """These may as well be maps, so they need a look."""
    return [
        box
        for box, segments in shapes
        if segments >= SETTINGS.block_segments and box[3] - box[1] > SETTINGS.tallest
    ]


def _rows(shapes: list[Shape]) -> Iterator[list[Shape]]:
    """Letters are drawn one after the other."""
    row: list[Shape] = []
    for shape in shapes:
        if row and not _follows(row[-1].box, shape.box):
            yield row
            row = []
        row.append(shape)
    if row:
        yield row


def _follows(a: Box, b: Box) -> bool:
    height = max(a[3] - a[1], b[3] - b[1])
    is_level = a[1] <= b[3] and b[1] <= a[3]
    return is_level and max(b[0] - a[2], a[0] - b[2]) <= SETTINGS.gap * height
