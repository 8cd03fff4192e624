"""Which reader a file needs: by its first bytes where they tell, else by its extension."""

import re
from pathlib import PurePosixPath

from .options import Unreadable

HEAD_BYTES = 1024

# Each is also the name of the module that parses it.
PARSED = {
    "docx": "a Word document",
    "epub": "an EPUB book",
    "html": "HTML",
    "latex": "LaTeX",
    "markdown": "Markdown",
    "odt": "an OpenDocument text",
    "pdf": "a PDF",
    "rtf": "RTF",
    "tei": "well-formed XML",
}
COLLECTIONS = ("csv", "jsonl", "parquet")

_SIGNATURES = {
    b"%PDF-1.": "pdf",
    b"%PDF-2.": "pdf",
    b"{\\rtf": "rtf",
    b"\x1f\x8b\x08": "gzip",
    b"PK\x03\x04": "zip",
    b"PAR1\x15": "parquet",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OUR_REPORT = b'<meta name="generator" content="echoline">'
_EXTENSIONS = {
    extension: kind
    for kind, extensions in {
        "csv": "csv tsv",
        "docx": "docx docm dotx",
        "epub": "epub",
        "gzip": "gz",
        "html": "html htm xhtml",
        "jsonl": "jsonl ndjson json",
        "latex": "tex latex ltx",
        "markdown": "md markdown",
        "odt": "odt ott",
        "parquet": "parquet",
        "pdf": "pdf",
        "tei": "xml tei",
        "text": "txt text",
        "zip": "zip",
    }.items()
    for extension in extensions.split()
}
# Refused unread, since they may be large, or would pass for an archive or for text.
_NOT_READ = frozenset(
    """7z avi bmp bz2 djvu dmg eps exe flac gif heic iso jar jpeg jpg key m4a mht mhtml mkv mov mp3
    mp4 numbers odg odp ods ogg pages png ppt pptx ps rar svg tar tgz tif tiff wav webm webp xls
    xlsm xlsx xps xz zst""".split()
)
_OPENINGS = {
    "html": re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"),
    "tei": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<TEI\b"),
    "latex": re.compile(rb"(?:[%\\].*\n|\s)*?\\documentclass\b"),
}


def kind_of(name: str, head: bytes, otherwise: str = "text") -> str:
    extension = PurePosixPath(name).suffix[1:].lower()
    named = _EXTENSIONS.get(extension)
    signed = next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), None)
    if extension in _NOT_READ:
        raise Unreadable(f"is of a type that echoline does not read (.{extension})")
    if head.startswith(_OLD_OFFICE):
        raise Unreadable(
            "is encrypted, or in an old Office format. Save it as DOCX, without a password."
        )
    if named == "html" and _OUR_REPORT in head:
        # As a source, it would match every text that it shows.
        raise Unreadable("is a report that echoline wrote. Keep it apart from the documents.")
    if signed == "zip" and named in ("docx", "epub", "odt"):
        return named
    opened = (kind for kind, opening in _OPENINGS.items() if opening.match(head))
    return signed or named or next(opened, otherwise)


def kind_of_zip(members: list[str]) -> str:
    """Documents that are ZIP files inside, under whatever name they came."""
    marks = {"word/document.xml": "docx", "META-INF/container.xml": "epub"}
    if "META-INF/manifest.xml" in members and "content.xml" in members:
        return "odt"
    return next((kind for member, kind in marks.items() if member in members), "zip")
