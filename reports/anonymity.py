"""A finding as its writer may see it: with nothing of any classmate."""

from collections.abc import Container
from dataclasses import replace

from ..api.redaction import ANOTHER, without
from ..core.names import folded
from ..queries.reuse.passages.results import Finding


def classmates(finding: Finding, group: Container[str]) -> set[str]:
    """The sources that others handed in. `group` has the names of the queries."""
    own = {match.whole.source for match in finding.matches if match.whole.same_author}
    # Each of a text's authors gets its page, and may see only what they wrote themselves.
    readers = {*map(folded, finding.byline.authors)}
    sources = finding.named_sources
    own &= {one.source for one in sources if readers <= {*map(folded, one.byline.authors)}}
    return {one.source for one in sources if one.submission or one.source in group} - own


def anonymised(finding: Finding, group: Container[str]) -> Finding:
    """Its matches keep their order. What was searched goes too, since options can hold names."""
    searched = replace(finding.searched, what="the chosen sources and submissions")
    return replace(without(finding, classmates(finding, group), ANOTHER), searched=searched)
