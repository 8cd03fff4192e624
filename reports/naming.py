"""What a page calls each document: a work by its title, authors and date, any other by its file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import urlsplit

from ..core.titles import as_work, briefly, titles
from ..queries.reuse.passages.results import Finding, Share
from .page import short_names

OVERVIEW = "index.html"
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]+')  # in a file's name, on some system
_LONGEST_NAME = 200  # bytes
_LISTED_WRITERS = 5  # before a file's name, where each of a team of students must be found


class Link(NamedTuple):
    address: str
    host: str  # it is the link's text, so that a reader sees where it leads


def file_names(findings: Sequence[Finding]) -> dict[str, str]:
    bylines = {name: by for finding in findings for name, by in finding.bylines.items()}
    brief = {
        name: by if by.hand_in else replace(by, author=briefly(by, _LISTED_WRITERS) or None)
        for name, by in bylines.items()
    }
    return titles(short_names(bylines), brief)


def page_files(titles: Iterable[str]) -> Iterator[str]:
    """For each a file's name that any system takes, and that no other has."""
    taken = {OVERVIEW}
    for title in titles:
        stem = _UNSAFE.sub("_", title.replace(": ", " - ")).lstrip(". ")
        stem = stem.encode("utf-8", "replace")[:_LONGEST_NAME].decode("utf-8", "ignore")
        names = (f"{stem}{more}.html" for more in chain([""], (f" {n}" for n in count(2))))
        yield (name := next(name for name in names if name.casefold() not in taken))
        taken.add(name.casefold())


def names_in(findings: Sequence[Finding]) -> dict[str, str]:
    """For each document a line that no other has."""
    files = file_names(findings)
    sources = {one.source: one for finding in findings for one in finding.named_sources}
    names = files | {name: _line(one, files[name]) for name, one in sources.items()}
    uses = Counter(names.values())
    return {
        name: one if uses[one] == 1 else f"{one} [{files[name]}]" for name, one in names.items()
    }


def links_in(findings: Sequence[Finding]) -> dict[str, Link]:
    sources = (one for finding in findings for one in finding.named_sources)
    return {one.source: link for one in sources if (link := link_to(one))}


def link_to(source: Share) -> Link | None:
    """None for an address with a password, since reports are forwarded."""
    if not source.link:
        return None
    try:
        parts = urlsplit(source.link)
    except ValueError:
        return None
    return Link(source.link, parts.hostname) if parts.hostname and "@" not in parts.netloc else None


def _line(source: Share, file: str) -> str:
    """A submission goes by its student, whatever its file calls itself."""
    return file if source.submission else as_work(source.imprint, source.byline, file)
