"""The sections of a text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple
from unicodedata import normalize

# A statement is a licence, thanks, or a declaration of funding, ethics, interests or data.
SectionKind = Literal["references", "statement"]
LONGEST_HEADING = 300  # characters. What is longer is a paragraph in a heading's style

# 2, 2.1., IV., (a), B), § 3, or Chapter 2:
_NUMBERING = re.compile(
    r"""\A[\s#*_]*(?:
        (?:chapter|section|part)\s+(?:\d+(?:\.\d+)*|[ivx]+)\b
        | §?\s*\d{1,2}(?:\.\d{1,2})*(?:[.):]|(?=\s))
        | \(?(?:[ivx]+|[a-z])(?:\.\d+)*[.)](?=\s)
    )""",
    re.VERBOSE,
)
_LINE = re.compile(r"\S.*")
_WORD = re.compile(r"[^\W_]+")


class Heading(NamedTuple):
    """One with no title only ends the sections of its level and below."""

    title: str
    level: int
    start: int = 0
    kind: SectionKind | None = None


class Section(NamedTuple):
    """From its heading to the end of its last subsection, in code points."""

    title: str
    level: int  # 1 for the outermost
    start: int
    end: int
    kind: SectionKind | None = None  # if markup says what it is


def sections_under(headings: Iterable[Heading], size: int) -> tuple[Section, ...]:
    """In the order of their headings, for a text of that size."""
    sections: list[Section] = []
    opened: list[tuple[int, int]] = []  # each one's place, and the level of its heading
    for heading in headings:
        title = " ".join(heading.title.split())
        if len(title) > LONGEST_HEADING:
            continue
        start = min(heading.start, size)
        while opened and opened[-1][1] >= heading.level:
            at, _ = opened.pop()
            sections[at] = sections[at]._replace(end=start)
        if title:
            opened.append((len(sections), heading.level))
            sections.append(Section(title, len(opened), start, size, heading.kind))
    return tuple(sections)


def sections_of(
    stored: Iterable[dict[str, object] | Sequence[object]] | None,
) -> tuple[Section, ...]:
    """From a row's structs, or from the lists that JSON makes of them."""
    fields = (one.values() if isinstance(one, dict) else one for one in stored or ())
    return tuple(map(Section._make, fields))


def heading_at(sections: Sequence[Section], at: int) -> str | None:
    """The title of the innermost section that holds a place."""
    before = range(bisect_right(sections, at, key=lambda one: one.start))
    return next((sections[n].title for n in reversed(before) if at < sections[n].end), None)


def listed_references(text: str, sections: Iterable[Section]) -> list[tuple[int, int]]:
    """The entries of the lists that markup gives, a line each. The first has its heading."""
    entries, reached = [], 0
    for one in sections:
        if one.kind == "references" and one.start >= reached:
            lines = [line.span() for line in _LINE.finditer(text, one.start, one.end)]
            entries += [(one.start, lines[1][1]), *lines[2:]] if len(lines) > 1 else []
            reached = one.end
    return entries


def title_key(title: str) -> str:
    """Its words, whatever their case, marks and numbering."""
    folded = normalize("NFKC", title).casefold().replace("&", " and ")
    return " ".join(_WORD.findall(_NUMBERING.sub("", folded)) or _WORD.findall(folded))
