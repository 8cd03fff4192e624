"""The report on one finding, on many, or on the pairs among some documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from ..api import Finding, InputError, Pairing
from ..core.byline import Byline
from ..core.errors import UsageError
from ..core.titles import titles
from ..core.wording import counted
from . import charts, clusters
from .advice import cause_without_flags
from .anonymity import for_student
from .mentions import Class
from .naming import file_names, links_in, names_in, page_files
from .page import Page, render, short_names
from .priority import by_priority
from .reviews import NO_REVIEWS, Reviews
from .searched import searched_line, settings, what_was_searched, without_folders
from .student import KIND

_BINS = 10


def report(
    found: Finding | Iterable[Finding] | Pairing,
    failures: Iterable[InputError] = (),
    reviews: Reviews = NO_REVIEWS,
    *,
    has_copies: bool = False,
) -> Page:
    """A page to read, judge and forward. Of more than one document, it opens with an overview.

    It lists the `failures`: the files that could not be read. It opens with the `reviews`.
    `has_copies` says that the students' copies lie beside it, as they are now.
    """
    unread = list(failures)
    if isinstance(found, Pairing):
        return _pairs_page(found, unread)
    findings = [found] if isinstance(found, Finding) else told_apart(found)
    if not findings:
        raise UsageError("A report needs at least one finding.")
    if len(findings) > 1 or unread:
        return _queries_page(findings, unread, reviews, has_copies)
    short = names_in(findings)
    searched, title = searched_line(findings[0].searched, short), short[findings[0].query]
    return _page("finding.html", title, findings, short, searched, unread, reviews, has_copies)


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


def _queries_page(
    findings: list[Finding], unread: list[InputError], reviews: Reviews, has_copies: bool
) -> Page:
    findings.sort(key=lambda finding: finding.rank)
    short = names_in(findings)
    first_views = {one.query: number for number, one in reversed(list(enumerate(findings)))}
    by_pair = len({finding.searched.what for finding in findings}) > 1
    least = min((finding.searched for finding in findings), key=lambda one: one.documents)
    each_own = f"Each query was held against the source beside it. {least.omissions}"
    return _page(
        "queries.html",
        counted(len(findings), "comparison" if by_pair else "document"),
        findings,
        short,
        each_own if by_pair else searched_line(least, short),
        unread,
        reviews,
        has_copies,
        by_pair,
        against=[what_was_searched(one.searched, short) for one in findings] if by_pair else None,
        histogram=_histogram([one.similarity for one in findings], "similarity", "documents"),
        clusters=clusters.of_findings(findings, first_views, short),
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
        short,
        searched_line(pairing.searched, {}),
        unread,
        by_pair=True,
        pairing=pairing,
        filled=short_names(name for template in pairing.templates for name in template.fills),
        views=views,
        histogram=_histogram(shares, "the larger share", "pairs"),
        clusters=clusters.of_pairs(pairing, views, short),
    )


def _page(
    template: str,
    title: str,
    findings: Sequence[Finding],
    short: Mapping[str, str],
    searched: str,
    unread: Sequence[InputError],
    reviews: Reviews = NO_REVIEWS,
    has_copies: bool = False,
    by_pair: bool = False,
    **values: Any,
) -> Page:
    data = page_data(findings, short, unread, reviews, by_pair)
    along = [
        charts.Axis(f"place in {side}", low=0, high=1, form="{:.0%}")
        for side in ("this text", "the source")
    ]
    return render(
        template,
        title=title,
        kind=KIND,
        findings=findings,
        data=data,
        is_served=bool(reviews.server),
        has_copies=has_copies,
        is_reviewed=bool(reviews.by_query),
        short=short,
        links=links_in(findings),
        by_priority=by_priority,
        searched=searched,
        settings=settings(findings),
        failures=data["unread"],
        empty_plot=charts.scatter("Dot plot", [], *along),
        **values,
    )


def page_data(
    findings: Sequence[Finding],
    short: Mapping[str, str],
    unread: Sequence[InputError],
    reviews: Reviews,
    by_pair: bool = False,
) -> dict[str, Any]:
    """What the page's scripts draw from, and what the students' copies are made of."""
    from .views import Views  # it loads numba

    views, everyone = Views(), Class(findings, unread)
    numbers = {one.query: number for number, one in enumerate(findings)}
    whose = {one.name: Byline.of(None, one.hand_in) for one in unread}
    names, unread_names = file_names(findings), titles(short_names(whose), whose)
    files = page_files(
        [*(names[f.query] for f in findings), *(unread_names[u.name] for u in unread)]
    )
    for finding, key in zip(findings, reviews.keys(findings, by_pair), strict=True):
        view = views.add(finding, short)
        view |= {"key": key, "file": next(files), "ownWords": everyone.own_words(finding)}
        view["forStudent"] = for_student(finding, numbers)
        shares = {one.source: one for one in finding.sources}
        matched = sorted({one.whole.source for one in finding.matches})
        for name, source in zip(matched, view["sources"], strict=True):
            if share := shares.get(name):
                source["key"] = reviews.source_key(share)
                source["peer"] = None if by_pair else numbers.get(share.peer or "")
                if (server := reviews.server) and not share.peer:
                    source["opens"] = not name.startswith(server.unnamed)
    failures = [
        {
            "name": unread_names[one.name],
            "cause": without_folders(cause_without_flags(one.cause)),
            "file": next(files),
        }
        for one in unread
    ]
    told = {"unread": failures, "named": everyone.named, "byPair": by_pair, "copy": ""}
    return views.finished() | reviews.for_page(findings) | told


def _histogram(shares: list[float], of: str, counting: str) -> Markup:
    counts = Counter(min(_BINS - 1, int(share * _BINS)) for share in shares)
    axis = charts.Axis(of, low=0, high=1, form="{:.0%}")
    columns = [counts[column] for column in range(_BINS)]
    return charts.histogram(f"{counting.capitalize()} by {of}", columns, axis, counting)
