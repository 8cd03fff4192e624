"""The largest clusters of passages, with each place beside the earliest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from ..api import ClusterPlace, InputError
from ..core.intervals import Span
from ..core.wording import counted
from .page import Page, render, short_names
from .searched import without_folders

if TYPE_CHECKING:
    from ..queries.corpus.exact.edits import Edit

_CLUSTERS, _PLACES, _CHARS = 50, 20, 2000  # the most that are shown
_WORD_END = re.compile(r"\S{0,40}")


class Shown(NamedTuple):
    """The beginning of a place."""

    pieces: list[tuple[str, bool]]  # each with whether the whole of the other place lacks it
    more: int  # characters


class Row(NamedTuple):
    place: ClusterPlace
    earliest: Shown
    own: Shown


def clusters_report(
    places: Iterable[ClusterPlace], failures: Iterable[InputError] = (), *, app: str | None = None
) -> Page:
    """With `app`, the address of the web app, each place is a link to its reader."""
    every, unread = list(places), list(failures)
    groups = islice(groupby(every, lambda one: one.cluster), _CLUSTERS)
    shown = [list(group) for _, group in groups]
    total = len({one.cluster for one in every})
    return render(
        "clusters.html",
        title=f"{counted(total, 'cluster')} of passages",
        kind="Shared passages",
        app=app,
        is_served=bool(app),
        total=total,
        places=len(every),
        documents=len({one.name for one in every}),
        clusters=[(some, _rows(some[:_PLACES]), _first_tag(some)) for some in shown],
        short=short_names([*(one.name for one in every), *(one.name for one in unread)]),
        failures=[(one.name, without_folders(one.cause)) for one in unread],
    )


def _first_tag(places: Sequence[ClusterPlace]) -> str | None:
    """A place is first only if another is known to be later."""
    if not any(one.first is False for one in places):
        return None
    return "first of those with a date" if any(one.first is None for one in places) else "first"


def _rows(places: Sequence[ClusterPlace]) -> list[Row]:
    """The places are compared whole, and only then cut."""
    from ..indexer.analysis import Analysis  # these load numba
    from ..queries.corpus.exact.edits import edits

    earliest, rows = Analysis(places[0].text), []
    for place in places[1:]:
        steps = list(edits(earliest, Analysis(place.text)))
        a_end, b_end = _level_ends(steps) or (len(earliest.text), len(place.text))
        changes = [one for one in steps if one.op != "equal"]
        a = _shown(earliest.text, [(one.a_start, one.a_end) for one in changes], a_end)
        b = _shown(place.text, [(one.b_start, one.b_end) for one in changes], b_end)
        rows.append(Row(place, a, b))
    return rows


def _level_ends(steps: Iterable["Edit"]) -> tuple[int, int] | None:
    """Where to cut two long places, so that both end at the same point of the passage."""
    for one in steps:
        if max(one.a_end, one.b_end) > _CHARS:
            room = max(0, _CHARS - max(one.a_start, one.b_start))
            return min(one.a_end, one.a_start + room), min(one.b_end, one.b_start + room)
    return None


def _shown(text: str, changes: list[Span], end: int) -> Shown:
    if word := _WORD_END.match(text, end):
        end = word.end()
    return Shown(list(_marked(text[:end], changes)), len(text) - end)


def _marked(text: str, spans: list[Span]) -> Iterator[tuple[str, bool]]:
    at = 0
    for start, end in (span for span in spans if span[0] < min(span[1], len(text))):
        yield from ((text[at:start], False), (text[start:end], True))
        at = end
    yield text[at:], False
