"""Trees to prose. A format says what role each element plays, and the layout is the same for all.

Block quotes and footnote marks come out as plain text writes them, which is how credit is seen.
"""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from textwrap import indent
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from ..options import Unreadable
from ..plain import Text

Element: TypeAlias = etree._Element

_RAISE = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BLANKS = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_LINE = "\0"  # a line break, while blanks are being collapsed. No XML text holds it
_AROUND_LINES = re.compile(f" ?{_LINE} ?")


class Role(Enum):
    INLINE = auto()
    SKIPPED = auto()
    PARAGRAPH = auto()
    BLOCK_QUOTE = auto()
    INDENTED = auto()  # may be a block quote, which is for the rules on plain text to say
    PREFORMATTED = auto()
    ASIDE = auto()  # a text box: it follows the text, so as not to cut a sentence in two
    NOTE = auto()  # the same, with a mark left in its place
    QUOTED = auto()
    RAISED = auto()
    LINE_BREAK = auto()
    SPACE = auto()


_MARGINS = {Role.BLOCK_QUOTE: "> ", Role.INDENTED: "    "}
_BLOCKS = (Role.PARAGRAPH, Role.PREFORMATTED, *_MARGINS)
_OPENERS = {Role.QUOTED: "“", Role.LINE_BREAK: _LINE, Role.SPACE: " "}


def raised(text: str) -> str:
    return text.translate(_RAISE)


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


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


@dataclass
class _Flow:
    paragraphs: list[str] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # of the open paragraph
    margins: list[str] = field(default_factory=list)

    def end_paragraph(self) -> None:
        if self.pieces:
            text = _AROUND_LINES.sub("\n", _BLANKS.sub(" ", "".join(self.pieces))).strip()
            if text:
                self.paragraphs.append(indent(text, self.margins[-1]) if self.margins else text)
            self.pieces.clear()


def prose(root: Element, role_of: Callable[[Element], Role]) -> str:
    flows, later = [_Flow()], []
    roles: list[Role] = []
    notes = raising = verbatim = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        opens = event == "start"
        if opens:
            roles.append(role_of(element))
        role = roles[-1] if opens else roles.pop()
        flow, step = flows[-1], 1 if opens else -1
        if role in _BLOCKS:
            flow.end_paragraph()
            verbatim += step * (role is Role.PREFORMATTED)
            if role in _MARGINS and opens:
                flow.margins.append(_MARGINS[role])
            elif role in _MARGINS:
                flow.margins.pop()
        elif role in (Role.NOTE, Role.ASIDE) and opens:
            if role is Role.NOTE:
                notes += 1
                flow.pieces.append(raised(str(notes)))
            flows.append(_Flow())
        elif role in (Role.NOTE, Role.ASIDE):
            flow.end_paragraph()
            later += flows.pop().paragraphs
        elif role is Role.RAISED:
            raising += step
        elif role is Role.SKIPPED and opens:
            walk.skip_subtree()
            continue
        elif opens and role in _OPENERS:
            flow.pieces.append(_OPENERS[role])
        elif role is Role.QUOTED:
            flow.pieces.append("”")
        if text := element.text if opens else roles and element.tail:
            text = text.replace("\n", _LINE) if verbatim else text
            flows[-1].pieces.append(raised(text) if raising and text.strip().isdigit() else text)
    flows[0].end_paragraph()
    return "\n\n".join([*flows[0].paragraphs, *later])


def roles(**names: str) -> dict[str, Role]:
    """A table of roles, from the names of the elements that play each."""
    return {name: Role[role.upper()] for role in names for name in names[role].split()}


# Both formats store the names of built-in styles in English.
QUOTE_STYLE = re.compile(r"(?i)(?:intense |block ?)?quot(?:e|ations?)|block text")
BLOCK_INDENT_POINTS = 20


def unless_only_pictures(text: str, file: ZipFile) -> Text:
    if not text and any(re.search("(?:^|/)(?:media|Pictures)/.", name) for name in file.namelist()):
        raise Unreadable("holds pictures and no text. Run OCR on it first.")
    return Text(text)
