"""The report on one finding, on many, or on the pairs among some documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, count
from typing import Any

from markupsafe import Markup

from ..api import Finding, InputError, Pairing
from ..core.byline import Byline
from ..core.errors import UsageError
from ..core.titles import titles
from ..core.wording import counted
from . import charts, clusters
from .anonymity import anonymised, classmates
from .naming import links_in, names_in
from .page import Page, render, short_names
from .priority import by_priority
from .reviews import NO_REVIEWS, Reviews
from .searched import searched_line, settings, what_was_searched, without_folders

_BINS = 10
_KIND = "Similarity report"


def report(
    found: Finding | Iterable[Finding] | Pairing,
    failures: Iterable[InputError] = (),
    reviews: Reviews = NO_REVIEWS,
) -> Page:
    """A page to read, judge and forward. Of more than one finding, it opens with an overview.

    It lists the `failures`: the files that could not be read. It opens with the `reviews`.
    """
    unread = list(failures)
    if isinstance(found, Pairing):
        return _pairs_page(found, unread)
    findings = [found] if isinstance(found, Finding) else told_apart(found)
    if not findings:
        raise UsageError("A report needs at least one finding.")
    if len(findings) > 1:
        return _queries_page(findings, unread, reviews)
    short = names_in(findings)
    searched, title = searched_line(findings[0].searched, short), short[findings[0].query]
    return _page("finding.html", title, findings, findings, short, searched, unread, reviews)


def told_apart(findings: Iterable[Finding]) -> list[Finding]:
    """Pages know a query by its name, so different ones of one name get numbers, as peers do."""
    listed, seen = list(findings), defaultdict[str, list[tuple[object, ...]]](list)
    keys = [(one.byline, one.text, *(s.source for s in one.sources if s.peer)) for one in listed]
    for one, key in zip(listed, keys, strict=True):
        if key not in seen[one.query]:
            seen[one.query].append(key)
    return [
        replace(one, query=f"{one.query} ({same.index(key) + 1})") if len(same) > 1 else one
        for one, key in zip(listed, keys, strict=True)
        for same in [seen[one.query]]
    ]


def _queries_page(findings: list[Finding], unread: list[InputError], reviews: Reviews) -> Page:
    findings.sort(key=lambda finding: finding.rank)
    short = names_in(findings)
    # The text of a query without a passage is evidence of nothing, so it stays out of the page.
    is_shown = [bool(by_priority(one)) or one.has_unexplained_style for one in findings]
    shown, numbers = list(compress(findings, is_shown)), count()
    views = [next(numbers) if flag else None for flag in is_shown]
    first_views = {one.query: number for number, one in reversed(list(enumerate(shown)))}
    by_pair = len({finding.searched.what for finding in findings}) > 1
    least = min((finding.searched for finding in findings), key=lambda one: one.documents)
    each_own = f"Each query was held against the source beside it. {least.omissions}"
    warned = defaultdict(list)
    for finding in findings:
        for warning in finding.warnings:
            warned[warning].append(short[finding.query])
    return _page(
        "queries.html",
        counted(len(findings), "comparison" if by_pair else "document"),
        findings,
        shown,
        short,
        each_own if by_pair else searched_line(least, short),
        unread,
        reviews,
        views=views,
        with_passage=sum(bool(by_priority(one)) for one in findings),
        against=[what_was_searched(one.searched, short) for one in findings] if by_pair else None,
        histogram=_histogram([one.similarity for one in findings], "similarity", "documents"),
        clusters=clusters.of_findings(shown, first_views, short),
        warnings=warned,
    )


def _pairs_page(pairing: Pairing, unread: list[InputError]) -> Page:
    findings = [finding for pair in pairing.pairs for finding in pair.findings]
    short = names_in(findings)
    views = {(one.query, one.searched.what): number for number, one in enumerate(findings)}
    shares = [max(pair.a_share, pair.b_share) for pair in pairing.pairs]
    return _page(
        "pairs.html",
        f"{counted(len(shares), 'pair')} among {counted(pairing.searched.documents, 'document')}",
        findings,
        findings,
        short,
        searched_line(pairing.searched, {}),
        unread,
        pairing=pairing,
        warnings=dict.fromkeys(pairing.warnings, ()),
        filled=short_names(name for template in pairing.templates for name in template.fills),
        views=views,
        histogram=_histogram(shares, "the larger share", "pairs"),
        clusters=clusters.of_pairs(pairing, views, short),
    )


def _page(
    template: str,
    title: str,
    findings: Sequence[Finding],
    shown: Sequence[Finding],
    short: Mapping[str, str],
    searched: str,
    unread: Sequence[InputError],
    reviews: Reviews = NO_REVIEWS,
    **values: Any,
) -> Page:
    from .views import Views  # it loads numba

    data, group = Views(), {finding.query for finding in findings}
    for finding in shown:
        data.add(finding, short)
        if len(findings) > 1 or classmates(finding, group):
            private = anonymised(finding, group)
            data.add_handback(private, names_in([private]))
    along = [
        charts.Axis(f"place in {side}", low=0, high=1, form="{:.0%}")
        for side in ("this text", "the source")
    ]
    whose = {one.name: Byline.of(None, one.hand_in) for one in unread}
    files = titles(short_names(whose), whose)
    return render(
        template,
        title=title,
        kind=_KIND,
        findings=findings,
        data=data.finished() | reviews.for_page(shown),
        is_served=bool(reviews.address),
        is_reviewed=bool(reviews.by_query),
        short=short,
        links=links_in(findings),
        by_priority=by_priority,
        searched=searched,
        settings=settings(findings),
        failures=[(files[one.name], without_folders(one.cause)) for one in unread],
        empty_plot=charts.scatter("Dot plot", [], *along),
        **values,
    )


def _histogram(shares: list[float], of: str, counting: str) -> Markup:
    counts = Counter(min(_BINS - 1, int(share * _BINS)) for share in shares)
    axis = charts.Axis(of, low=0, high=1, form="{:.0%}")
    columns = [counts[column] for column in range(_BINS)]
    return charts.histogram(f"{counting.capitalize()} by {of}", columns, axis, counting)
