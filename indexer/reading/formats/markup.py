"""Trees to prose. A format says what role each element plays, and how its text looks."""

import html
import re
from collections.abc import Callable
from enum import Enum, auto
from typing import TypeAlias

from lxml import etree

from .prose import INDENT_MARGIN, LINE, QUOTE_MARGIN, Prose, raised
from .visibility import Look

Element: TypeAlias = etree._Element


class Role(Enum):
    INLINE = auto()
    SKIPPED = auto()  # no text at all, as against hidden text
    PARAGRAPH = auto()
    BLOCK_QUOTE = auto()
    INDENTED = auto()  # may be a block quote, which is for the rules on plain text to say
    PREFORMATTED = auto()
    ASIDE = auto()
    NOTE = auto()
    HEAD = auto()  # running, at the top or the foot of each page
    QUOTED = auto()
    RAISED = auto()
    LINE_BREAK = auto()
    SPACE = auto()
    TITLE = auto()
    H1 = auto()
    H2 = auto()
    H3 = auto()
    H4 = auto()
    H5 = auto()
    H6 = auto()


# From an element and its parent's look. It is called once for each element, in order.
Style = Callable[[Element, Look], tuple[Role, Look]]

_MARGINS = {Role.BLOCK_QUOTE: QUOTE_MARGIN, Role.INDENTED: INDENT_MARGIN}
_HEADINGS = (Role.TITLE, Role.H1, Role.H2, Role.H3, Role.H4, Role.H5, Role.H6)  # by level
_BLOCKS = (Role.PARAGRAPH, Role.PREFORMATTED, *_MARGINS)
_ASIDES = (Role.ASIDE, Role.NOTE, Role.HEAD)
_OPENERS = {Role.QUOTED: "“", Role.LINE_BREAK: LINE, Role.SPACE: " "}


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str:
    """All of it, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def heading_role(level: int) -> Role:
    return _HEADINGS[max(1, min(level, len(_HEADINGS) - 1))]


def attribute(element: Element | None, local_name: str) -> str:
    """In whatever namespace, since each format has several."""
    items = () if element is None else element.items()
    return next((str(v) for key, v in items if str(key).rpartition("}")[2] == local_name), "")


def parse_xml(content: bytes) -> Element:
    """No entity is fetched, and none is expanded within another."""
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(content.lstrip(), parser)
    dtd = root.getroottree().docinfo.internalDTD
    declared = {one.name: one.content or "" for one in dtd.iterentities()} if dtd else {}
    for entity in list(root.iter(etree.Entity)):
        spelled = etree.Element("entity")
        text = html.unescape(declared.get(entity.name, entity.text))
        spelled.text, spelled.tail = re.sub(r"&[\w.-]+;|<[^<>]*>", "", text), entity.tail
        entity.getparent().replace(entity, spelled)
    return root


def write(prose: Prose, root: Element, style: Style, look: Look | None = None) -> Prose:
    opened = [(Role.INLINE, look or Look())]
    raising = verbatim = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        opens = event == "start"
        if opens:
            opened.append(style(element, opened[-1][1]))
        (role, look), step = opened[-1] if opens else opened.pop(), 1 if opens else -1
        if role is Role.SKIPPED and opens:
            walk.skip_subtree()
            continue
        if role is not Role.INLINE:
            _mark(prose, role, look, opens)
            if role is Role.PREFORMATTED:
                verbatim += step
            elif role is Role.RAISED:
                raising += step
        if text := element.text if opens else len(opened) > 1 and element.tail:
            text = text.replace("\n", LINE) if verbatim else text
            prose.write(raised(text) if raising and text.strip().isdigit() else text, opened[-1][1])
    return prose


def _mark(prose: Prose, role: Role, look: Look, opens: bool) -> None:
    if role in _BLOCKS:
        prose.end_paragraph()
        if role in _MARGINS and opens:
            prose.margins.append(_MARGINS[role])
        elif role in _MARGINS:
            prose.margins.pop()
    elif role in _HEADINGS:
        prose.set_level(_HEADINGS.index(role) if opens else None)
    elif role in _ASIDES and opens:
        prose.open_aside(look if role is Role.NOTE else None)
    elif role in _ASIDES:
        prose.close_aside(is_head=role is Role.HEAD)
    elif opens and role in _OPENERS:
        prose.write(_OPENERS[role], look)
    elif role is Role.QUOTED:
        prose.write("”", look)


def roles(**names: str) -> dict[str, Role]:
    """A table of roles, from the names of the elements that play each."""
    return {name: Role[role.upper()] for role in names for name in names[role].split()}


def plain_style(role_of: Callable[[Element], Role]) -> Style:
    """For a format in which all text is seen."""
    return lambda element, look: (role_of(element), look)
