"""OpenDocument text, with tracked changes accepted, and without heads and comments."""

import re

from ..options import Unreadable
from ..plain import Text
from ..zips import package, part
from .markup import (
    BLOCK_INDENT_POINTS,
    QUOTE_STYLE,
    Element,
    Role,
    attribute,
    name,
    parse_xml,
    prose,
    roles,
    unless_only_pictures,
)

_ROLES = roles(
    skipped="tracked-changes annotation note-citation title desc binary-data ruby-text",
    paragraph="p h",
    note="note",
    aside="text-box custom-shape",
    line_break="line-break",
    space="s tab",
)
_MANIFEST = "META-INF/manifest.xml"
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835}


def read(content: bytes) -> Text:
    file = package(content)
    if _MANIFEST in file.namelist() and b"encryption-data" in part(file, _MANIFEST):
        raise Unreadable("is encrypted. Save it without a password.")
    document = parse_xml(part(file, "content.xml"))
    body = document.find("{*}body/{*}text")
    if body is None:
        raise ValueError("it holds a spreadsheet, slides or a drawing")
    styled = {attribute(style, "name"): _styled(style) for style in document.iter("{*}style")}

    def role(element: Element) -> Role:
        tag, style = name(element), attribute(element, "style-name")
        by_style = tag in ("p", "span") and (styled.get(style) or _quoting(style))
        if by_style and (tag == "p") == (by_style in (Role.BLOCK_QUOTE, Role.INDENTED)):
            return by_style
        return _ROLES.get(tag, Role.INLINE)

    return unless_only_pictures(prose(body, role), file)


def _quoting(style: str) -> Role | None:
    return Role.BLOCK_QUOTE if QUOTE_STYLE.fullmatch(style.replace("_20_", " ")) else None


def _styled(style: Element) -> Role | None:
    letters, block = style.find("{*}text-properties"), style.find("{*}paragraph-properties")
    if attribute(style, "family") == "text":
        if attribute(letters, "display") == "none":
            return Role.SKIPPED
        return Role.RAISED if re.match("super|[1-9]", attribute(letters, "text-position")) else None
    left = re.fullmatch(r"(\d*\.?\d+)(pt|in|cm|mm)", attribute(block, "margin-left"))
    is_set_in = left and float(left[1]) * _POINTS[left[2]] >= BLOCK_INDENT_POINTS
    is_listed = attribute(block, "text-indent")[:1] == "-" or attribute(style, "list-style-name")
    quoting = _quoting(attribute(style, "parent-style-name"))
    return quoting or (Role.INDENTED if is_set_in and not is_listed else None)
