"""Wikimedia Enterprise's dumps: a line of JSON for each page, with its HTML."""

import json
from collections.abc import Iterator
from typing import IO

from ....core.imprint import Imprint
from ....core.links import web_link
from ..tables import byte_lines
from .pages import Page, Record, day, outlined


def records(stream: IO[bytes]) -> Iterator[Record]:
    return (Record(line) for line in byte_lines(stream) if not line.isspace())


def pages(record: Record) -> Iterator[Page]:
    from . import wiki_html

    row = json.loads(record.content)
    if row.get("namespace", {}).get("identifier"):
        return
    changed_at = row.get("date_modified")
    imprint = Imprint(row["name"], web_link(row.get("url")), day(changed_at))
    root = wiki_html.parse(row.get("article_body", {}).get("html", "").encode(errors="replace"))
    read = outlined(wiki_html.blocks(root), imprint)
    yield Page(row["is_part_of"]["identifier"], str(row["identifier"]), read, changed_at)
