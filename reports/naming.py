"""What a page calls each document: a work by its title, authors and date, any other by its file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from ..core.titles import titles
from ..core.wording import printable
from ..queries.reuse.passages.results import Finding, Share
from .page import short_names

_NAMED_AUTHORS = 3
_TITLE_CHARS = 200


class Link(NamedTuple):
    address: str
    host: str  # it is the link's text, so that a reader sees where it leads


def file_names(findings: Sequence[Finding]) -> dict[str, str]:
    bylines = {name: by for finding in findings for name, by in finding.bylines.items()}
    return titles(short_names(bylines), bylines)


def names_in(findings: Sequence[Finding]) -> dict[str, str]:
    """For each document a line that no other has."""
    files = file_names(findings)
    sources = {one.source: one for finding in findings for one in finding.named_sources}
    names = files | {name: _line(one, files[name]) for name, one in sources.items()}
    uses = Counter(names.values())
    return {name: one if uses[one] == 1 else f"{one}, {files[name]}" for name, one in names.items()}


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
    if source.submission:
        return file
    title = " ".join((source.title or "").split())
    if len(title) > _TITLE_CHARS:
        title = f"{title[:_TITLE_CHARS]}…"
    facts = ", ".join(filter(None, [title and _authors(source), source.date]))
    name = printable(title) or file
    return f"{name} ({printable(facts)})" if facts else name


def _authors(source: Share) -> str | None:
    authors = source.byline.authors
    return f"{authors[0]} et al." if len(authors) > _NAMED_AUTHORS else source.author
