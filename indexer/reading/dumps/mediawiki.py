"""MediaWiki's XML: the articles, each in its last revision."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from ....core.imprint import Imprint
from ....core.links import web_link
from ..options import LIMITS, MB, Unreadable, damaged, too_large
from .pages import Page, Record, day, outlined, wiki_link

_KIND = "a MediaWiki dump"
_OPEN, _CLOSE = b"<page>", b"</page>"  # within a text they are escaped
_NO_ARTICLE = re.compile(rb"<ns>(?!0<)|<redirect\b")
_FILES_AND_CATEGORIES = ("6", "14")


class Site(NamedTuple):
    name: str
    link: str | None  # what comes before a title
    unshown: tuple[str, ...]  # the namespaces whose links are not in the text


def records(stream: IO[bytes]) -> Iterator[Record]:
    site, held = None, bytearray()
    while chunk := stream.read(MB):
        searched = max(0, len(held) - len(_CLOSE))
        held += chunk
        if (end := held.rfind(_CLOSE, searched)) < 0:
            if len(held) > LIMITS.file_bytes:
                raise Unreadable(f"has a page that {too_large(LIMITS.file_bytes)}")
            continue
        before, *contents = bytes(held[: end + len(_CLOSE)]).split(_OPEN)
        del held[: end + len(_CLOSE)]
        site = site or _site(before)
        for content in contents:
            if not _NO_ARTICLE.search(content, 0, content.find(b"<revision")):
                yield Record(content[: content.rfind(_CLOSE)], site)
    if not held.rstrip().endswith(b"</mediawiki>"):
        raise damaged(_KIND, "it is cut short")


def _site(header: bytes) -> Site:
    from lxml import etree

    from ..formats.markup import parse_xml

    try:
        root = parse_xml(header.removeprefix(b"\xef\xbb\xbf") + b"</mediawiki>")
    except etree.XMLSyntaxError as error:
        raise damaged(_KIND, error) from error
    main_page = web_link(root.findtext(".//{*}base"))
    link = re.match(r".*?(?:[?&]title=|/wiki/|/index\.php/)|.*/", main_page or "")
    spaces = (one for one in root.iter("{*}namespace") if one.get("key") in _FILES_AND_CATEGORIES)
    # Wikis of one's own often keep the installer's name for their database.
    name = root.findtext(".//{*}dbname") or ""
    if not name or name.startswith(("my_wiki", "wikidb", "mediawiki-")) or name == "wiki":
        name = link[0].split("/")[2] if link else ""
    return Site(name, link[0] if link else None, tuple((one.text or "").lower() for one in spaces))


def pages(record: Record) -> Iterator[Page]:
    from ..formats.markup import parse_xml
    from . import wikitext

    page, site = parse_xml(_OPEN + record.content + _CLOSE), record.about
    revisions = page.findall("revision")[::-1]
    if not revisions:
        return
    revision = max(revisions, key=lambda one: one.findtext("timestamp", ""))
    if revision.findtext("model", "wikitext") != "wikitext":
        return
    title, changed_at = page.findtext("title", ""), revision.findtext("timestamp")
    imprint = Imprint(title, site.link and wiki_link(site.link, title), day(changed_at))
    read = outlined(wikitext.blocks(revision.findtext("text", ""), site.unshown), imprint)
    yield Page(site.name, page.findtext("id") or title, read, changed_at)
