"""Lines on pages to running text: without heads and page numbers, and a column at a time."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise
from statistics import median_low

from ..plain import Text


@dataclass(frozen=True)
class LayoutSettings:
    gutter: float = 0.7  # the narrowest gap between columns, in heights of a line
    raise_by: float = 0.2  # how far up a footnote mark stands, in the same
    least_indent: float = 1.0  # in the same
    most_indent: float = 8.0  # in the same. Any further is another column
    paragraph_gap: float = 1.25  # times the page's usual step from line to line
    margin_share: float = 0.25  # of a page's characters, in lines that start at a margin
    column_line: int = 12  # characters in a line of prose, rather than a number or a label
    column_lines: int = 2  # such lines on each side of a gutter
    head_rows: int = 3  # the most rows in a running head or foot
    head_words: int = 10  # a head this long may be a sentence that recurs, so it is kept once
    head_drift: float = 4.0  # points by which a running head may move from page to page
    sparse_page: int = 200  # characters, under which a page's text may be only a stamp
    picture_share: float = 0.4  # of a page's area, over which a picture may be a scan


SETTINGS = LayoutSettings()

_PAGE_NUMBER = re.compile(r"[-–—(\[ ]*(?:#|[ivx]{1,5})[-–—)\]. ]*")


@dataclass(eq=False)
class Line:
    text: str
    left: float
    right: float
    bottom: float
    height: float

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.bottom - other.bottom) <= 0.6 * max(self.height, other.height)

    def goes_on_with(self, other: "Line") -> bool:
        gap = max(other.left - self.right, self.left - other.right)
        return self.is_level_with(other) and gap <= SETTINGS.gutter * max(self.height, other.height)


def set_pages(pages: list[list[Line]]) -> Text:
    texts = [_set(_by_column(lines)) for lines in _without_heads(pages)]
    return Text("".join(texts), (0, *accumulate(map(len, texts[:-1]))))


def _without_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A head is a row at a page's edge that another page has at that height, numbers aside."""
    rows = [_rows(lines) for lines in pages]
    reach = SETTINGS.head_rows + 1
    seen = Counter(key for page in rows for key in set(map(_key, page[:reach] + page[-reach:])))

    def is_head(row: list[Line]) -> bool:
        text, level = _key(row)
        return sum(seen[text, level + near] for near in (-1, 0, 1)) > 1

    def heads(inwards: list[list[Line]]) -> list[list[Line]]:
        # Where the rows go on repeating, it is the page's text that does.
        depth = next((at for at, row in enumerate(inwards[:reach]) if not is_head(row)), 0)
        is_numbered = len(inwards) > 1 and _PAGE_NUMBER.fullmatch(_key(inwards[0])[0])
        return inwards[: depth or bool(is_numbered)]

    found = [row for page in rows for row in heads(page) + heads(page[::-1])]
    firsts = {_key(row)[0]: row for row in reversed(found)}
    kept = [row for text, row in firsts.items() if len(text.split()) >= SETTINGS.head_words]
    dropped = set(chain(*found)) - set(chain(*kept))
    return [[line for line in lines if line not in dropped] for lines in pages]


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.bottom):
        if not rows or not rows[-1][0].is_level_with(line):
            rows.append([])
        rows[-1].append(line)
    return rows


def _key(row: list[Line]) -> tuple[str, int]:
    text = " ".join(sorted(re.sub(r"\d+", "#", line.text) for line in row))
    return text, round(row[0].bottom / SETTINGS.head_drift)


def _by_column(lines: list[Line]) -> list[Line]:
    """Most programs draw a column at a time, and that order stays. Some draw across the gutter."""
    edges = Counter(round(line.left) for line in lines if _is_prose(line))
    for edge in sorted(edges, reverse=True):
        if edges[edge] >= SETTINGS.column_lines:
            gutter = edge - 1
            bands = groupby(lines, lambda line: line.left < gutter < line.right)  # noqa: B023
            lines = [line for _, band in bands for line in _parted(list(band), gutter)]
    return lines


def _parted(band: list[Line], gutter: float) -> list[Line]:
    first = [line for line in band if (line.left < gutter) == (band[0].left < gutter)]
    second = [line for line in band if (line.left < gutter) != (band[0].left < gutter)]
    are_columns = all(
        sum(map(_is_prose, side)) >= SETTINGS.column_lines for side in (first, second)
    )
    return first + second if are_columns else band


def _is_prose(line: Line) -> bool:
    return len(line.text) >= SETTINGS.column_line


def _set(lines: list[Line]) -> str:
    """With blank lines and indents, by which paragraphs and block quotes are known."""
    steps = [a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom - b.bottom > b.height / 2]
    usual = median_low(steps or [0])
    starts = Counter[int]()
    for line in lines:
        starts[round(line.left)] += len(line.text)
    margins = [left for left in starts if starts[left] >= SETTINGS.margin_share * starts.total()]
    pieces = []
    for before, line in zip([None, *lines], lines, strict=False):
        if before and before.is_level_with(line) and before.left < line.left:
            pieces.append(" ")
        else:
            if before:
                pieces.append(
                    "\n" * (1 + (before.bottom - line.bottom > SETTINGS.paragraph_gap * usual))
                )
            least, most = SETTINGS.least_indent * line.height, SETTINGS.most_indent * line.height
            pieces.append("    " * any(least <= line.left - margin <= most for margin in margins))
        pieces.append(line.text)
    return "".join(pieces) + "\n" * bool(lines)
