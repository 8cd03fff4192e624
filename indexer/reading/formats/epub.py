"""EPUB: its chapters in reading order."""

import posixpath
from functools import partial
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from ....core.imprint import Imprint, doi_url
from ....core.links import web_link
from ..ocr import Recognise
from ..options import LIMITS, Unreadable, too_large
from ..plain import Text, decode
from ..zips import package, part
from . import html
from .markup import attribute, parse_xml, text_of
from .prose import Prose
from .titles import plausible

_ENCRYPTION = "META-INF/encryption.xml"


def read(content: bytes, ocr: Recognise | None) -> Text:
    book = package(content)
    listing = attribute(
        parse_xml(part(book, "META-INF/container.xml")).find(".//{*}rootfile"), "full-path"
    )
    contents = parse_xml(part(book, listing))
    files = {
        item.get("id"): posixpath.join(posixpath.dirname(listing), unquote(item.get("href", "")))
        for item in contents.iter("{*}item")
    }
    order = (files.get(reference.get("idref")) for reference in contents.iter("{*}itemref"))
    chapters = [posixpath.normpath(file) for file in order if file]
    if sum(book.getinfo(chapter).file_size for chapter in chapters) > LIMITS.file_bytes:
        raise too_large(LIMITS.file_bytes)
    if _ENCRYPTION in book.namelist():  # which may be about fonts alone
        locked = parse_xml(part(book, _ENCRYPTION)).iter("{*}CipherReference")
        if {unquote(one.get("URI", "")) for one in locked} & set(chapters):
            raise Unreadable("is encrypted (DRM), so its text cannot be read")
    prose = Prose(ocr)
    title, identifier, date = (
        text_of(contents.find(f"{{*}}metadata//{{*}}{tag}"))
        for tag in ("title", "identifier", "date")
    )
    prose.imprint = Imprint(plausible(title), doi_url(identifier) or web_link(identifier), date)
    for chapter in dict.fromkeys(chapters):
        source, fetch = part(book, chapter), partial(_fetch, book, posixpath.dirname(chapter))
        try:
            tree = parse_xml(source)
        except etree.XMLSyntaxError:
            html.write_source(prose, decode(source), fetch)
        else:
            html.write_tree(prose, tree, fetch)
        prose.end_paragraph()
    return prose.text()


def _fetch(book: ZipFile, folder: str, address: str) -> bytes | None:
    path = posixpath.normpath(posixpath.join(folder, unquote(address)))
    return part(book, path) if path in book.NameToInfo else None
