"""What differs from running prose whoever wrote it, and so is no sign of another author."""

from collections.abc import Iterator

import numpy as np

from ....core.intervals import covered, flags_of, ranges, share_of
from ....core.kernel import Flags, Floats, Ints
from ....indexer.analysis.characters import code_points
from ...engine.documents import GivenDocument
from ...reuse.passages.results import Reason
from .settings import ASIDES


def asides(document: GivenDocument) -> dict[Reason, Flags]:
    """By reason, the words. None has two reasons."""
    taken = flags_of(len(document), document.references)
    found: dict[Reason, Flags] = {"references": taken}
    is_short = len(document) - taken.sum() < ASIDES.window
    for reason, words in () if is_short else _kinds(document, np.flatnonzero(~taken)):
        # What fills most of a text is that text's own manner, as verse is a poem's.
        if share_of(words) <= ASIDES.most_share:
            found[reason], taken = words & ~taken, taken | words
    return found


def _kinds(document: GivenDocument, body: Ints) -> Iterator[tuple[Reason, Flags]]:
    size, credit = len(document), document.credit
    long = (one for one in credit.quotations(0, size) if one[1] - one[0] >= ASIDES.quotation)
    yield "quotation", flags_of(size, long)
    initials = code_points(document.text)[document.starts].view("<U1")
    is_capital = np.strings.isupper(initials)
    yield "verse", _short_lines(document.lines(document.starts), is_capital)
    yield "table", _scarce(np.strings.isalpha(initials) & ~is_capital, body, ASIDES.least_plain)
    is_small = ~document.stems(document.language).is_content
    if share_of(is_small) >= ASIDES.small_words:  # else its stop list says nothing
        yield "language", _scarce(is_small, body, ASIDES.least_small)


def _short_lines(lines: Ints, is_capital: Flags) -> Flags:
    """Runs of lines that each start with a capital and soon end: verse, a play or a list."""
    _, firsts, sizes = np.unique(lines, return_index=True, return_counts=True)
    bounds = np.append(firsts, len(lines))
    runs = ranges(is_capital[firsts] & (sizes <= ASIDES.line_words))
    spans = [(bounds[a], bounds[b]) for a, b in runs if b - a >= ASIDES.lines]
    return flags_of(len(lines), spans)


def _scarce(flags: Flags, body: Ints, least: float) -> Flags:
    """The windows of the body that have under a share of a usual window's flags."""
    sums: Floats = np.convolve(flags[body], np.ones(ASIDES.window), "valid")
    firsts = np.flatnonzero(sums < least * np.median(sums))
    return covered(len(flags), body[firsts], body[firsts + ASIDES.window - 1] + 1)
