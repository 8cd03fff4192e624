"""Lines on pages to running text: a column at a time, with the footnotes after it all."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, chain, count, dropwhile, groupby, pairwise, takewhile
from statistics import median_low

from ....document import AFTER_PAGES
from ...ocr import Word, joined
from ...plain import Text
from ..prose import HEAD_WORDS, raised


@dataclass(frozen=True)
class LayoutSettings:
    gutter: float = 0.7  # the narrowest gap between columns, in heights of a line
    level: float = 0.6  # how far apart the words of one line may stand, up or down, in the same
    raise_by: float = 0.2  # how far up a footnote mark stands, in the same
    capital: float = 1.8  # the least height of a dropped capital, in the same
    letter_gap: float = 0.6  # the widest between the letters of a spaced word, in the same
    word_gap: float = 0.12  # by how much the gap between spaced words is wider, in the same
    least_indent: float = 1.0  # in the same
    most_indent: float = 8.0  # in the same. Any further is another column
    paragraph_gap: float = 1.25  # times the page's usual step from line to line
    margin_share: float = 0.25  # of a page's characters, in lines that start at a margin
    column_line: int = 12  # characters in a line of prose, rather than a number or a label
    column_lines: int = 2  # such lines on each side of a gutter
    head_rows: int = 3  # the most rows in a running head or foot
    note_size: float = 0.95  # times the height of the text's lines, under which one may be a note
    note_step: float = 1.6  # the most from line to line within a note, in heights of a line
    numbered_lines: int = 3  # the fewest numbers that a page has in its margin
    head_drift: float = 4.0  # points by which a running head may move from page to page
    sparse_page: int = 200  # characters, under which a page's text may be only a stamp
    picture_share: float = 0.4  # of a page's area, over which a picture may be a scan


SETTINGS = LayoutSettings()

_PAGE_NUMBER = re.compile(r"[-–—(\[ ]*(?:#|[ivx]{1,5})[-–—)\]. ]*")
_MARK = re.compile(r"\d{1,3}|[⁰¹²³⁴-⁹]+|[*†‡]+")
_RAISED_MARK = re.compile("[⁰¹²³⁴-⁹*†‡][⁰¹²³⁴-⁹*†‡]*")


@dataclass(eq=False)
class Line:
    text: str
    left: float
    right: float
    bottom: float
    height: float
    follows_a_gap: bool | None = None  # None: its place tells
    opens_raised: bool = False  # with a number, as a footnote does

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.bottom - other.bottom) <= SETTINGS.level * max(self.height, other.height)


def recognised_lines(words: list[Word], scale: float, top: float) -> list[Line]:
    """From pixels to points. OCR has put them in order, and knows the paragraphs."""
    lines, paragraph = [], tuple[int, ...]()
    for number, group in groupby(words, lambda word: word.line):
        some = list(group)
        left, down, width, height = (scale * pixels for pixels in some[0].box)
        text = joined(some)
        # A line's own height tells only which letters it has, and how far it is askew.
        lines.append(
            Line(text, left, left + width, top - down - height / 2, 0, number[:2] != paragraph)
        )
        paragraph = number[:2]
    heights = [scale * word.box[3] for word in words]
    steps = [a.bottom - b.bottom for a, b in pairwise(lines) if not b.follows_a_gap]
    for line in lines:
        line.height = max(1, min(median_low(heights), 0.8 * median_low(steps or heights)))
    return lines


def merged(typed: list[Line], recognised: list[Line]) -> list[Line]:
    """Each paragraph of a picture goes before the first typed line that stands below it."""
    places, at = defaultdict(list), 0
    for line in recognised:
        if line.follows_a_gap:
            at = next((n for n, one in enumerate(typed) if one.bottom < line.bottom), len(typed))
        places[at].append(line)
    return [line for at in range(len(typed) + 1) for line in (*places[at], *typed[at : at + 1])]


def set_pages(pages: list[list[Line]]) -> Text:
    pages = _without_heads(list(map(_without_line_numbers, pages)))
    heights = Counter[float]()
    for line in chain(*pages):
        heights[round(line.height, 1)] += len(line.text)
    small = SETTINGS.note_size * max(heights, key=heights.__getitem__, default=0)
    texts, notes = [], list[str]()
    for lines in map(_by_column, pages):
        below = _footnotes(lines, small, may_go_on=bool(notes and notes[-1]))
        texts.append(_set([line for line in lines if line not in below]))
        notes.append(_set(list(below)))
    after = f"\n{AFTER_PAGES}\n{''.join(notes)}" if any(notes) else ""
    return Text("".join(texts) + after, (0, *accumulate(map(len, texts[:-1]))))


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """They stand beside all else on the page, and count its lines in even steps."""
    numbers = [line for line in lines if line.text.isdecimal() and len(line.text) < 6]
    rest = [line for line in lines if _is_prose(line)]
    if len(numbers) < SETTINGS.numbered_lines or not rest:
        return lines
    left, right = min(line.left for line in rest), max(line.right for line in rest)
    dropped: set[Line] = set()
    for side in ([n for n in numbers if n.right < left], [n for n in numbers if n.left > right]):
        side.sort(key=lambda line: -line.bottom)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(side)]
        step = median_low(steps or [0])
        is_even = len(side) >= SETTINGS.numbered_lines and steps.count(step) > 0.7 * len(steps)
        if is_even and 0 < step <= 10 and step * len(side) > len(_rows(rest)) / 2:
            # A table's rows may be counted too, but are no prose.
            beside = sum(any(map(number.is_level_with, rest)) for number in side)
            if 3 * beside > len(side):
                dropped.update(side, _counted_on(side, step, numbers))
    return [line for line in lines if line not in dropped]


def _counted_on(margin: list[Line], step: int, numbers: list[Line]) -> list[Line]:
    """The other columns have theirs in the gutters, where the margin's count goes on."""
    others = {int(line.text): line for line in numbers if line not in margin}
    found: list[Line] = []
    for end, towards in ((margin[-1], step), (margin[0], -step)):
        run = takewhile(others.__contains__, count(int(end.text) + towards, towards))
        beyond = [others[number] for number in run]
        if len(beyond) > 1:  # one alone may be the page's number
            found += beyond
    return found


def _notes(lines: list[Line]) -> list[Line]:
    """Those that open with a mark which the text above has, and those that go on from them."""
    marks: set[str] = set()
    found: list[Line] = []
    for before, line in zip([None, *lines], lines, strict=False):
        opening = _MARK.match(line.text) if marks else None
        mark = raised(opening[0]) if opening else ""
        if mark in marks or (found and found[-1] is before and _goes_on(before, line)):
            if not _PAGE_NUMBER.fullmatch(_key([line])[0]):
                marks.discard(mark)
                found.append(line)
        elif not line.text.isascii() or "*" in line.text:
            marks.update(_RAISED_MARK.findall(line.text))
    return found


def _goes_on(before: Line, line: Line) -> bool:
    return 0 < before.bottom - line.bottom <= SETTINGS.note_step * line.height


def _footnotes(lines: list[Line], small: float, may_go_on: bool) -> dict[Line, None]:
    """Small lines under all the text of their column, from one that opens with a mark of it.

    Notes as large as the text are known by their raised marks.
    """
    slight = {line for line in lines if line.height < small}
    if any(line.opens_raised for line in lines):
        slight.update(dropwhile(lambda line: not line.opens_raised, _notes(lines)))
    if not slight:
        return {}
    body = [line for line in lines if line not in slight and _is_prose(line)]
    marks = {mark for line in body for mark in _MARK.findall(line.text)}
    found: dict[Line, None] = {}
    for is_low, group in groupby(lines, lambda line: line in slight and _is_lowest(line, body)):
        if not is_low:
            continue
        run = list(group)
        opening = (_MARK.match(line.text) for line in run)
        first = next((at for at, m in enumerate(opening) if m and raised(m[0]) in marks), len(run))
        found |= dict.fromkeys(run[0 if may_go_on and first < len(run) else first :])
    return found


def _is_lowest(line: Line, body: list[Line]) -> bool:
    beneath = (other for other in body if other.bottom < line.bottom)
    return not any(other.left < line.right and line.left < other.right for other in beneath)


def _without_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A head is a row at a page's edge that another page has at that height, numbers aside."""
    rows = [_rows(lines) for lines in pages]
    reach = SETTINGS.head_rows + 1
    seen = Counter(key for page in rows for key in set(map(_key, page[:reach] + page[-reach:])))
    # Notes may differ only in their numbers too.
    notes = {line for lines in pages for line in _notes(lines)}

    def is_head(row: list[Line]) -> bool:
        text, level = _key(row)
        recurs = sum(seen[text, level + near] for near in (-1, 0, 1)) > 1
        return recurs and notes.isdisjoint(row)

    def heads(inwards: list[list[Line]]) -> list[list[Line]]:
        # Where the rows go on repeating, it is the page's text that does.
        depth = next((at for at, row in enumerate(inwards[:reach]) if not is_head(row)), 0)
        is_numbered = len(inwards) > 1 and _PAGE_NUMBER.fullmatch(_key(inwards[0])[0])
        return inwards[: max(depth, 1) if is_numbered else depth]

    found = [row for page in rows for row in heads(page) + heads(page[::-1])]
    firsts = {_key(row)[0]: row for row in reversed(found)}
    kept = [row for text, row in firsts.items() if len(text.split()) >= HEAD_WORDS]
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
                is_apart = before.bottom - line.bottom > SETTINGS.paragraph_gap * usual
                if line.follows_a_gap is not None:
                    is_apart = line.follows_a_gap
                pieces.append("\n\n" if is_apart else "\n")
            least, most = SETTINGS.least_indent * line.height, SETTINGS.most_indent * line.height
            if any(least <= line.left - margin <= most for margin in margins):
                pieces.append("    ")
        pieces.append(line.text)
    return "".join(pieces) + "\n" if lines else ""
