"""The page of `echoline parallels`: each sentence or line beside its places."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..api import Parallel
from ..core.wording import counted, two_figures
from ..queries.reuse.places.results import UNLIKELY
from .page import Page, render, short_names

if TYPE_CHECKING:
    from ..indexer.analysis import Analysis

_LINES = 1000  # the most that are shown
_OPEN = 3  # places of each that are shown unfolded

Pieces = list[tuple[str, bool]]  # of a text, each with whether the other side has it


class Row(NamedTuple):
    place: Parallel
    ours: Pieces
    theirs: Pieces

    @property
    def expect(self) -> str:
        return two_figures(self.place.expect)


def parallels_report(parallels: Iterable[Parallel]) -> Page:
    from ..indexer.analysis import detect_language  # it loads numba

    every, lines = list(parallels), list[list[Parallel]]()
    for one in every:
        if not lines or one.rank <= lines[-1][-1].rank:
            lines.append([])
        lines[-1].append(one)
    best = sorted(sorted(range(len(lines)), key=lambda at: lines[at][0].expect)[:_LINES])
    texts: dict[str, list[str]] = {}
    for first, *_ in lines:
        texts.setdefault(first.query, []).append(first.query_text)
    languages = {query: detect_language("\n".join(some)) for query, some in texts.items()}
    short = short_names([*texts, *(one.source for one in every)])
    return render(
        "parallels.html",
        title=short[every[0].query] if len(texts) == 1 else counted(len(texts), "text"),
        kind="Parallels",
        total=len(lines),
        telling=sum(some[0].expect < UNLIKELY for some in lines),
        sources=len({one.source for one in every}),
        lines=[_rows(lines[at], languages[lines[at][0].query]) for at in best],
        short=short,
        unlikely=UNLIKELY,
        unfolded=_OPEN,
    )


def _rows(places: list[Parallel], language: str) -> list[Row]:
    from ..indexer.analysis import Analysis

    ours = Analysis(places[0].query_text)
    return [
        Row(place, list(_marked(ours, theirs, language)), list(_marked(theirs, ours, language)))
        for place in places
        for theirs in [Analysis(place.source_text)]
    ]


def _marked(text: "Analysis", other: "Analysis", language: str) -> Iterator[tuple[str, bool]]:
    shared, at = set(other.stems(language).hashes.tolist()), 0
    words = text.stems(language).hashes.tolist(), text.starts.tolist(), text.ends.tolist()
    for stem, start, end in zip(*words, strict=True):
        if stem in shared:
            yield from ((text.text[at:start], False), (text.text[start:end], True))
            at = end
    yield text.text[at:], False
