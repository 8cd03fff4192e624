"""How a Word document's runs and paragraphs look, through its styles and their ancestors."""

import re
from collections import ChainMap
from collections.abc import Mapping
from functools import cache

from lxml import etree

from .docx_tables import formats
from .markup import Element, Role, attribute, heading_role, name
from .office import TWIPS_PER_POINT, length, number, solid_colour, theme_colour, twips
from .prose import BLOCK_INDENT_POINTS, QUOTE_STYLE
from .visibility import BLACK, WHITE, Colour, Look, hex_colour

Properties = Mapping[str, Element]

_HEADING_STYLE = re.compile(r"(?i)heading ?([1-9])")
_OFF = ("0", "false", "off")
_HIGHLIGHTS = {"white": WHITE, "black": BLACK}


class Styles:
    def __init__(self, tree: Element | None) -> None:
        listed = [] if tree is None else tree.findall("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in listed}
        self._defaults = _by_name(None if tree is None else tree.find("*/{*}rPrDefault/{*}rPr"))
        self._lineage = cache(self._ancestors)
        self._inherited = cache(self._merged)
        self._cell = cache(self._formatted)
        self._runs: dict[tuple[bytes, str, Look], tuple[Role, Look]] = {}

    def paragraph(self, own: Element | None, look: Look, width: float) -> tuple[Role, Look, str]:
        """With the id of its style. `width` is the page's, in twips."""
        direct = _by_name(own)
        style = attribute(direct.get("pStyle"), "val")
        found = {**self._inherited(style, "pPr"), **direct}
        indent = found.get("ind")
        left = twips(indent, "left") or twips(indent, "start")
        if "shd" in found:
            look = look._replace(ground=shaded(found["shd"], look.ground))
        if max(abs(left), abs(twips(found.get("framePr"), "x"))) > width:
            look = look._replace(is_removed=True)
        names = [attribute(one.find("{*}name"), "val") for one in self._lineage(style)]
        if heading := _heading(names[0] if names else style, found.get("outlineLvl")):
            return heading, look, style
        if any(map(QUOTE_STYLE.fullmatch, names)):
            return Role.BLOCK_QUOTE, look, style
        is_listed = twips(indent, "hanging") or "numPr" in found
        # A style that sets in all of a document's text, or its lists, marks no quotation.
        is_styled = "ind" not in direct and (not style or "list" in style.lower())
        is_set_in = left >= BLOCK_INDENT_POINTS * TWIPS_PER_POINT and not (is_listed or is_styled)
        return Role.INDENTED if is_set_in else Role.PARAGRAPH, look, style

    def run(self, own: Element | None, paragraph: str, look: Look) -> tuple[Role, Look]:
        """Most runs have the same properties as many others."""
        key = b"" if own is None else etree.tostring(own, with_tail=False), paragraph, look
        if key not in self._runs:
            self._runs[key] = self._run(_by_name(own), paragraph, look)
        return self._runs[key]

    def cells(self, table: Element, look: Look) -> dict[Element, Look]:
        """What the table's style makes of each. Most styles colour none."""
        key = attribute(table.find("{*}tblPr/{*}tblStyle"), "val")
        lineage = self._lineage(key) if key else []
        if not any(True for style in lineage for _ in style.iter("{*}shd", "{*}color")):
            return {}
        found = {**self._inherited(key, "tblPr"), **_by_name(table.find("{*}tblPr"))}
        rows, columns = (int(number(found.get(f"tblStyle{of}BandSize"))) for of in ("Row", "Col"))
        look = look._replace(ground=shaded(found.get("shd"), look.ground))
        return {
            cell: self._cell(key, names, look) for cell, names in formats(table, (rows, columns))
        }

    def _formatted(self, key: str, names: tuple[str, ...], look: Look) -> Look:
        lineage = self._lineage(key)[::-1]
        parts = [part for style in lineage for part in style.iterfind("{*}tblStylePr")]
        ground, colour = look.ground, None
        for level in lineage + [one for n in names for one in parts if attribute(one, "type") == n]:
            for shading in level.iterfind("*/{*}shd"):
                # The table's own has been applied, as the document may override it.
                if level not in lineage or name(shading.getparent()) != "tblPr":
                    ground = shaded(shading, look.ground)
            if (ink := level.find("{*}rPr/{*}color")) is not None:
                colour = _colour(ink, "val", "themeColor")
        return look._replace(ground=ground, colour=colour)

    def _run(self, direct: Properties, paragraph: str, look: Look) -> tuple[Role, Look]:
        character = attribute(direct.get("rStyle"), "val")
        styled = [self._inherited(character, "rPr") if character else {}]
        styled.append(self._inherited(paragraph, "rPr"))
        found = {**self._defaults, **styled[1], **styled[0], **direct}
        # Of two styles that both hide, the second shows again.
        hiding = [direct] if "vanish" in direct else [*styled, self._defaults]
        is_hidden = sum(_is_on(level.get("vanish")) for level in hiding) % 2 == 1
        size = length(found.get("sz"), "val", 2) / 2 or 10
        size *= min(1, (number(found.get("w")) or 100) / 50)
        ground = shaded(found.get("shd"), look.ground)
        if attribute(found.get("highlight"), "val") not in ("", "none"):
            ground = _HIGHLIGHTS.get(attribute(found["highlight"], "val"))
        colour, fill = _colour(found.get("color"), "val", "themeColor"), found.get("textFill")
        if look.colour and not any("color" in level for level in (direct, *styled)):
            colour = look.colour  # a table's
        if fill is not None:
            colour = solid_colour(fill.find("{*}solidFill"))
        is_blank = fill is not None and fill.find("{*}noFill") is not None
        is_raised = attribute(found.get("vertAlign"), "val") == "superscript"
        look = Look(size, colour, ground, look.is_removed or is_hidden, is_blank, look.may_be_bare)
        return Role.RAISED if is_raised else Role.INLINE, look

    def _ancestors(self, key: str) -> list[Element]:
        """From the style itself. No key stands for the default style of paragraphs."""
        defaults = (
            one
            for one in self._styles.values()
            if attribute(one, "default") not in ("", *_OFF)
            and attribute(one, "type") == "paragraph"
        )
        style, lineage = self._styles.get(key) if key else next(defaults, None), []
        while style is not None and style not in lineage:
            lineage.append(style)
            style = self._styles.get(attribute(style.find("{*}basedOn"), "val"))
        return lineage

    def _merged(self, key: str, kind: str) -> Properties:
        return dict(ChainMap(*(_by_name(one.find(f"{{*}}{kind}")) for one in self._lineage(key))))


def _heading(style: str, outline: Element | None) -> Role | None:
    if style.lower() == "title":
        return Role.TITLE
    if outline is not None:  # it counts from 0, and 9 is running text
        return heading_role(int(number(outline)) + 1) if number(outline) < 9 else None
    numbered = _HEADING_STYLE.fullmatch(style)
    return heading_role(int(numbered[1])) if numbered else None


def shaded(shading: Element | None, ground: Colour | None) -> Colour | None:
    pattern = attribute(shading, "val")
    if shading is None or pattern == "nil":
        return ground
    if pattern == "solid":
        return _colour(shading, "color", "themeColor")
    if pattern not in ("", "clear"):
        return None
    is_filled = attribute(shading, "themeFill") or hex_colour(attribute(shading, "fill"))
    return _colour(shading, "fill", "themeFill") if is_filled else ground


def _colour(element: Element | None, key: str, theme_key: str) -> Colour | None:
    """Word writes out what a theme's colour comes to, but other programs may not."""
    return hex_colour(attribute(element, key)) or theme_colour(attribute(element, theme_key))


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _by_name(properties: Element | None) -> dict[str, Element]:
    return {} if properties is None else {name(one): one for one in properties}
