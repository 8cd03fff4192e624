"""The documents that shared text links, as lists and as graphs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import cos, pi, sin
from typing import NamedTuple

from markupsafe import Markup

from ..api import Finding, Pairing
from .page import fragment

Links = dict[tuple[str, str], float]  # with the share of each
_GRAPHS, _NODES = 30, 12  # the most that are drawn. More nodes would leave no room for names
_LABEL_CHARS = 20


class Cluster(NamedTuple):
    number: int
    members: dict[str, int | None]  # each document's name, and the view to which it leads
    graph: Markup | None


def of_findings(
    findings: Sequence[Finding], views: Mapping[str, int], short: Mapping[str, str]
) -> list[Cluster]:
    """The queries that draw on each other or on one source, with those sources. Largest first."""
    from ..core.graph import components  # it loads numba

    links: Links = defaultdict(float)
    for finding in findings:
        for one in finding.passages:
            if one.counted_words and not one.common and not one.excused:
                links[finding.query, one.source] += one.counted_words / finding.words
    groups = [sorted(group) for group in components(links) if len(group & views.keys()) > 1]
    groups.sort(key=lambda group: (-len(group), group))
    return _clusters([{name: views.get(name) for name in group} for group in groups], links, short)


def of_pairs(
    pairing: Pairing, views: Mapping[tuple[str, str], int], short: Mapping[str, str]
) -> list[Cluster]:
    members, links = defaultdict[int, dict[str, int | None]](dict), Links()
    for pair in pairing.pairs:
        if pair.cluster:
            links[pair.a, pair.b] = max(pair.a_share, pair.b_share)
            for here, there in ((pair.a, pair.b), (pair.b, pair.a)):
                members[pair.cluster].setdefault(here, views[here, there])
    return _clusters([members[number] for number in sorted(members)], links, short)


def _clusters(
    groups: list[dict[str, int | None]], links: Links, short: Mapping[str, str]
) -> list[Cluster]:
    return [
        Cluster(n, group, _graph(list(group), links, short) if is_drawn else None)
        for n, group in enumerate(groups, 1)
        for is_drawn in [n <= _GRAPHS and len(group) <= _NODES]
    ]


def _graph(names: list[str], links: Links, short: Mapping[str, str]) -> Markup:
    """The documents stand in a ring, and a thicker line is a larger share."""
    turns = {name: pi + 2 * pi * n / len(names) for n, name in enumerate(names)}
    radius = min(80, 14 * len(names))
    at = {name: (round(60 * cos(t), 1), round(radius * sin(t), 1)) for name, t in turns.items()}
    edges = sorted(
        ((share, *at[a], *at[b]) for (a, b), share in links.items() if a in at and b in at),
        reverse=True,
    )

    def label(name: str) -> str:
        text = short[name].partition(": ")[0]
        if len(text) <= _LABEL_CHARS:
            return text
        # Paths differ at their ends, and titles at their beginnings.
        is_path = name.endswith(text)
        return f"…{text[1 - _LABEL_CHARS :]}" if is_path else f"{text[: _LABEL_CHARS - 1]}…"

    nodes = [(short[name], label(name), *place) for name, place in at.items()]
    reach = max(abs(y) for _, y in at.values()) + 14
    return fragment("chart-graph.html", nodes=nodes, edges=edges, reach=reach)
