"""Reference lists, each known as a whole: entries that prove themselves vouch for their neighbours.

What is left out is never checked, so a list needs a heading or several sure entries in a row.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from ...core.intervals import Span
from ...core.outline import Section, listed_references
from .entries import MARKER, EntryLikeness, entry_at, has_authors, is_one_entry
from .headings import headings
from .layout import SETTINGS

_LINE_BREAKS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # the others of `splitlines`
# A line that may open with an author: "Orlov AB,", "Orlov, A.", "Orlov, Ada." or "A. Orlov".
_CAPITAL = r"[^\W\d_a-zа-яα-ω]"
_MAY_BE_ENTRY = re.compile(
    rf"""\n[ \t]{{0,8}}+{MARKER.pattern}(?={_CAPITAL})
    (?: [\w'’-]{{2,30}}+(?:\ [^\W\d]{{2,20}}+){{0,2}}?
        (?:,?\ {_CAPITAL}{{1,3}}[.,\ ]|,\ {_CAPITAL}\w{{1,20}}+[.,])
      | {_CAPITAL}\.\ ?{_CAPITAL} )""",
    re.VERBOSE,
)
_YEAR = re.compile(r"[12]\d{3}")


class _Item(NamedTuple):
    first: int  # line
    stop: int
    likeness: EntryLikeness


def reference_entries(text: str) -> list[Span]:
    """The entries of a text's reference lists, in order. The first of a list has its heading."""
    text = text.replace("\r\n", " \n")
    for mark in _LINE_BREAKS:
        text = text.replace(mark, "\n")
    headed = headings(text)
    authored = _close_together([line.start() for line in _MAY_BE_ENTRY.finditer(f"\n{text}")])
    unheaded = [at for at in authored if _YEAR.search(text, at, at + SETTINGS.longest_entry)]
    if not headed and not unheaded:
        return []
    return list(_Lines(text, headed).entries(sorted({*headed, *unheaded})))


def _close_together(starts: list[int]) -> list[int]:
    following = starts[SETTINGS.unheaded_entries - 1 :]
    return [a for a, b in zip(starts, following, strict=False) if b - a <= SETTINGS.list_gap]


class _Lines:
    def __init__(self, text: str, headed: list[int]) -> None:
        self._lines = text.splitlines(keepends=True)
        self._offsets = list(accumulate(map(len, self._lines), initial=0))
        self._headings = {bisect_left(self._offsets, at) for at in headed}
        self._entry_at = cache(partial(entry_at, self._lines))

    def entries(self, starts: list[int]) -> Iterator[Span]:
        """Those of the lists that start at some of these places."""
        done = passed = 0
        for at in (bisect_left(self._offsets, start) for start in starts):
            if at < max(done, passed):
                continue
            if at in self._headings:
                items = list(self._items(at + 1))
            elif self._opens_list(at):
                items = list(self._items(at := self._back(at, done)))
            else:
                passed = at + self._entry_at(at)[1]
                continue
            if listed := self._listed(self._rejoined(items), at in self._headings):
                yield from self._spans(listed, at)
                done = listed[-1].stop

    def _opens_list(self, at: int) -> bool:
        """With no heading, entries must have authors too: a timeline has dates."""
        sure = 0
        for item in islice(self._items(at), (1 + SETTINGS.vouched) * SETTINGS.unheaded_entries):
            if item.likeness < EntryLikeness.ODD or not self._has_authors(item):
                return False
            sure += item.likeness == EntryLikeness.SURE
            if sure == SETTINGS.unheaded_entries:
                return True
        return False

    def _back(self, at: int, earliest: int) -> int:
        """The first line of a list with no heading, in which an entry starts at this one."""
        for line in range(at - 1, earliest - 1, -1):
            if self._offsets[at] - self._offsets[line] > SETTINGS.list_gap:
                break
            if has_authors(self._lines[line]):
                likeness, size = self._entry_at(line)
                if likeness >= EntryLikeness.ODD and self._is_blank(line + size, at):
                    at = line
        return at

    def _items(self, at: int) -> Iterator[_Item]:
        """From a line on, until the next heading or until entries cease."""
        last = at  # the line after the latest entry
        while at < len(self._lines) and at not in self._headings:
            if self._offsets[at] - self._offsets[last] > SETTINGS.list_gap:
                return
            likeness, size = self._entry_at(at)
            if not self._is_blank(at, at + 1):
                yield _Item(at, at + size, likeness)
            is_next_link = likeness == EntryLikeness.ADDRESS and self._is_blank(last, at)
            at += size
            if likeness >= EntryLikeness.ODD or is_next_link:
                last = at

    def _rejoined(self, items: list[_Item]) -> list[_Item]:
        """What stands between two wrapped entries may be the rest of one, or the start of one."""
        firm = [at for at, item in enumerate(items) if item.likeness >= EntryLikeness.ODD]
        joined = list(items)
        for before, after in pairwise(firm):
            if all(item.likeness for item in items[before:after]) or not self._has_authors(
                items[after]
            ):
                continue
            for first, last in ((before + 1, after - 1), (before, after - 1), (before + 1, after)):
                if is_one_entry(self._lines[items[first].first : items[last].stop]):
                    for at in range(before + 1, after):
                        joined[at] = items[at]._replace(likeness=EntryLikeness.FAINT)
                    break
        return joined

    def _listed(self, items: list[_Item], is_headed: bool) -> list[_Item]:
        """Prose parts a list into runs. In each, the sure entries vouch for the others."""
        listed = []
        for _, some in groupby(items, lambda item: item.likeness > EntryLikeness.NONE):
            run = list(some)
            is_first = is_headed and run[0] == items[0] and run[0].likeness > EntryLikeness.NONE
            firm = [at for at, item in enumerate(run) if item.likeness >= EntryLikeness.ODD]
            if not is_first and not any(self._has_authors(run[at]) for at in firm):
                continue
            first, stop = 0 if is_first else firm[0], firm[-1] + 1 if firm else 0
            while stop < len(run) and run[stop].likeness == EntryLikeness.ADDRESS:
                stop += 1
            run = run[first:stop]
            sure = [
                item for item in run if item.likeness in (EntryLikeness.SURE, EntryLikeness.ADDRESS)
            ]
            listed += run if len(run) - len(sure) <= SETTINGS.vouched * len(sure) else sure
        return listed

    def _spans(self, items: list[_Item], before: int) -> Iterator[Span]:
        start, stop = self._offsets[before], before + (before in self._headings)
        for item in items:
            if not self._is_blank(stop, item.first):
                start = self._offsets[item.first]
            end = self._offsets[item.stop - 1] + len(self._lines[item.stop - 1].rstrip())
            yield start, end
            start, stop = end, item.stop

    def _has_authors(self, item: _Item) -> bool:
        return has_authors(self._lines[item.first])

    def _is_blank(self, first: int, stop: int) -> bool:
        return not any(any(map(str.isalpha, line)) for line in self._lines[first:stop])


class ReferenceLists:
    """A text's entries, read once: from its markup, or else from how they look."""

    def __init__(self, text: str, marked_sections: Sequence[Section] = ()) -> None:
        self._text, self._sections = text, marked_sections

    @cached_property
    def entries(self) -> list[Span]:
        return listed_references(self._text, self._sections) or reference_entries(self._text)
