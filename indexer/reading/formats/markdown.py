"""Markdown, as it is rendered: without its marks, link targets and front matter."""

import re

from markdown_it import MarkdownIt

from ....core.imprint import NO_IMPRINT
from ..ocr import Recognise
from ..plain import Text, decode
from . import html
from .markup import Role
from .prose import Prose, raised
from .titles import plausible

_FRONT_MATTER = re.compile(r"\A---\r?\n(?=[\w-]+:)(?:(?:[\w-]+:|[ \t#-]).*\n)*?(?:---|\.\.\.)\r?\n")
_FIELD = re.compile(r"(?m)^([\w-]+):(.*)")
_FOOTNOTE = re.compile(r"(?m)^\[\^[\w-]+\]:|\[\^([\w-]+)\]")
_SWALLOWING = [tag for tag, role in html.ROLES.items() if role is Role.SKIPPED]
# Past its limit the parser drops text. Python's own limit on recursion, an error, comes first.
_NESTING = 10_000


def read(content: bytes, ocr: Recognise | None) -> Text:
    source, prose = decode(content), Prose(ocr)
    if front := _FRONT_MATTER.match(source):
        fields = {key.lower(): value.strip("\"' \t\r") for key, value in _FIELD.findall(front[0])}
        imprint = NO_IMPRINT.labelled(fields)
        prose.imprint = imprint._replace(title=plausible(imprint.title))
        source = source[front.end() :]
    return write_source(prose, source).text()


def write_source(prose: Prose, source: str) -> Prose:
    source = _FOOTNOTE.sub(
        lambda n: raised(n[1]) if (n[1] or "").isdigit() else n[0] if n[1] else "", source
    )
    # Lines stay as they are, so that a word that is hyphenated over two of them stays one.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": _NESTING}).enable("table")
    page = parser.render(source)
    # A tag that is only spoken of, and never closed, must not take the rest of the text with it.
    for tag in (*_SWALLOWING, "textarea", "plaintext"):
        if f"</{tag}" not in page.lower():
            page = re.sub(rf"(?i)<(?={tag}\b)", "&lt;", page)
    closed, end, rest = page.rpartition("-->")
    return html.write_source(prose, closed + end + rest.replace("<!--", "&lt;!--"))
