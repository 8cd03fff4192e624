"""WARC and WET: the pages that a crawler was given, or their texts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from ....core.imprint import Imprint
from ....core.links import web_link
from ..options import MB, Unreadable, damaged
from ..plain import Text, decode
from .pages import Page, Record, day

_KIND = "a WARC file"
_SITE = "web"
_HTML = ("text/html", "application/xhtml+xml")
_CHARSET = re.compile(r"""(?i)charset\s*=\s*["']?([\w-]+)""")
_PAGE_BYTES = 50 * MB
# The last is what a header that is cut short leads to.
_FAULTS = ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, AttributeError


class Capture(NamedTuple):
    url: str
    time: str | None
    media_type: str  # with its parameters
    is_converted: bool


def records(stream: IO[bytes]) -> Iterator[Record]:
    try:
        for record in WARCIterator(stream):
            capture = _capture(record)
            content = record.content_stream().read(_PAGE_BYTES + 1) if capture else b""
            while record.raw_stream.read(MB):
                pass
            if record.length is None or record.raw_stream.limit:
                raise damaged(_KIND, "it is cut short")
            if capture:
                yield Record(content, capture)
    except _FAULTS as error:
        raise damaged(_KIND, "a record has no proper header") from error


def _capture(record: Any) -> Capture | None:
    """None for requests, errors, redirects, pictures and the like."""
    headers, http = record.rec_headers, record.http_headers
    if record.rec_type not in ("response", "resource", "conversion"):
        return None
    if http and http.get_statuscode() != "200":
        return None
    media_type = (http or headers).get_header("Content-Type", "").lower()
    url = web_link(headers.get_header("WARC-Target-URI"))
    if not url or not media_type.startswith((*_HTML, "text/plain")):
        return None
    return Capture(
        url, headers.get_header("WARC-Date"), media_type, record.rec_type == "conversion"
    )


def pages(record: Record) -> Iterator[Page]:
    from . import web

    capture: Capture = record.about
    if len(record.content) > _PAGE_BYTES:
        raise Unreadable(f"has a page of over {_PAGE_BYTES // MB} MB: {capture.url}")
    imprint = Imprint(None, capture.url, day(capture.time))
    if not (text := _decoded(record.content, capture.media_type)):
        return
    if capture.media_type.startswith(_HTML):
        read = web.of_html(text.encode(errors="replace"), imprint)
    elif capture.is_converted:  # whose first line is the page's title
        title, _, rest = text.partition("\n")
        if len(title) > web.LONGEST_TITLE or not rest.strip():
            title, rest = "", text
        read = Text(web.without_menus(rest), imprint=imprint._replace(title=title.strip()))
    else:
        read = Text(text.strip(), imprint=imprint)
    yield Page(_SITE, capture.url, read, capture.time)


def _decoded(content: bytes, media_type: str) -> str:
    """Servers often name the wrong encoding, but what passes for UTF-8 is that."""
    with suppress(UnicodeError):
        return content.decode("utf-8-sig")
    if named := _CHARSET.search(f"{media_type} {content[:2000].decode('latin-1')}"):
        with suppress(UnicodeError, LookupError):
            # As in browsers.
            return content.decode("cp1252" if named[1].lower() == "iso-8859-1" else named[1])
    with suppress(Unreadable):  # or it is no text, whatever its server said
        return decode(content)
    return ""
