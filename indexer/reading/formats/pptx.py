"""PowerPoint: each slide is a page, with its speaker's notes."""

from ..ocr import Recognise
from ..plain import Text
from ..zips import package
from .markup import Element, Role, attribute, name, roles, write
from .office import Part, number, solid_colour
from .prose import Prose
from .visibility import WHITE, Colour, Look

_ROLES = roles(skipped="Fallback timing extLst tblPr bg", paragraph="p", line_break="br")
_RUNNING = ("sldNum", "dt", "ftr", "hdr")


def read(content: bytes, ocr: Recognise | None) -> Text:
    (main,) = Part(package(content)).related("officeDocument", "ppt/presentation.xml")
    show, prose = main.tree(), Prose(ocr)
    size = [number(show.find("{*}sldSz"), side) for side in ("cx", "cy")]
    for listed in show.iterfind("{*}sldIdLst/{*}sldId"):
        link = next(value for key, value in listed.items() if key.endswith("}id"))
        if not (slide := main.linked(link)):
            raise ValueError("it lacks a slide")
        _write(prose, slide, size, Look(ground=_ground(slide)))
        for notes in slide.related("notesSlide"):
            _write(prose, notes, [0, 0], Look(ground=None))
        prose.end_page()
    return prose.text()


def _write(prose: Prose, slide: Part, size: list[float], look: Look) -> None:
    def style(element: Element, look: Look) -> tuple[Role, Look]:
        tag = name(element)
        element.text, element.tail = element.text if tag == "t" else None, None
        if tag in ("sp", "pic", "grpSp", "graphicFrame"):
            if attribute(element.find("*/{*}nvPr/{*}ph"), "type") in _RUNNING:
                return Role.HEAD, look
            is_hidden = attribute(element.find("*/{*}cNvPr"), "hidden") in ("1", "true")
            if is_hidden or (name(element.getparent()) == "spTree" and _is_off(element, size)):
                look = look._replace(is_removed=True)
        elif tag == "r":
            own = element.find("{*}rPr")
            colour = None if own is None else solid_colour(own.find("{*}solidFill"))
            look = look._replace(size=number(own, "sz") / 100 or look.size, colour=colour)
        elif tag == "blip" and not look.is_removed:
            prose.picture(slide.picture(element))
        elif tag in ("chart", "relIds"):
            element.extend(slide.drawn_paragraphs(element))
        return _ROLES.get(tag, Role.INLINE), look

    write(prose, slide.tree(), style, look)


def _is_off(shape: Element, size: list[float]) -> bool:
    corner, extent = (shape.find(f"*/{{*}}xfrm/{{*}}{tag}") for tag in ("off", "ext"))
    return any(
        side and not -number(extent, f"c{axis}") <= number(corner, axis) < side
        for axis, side in zip("xy", size, strict=True)
    )


def _ground(slide: Part) -> Colour | None:
    """White, if neither the slide nor its layout and master paint anything. Else unknown."""
    layouts = slide.related("slideLayout")
    masters = [master for layout in layouts for master in layout.related("slideMaster")]
    for tree in (part.tree() for part in (slide, *layouts, *masters)):
        paints = ("{*}blip", "{*}gradFill", "{*}fillRef", "{*}graphicFrame", "{*}highlight")
        fills = [
            one
            for path in ("spPr/{*}solidFill", "bgPr/{*}solidFill", "bgRef")
            for one in tree.iterfind(f".//{{*}}{path}")
        ]
        is_dark = any(
            one.get("bg1") != "lt1" for one in tree.iter("{*}clrMap", "{*}overrideClrMapping")
        )
        if (
            is_dark
            or any(True for _ in tree.iter(*paints))
            or any(solid_colour(one) != WHITE for one in fills)
        ):
            return None
    themes = [theme.tree() for master in masters for theme in master.related("theme")]
    lights = [one for theme in themes for one in theme.iterfind(".//{*}lt1/*")]
    return (
        WHITE if all(one.get("val") in ("window", "FFFFFF", "ffffff") for one in lights) else None
    )
