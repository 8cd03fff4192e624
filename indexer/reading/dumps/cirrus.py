"""Dumps of a wiki's search index, CirrusSearch: a line for a page's id, and one for its text."""

import json
import re
from collections.abc import Iterator
from typing import IO

from ....core.imprint import Imprint
from ..options import damaged
from ..plain import Text
from ..tables import byte_lines
from .pages import Page, Record, day, wiki_link

_ACTION = re.compile(rb'\s*\{\s*"index"\s*:')
_WIKIMEDIA = re.compile(
    r"([a-z]{2,3}(?:_[a-z]+)*|simple)(wiki(?:books|news|quote|source|versity|voyage)?|wiktionary)"
)


def records(stream: IO[bytes]) -> Iterator[Record]:
    action = b""
    for line in byte_lines(stream):
        if _ACTION.match(line):
            action = line
        elif not line.isspace():
            yield Record(line, action)
            action = b""
    if action:
        raise damaged("a search dump", "it is cut short")


def pages(record: Record) -> Iterator[Page]:
    row = json.loads(record.content)
    if row.get("namespace") != 0 or row.get("page_type") == "redirect":
        return
    title, site, changed_at = row["title"], row.get("wiki") or "", row.get("timestamp")
    imprint = Imprint(title, _link(site, title), day(changed_at))
    key = row.get("page_id") or json.loads(record.about)["index"]["_id"]
    yield Page(site, str(key), Text(row.get("text") or "", imprint=imprint), changed_at)


def _link(site: str, title: str) -> str | None:
    """The dump has no addresses. Those of Wikimedia's wikis follow from their names."""
    if not (found := _WIKIMEDIA.fullmatch(site)):
        return None
    language, project = found[1].replace("_", "-"), found[2]
    host = f"{language}.{'wikipedia' if project == 'wiki' else project}.org"
    return wiki_link(f"https://{host}/wiki/", title)
