"""The main text of any page of the web."""

import re
from html import unescape

from ....core.imprint import Imprint
from ..plain import Text
from . import wiki_html
from .pages import NeedsExtra, outlined

_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)\]」\d\[]*$")
_SENTENCE_BYTES, _LONG_LINE_BYTES = 25, 120
_MOST_SHORT_LINES = 2  # between two of prose, as headings are. More of them are a menu
LONGEST_TITLE = 200
_TITLE = re.compile(rb"(?is)<title[^>]*>([^<]{0,2000})</title")


def of_html(content: bytes, imprint: Imprint) -> Text:
    """It is in UTF-8."""
    if not imprint.title and (title := _TITLE.search(content)):
        imprint = imprint._replace(
            title=" ".join(unescape(title[1].decode(errors="replace")).split())
        )
    if wiki_html.is_rendered(content):
        return outlined(wiki_html.blocks(wiki_html.parse(content)), imprint)
    require_extra()
    from resiliparse.extract.html2text import extract_plain_text

    source = content.decode(errors="replace")
    text = extract_plain_text(source, main_content=True, list_bullets=False, alt_texts=False)
    return Text(text.strip(), imprint=imprint)


def require_extra() -> None:
    try:
        import resiliparse  # noqa: F401
    except ImportError as error:
        cause = 'holds pages of the web, which need an extra: pip install ".[dumps]"'
        raise NeedsExtra(cause) from error


def without_menus(text: str) -> str:
    """Of a page that is text already, with a line for each of its blocks."""
    kept, short = list[str](), list[str]()
    for line in filter(None, map(str.strip, text.split("\n"))):
        size = len(line.encode())
        if size >= _LONG_LINE_BYTES or (
            size >= _SENTENCE_BYTES and _SENTENCE_END.search(line[-12:])
        ):
            kept += [*short, line] if kept and len(short) <= _MOST_SHORT_LINES else [line]
            short.clear()
        else:
            short.append(line)
    return "\n\n".join(kept)
