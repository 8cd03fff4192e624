"""The page of `echoline intrinsic`."""

from collections.abc import Iterable

from markupsafe import Markup

from ..api import StyleFinding
from ..core.wording import counted
from ..queries.reuse.passages.results import left_out_notes
from .charts import Axis, Series, lines
from .page import Page, render, short_names

_CONTEXT_CHARS = 300
_AXES = {
    "interruption": Axis("chance of an insertion", low=0, high=1),
    "trigrams": Axis("3-gram distance from the whole text"),
    "bcl": Axis("bits per character, given the rest"),
}


def style_report(found: StyleFinding | Iterable[StyleFinding]) -> Page:
    """A page with the style curve along each text, and its passages."""
    findings = [found] if isinstance(found, StyleFinding) else list(found)
    short = short_names(finding.query for finding in findings)
    return render(
        "style-changes.html",
        title=short[findings[0].query] if len(findings) == 1 else counted(len(findings), "text"),
        kind="Changes of style",
        texts=[(short[finding.query], finding, _chart(finding)) for finding in findings],
        context=_CONTEXT_CHARS,
        left_out_notes=left_out_notes,
    )


def _chart(finding: StyleFinding) -> Markup | None:
    if finding.level is None:
        return None
    # What was left out is not judged, so the curve stays at rest there.
    rest = min((point.value for point in finding.curve), default=0)
    places = [point.at_char for point in finding.curve]
    values = [
        rest if any(span.start <= at <= span.end for span in finding.left_out) else value
        for at, value in finding.curve
    ]
    return lines(
        "The style along the text",
        [Series(finding.method, places, values)],
        Axis("character", low=0, high=len(finding.text)),
        _AXES[finding.method],
        rules={"threshold": finding.level},
        bands=[(passage.query_start, passage.query_end) for passage in finding.passages],
    )
