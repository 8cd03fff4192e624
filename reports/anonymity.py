"""What the writer of a text may see of its finding: nothing of any classmate."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from ..api.redaction import ANOTHER, without
from ..core.names import folded
from ..core.wording import percent, printable
from ..queries.reuse.passages.results import Finding, left_out_notes
from .advice import without_flags
from .naming import link_to, names_in
from .searched import searched_line


def classmates(finding: Finding, group: Container[str]) -> set[str]:
    """The sources that others handed in. `group` has the names of the queries."""
    own = {match.whole.source for match in finding.matches if match.whole.same_author}
    # Each of a text's authors gets its page, and may see only what they wrote themselves.
    readers = {*map(folded, finding.byline.authors)}
    sources = finding.named_sources
    own &= {one.source for one in sources if readers <= {*map(folded, one.byline.authors)}}
    return {one.source for one in sources if one.submission or one.source in group} - own


def for_student(finding: Finding, group: Container[str]) -> dict[str, Any]:
    """Every name and message of the student's copy. Its sources are in the order of the view's."""
    others = classmates(finding, group)
    private = without(finding, others, ANOTHER)
    short, shares = names_in([private]), {one.source: one for one in private.named_sources}

    def source(name: str) -> dict[str, Any]:
        if name not in shares:
            return {"name": ANOTHER, "link": None, "isPrivate": True}
        return {"name": short[name], "link": link_to(shares[name]), "isPrivate": False}

    notes = left_out_notes(finding.left_out)
    if finding.similarity_stock:
        notes.append(f"Not counted: {percent(finding.similarity_stock)} of stock wording.")
    # Options can hold names.
    searched = replace(finding.searched, what="the chosen sources and submissions")
    return {
        "name": short[finding.query],
        "sources": list(map(source, sorted({one.whole.source for one in finding.matches}))),
        "warnings": [printable(without_flags(one.message)) for one in private.warnings],
        "notes": notes,
        "misquoted": [
            {"source": short[one.source], "ours": one.query_text, "theirs": one.source_text}
            for one in private.quotations
            if one.source and one.status == "altered" and one.source_text and not one.incidental
        ],
        "searched": searched_line(searched, {}),
    }
