"""A finding's quotations, as the page's tab draws them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..core.wording import printable
from ..queries.reuse.passages.results import Finding
from ..queries.reuse.quotations.results import ONLY_THE_LIBRARY, Quotation, tally
from .naming import link_to


def quotations_view(
    finding: Finding, short: Mapping[str, str], units: Callable[[int], int]
) -> dict[str, Any]:
    sources = {one.source: one for one in finding.named_sources}

    def view(one: Quotation) -> dict[str, Any]:
        ours = [(d.query_start, d.query_text, d.kind) for d in one.differences]
        theirs = [(d.source_start, d.source_text, d.kind) for d in one.differences]
        return {
            "start": units(one.query_start),
            "status": one.status,
            "incidental": one.incidental,
            "secondhand": one.secondhand,
            "source": one.source
            and {"name": short[one.source], "link": link_to(sources[one.source])},
            "here": where(one.query_page, one.query_line),
            "there": one.source_line and where(one.source_page, one.source_line),
            "ours": _marked(one.query_text, one.query_start, ours),
            "theirs": _marked(one.source_text or "", one.source_start or 0, theirs),
            "differences": [printable(str(each)) for each in one.differences],
        }

    is_any_counted = not all(one.incidental for one in finding.quotations)
    return {
        "tally": tally(finding.quotations) if is_any_counted else "",
        "caveat": ONLY_THE_LIBRARY,
        "rows": list(map(view, finding.quotations)),
    }


def where(page: int | None, line: int) -> str:
    return f"page {page:,}" if page else f"line {line:,}"


def _marked(
    text: str, offset: int, differences: Iterable[tuple[int, str, str]]
) -> list[tuple[str, str]]:
    """A text in pieces, each with its kind of difference. One that was cut to excerpts has none."""
    pieces, at = [], 0
    for start, words, kind in differences:
        if words and start - offset >= at and text.startswith(words, start - offset):
            pieces += [(text[at : start - offset], ""), (words, kind)]
            at = start - offset + len(words)
    return [one for one in (*pieces, (text[at:], "")) if one[0]]
