"""HTML, as a browser shows it that runs no script and fetches nothing."""

import base64
import io
import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cache

from lxml import etree

from ....core.imprint import Imprint, doi_url
from ....core.links import web_link
from ..ocr import Recognise
from ..plain import Text, decode
from . import css, hocr
from .covers import lines_under, shows_through
from .markup import Element, Role, attribute, name, roles, text_of, write
from .pictures import Picture, decoded
from .prose import Prose
from .titles import plausible
from .visibility import BLACK, Look, points

Fetch = Callable[[str], bytes | None]  # a file that lies in the same book or mail, by its address

ROLES = roles(
    # Not `head`, in which the parser leaves what it does not know to belong to the body.
    skipped="""title script style template iframe datalist annotation annotation-xml rt rp defs desc
        metadata noembed noframes xml""",
    paragraph="""address article aside body button caption center dd details dialog div dl dt
        fieldset figcaption figure footer form header hr input legend li main nav
        ol option p section summary table td text textarea th tr ul""",
    block_quote="blockquote",
    preformatted="pre xmp",
    quoted="q",
    raised="sup",
    line_break="br",
    **{f"h{level}": f"h{level}" for level in range(1, 7)},
)
_TYPED_INPUTS = ("text", "search", "button", "submit")
_CONTENTS = ("toc", "landmarks", "page-list")  # what a book's reader shows as a menu
_SVG_TEXT = ("svg", "g", "text", "tspan")
_SVG_SHAPES = [
    f"{{*}}{tag}" for tag in "rect circle ellipse path polygon polyline line image use".split()
]
_UNKNOWN_AREA = 30_000  # square points, for all the pictures that give no size
# The names of a page's `meta` elements, the best first.
_TITLES = ("citation_title", "dc.title", "og:title")
_URLS = ("canonical", "og:url")
_DATES = ("citation_publication_date", "citation_date", "article:published_time", "dc.date", "date")
_OFFICE = re.compile(r"(?i)\bword\b|office")
_WIDEST = 450  # points, to which a page's picture shrinks


def read(content: bytes, ocr: Recognise | None) -> Text:
    root = _parsed(decode(content))
    return Text("") if root is None else read_page(root, ocr)


def read_page(root: Element, ocr: Recognise | None) -> Text:
    told = {
        (one.get("name") or one.get("property") or one.get("rel") or "").lower(): value.strip()
        for one in root.iter("{*}meta", "{*}link")
        if (value := one.get("content") or one.get("href"))
    }
    title, url, date = (
        next(filter(None, map(told.get, names)), None) for names in (_TITLES, _URLS, _DATES)
    )
    prose = Prose(ocr)
    prose.claimed_title = text_of(root.find("{*}head/{*}title"))
    url = doi_url(told.get("citation_doi")) or web_link(url)
    prose.imprint = Imprint(plausible(title), url, date)
    pages = root.xpath("//*[contains(@class, 'ocr_page')]")
    if pages := list(filter(hocr.is_page, pages)):
        hocr.set_as_scanned(root)
    write_tree(prose, root, page_starts=set(pages[1:]))
    if pages:
        prose.end_page()
    text = prose.text()
    # A page need not repeat its title, but a word processor's may have its template's.
    claimed = None if _OFFICE.search(told.get("generator", "")) else plausible(prose.claimed_title)
    found = text.imprint.title
    # A heading that is part of it is the title without the name of the site.
    if prose.imprint.title or not claimed or (found and found in claimed):
        return text
    return text._replace(imprint=text.imprint._replace(title=claimed))


def write_source(prose: Prose, source: str, fetch: Fetch = lambda _: None) -> Prose:
    root = _parsed(source)
    return prose if root is None else write_tree(prose, root, fetch)


def _parsed(source: str) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these end tags, and the parser would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", source).encode(), parser)
    for fault in parser.error_log.filter_from_fatals():
        raise ValueError(fault.message)  # the rest of the page would be missing
    return root


def write_tree(
    prose: Prose, root: Element, fetch: Fetch = lambda _: None, page_starts: Container[Element] = ()
) -> Prose:
    sheets = [
        (one.text or "").encode() if name(one) == "style" else fetch(one.get("href", ""))
        for one in root.iter("{*}style", "{*}link")
        if (name(one) == "style" or "stylesheet" in one.get("rel", "").lower())
        and "print" not in one.get("media", "")
    ]
    styled = css.by_element(root, (one.decode(errors="replace") for one in sheets if one))
    unsized, has_pictures = [_UNKNOWN_AREA], cache(_has_pictures)

    def style(element: Element, look: Look) -> tuple[Role, Look]:
        tag, given = name(element), styled.get(element, {})
        role = ROLES.get(tag, Role.INLINE)
        if element in page_starts:
            prose.end_page()
        given = _presented(tag, element) | given
        if tag in _SVG_TEXT:
            given = _drawn(tag, element, given)
        if given.get("position") in ("absolute", "fixed") and has_pictures(element.getparent()):
            given = {"panel": "picture"} | given  # as behind a caption
        if given:
            look = css.applied(given, look)
            is_empty = not (len(element) or (element.text or "").strip())
            if is_empty and not (look.is_removed or look.is_blank):
                prose.hidden.cover(area := 0 if tag == "img" else css.covered_area(given))
                if not area and (under := _text_under(element, given, styled, fetch)):
                    prose.hidden.doubt(under)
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
    page = Look(ground=None, may_be_bare=True) if None in sheets else Look(colour=BLACK)
    return write(prose, root, style, page)


def _has_pictures(holder: Element | None) -> bool:
    return holder is not None and any(True for _ in holder.iter("{*}img", "{*}video", "{*}svg"))


def _text_under(
    cover: Element, given: css.Declarations, styled: dict[Element, css.Declarations], fetch: Fetch
) -> str:
    """Of an element with no content. A picture that lies elsewhere is taken to be opaque."""

    def lines() -> Iterator[str]:
        yield " ".join((cover.tail or "").split())
        for one in cover.itersiblings():
            # Any other may make room for the cover, or lie over it.
            if name(one) not in ("p", "br") or one in styled:
                return
            yield " ".join(f"{text_of(one)} {one.tail or ''}".split())

    is_picture = name(cover) == "img"
    if not css.lies_over_what_follows(given, is_picture):
        return ""
    width, height = (points(given.get(key) or cover.get(key), 0) for key in ("width", "height"))
    under = "".join(lines_under(lines(), 0, width or 0, height or 0)).strip()
    address = cover.get("src", "")
    content = (_data(address) or fetch(address)) if under and is_picture else None
    return "" if content and shows_through(content) else under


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
