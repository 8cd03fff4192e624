"""OpenDocument text, with tracked changes accepted, and without comments."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from zipfile import ZipFile

from lxml import etree

from ..ocr import Recognise
from ..options import Unreadable
from ..plain import Text
from ..zips import package, part
from .markup import Element, Role, attribute, heading_role, name, parse_xml, roles, write
from .pictures import Picture, decoded
from .prose import BLOCK_INDENT_POINTS, QUOTE_STYLE, Prose
from .visibility import SETTINGS, WHITE, Colour, Look, are_alike, hex_colour, points

Properties = dict[str, str]

_SHAPES = "frame custom-shape rect ellipse circle polygon path caption g".split()
_SHAPE_TAGS = [f"{{*}}{tag}" for tag in _SHAPES]
_ROLES = roles(
    skipped="""tracked-changes annotation note-citation title desc binary-data ruby-text script
        table-of-content-source alphabetical-index-source bibliography-source forms""",
    paragraph="p h",
    note="note",
    aside=" ".join(_SHAPES),
    head="header footer header-left footer-left header-first footer-first",
    line_break="line-break",
    space="s tab",
)
_FAMILIES = {
    **dict.fromkeys(("p", "h"), "paragraph"),
    **dict.fromkeys(("span", "a"), "text"),
    **dict.fromkeys(_SHAPES, "graphic"),
    **{tag: tag for tag in ("table", "table-row", "table-cell", "section")},
}
_MANIFEST = "META-INF/manifest.xml"
_LARGEST_PAGE = 1600  # points


def read(content: bytes, ocr: Recognise | None) -> Text:
    file = package(content)
    if b"encryption-data" in (_member(file, _MANIFEST) or b""):
        raise Unreadable("is encrypted. Save it without a password.")
    document = parse_xml(part(file, "content.xml"))
    shared = parse_xml(_member(file, "styles.xml") or b"<none/>")
    body = document.find("{*}body/{*}text")
    if body is None:
        raise ValueError("it holds a spreadsheet, slides or a drawing")
    prose = Prose(ocr)
    with suppress(etree.XMLSyntaxError):  # which is no reason to lose the text
        properties = parse_xml(_member(file, "meta.xml") or b"<none/>")
        prose.claimed_title = properties.findtext("{*}meta/{*}title")
    _Reader(file, prose, [shared, document]).write(body)
    for heads in shared.iterfind("{*}master-styles"):
        _Reader(file, prose, [shared]).write(heads)
    return prose.text()


class _Reader:
    def __init__(self, file: ZipFile, prose: Prose, trees: list[Element]) -> None:
        self._file, self._prose = file, prose
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for tree in trees
            for style in tree.iter("{*}style", "{*}default-style")
        }
        self._properties = cache(self._inherited)
        pages = list(map(_attributes, trees[0].iter("{*}page-layout-properties")))
        sides = (points(one.get(key)) for one in pages for key in ("page-width", "page-height"))
        self._page = max(filter(None, sides), default=_LARGEST_PAGE)
        margins = [points(one.get("margin-left")) or 0 for one in pages]
        columns = (one for tree in trees for one in tree.iter("{*}columns"))
        is_plain = all(attribute(one, "column-count") in ("0", "1") for one in columns)
        # The furthest from the page's left edge that a paragraph may start.
        self._margin = max(margins, default=self._page) if is_plain else self._page
        papers = {_ground(one, WHITE) for one in pages} or {WHITE}
        self._paper = papers.pop() if len(papers) == 1 else None
        self._has_backdrop = False  # whether a drawing lies behind the text of this page

    def write(self, root: Element) -> None:
        write(self._prose, root, self._style, Look(ground=self._paper))

    def _style(self, element: Element, look: Look) -> tuple[Role, Look]:
        tag = name(element)
        role = _ROLES.get(tag, Role.INLINE)
        if role in (Role.NOTE, Role.ASIDE):
            look = Look(ground=look.ground, is_removed=look.is_removed)
        if attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true":
            look = look._replace(is_removed=True)
        if tag == "soft-page-break":
            self._has_backdrop = False
        elif tag in ("image", "object") and not look.is_removed:
            self._embed(element)
        if tag not in _FAMILIES:
            return role, look
        family = _FAMILIES[tag]
        found = self._properties(family, attribute(element, "style-name"))
        if family == "paragraph":
            role = _paragraph(found)
            if "Title" in found["names"] and "Subtitle" not in found["names"]:
                role = Role.TITLE
            elif tag == "h":
                level = attribute(element, "outline-level")
                role = heading_role(int(level) if level.isdecimal() else 1)
            if any(
                attribute(one, "is-hidden") == "true"
                for one in element.findall("{*}hidden-paragraph")
            ):
                look = look._replace(is_removed=True)
            if found["paragraph"].get("break-before") == "page" and _follows_text(element):
                self._has_backdrop = False
            self._has_backdrop |= any(map(self._is_behind, element.iter(*_SHAPE_TAGS)))
            if self._has_backdrop and look.ground == self._paper:
                look = look.over_a_drawing()
        elif family == "text" and re.match("super|[1-9]", found["text"].get("text-position", "")):
            role = Role.RAISED
        elif family == "graphic":
            self._has_backdrop |= self._is_behind(element)
            if self._is_left_of_the_page(element, found["graphic"]):
                look = look._replace(is_removed=True)
            elif self._is_blank_cover(element, found["graphic"]):
                width, height = (points(attribute(element, key)) for key in ("width", "height"))
                self._prose.hidden.cover((width or 0) * (height or 0))
        places = [found["paragraph"].get("margin-left"), *(attribute(element, key) for key in "xy")]
        if any(abs(points(place) or 0) > self._page for place in places):
            look = look._replace(is_removed=True)
        look = look._replace(ground=_ground(found["graphic"] | found[family], look.ground))
        return role, _lettered(found["text"], look) if family in ("paragraph", "text") else look

    def _is_behind(self, shape: Element) -> bool:
        found = self._properties("graphic", attribute(shape, "style-name"))
        return found["graphic"].get("run-through") == "background"

    def _is_blank_cover(self, shape: Element, graphic: Properties) -> bool:
        """The text does not flow around it, and it looks like the bare page."""
        is_in_front = graphic.get("wrap") == "run-through" and not self._is_behind(shape)
        is_empty = shape.find("{*}image") is None and not "".join(shape.itertext()).strip()
        return is_in_front and is_empty and are_alike(_ground(graphic, None), self._paper)

    def _is_left_of_the_page(self, shape: Element, graphic: Properties) -> bool:
        left, width = (points(attribute(shape, key)) for key in ("x", "width"))
        if left is None or width is None or graphic.get("horizontal-pos") != "from-left":
            return False
        reach = {"page": 0, "page-content": self._margin, "paragraph": self._margin}
        is_nested = any(True for _ in shape.iterancestors("{*}table-cell", *_SHAPE_TAGS))
        origin = "" if is_nested else graphic.get("horizontal-rel", "")
        return left + width < -reach.get(origin, self._page)

    def _embed(self, element: Element) -> None:
        address, frame = attribute(element, "href").removeprefix("./"), element.getparent()
        if name(element) == "object":  # a chart or a formula
            if inner := _member(self._file, f"{address.rstrip('/')}/content.xml"):
                element.extend(parse_xml(inner).iterfind(".//{*}title/{*}p"))
        elif element.getprevious() is None:  # the others stand in for it
            width, height = (points(attribute(frame, key)) or 0 for key in ("width", "height"))
            content = _member(self._file, address)
            self._prose.picture(Picture(width * height, lambda: decoded(content)))

    def _inherited(self, family: str, key: str) -> dict[str, Properties]:
        """By kind of properties. The names of the style and its ancestors are under `names`."""
        keys = []
        while key and key not in keys:
            keys.append(key)
            key = attribute(self._styles.get((family, key)), "parent-style-name")
        found: dict[str, Properties] = {kind: {} for kind in {*_FAMILIES.values()}}
        for one in ["", *reversed(keys)] if family == "paragraph" else reversed(keys):
            for properties in self._styles.get((family, one), ()):
                own = found.setdefault(name(properties).removesuffix("-properties"), {})
                given = _attributes(properties)
                if "color" in given:
                    given = {"use-window-font-color": "false", "opacity": "100%"} | given
                if given.get("use-window-font-color") == "true":  # LibreOffice writes 0% with it
                    given["opacity"] = "100%"
                own |= given | ({"fill": "bitmap"} if _has_picture(properties) else {})
        return found | {"names": dict.fromkeys(keys, "")}


def _follows_text(paragraph: Element) -> bool:
    """What is anchored to a page stands before the first paragraph, and outlasts its break."""
    return any(True for _ in paragraph.itersiblings("{*}p", "{*}h", preceding=True))


def _paragraph(found: dict[str, Properties]) -> Role:
    if any(QUOTE_STYLE.fullmatch(key.replace("_20_", " ")) for key in found["names"]):
        return Role.BLOCK_QUOTE
    block = found["paragraph"]
    is_set_in = (points(block.get("margin-left")) or 0) >= BLOCK_INDENT_POINTS
    is_listed = block.get("text-indent", "")[:1] == "-" or any("List" in n for n in found["names"])
    return Role.INDENTED if is_set_in and not is_listed else Role.PARAGRAPH


def _lettered(letters: Properties, look: Look) -> Look:
    size = points(letters.get("font-size"), look.size) or look.size
    size *= min(1, points(letters.get("text-scale"), 2) or 1)
    colour = hex_colour(letters.get("color")) or look.colour
    opacity = points(letters.get("opacity"), 1)
    return Look(
        size,
        None if letters.get("use-window-font-color") == "true" else colour,
        _ground(letters, look.ground),
        {"none": True, "true": False}.get(letters.get("display", ""), look.is_removed),
        look.is_blank if opacity is None else opacity < SETTINGS.faintest,
        look.may_be_bare,
    )


def _ground(properties: Properties, around: Colour | None) -> Colour | None:
    fill = properties.get("fill", "none")
    if fill != "none":
        return hex_colour(properties.get("fill-color")) if fill == "solid" else None
    return hex_colour(properties.get("background-color")) or around


def _has_picture(properties: Iterable[Element]) -> bool:
    return any(name(one) == "background-image" and attribute(one, "href") for one in properties)


def _attributes(element: Element) -> Properties:
    return {key.rpartition("}")[2]: value for key, value in element.items()}


def _member(file: ZipFile, path: str) -> bytes | None:
    return part(file, path) if path in file.NameToInfo else None
