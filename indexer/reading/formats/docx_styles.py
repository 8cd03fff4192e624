"""How a Word document's runs and paragraphs look, through its styles and their ancestors."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cache

from lxml import etree

from .markup import Element, Role, attribute, name
from .office import number, solid_colour, theme_colour
from .prose import BLOCK_INDENT_POINTS, QUOTE_STYLE
from .visibility import BLACK, WHITE, Colour, Look, hex_colour

Properties = Mapping[str, Element]

TWIPS_PER_POINT = 20
_OFF = ("0", "false", "off")
_HIGHLIGHTS = {"white": WHITE, "black": BLACK}


class Styles:
    def __init__(self, tree: Element | None) -> None:
        listed = [] if tree is None else tree.findall("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in listed}
        self._defaults = _by_name(None if tree is None else tree.find("*/{*}rPrDefault/{*}rPr"))
        self._lineage = cache(self._ancestors)
        self._inherited = cache(self._merged)
        self._runs: dict[tuple[bytes, str, Look], tuple[Role, Look]] = {}

    def paragraph(self, own: Element | None, look: Look, width: float) -> tuple[Role, Look, str]:
        """With the id of its style. `width` is the page's, in twips."""
        direct = _by_name(own)
        style = attribute(direct.get("pStyle"), "val")
        found = {**self._inherited(style, "pPr"), **direct}
        indent = found.get("ind")
        left = number(indent, "left") or number(indent, "start")
        if "shd" in found:
            look = look._replace(ground=shaded(found["shd"], look.ground))
        if max(abs(left), abs(number(found.get("framePr"), "x"))) > width:
            look = look._replace(is_removed=True)
        names = (attribute(one.find("{*}name"), "val") for one in self._lineage(style))
        if any(map(QUOTE_STYLE.fullmatch, names)):
            return Role.BLOCK_QUOTE, look, style
        is_listed = number(indent, "hanging") or "numPr" in found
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

    def shades_cells(self, table: Element | None) -> bool:
        """Which of them depends on their place, so their ground is then unknown."""
        lineage = self._lineage(attribute(table, "val")) if table is not None else []
        return any(shaded(one, WHITE) != WHITE for style in lineage for one in style.iter("{*}shd"))

    def _run(self, direct: Properties, paragraph: str, look: Look) -> tuple[Role, Look]:
        character = attribute(direct.get("rStyle"), "val")
        styled = [self._inherited(character, "rPr") if character else {}]
        styled.append(self._inherited(paragraph, "rPr"))
        found = {**self._defaults, **styled[1], **styled[0], **direct}
        # Of two styles that both hide, the second shows again.
        hiding = [direct] if "vanish" in direct else [*styled, self._defaults]
        is_hidden = sum(_is_on(level.get("vanish")) for level in hiding) % 2 == 1
        size = (number(found.get("sz")) / 2 or 10) * min(1, (number(found.get("w")) or 100) / 50)
        ground = shaded(found.get("shd"), look.ground)
        if attribute(found.get("highlight"), "val") not in ("", "none"):
            ground = _HIGHLIGHTS.get(attribute(found["highlight"], "val"))
        colour, fill = _colour(found.get("color"), "val", "themeColor"), found.get("textFill")
        if fill is not None:
            colour = solid_colour(fill.find("{*}solidFill"))
        is_blank = fill is not None and fill.find("{*}noFill") is not None
        is_raised = attribute(found.get("vertAlign"), "val") == "superscript"
        look = Look(size, colour, ground, look.is_removed or is_hidden, is_blank)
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
