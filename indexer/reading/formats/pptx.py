"""PowerPoint: each slide is a page, with its speaker's notes."""

from itertools import islice, pairwise
from math import inf

from ..ocr import Recognise
from ..plain import Text
from ..zips import package
from .markup import Element, Role, attribute, name, roles, write
from .office import Part, emus, length, number, solid_colour
from .prose import Prose
from .visibility import WHITE, Look

_ROLES = roles(skipped="Fallback timing extLst tblPr bg", paragraph="p", line_break="br")
_RUNNING = ("sldNum", "dt", "ftr", "hdr")
_PAINTS = ("{*}blip", "{*}gradFill", "{*}pattFill", "{*}fillRef", "{*}graphicFrame", "{*}highlight")
_FILLS = ("spPr/{*}solidFill", "grpSpPr/{*}solidFill", "bgPr/{*}solidFill", "bgRef")
_MOST_COVERS = 100  # shapes that are held against one text

Box = tuple[float, float, float, float]  # left, top, right and bottom
_EVERYWHERE = (-inf, -inf, inf, inf)


def read(content: bytes, ocr: Recognise | None) -> Text:
    (main,) = Part(package(content)).related("officeDocument", "ppt/presentation.xml")
    show, prose = main.tree(), Prose(ocr)
    size = [emus(show.find("{*}sldSz"), side) for side in ("cx", "cy")]
    for listed in show.iterfind("{*}sldIdLst/{*}sldId"):
        link = next(value for key, value in listed.items() if key.endswith("}id"))
        if not (slide := main.linked(link)):
            raise ValueError("it lacks a slide")
        _write(prose, slide, size, _painted(slide))
        for notes in slide.related("notesSlide"):
            _write(prose, notes, [0, 0], [_EVERYWHERE])
        prose.end_page()
    return prose.text()


def _write(prose: Prose, slide: Part, size: list[float], painted: list[Box]) -> None:
    def style(element: Element, look: Look) -> tuple[Role, Look]:
        tag = name(element)
        element.text, element.tail = element.text if tag == "t" else None, None
        if tag in ("sp", "pic", "grpSp", "graphicFrame"):
            if attribute(element.find("*/{*}nvPr/{*}ph"), "type") in _RUNNING:
                return Role.HEAD, look
            is_hidden = attribute(element.find("*/{*}cNvPr"), "hidden") in ("1", "true")
            if is_hidden or (name(element.getparent()) == "spTree" and _is_off(element, size)):
                look = look._replace(is_removed=True)
            if name(element.getparent()) == "spTree":
                is_clear = not any(_meet(_box(element), other) for other in painted)
                look = look._replace(
                    ground=WHITE if is_clear else None, is_covered=_is_covered(element)
                )
        elif tag == "r":
            own = element.find("{*}rPr")
            colour = None if own is None else solid_colour(own.find("{*}solidFill"))
            look = look._replace(size=length(own, "sz", 100) / 100 or look.size, colour=colour)
        elif tag == "blip" and not look.is_removed:
            prose.picture(slide.picture(element))
        elif tag in ("chart", "relIds"):
            element.extend(slide.drawn_paragraphs(element))
        return _ROLES.get(tag, Role.INLINE), look

    write(prose, slide.tree(), style, Look(ground=None if painted else WHITE))


def _is_off(shape: Element, size: list[float]) -> bool:
    corner, extent = (shape.find(f"*/{{*}}xfrm/{{*}}{tag}") for tag in ("off", "ext"))
    return any(
        side and not -emus(extent, f"c{axis}") <= emus(corner, axis) < side
        for axis, side in zip("xy", size, strict=True)
    )


def _box(shape: Element) -> Box:
    """Everywhere, if it is turned or takes its place from the layout."""
    place = next((one for path in ("{*}xfrm", "*/{*}xfrm") for one in shape.iterfind(path)), None)
    if place is None or number(place, "rot") or (extent := place.find("{*}ext")) is None:
        return _EVERYWHERE
    left, top = (emus(place.find("{*}off"), axis) for axis in "xy")
    return left, top, left + emus(extent, "cx"), top + emus(extent, "cy")


def _is_covered(shape: Element) -> bool:
    """Wholly, by a later picture or filled shape."""
    if shape.find(".//{*}t") is None:
        return False
    left, top, right, bottom = _box(shape)
    for later in islice(shape.itersiblings("{*}sp", "{*}pic"), _MOST_COVERS):
        is_filled = name(later) == "pic" or later.find("{*}spPr/{*}solidFill") is not None
        if is_filled and later.find("{*}spPr/{*}solidFill/*/{*}alpha") is None:
            box = _box(later)
            is_around = box[0] <= left and box[1] <= top and right <= box[2] and bottom <= box[3]
            if is_around and box != _EVERYWHERE:
                return True
    return False


def _meet(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _painted(slide: Part) -> list[Box]:
    """Where the slide, its layout or its master may be other than white."""
    layouts = slide.related("slideLayout")
    masters = [master for layout in layouts for master in layout.related("slideMaster")]
    themes = [theme.tree() for master in masters for theme in master.related("theme")]
    lights = [one for theme in themes for one in theme.iterfind(".//{*}lt1/*")]
    if any(one.get("val") not in ("window", "FFFFFF", "ffffff") for one in lights):
        return [_EVERYWHERE]
    boxes = []
    for tree in (part.tree() for part in (slide, *layouts, *masters)):
        if any(one.get("bg1") != "lt1" for one in tree.iter("{*}clrMap", "{*}overrideClrMapping")):
            return [_EVERYWHERE]
        fills = (one for path in _FILLS for one in tree.iterfind(f".//{{*}}{path}"))
        for paint in (*tree.iter(*_PAINTS), *(one for one in fills if solid_colour(one) != WHITE)):
            holders = (paint, *paint.iterancestors())
            shape = next((a for a, b in pairwise(holders) if name(b) == "spTree"), None)
            # A placeholder hands its fill on to shapes that may stand anywhere.
            is_placed = shape is not None and shape.find("{*}nvSpPr/*/{*}ph") is None
            boxes.append(_box(shape) if is_placed else _EVERYWHERE)
    return boxes
