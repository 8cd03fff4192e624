"""Whether the invisible text over a scan is what its picture shows."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ..pictures import looks_printed
from .layout import Line


@dataclass(frozen=True)
class LayerSettings:
    pixels: int = 1400  # along a page
    reach: float = 0.25  # how far from its place a gap between words may be, in heights of a word
    gap: float = 0.2  # how wide it is, in the same
    least_gaps: int = 12  # fewer tell nothing
    gaps_found: float = 0.7  # the share of the text's that the picture must have
    agreement: float = 0.5  # the share of runs of four letters that it must share with OCR's


SETTINGS = LayerSettings()
_FAR = 1000  # points


def fits(page: Any, bitmap: Any) -> bool:
    """Without OCR: its words end where the picture's do, and leave no print uncovered."""
    import numpy as np
    from PIL import ImageDraw

    if bitmap is None:
        bitmap = page.render(SETTINGS.pixels / max(page.get_size()), grayscale=True)
    image, words = bitmap.to_pil().convert("L"), _words(page, bitmap.get_posconv(page))
    pixels, found = np.asarray(image), []
    for (_, top, right, bottom), (left, other_top, _, _) in pairwise(words):
        height = bottom - top
        reach, width = round(SETTINGS.reach * height), max(1, round(SETTINGS.gap * height))
        if abs(top - other_top) < height / 2 and abs(left - right) < height:
            # The middle of a line, which the lines above and below do not reach into.
            rows = pixels[max(0, top + height // 4) : max(0, bottom - height // 4)]
            line = rows[:, max(0, right - 3 * height) : right + 3 * height]
            between = rows[:, max(0, min(left, right) - reach) : max(left, right) + reach]
            if between.size:
                is_blank = between.min(axis=0) > (int(line.min()) + int(line.max())) / 2
                found.append(b"\1" * width in is_blank.tobytes())
    if len(found) >= SETTINGS.least_gaps and sum(found) < SETTINGS.gaps_found * len(found):
        return False
    paper, pen = int(np.median(pixels[::8, ::8])), ImageDraw.Draw(image)
    for left, top, right, bottom in words:
        pen.rectangle((left - 2, top - 2, right + 2, bottom + 2), paper)
    return not looks_printed(image)


def agrees(layer: list[Line], recognised: list[Line]) -> bool:
    """Two programs make different slips, so whole words would agree too seldom."""
    own, seen = _runs(layer), _runs(recognised)
    return len(own & seen) >= SETTINGS.agreement * max(len(own), len(seen))


def _runs(lines: list[Line]) -> set[str]:
    letters = re.sub(r"\W", "", "".join(line.text for line in lines)).lower()
    return {letters[at : at + 4] for at in range(len(letters) - 3)}


def _words(page: Any, place: Any) -> list[tuple[int, int, int, int]]:
    """Left, top, right and bottom, in pixels."""
    characters, boxes = page.get_textpage(), []
    # One call to PDFium for each corner would take longer than all the rest.
    (x0, y0), across, up = (place.to_bitmap(*xy) for xy in ((0, 0), (_FAR, 0), (0, _FAR)))
    xx, xy, yx, yy = (
        (a - b) / _FAR for end in (across, up) for a, b in zip(end, (x0, y0), strict=True)
    )
    count = characters.count_chars()
    for word in re.finditer(r"[^\s\ufffe\x02]+", characters.get_text_range()[:count]):
        first, last = (characters.get_charbox(at, True) for at in (word.start(), word.end() - 1))
        corners = first[:2], first[2:], last[:2], last[2:]
        xs = [round(x0 + x * xx + y * yx) for x, y in corners]
        ys = [round(y0 + x * xy + y * yy) for x, y in corners]
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return boxes
