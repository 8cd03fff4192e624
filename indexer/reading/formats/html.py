"""HTML, without its scripts and styles."""

import re

from lxml import etree

from ..plain import Text, decode
from .markup import Element, Role, name, prose, roles

_ROLES = roles(
    skipped="head title script style template noscript svg iframe select annotation rt rp del",
    paragraph="""address article aside body button caption center dd details dialog div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p
        section summary table td textarea th tr ul""",
    block_quote="blockquote",
    preformatted="pre",
    quoted="q",
    raised="sup",
    line_break="br",
)
_UNSEEN = re.compile(r"(?i)display\s*:\s*none")


def read(content: bytes) -> Text:
    return Text(from_html(decode(content)))


def from_html(source: str) -> str:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these end tags, and the parser would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", source).encode(), parser)
    for fault in parser.error_log.filter_from_fatals():
        raise ValueError(fault.message)  # the rest of the page would be missing
    return "" if root is None else prose(root, role)


def role(element: Element) -> Role:
    found = _ROLES.get(name(element), Role.INLINE)
    # Hidden letters can break up words. A hidden block is more likely a tab that is not open.
    if found is Role.INLINE and (
        "hidden" in element.attrib or _UNSEEN.search(element.get("style", ""))
    ):
        return Role.SKIPPED
    if name(element) == "a" and any("noteref" in value for value in element.values()):
        return Role.RAISED
    return found
