"""The report on one finding, on many, or on the pairs among some documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ..api import Finding, Pairing
from ..core.errors import UsageError
from ..core.graph import components
from ..core.wording import counted
from . import charts
from .page import Page, render, short_names
from .searched import searched_line, settings, what_was_searched

_BINS = 10
_KIND = "Similarity report"


class _Cluster(NamedTuple):
    number: int
    members: dict[str, int | None]  # each document's name, and the view to which it leads


def report(found: Finding | Iterable[Finding] | Pairing) -> Page:
    """A page to read, judge and forward. Of more than one finding, it opens with an overview."""
    if isinstance(found, Pairing):
        return _pairs_page(found)
    findings = [found] if isinstance(found, Finding) else list(found)
    if not findings:
        raise UsageError("A report needs at least one finding.")
    if len(findings) > 1:
        return _queries_page(findings)
    short = _names(findings)
    searched = searched_line(findings[0].searched, short)
    return _page("finding.html", short[findings[0].query], findings, findings, short, searched)


def _queries_page(findings: list[Finding]) -> Page:
    findings.sort(key=lambda finding: (-finding.similarity, finding.query))
    short = _names(findings)
    # The text of a query without a passage is evidence of nothing, so it stays out of the page.
    shown = [finding for finding in findings if finding.passages]
    by_pair = len({finding.searched.what for finding in findings}) > 1
    least = min((finding.searched for finding in findings), key=lambda one: one.documents)
    each_own = f"Each query was held against the source beside it. {least.omissions}"
    return _page(
        "queries.html",
        counted(len(findings), "comparison" if by_pair else "document"),
        findings,
        shown,
        short,
        each_own if by_pair else searched_line(least, short),
        against=[what_was_searched(one.searched, short) for one in findings] if by_pair else None,
        histogram=_histogram([one.similarity for one in findings], "similarity", "documents"),
        clusters=_clusters(shown),
        warnings=dict.fromkeys(warning for one in findings for warning in one.warnings),
    )


def _pairs_page(pairing: Pairing) -> Page:
    findings = [finding for pair in pairing.pairs for finding in pair.findings]
    short = short_names(name for pair in pairing.pairs for name in (pair.a, pair.b))
    views = {(one.query, one.searched.what): number for number, one in enumerate(findings)}
    members: dict[int, dict[str, int | None]] = defaultdict(dict)
    for pair in pairing.pairs:
        for here, there in ((pair.a, pair.b), (pair.b, pair.a)):
            members[pair.cluster].setdefault(
                here, views.get((here, there), views.get((there, here)))
            )
    shares = [max(pair.a_share, pair.b_share) for pair in pairing.pairs]
    return _page(
        "pairs.html",
        f"{counted(len(shares), 'pair')} among {counted(pairing.searched.documents, 'document')}",
        findings,
        findings,
        short,
        searched_line(pairing.searched, {}),
        pairing=pairing,
        warnings=pairing.warnings,
        filled=short_names(name for template in pairing.templates for name in template.fills),
        views=views,
        histogram=_histogram(shares, "the larger share", "pairs"),
        clusters=[_Cluster(*cluster) for cluster in sorted(members.items())],
    )


def _page(
    template: str,
    title: str,
    findings: Sequence[Finding],
    shown: Sequence[Finding],
    short: Mapping[str, str],
    searched: str,
    **values: object,
) -> Page:
    from .views import views  # it loads numba

    along = [
        charts.Axis(f"place in {side}", low=0, high=1, form="{:.0%}")
        for side in ("this text", "the source")
    ]
    return render(
        template,
        title=title,
        kind=_KIND,
        findings=findings,
        data=views(shown, short),
        short=short,
        searched=searched,
        settings=settings(findings),
        empty_plot=charts.scatter("Dot plot", [], *along),
        **values,
    )


def _names(findings: Sequence[Finding]) -> dict[str, str]:
    sources = (match.whole.source for finding in findings for match in finding.matches)
    return short_names([*(finding.query for finding in findings), *sources])


def _histogram(shares: list[float], of: str, counting: str) -> Markup:
    counts = Counter(min(_BINS - 1, int(share * _BINS)) for share in shares)
    axis = charts.Axis(of, low=0, high=1, form="{:.0%}")
    columns = [counts[column] for column in range(_BINS)]
    return charts.histogram(f"{counting.capitalize()} by {of}", columns, axis, counting)


def _clusters(findings: Sequence[Finding]) -> list[_Cluster]:
    """The queries that draw on each other or on one source, with those sources. Largest first."""
    links = ((finding.query, share.source) for finding in findings for share in finding.sources)
    views = {finding.query: number for number, finding in reversed(list(enumerate(findings)))}
    groups = [sorted(group) for group in components(links) if len(group & views.keys()) > 1]
    return [
        _Cluster(number, {name: views.get(name) for name in group})
        for number, group in enumerate(sorted(groups, key=lambda group: (-len(group), group)), 1)
    ]
