"""The largest clusters of passages, with each place beside the earliest."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from ..api import ClusterPlace, InputError
from ..core.wording import counted
from .page import Page, render, short_names
from .searched import without_folders

_CLUSTERS, _PLACES, _CHARS = 50, 20, 2000  # the most that are shown

Marked = list[tuple[str, bool]]  # pieces of a text, and whether the other side lacks each


class Row(NamedTuple):
    place: ClusterPlace
    earliest: Marked
    own: Marked


def clusters_report(places: Iterable[ClusterPlace], failures: Iterable[InputError] = ()) -> Page:
    every, unread = list(places), list(failures)
    groups = islice(groupby(every, lambda one: one.cluster), _CLUSTERS)
    shown = [list(group) for _, group in groups]
    total = len({one.cluster for one in every})
    return render(
        "clusters.html",
        title=f"{counted(total, 'cluster')} of passages",
        kind="Shared passages",
        total=total,
        places=len(every),
        documents=len({one.name for one in every}),
        clusters=[(some, [_row(some[0], one) for one in some[1:_PLACES]]) for some in shown],
        short=short_names([*(one.name for one in every), *(one.name for one in unread)]),
        failures=[(one.name, without_folders(one.cause)) for one in unread],
        longest=_CHARS,
    )


def _row(earliest: ClusterPlace, place: ClusterPlace) -> Row:
    from ..indexer.analysis import Analysis  # these load numba
    from ..queries.corpus.exact.edits import edits

    a, b = earliest.text[:_CHARS], place.text[:_CHARS]
    changes = [one for one in edits(Analysis(a), Analysis(b)) if one.op != "equal"]
    return Row(
        place,
        list(_marked(a, [(one.a_start, one.a_end) for one in changes])),
        list(_marked(b, [(one.b_start, one.b_end) for one in changes])),
    )


def _marked(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    at = 0
    for start, end in (span for span in spans if span[0] < span[1]):
        yield from ((text[at:start], False), (text[start:end], True))
        at = end
    yield text[at:], False
