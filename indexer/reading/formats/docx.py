"""Word documents, with tracked changes accepted, and without heads, comments and hidden text."""

import re
from copy import deepcopy
from zipfile import ZipFile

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
    # A text box is stored twice, the second time as the fallback for older programs.
    skipped="del moveFrom Fallback pPr rPr rt",
    note="footnoteReference endnoteReference",
    aside="txbxContent",
    line_break="br cr",
    space="tab ptab",
)
_CHARACTERS = {"noBreakHyphen": "‑", "softHyphen": "\xad"}
_TWIPS_PER_POINT = 20


def read(content: bytes) -> Text:
    file = package(content)
    targets = {
        attribute(link, "Type").rpartition("/")[2]: attribute(link, "Target").lstrip("/")
        for link in _tree(file, "_rels/.rels")
    }
    document = parse_xml(part(file, targets.get("officeDocument", "word/document.xml")))
    if name(document) != "document":
        raise ValueError(f"it holds a {name(document)}")
    if document.find(".//{*}altChunk") is not None:
        raise Unreadable("keeps text in an embedded file. Open it in Word and save it anew.")
    for kind in ("footnote", "endnote"):
        notes = {attribute(note, "id"): note for note in _tree(file, f"word/{kind}s.xml")}
        for mark in list(document.iter(f"{{*}}{kind}Reference")):
            if attribute(mark, "id") in notes:
                mark.append(deepcopy(notes.pop(attribute(mark, "id"))))
    for element in document.iter():
        # Field codes, and the positions of drawings, are also stored as text.
        if name(element) != "t":
            element.text = _CHARACTERS.get(name(element))
        element.tail = None
    quote_styles = {
        attribute(style, "styleId")
        for style in _tree(file, "word/styles.xml")
        if QUOTE_STYLE.fullmatch(attribute(style.find("{*}name"), "val"))
    }

    def role(element: Element) -> Role:
        tag = name(element)
        if tag == "p":
            return _paragraph(element.find("{*}pPr"), quote_styles)
        return _run(element.find("{*}rPr")) if tag == "r" else _ROLES.get(tag, Role.INLINE)

    return unless_only_pictures(prose(document, role), file)


def _tree(file: ZipFile, member: str) -> list[Element]:
    return list(parse_xml(part(file, member))) if member in file.namelist() else []


def _paragraph(properties: Element | None, quote_styles: set[str]) -> Role:
    if properties is None:
        return Role.PARAGRAPH
    if attribute(properties.find("{*}pStyle"), "val") in quote_styles:
        return Role.BLOCK_QUOTE
    indent = properties.find("{*}ind")
    left = attribute(indent, "left") or attribute(indent, "start")
    is_set_in = re.fullmatch(r"\d+", left) and int(left) >= BLOCK_INDENT_POINTS * _TWIPS_PER_POINT
    is_listed = attribute(indent, "hanging").strip("0") or properties.find("{*}numPr") is not None
    return Role.INDENTED if is_set_in and not is_listed else Role.PARAGRAPH


def _run(properties: Element | None) -> Role:
    if properties is None:
        return Role.INLINE
    hidden = properties.find("{*}vanish")
    if hidden is not None and attribute(hidden, "val") not in ("0", "false", "off"):
        return Role.SKIPPED
    is_raised = attribute(properties.find("{*}vertAlign"), "val") == "superscript"
    return Role.RAISED if is_raised else Role.INLINE
