"""Which reader a file needs: by its first bytes where they tell, else by its extension."""

import re
from pathlib import PurePosixPath

from .compression import codec_of
from .options import Unreadable
from .plain import as_utf8

HEAD_BYTES = 1024

# Each is also the name of the module that parses it.
PARSED = {
    "docx": "a Word document",
    "epub": "an EPUB book",
    "html": "HTML",
    "latex": "LaTeX",
    "mail": "a mail or MHTML",
    "markdown": "Markdown",
    "notebook": "a Jupyter notebook",
    "odt": "an OpenDocument text",
    "pdf": "a PDF",
    "picture": "a picture",
    "pptx": "a PowerPoint file",
    "rtf": "RTF",
    "tei": "well-formed XML",
}
COLLECTIONS = ("arrow", "csv", "jsonl", "parquet")
DUMPS = ("cirrus", "enterprise", "mediawiki", "warc", "zim")  # each is a module of `dumps`
# Raise a reader's number when it reads some files better. The next run then reads them again.
VERSIONS = {
    **{"csv": 2, "docx": 4, "epub": 4, "html": 5, "jsonl": 2, "latex": 5, "mail": 4, "markdown": 4},
    **{"odt": 4, "parquet": 2, "pdf": 4, "picture": 3, "pptx": 3, "rtf": 3, "tei": 3, "text": 1},
    **{"arrow": 1, "cirrus": 1, "enterprise": 1, "mediawiki": 1, "notebook": 1, "warc": 1},
    "zim": 1,
}
_EXPORTS = 1  # likewise for how the exports of learning platforms are recognised

_SIGNATURES = {
    b"%PDF-1.": "pdf",
    b"%PDF-2.": "pdf",
    b"{\\rtf": "rtf",
    b"PK\x03\x04": "zip",
    b"PAR1\x15": "parquet",
    b"ARROW1\0\0": "arrow",
    b"ZIM\x04": "zim",
    b"\x89PNG\r\n": "picture",
    b"\xff\xd8\xff": "picture",
}
# These outrank an extension, as signatures do.
_MARKS = {
    "tar": re.compile(rb"(?s).{257}ustar(?:\x0000|  \0)"),
    "warc": re.compile(rb"WARC/[01]\.\d+\r?\n[\w-]+:"),
    "mediawiki": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<mediawiki[\s>]"),
}
_CIRRUS_KEYS = b'"namespace":', b'"title":', b'"wiki":'
_DUMP_INDEX = re.compile(rb"(?:\d+:\d+:.+\n){3}")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OUR_REPORT = b'<meta name="generator" content="echoline">'
_EXTENSIONS = {
    extension: kind
    for kind, extensions in {
        "arrow": "arrow arrows feather",
        "csv": "csv tsv",
        "docx": "docx docm dotx",
        "epub": "epub",
        "compressed": "bz2 gz tbz2 tgz txz tzst xz zst",
        "html": "html htm xhtml hocr",
        "jsonl": "jsonl ndjson json",
        "latex": "tex latex ltx",
        "mail": "eml mht mhtml",
        "markdown": "md markdown",
        "notebook": "ipynb",
        "odt": "odt ott",
        "parquet": "parquet",
        "pdf": "pdf",
        "picture": "bmp gif heic jpeg jpg png tif tiff webp",
        "pptx": "pptx pptm ppsx",
        "tar": "tar",
        "tei": "xml tei nxml jats alto",
        "text": "txt text",
        "warc": "warc wet",
        "zim": "zim",
        "zip": "zip",
    }.items()
    for extension in extensions.split()
}
# Refused unread, since they may be large, or would pass for an archive or for text.
_NOT_READ = frozenset(
    """7z avi djvu dmg eps exe flac iso jar key m4a mkv mov mp3 mp4 numbers odg odp ods ogg
    pages ppt ps rar svg wav webm xls xlsm xlsx xps""".split()
)
_SHORTCUTS = frozenset("desktop gdoc gsheet gslides lnk url webloc website".split())
_OPENINGS = {
    "html": re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"),
    "mail": re.compile(
        rb"(?i)(?:\xef\xbb\xbf)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:mime-version|content-type):"
    ),
    "tei": re.compile(
        rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*"
        rb"<(?:TEI\b|(?:\w+:)?(?:alto|PcGts)\b|pmc-articleset\b|article\b[^>]*>\s*<(?:front|processing-meta)\b)"
    ),
    "notebook": re.compile(rb'\s*\{\s*"cells":\s*\[\s*\{\s*"(?:attachments|cell_type)"'),
    "latex": re.compile(rb"(?:[%\\].*\n|\s)*?\\documentclass\b"),
}


def kind_of(name: str, head: bytes, otherwise: str = "text") -> str:
    extension = PurePosixPath(name).suffix[1:].lower()
    named = _EXTENSIONS.get(extension)
    signed = next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), None)
    signed = next((kind for kind, mark in _MARKS.items() if mark.match(head)), signed)
    if codec_of(head):
        signed = "compressed"
    if "multistream-index" in name and _DUMP_INDEX.match(head):
        raise Unreadable("is the index of a dump, and holds no text. The dump alone is needed.")
    if extension in _NOT_READ:
        raise Unreadable(f"is of a type that echoline does not read (.{extension})")
    if extension in _SHORTCUTS or head.startswith(b"[InternetShortcut]"):
        raise Unreadable(
            "is a shortcut, and holds no text. Download the document that it leads to."
        )
    if head.startswith(_OLD_OFFICE) and extension in ("msg", "oft"):
        raise Unreadable("is a mail in Outlook's own format. Save it as EML or HTML.")
    if head.startswith(_OLD_OFFICE):
        raise Unreadable(
            "is encrypted, or in an old Office format. Save it as DOCX, without a password."
        )
    if named == "html" and _OUR_REPORT in head:
        # As a source, it would match every text that it shows.
        raise Unreadable("is a report that echoline wrote. Keep it apart from the documents.")
    if signed == "zip" and named in ("docx", "epub", "odt", "pptx"):
        return named
    narrow = as_utf8(head)
    opened = (kind for kind, opening in _OPENINGS.items() if opening.match(narrow))
    return signed or named or next(opened, otherwise)


def dump_in_json(first_lines: bytes) -> str | None:
    """Wikimedia's dumps are known by the keys of their first page."""
    if first_lines.startswith(b'{"index":') and all(key in first_lines for key in _CIRRUS_KEYS):
        return "cirrus"
    if b'"article_body":' in first_lines and b'"is_part_of":' in first_lines:
        return "enterprise"
    return None


def kind_of_zip(members: list[str]) -> str:
    """Documents that are ZIP files inside, under whatever name they came."""
    marks = {
        "word/document.xml": "docx",
        "ppt/presentation.xml": "pptx",
        "META-INF/container.xml": "epub",
    }
    if "META-INF/manifest.xml" in members and "content.xml" in members:
        return "odt"
    return next((kind for member, kind in marks.items() if member in members), "zip")


def reader_of(kind: str, ocr: bool) -> str:
    """What a document's stamp says of how it was read."""
    reader = f"{kind}.{VERSIONS[kind]}"
    return f"{reader}+ocr" if ocr and kind in PARSED else reader


def is_current(reader: str, ocr: bool) -> bool:
    """Whether reading it again would give no more. Without OCR, what that gave must stay."""
    kind = reader.partition(".")[0]
    return kind in VERSIONS and (reader == reader_of(kind, ocr) or (not ocr and "+ocr" in reader))


def readers_within(name: str) -> tuple[int, ...]:
    """The versions that an archive or a collection depends on."""
    kind = _EXTENSIONS.get(name.rpartition(".")[2].lower())
    return (VERSIONS[kind],) if kind in COLLECTIONS else (*VERSIONS.values(), _EXPORTS)
