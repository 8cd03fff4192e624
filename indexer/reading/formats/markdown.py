"""Markdown, as it is rendered: without its marks, link targets and front matter."""

import re

from markdown_it import MarkdownIt

from ..plain import Text, decode
from .html import from_html
from .markup import raised

_FRONT_MATTER = re.compile(r"\A---\r?\n(?=[\w-]+:)(?:(?:[\w-]+:|[ \t#-]).*\n)*?(?:---|\.\.\.)\r?\n")
_FOOTNOTE = re.compile(r"(?m)^\[\^[\w-]+\]:|\[\^([\w-]+)\]")


def read(content: bytes) -> Text:
    source = _FRONT_MATTER.sub("", decode(content))
    source = _FOOTNOTE.sub(
        lambda n: raised(n[1]) if (n[1] or "").isdigit() else n[0] if n[1] else "", source
    )
    # Lines stay as they are, so that a word that is hyphenated over two of them stays one.
    return Text(
        from_html(MarkdownIt("commonmark", {"breaks": True}).enable("table").render(source))
    )
