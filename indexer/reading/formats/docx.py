"""Word documents, with tracked changes accepted, and without comments."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

from lxml import etree

from ..ocr import Recognise
from ..plain import Text
from ..zips import package
from .covers import lines_under, shows_through
from .docx_styles import Styles, shaded
from .embedded import embed
from .markup import Element, Role, attribute, name, roles, write
from .office import EMU_PER_POINT, TWIPS_PER_POINT, Part, emus, number, solid_colour, twips
from .prose import SYMBOL_FONT, Prose
from .visibility import WHITE, Colour, Look, are_alike, hex_colour

_ROLES = roles(
    # A text box is stored twice, the second time as the fallback for older programs. Field codes,
    # and the positions of drawings, are stored as text.
    skipped="""del moveFrom Fallback pPr rPr rt tblPr tcPr sdtPr sectPr fldChar instrText binData
        positionH positionV sizeRelH sizeRelV""",
    line_break="br cr",
    space="tab ptab",
    head="hdr ftr",
)
_CHARACTERS = {"noBreakHyphen": "‑", "softHyphen": "\xad"}
_LARGEST_PAGE, _USUAL_GAP = 31_680, 480  # twips
_MAKES_ROOM = """.//*[local-name() = 'inline' or local-name() = 'sectPr'
    or local-name() = 'pageBreakBefore' or (local-name() = 'br' and @*[. = 'page'])]"""


def read(content: bytes, ocr: Recognise | None) -> Text:
    whole = Part(package(content))
    mains = whole.related("officeDocument", "word/document.xml")
    document = mains[0].tree() if mains else None
    if document is None or name(document) != "document":
        raise ValueError("it holds no document")
    _join_dropped_capitals(document)
    reader = _Reader(mains[0], document, Prose(ocr))
    reader.write(mains[0], document)
    for head in mains[0].related("header") + mains[0].related("footer"):
        reader.write(head, head.tree())
    for properties in whole.related("core-properties", "docProps/core.xml"):
        with suppress(etree.XMLSyntaxError):  # which is no reason to lose the text
            reader.prose.claimed_title = properties.tree().findtext("{*}title")
    return reader.prose.text()


class _Reader:
    def __init__(self, main: Part, document: Element, prose: Prose) -> None:
        self.prose, self._main, self._parts = prose, main, list[Part]()
        styles = main.related("styles", "word/styles.xml")
        self._styles = Styles(styles[0].tree() if styles else None)
        sizes = [max(twips(one, "w"), twips(one, "h")) for one in document.iter("{*}pgSz")]
        self._page = max(sizes, default=0) or _LARGEST_PAGE
        self._paper = hex_colour(attribute(document.find("{*}background"), "color")) or WHITE
        self._notes = cache(self._notes_of)
        self._paragraph_styles: dict[Element, str] = {}
        self._cells: dict[Element, Look] = {}
        self._has_backdrop = False  # whether a drawing lies behind the text of this page

    def write(self, part: Part, root: Element, look: Look | None = None) -> None:
        self._parts.append(part)
        write(self.prose, root, self._style, look or Look(ground=self._paper))
        self._parts.pop()

    def _style(self, element: Element, look: Look) -> tuple[Role, Look]:
        tag = name(element)
        element.tail = None
        if tag == "t":
            return Role.INLINE, look
        element.text = _CHARACTERS.get(tag)
        if tag == "r":
            paragraph = self._paragraph_styles.get(next(element.iterancestors("{*}p"), None), "")
            if self._has_backdrop and look.ground == self._paper:
                look = look.over_a_drawing()
            own = element[0] if len(element) and name(element[0]) == "rPr" else None
            return self._styles.run(own, paragraph, look)
        if tag == "p":
            own = element[0] if len(element) and name(element[0]) == "pPr" else None
            role, look, self._paragraph_styles[element] = self._styles.paragraph(
                own, look, self._page
            )
            return role, look
        if tag == "lastRenderedPageBreak" or (tag == "br" and attribute(element, "type") == "page"):
            self._has_backdrop = False
        return (_ROLES[tag], look) if tag in _ROLES else self._other(tag, element, look)

    def _other(self, tag: str, element: Element, look: Look) -> tuple[Role, Look]:
        part = self._parts[-1]
        if tag == "tbl":
            self._cells |= self._styles.cells(element, look)
            ground = shaded(element.find("{*}tblPr/{*}shd"), look.ground)
            look = look._replace(ground=ground, colour=None)
        elif tag == "tc":
            look = self._cells.pop(element, look)
            look = look._replace(ground=shaded(element.find("{*}tcPr/{*}shd"), look.ground))
        elif tag == "anchor":
            offsets = (abs(float(one.text or 0)) for one in element.iterfind("*/{*}posOffset"))
            is_off = max(offsets, default=0) / EMU_PER_POINT > self._page / TWIPS_PER_POINT
            is_off = is_off or self._is_left_of_the_page(element)
            look = look._replace(is_removed=look.is_removed or is_off)
            if element.get("behindDoc") in ("1", "true"):
                self._has_backdrop = True
            elif not is_off and _is_blank_cover(element, self._paper):
                size = element.find("{*}extent")
                self.prose.hidden.cover(emus(size, "cx") * emus(size, "cy") / EMU_PER_POINT**2)
            elif not look.is_removed and (under := _text_under(element, part)):
                self.prose.hidden.doubt(under)
        elif tag == "txbxContent":
            return Role.ASIDE, look._replace(ground=_box_ground(element, look.ground), colour=None)
        elif tag in ("footnoteReference", "endnoteReference"):
            holder, notes = self._notes(tag.removesuffix("Reference"))
            self.prose.open_aside(look)
            if (note := notes.pop(attribute(element, "id"), None)) is not None:
                self.write(holder, note)
            self.prose.close_aside()
        elif tag in ("blip", "imagedata") and not look.is_removed:
            self.prose.picture(part.picture(element))
        elif tag in ("chart", "relIds"):
            element.extend(part.drawn_paragraphs(element))
            return Role.ASIDE, look._replace(ground=None, colour=None)
        elif tag == "textpath":
            element.text = element.get("string")
            return Role.ASIDE, look
        elif tag == "sym":
            element.text = _symbol(element)
        elif tag == "altChunk":
            if not (chunk := part.linked(attribute(element, "id"))):
                raise ValueError("it lacks an embedded file")
            embed(self.prose, chunk.path, chunk.content())
        return Role.INLINE, look

    def _is_left_of_the_page(self, anchor: Element) -> bool:
        offset = anchor.find("{*}positionH/{*}posOffset")
        if offset is None:
            return False
        right = float(offset.text or 0) + emus(anchor.find("{*}extent"), "cx")
        if right >= 0:
            return False
        # The furthest from the page's edge that the offset may count from.
        origin, reach = offset.getparent().get("relativeFrom"), self._page
        root = anchor.getroottree()
        is_plain = all(number(one, "num") <= 1 for one in root.iter("{*}cols"))
        if origin == "page":
            reach = 0
        elif origin == "margin" or (origin == "column" and is_plain):
            reach = max((twips(one, "left") for one in root.iter("{*}pgMar")), default=reach)
        if any(True for _ in anchor.iterancestors("{*}tc")):
            reach = self._page
        return right / EMU_PER_POINT < -reach / TWIPS_PER_POINT

    def _notes_of(self, kind: str) -> tuple[Part, dict[str, Element]]:
        for holder in self._main.related(f"{kind}s", f"word/{kind}s.xml"):
            return holder, {attribute(note, "id"): note for note in holder.tree()}
        return self._main, {}


def _join_dropped_capitals(document: Element) -> None:
    """Each is a paragraph of its own, and belongs to the next one's first word."""
    for frame in list(document.iter("{*}framePr")):
        capital = frame.getparent().getparent()
        following = next(capital.itersiblings("{*}p"), None)
        if attribute(frame, "dropCap") in ("drop", "margin") and following is not None:
            at = len(following.findall("{*}pPr"))
            following[at:at] = capital.findall("{*}r")


def _is_blank_cover(anchor: Element, paper: Colour) -> bool:
    """The text does not flow around it, and it looks like the bare page."""
    shape = anchor.find("*/*/{*}wsp")
    if shape is None or anchor.find("{*}wrapNone") is None or shape.find(".//{*}t") is not None:
        return False
    return are_alike(solid_colour(shape.find("{*}spPr/{*}solidFill")), paper)


def _text_under(anchor: Element, part: Part) -> str:
    """What a picture or a filled shape covers, if the text does not flow around it."""
    offset = anchor.find("{*}positionV[@relativeFrom='paragraph']/{*}posOffset")
    if offset is None or anchor.find("{*}wrapNone") is None:
        return ""
    picture = anchor.find("*/*/{*}pic/{*}blipFill/{*}blip")
    fill = anchor.find("*/*/{*}wsp/{*}spPr/{*}solidFill")
    paint = fill if picture is None else picture
    if paint is None or any(True for _ in paint.iter("{*}alpha", "{*}alphaModFix")):
        return ""
    width, height = (emus(anchor.find("{*}extent"), side) / EMU_PER_POINT for side in ("cx", "cy"))
    top = float(offset.text or 0) / EMU_PER_POINT
    under = "".join(lines_under(_lines_from(anchor), top, width, height)).strip()
    if under and picture is not None:
        file = part.linked(attribute(picture, "embed"))
        under = "" if shows_through(file.content() if file else None) else under
    return under


def _lines_from(anchor: Element) -> Iterator[str]:
    """Those of its paragraph and the next ones, up to whatever makes room of an unknown height."""
    for first in anchor.xpath("ancestor::*[local-name() = 'p'][1]"):
        for paragraph in chain([first], first.itersiblings("{*}p", "{*}tbl", "{*}sdt")):
            spacing = paragraph.find("{*}pPr/{*}spacing")
            gap = max(twips(spacing, "before"), twips(spacing, "after"))
            if name(paragraph) != "p" or gap > _USUAL_GAP or paragraph.xpath(_MAKES_ROOM):
                return
            pieces = (one for one in paragraph.iterfind("{*}r/*") if name(one) in ("t", "br"))
            yield from "".join(one.text or "\n" for one in pieces).split("\n")


def _box_ground(box: Element, around: Colour | None) -> Colour | None:
    shape = box.getparent().getparent()
    if name(shape) != "wsp":  # the older markup, in which a shape is white unless it says otherwise
        is_plain = shape.find("{*}fill") is None and shape.get("filled", "t")[:1] == "t"
        return hex_colour(shape.get("fillcolor", "#ffffff")[:7]) if is_plain else None
    if shape.find("{*}spPr/{*}noFill") is None:
        return solid_colour(shape.find("{*}spPr/{*}solidFill"))
    paragraph = next(box.iterancestors("{*}p"))
    is_alone = len(list(paragraph.iter("{*}wsp", "{*}pic"))) == 1
    return around if is_alone else None


def _symbol(element: Element) -> str:
    point = int(attribute(element, "char") or "20", 16)
    if attribute(element, "font") == "Symbol":
        letter = chr(point & 0xFF).translate(SYMBOL_FONT)
        return letter if letter.isalnum() else " "
    return " " if point >= 0xE000 or "dings" in attribute(element, "font") else chr(point)
