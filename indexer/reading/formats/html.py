"""HTML, as a browser shows it that runs no script and fetches nothing."""

import base64
import io
import re
from collections.abc import Callable
from contextlib import suppress

from lxml import etree

from ..ocr import Recognise
from ..plain import Text, decode
from . import css
from .markup import Element, Role, attribute, name, roles, write
from .pictures import Picture, decoded
from .prose import Prose
from .visibility import BLACK, Look, points

Fetch = Callable[[str], bytes | None]  # a file that lies in the same book or mail, by its address

ROLES = roles(
    # Not `head`, in which the parser leaves what it does not know to belong to the body.
    skipped="""title script style template iframe datalist annotation annotation-xml rt rp defs desc
        metadata noembed noframes xml""",
    paragraph="""address article aside body button caption center dd details dialog div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr input legend li main nav
        ol option p section summary table td text textarea th tr ul""",
    block_quote="blockquote",
    preformatted="pre xmp",
    quoted="q",
    raised="sup",
    line_break="br",
)
_TYPED_INPUTS = ("text", "search", "button", "submit")
_CONTENTS = ("toc", "landmarks", "page-list")  # what a book's reader shows as a menu
_SVG_TEXT = ("svg", "g", "text", "tspan")
_SVG_SHAPES = [
    f"{{*}}{tag}" for tag in "rect circle ellipse path polygon polyline line image use".split()
]
_UNKNOWN_AREA = 30_000  # square points, for all the pictures that give no size
_WIDEST = 450  # points, to which a page's picture shrinks


def read(content: bytes, ocr: Recognise | None) -> Text:
    return write_source(Prose(ocr), decode(content)).text()


def write_source(prose: Prose, source: str, fetch: Fetch = lambda _: None) -> Prose:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these end tags, and the parser would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", source).encode(), parser)
    for fault in parser.error_log.filter_from_fatals():
        raise ValueError(fault.message)  # the rest of the page would be missing
    return prose if root is None else write_tree(prose, root, fetch)


def write_tree(prose: Prose, root: Element, fetch: Fetch = lambda _: None) -> Prose:
    sheets = [
        (one.text or "").encode() if name(one) == "style" else fetch(one.get("href", ""))
        for one in root.iter("{*}style", "{*}link")
        if (name(one) == "style" or "stylesheet" in one.get("rel", "").lower())
        and "print" not in one.get("media", "")
    ]
    styled = css.by_element(root, (one.decode(errors="replace") for one in sheets if one))
    unsized = [_UNKNOWN_AREA]

    def style(element: Element, look: Look) -> tuple[Role, Look]:
        tag, given = name(element), styled.get(element, {})
        role = ROLES.get(tag, Role.INLINE)
        given = _presented(tag, element) | given
        if tag in _SVG_TEXT:
            given = _drawn(tag, element, given)
        if given:
            look = css.applied(given, look)
        if tag in ("html", "body"):  # which scripts hide until the page has loaded
            look = look._replace(is_removed=False, is_blank=False)
        elif tag in ("img", "image") and not look.is_removed:
            sides = [
                points(given.get(key) or element.get(key), _WIDEST) for key in ("width", "height")
            ]
            address = element.get("src") or attribute(element, "href")
            shown = picture(_data(address) or fetch(address), *sides)
            prose.picture(
                shown if shown.area or not unsized else shown._replace(area=unsized.pop())
            )
        elif tag == "input" and element.get("type", "text") in _TYPED_INPUTS:
            element.text = element.get("value")
        elif tag == "a" and any("noteref" in value for value in element.values()):
            role = Role.RAISED
        elif tag == "nav" and attribute(element, "type") in _CONTENTS:
            role = Role.SKIPPED
        return role, look

    # A style sheet that lies elsewhere may set any colours.
    return write(prose, root, style, Look(ground=None) if None in sheets else Look(colour=BLACK))


def picture(
    content: bytes | None, width: float | None = None, height: float | None = None
) -> Picture:
    if content and not (width and height):
        from PIL import Image

        with suppress(OSError, ValueError, Image.DecompressionBombError):
            across, down = Image.open(io.BytesIO(content)).size
            width = width or min(_WIDEST, points(f"{across}px") or 0)
            height = width * down / across
    return Picture((width or 0) * (height or 0), lambda: decoded(content))


def _presented(tag: str, element: Element) -> css.Declarations:
    """What its attributes say, and the browser's own style sheet."""
    given = {"color": "blue"} if tag == "a" else {}
    if element.attrib:
        keys = {
            "color": "color",
            "text": "color",
            "bgcolor": "background",
            "background": "background",
        }
        for key in keys.keys() & element.keys():
            given[keys[key]] = re.sub("^(?=[0-9a-f]{6}$)", "#", element.get(key).strip().lower())
        if element.get("hidden") not in (None, "until-found"):
            given["display"] = "none"
    return given


def _drawn(tag: str, element: Element, given: css.Declarations) -> css.Declarations:
    """In SVG, letters have the colour of their `fill`, and any shape may lie behind them."""
    given = {
        key: element.get(key).lower() for key in ("fill", "stroke") if element.get(key)
    } | given
    if "fill" in given:
        given["color"] = given["fill"]
    if tag == "svg" and any(True for _ in element.iter(*_SVG_SHAPES)):
        given["panel"] = "before"
    return given


def _data(address: str) -> bytes | None:
    with suppress(ValueError):
        return base64.b64decode(address.partition(";base64,")[2])
    return None
