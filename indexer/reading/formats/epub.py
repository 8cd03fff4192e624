"""EPUB: its chapters in reading order."""

import posixpath
from urllib.parse import unquote

from lxml import etree

from ..options import LIMITS, Unreadable, too_large
from ..plain import Text, decode
from ..zips import package, part
from . import html
from .markup import attribute, parse_xml, prose

_ENCRYPTION = "META-INF/encryption.xml"


def read(content: bytes) -> Text:
    book = package(content)
    listing = attribute(
        parse_xml(part(book, "META-INF/container.xml")).find(".//{*}rootfile"), "full-path"
    )
    contents = parse_xml(part(book, listing))
    files = {
        item.get("id"): posixpath.join(posixpath.dirname(listing), unquote(item.get("href", "")))
        for item in contents.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    order = (files.get(reference.get("idref")) for reference in contents.iter("{*}itemref"))
    chapters = [posixpath.normpath(file) for file in order if file]
    if sum(book.getinfo(chapter).file_size for chapter in chapters) > LIMITS.file_bytes:
        raise too_large(LIMITS.file_bytes)
    if _ENCRYPTION in book.namelist():  # which may be about fonts alone
        locked = parse_xml(part(book, _ENCRYPTION)).iter("{*}CipherReference")
        if {unquote(one.get("URI", "")) for one in locked} & set(chapters):
            raise Unreadable("is encrypted (DRM), so its text cannot be read")
    text = "\n\n".join(filter(None, (_chapter(part(book, chapter)) for chapter in chapters)))
    if not text:
        raise Unreadable("has no text. If its pages are pictures, run OCR on them first.")
    return Text(text)


def _chapter(content: bytes) -> str:
    try:
        return prose(parse_xml(content), html.role)
    except etree.XMLSyntaxError:
        return html.from_html(decode(content))
