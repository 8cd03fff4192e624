"""The prose of a page as MediaWiki renders it, without boxes, tables, notes and menus."""

from collections.abc import Iterator

from lxml import etree

from ..formats.markup import Element
from .pages import Block

_UNSHOWN_TAGS = "head script style table figure nav footer math noscript cite rt rp h1".split()
_UNSHOWN_CLASSES = frozenset(
    """reference mw-ref references mw-references-wrap reflist refbegin navbox navbar vertical-navbox
    NavFrame sidebar side-box infobox metadata ambox hatnote dablink rellink noprint thumb gallery
    toc mw-editsection shortdescription mwe-math-element catlinks printfooter sistersitebox
    navigation-not-searchable mw-empty-elt mw-indicators zim-footer geo-nondefault""".split()
)
_LEVELS = {f"h{level}": level for level in range(2, 7)}
_PARAGRAPHS = "p div section blockquote ul ol dl pre center details summary".split()
_LINES = ("li", "dd", "dt", "br")
# Characters that no page holds, as marks in its text.
_PARAGRAPH, _LINE, _LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"
_MARKED = etree.XPath("descendant::*/@class | descendant::*/@style", smart_strings=True)
_NOTE_MARKS = etree.XPath("descendant::sup[starts-with(@id, 'cite_ref')]")  # some have no class
_CONTENT = etree.XPath("id('mw-content-text')")


def parse(content: bytes) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(content, parser) if content.strip() else None


def is_rendered(content: bytes) -> bool:
    return b'id="mw-content-text"' in content


def blocks(root: Element | None) -> Iterator[Block]:
    """It changes the tree."""
    if root is None:
        return
    root = next(iter(_CONTENT(root)), root)
    etree.strip_elements(root, *_UNSHOWN_TAGS, with_tail=False)
    for value in _MARKED(root):
        if not _UNSHOWN_CLASSES.isdisjoint(value.split()) or "display:none" in value:
            value.getparent().clear(keep_tail=True)
    for note_mark in _NOTE_MARKS(root):
        note_mark.clear(keep_tail=True)
    for element in root.iter(*_PARAGRAPHS, *_LINES, *_LEVELS):
        mark = _LINE if element.tag in _LINES else _PARAGRAPH
        level = f"{_LEVEL}{_LEVELS[element.tag]}" if element.tag in _LEVELS else ""
        element.text = f"{mark}{level}{element.text or ''}"
        element.tail = f"{mark}{element.tail or ''}"
    text = etree.tostring(root, method="text", encoding="unicode", with_tail=False)
    for paragraph in text.split(_PARAGRAPH):
        lines = (" ".join(line.split()) for line in paragraph.split(_LINE))
        paragraph = "\n".join(line for line in lines if any(map(str.isalnum, line)))
        if paragraph[:1] == _LEVEL:
            yield int(paragraph[1]), paragraph[2:].strip()
        else:
            yield 0, paragraph
