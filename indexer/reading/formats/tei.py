"""TEI: the body, as edited. Any other XML gives the text of all its elements."""

from ..plain import Text
from . import html
from .markup import Element, Role, name, parse_xml, prose, roles

_ROLES = roles(
    skipped="teiHeader front back facsimile standOff fw del rdg figDesc desc",
    paragraph="""ab body byline cell closer dateline div div1 div2 div3 epigraph head item lg list
        opener p row salute signed sp speaker trailer""",
    note="note",
    quoted="quote",
    line_break="l lb",
    space="pb cb gap space",
)
_AS_FOUND = ("sic", "orig", "abbr")  # beside each, a `choice` holds the editor's reading


def read(content: bytes) -> Text:
    root = parse_xml(content)
    if name(root) == "html":
        return Text(prose(root, html.role))
    if name(root) not in ("TEI", "TEI.2", "teiCorpus"):
        return Text(prose(root, _by_shape))
    for joint in root.iterfind(".//*[@break='no']"):
        _close_up(joint)
    for choice in root.iter("{*}choice"):
        choice.text = None
        for reading in choice:
            reading.tail = None
    return Text(prose(root, _role))


def _role(element: Element) -> Role:
    tag, parent = name(element), element.getparent()
    if tag in _AS_FOUND and parent is not None and name(parent) == "choice":
        return Role.SKIPPED
    if tag == "quote" and any(name(child) in ("p", "l", "lg") for child in element):
        return Role.BLOCK_QUOTE
    return Role.INLINE if element.get("break") == "no" else _ROLES.get(tag, Role.INLINE)


def _close_up(joint: Element) -> None:
    """A line or page ends here, but the word does not."""
    joint.tail = (joint.tail or "").lstrip()
    if (before := joint.getprevious()) is not None:
        before.tail = (before.tail or "").rstrip().removesuffix("-")
    elif (parent := joint.getparent()) is not None:
        parent.text = (parent.text or "").rstrip().removesuffix("-")


def _by_shape(element: Element) -> Role:
    """An element with text beside it is part of a sentence."""
    parent = element.getparent()
    beside = f"{element.tail or ''}{'' if parent is None else parent.text or ''}"
    return Role.INLINE if beside.strip() else Role.PARAGRAPH
