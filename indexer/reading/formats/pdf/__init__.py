"""PDF. PDFium gives the drawn `objects` and the `lines` of text, which `layout` orders."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .....core.errors import ResultWarning
from .....core.wording import counted
from ....plausibility import doubt
from ...ocr import Recognise, Scan
from ...options import Unreadable
from ...plain import Text
from .. import pictures
from ..pictures import Picture
from ..visibility import HiddenText
from . import curves, layer, objects
from .layout import SETTINGS, Line, merged, recognised_lines, set_pages
from .lines import lines_of
from .outline import with_outline

if TYPE_CHECKING:
    from PIL.Image import Image

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OCR_SCALE, _MOST_PIXELS = 300 / 72, 6000  # per point, and along a page
_LEADING = 2  # the room that a line takes, for each of its letters' own
_OUTLINES = 200  # paths, from which a page with next to no text may have its letters as curves


@dataclass
class _PageToRead:
    number: int
    lines: list[Line]
    pictures: list[Picture]  # that no text explains
    is_scan: bool
    is_garbled: bool
    has_layer: bool  # of invisible text, over a scan
    is_belied: bool  # that text does not fit the scan
    is_reread: bool = False  # so that OCR's text has taken its place


def read(content: bytes, ocr: Recognise | None) -> Text:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("is encrypted. Save it without a password.") from error
        raise
    with closing(document):
        if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()  # which draws the fields that have only a value
        hidden = HiddenText()
        pages = [_page(document, number, hidden) for number in range(len(document))]
        if ocr:
            unsure = [page for page in pages if page.pictures or page.is_garbled or page.has_layer]
            _recognise(document, unsure, ocr)
        advice = "OCR made out nothing. Try --language." if ocr else "Give --ocr to read it."
        letters = sum(len(line.text) for page in pages for line in page.lines)
        scans = sum(page.is_scan for page in pages)
        # A typed cover sheet, or a scanner's stamp on each page, does not make a scan readable.
        is_mostly = 2 * scans >= len(pages) and letters < SETTINGS.sparse_page * len(pages)
        if (not letters and any(page.pictures for page in pages)) or (scans and is_mostly):
            count = counted(scans or len(pages), "page")
            raise Unreadable(f"has no text layer ({count} of images). {advice}")
        text = set_pages([page.lines for page in pages])
        if 3 * len(_UNMAPPED.findall(text.text)) > len(text.text):
            raise Unreadable(f"has fonts that do not say which letters they draw. {advice}")
        text = with_outline(text, document)
        unread = [picture for page in pages for picture in page.pictures]
        warnings = [*hidden.warnings(), *pictures.warnings(unread, text.text, bool(ocr))]
    if where := _where([page for page in pages if page.is_reread]):
        message = f"Left out the invisible text on {where}, which is not what the scan shows."
        warnings.append(ResultWarning("hidden-text", message))
    if where := _where([page for page in pages if page.is_belied]):
        message = f"The invisible text on {where}, may not be what the scan shows. {advice}"
        warnings.append(ResultWarning("pictures", message))
    if where := _where([page for page in pages if page.is_garbled]):
        warnings.append(ResultWarning("garbled", f"The fonts give nonsense on {where}. {advice}"))
    return text._replace(warnings=tuple(warnings))


def _where(pages: list[_PageToRead]) -> str:
    return f"{counted(len(pages), 'page')}, from page {pages[0].number + 1}" if pages else ""


def _page(document: Any, number: int, hidden: HiddenText) -> _PageToRead:
    with closing(objects.opened(document, number)) as page:
        drawn, paper = objects.contents(page), page.get_bbox()
        rotation = page.get_rotation()
        lines = lines_of(page, drawn, hidden)  # which turns the page upright
        rendered = drawn.rendered if page.get_rotation() == rotation else None
        is_belied = drawn.has_ocr_layer and not layer.fits(page, rendered)
    text = "\n".join(line.text for line in lines)
    is_sparse = len(text) < SETTINGS.sparse_page
    # A picture with much text over it is that text's scan, or its background.
    boxes = [
        image.box
        for image in drawn.images
        if objects.meet(image.box, paper)
        and not drawn.has_ocr_layer
        and (
            is_sparse
            or 2 * sum(objects.meet(t.box, image.box) for t in drawn.texts) < len(drawn.texts)
        )
    ]
    share = sum(map(objects.area, boxes)) / max(1, objects.area(paper))
    is_scan = is_sparse and (
        share > SETTINGS.picture_share or (not text and drawn.paths > _OUTLINES)
    )
    outlined = curves.lines(drawn.curves)
    if is_scan or (is_sparse and drawn.paths > _OUTLINES and not outlined):
        boxes, outlined = [paper], []
    else:
        boxes += curves.blocks(drawn.curves)
    shown = [Picture(objects.area(box), partial(_crop, document, number, box)) for box in boxes]
    if outlined:
        room = _LEADING * sum(map(objects.area, outlined))
        shown.append(Picture(room, lambda: None, is_print=True))
    return _PageToRead(
        number, lines, shown, is_scan, bool(doubt(text)), drawn.has_ocr_layer, is_belied
    )


def _crop(document: Any, number: int, box: objects.Box) -> "Image":
    with closing(document[number]) as page:
        scale = min(2, _MOST_PIXELS / max(page.get_size()))
        bitmap = page.render(scale, grayscale=True)
        place = bitmap.get_posconv(page)
        xs, ys = zip(place.to_bitmap(*box[:2]), place.to_bitmap(*box[2:]), strict=True)
        right, bottom = min(max(xs), bitmap.width), min(max(ys), bitmap.height)
        left, top = max(0, min(xs)), max(0, min(ys))
        image: Image = bitmap.to_pil().crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        return image


def _recognise(document: Any, pages: list[_PageToRead], ocr: Recognise) -> None:
    """Each page is read without its typed text, unless that is nonsense or lies over a scan."""
    places = []

    def scans() -> Iterator[Scan]:
        for one in pages:
            with closing(document[one.number]) as page:
                if not (one.is_garbled or one.has_layer):
                    for text in objects.contents(page).texts:
                        raw.FPDFPageObj_SetIsActive(text.handle, False)
                width, height = page.get_size()
                scale = min(_OCR_SCALE, _MOST_PIXELS / max(width, height))
                scan = pictures.scan(page.render(scale, grayscale=True).to_pil())
            places.append((width / scan.width, height))
            yield scan

    for page, words, place in zip(pages, list(ocr(scans(), len(pages))), places, strict=True):
        if words:
            found = recognised_lines(words, *place)
            page.is_reread = page.has_layer and not layer.agrees(page.lines, found)
            if page.is_garbled or page.is_reread:
                page.lines = found
            elif not page.has_layer:
                page.lines = merged(page.lines, found)
            page.pictures, page.is_scan, page.is_garbled, page.is_belied = [], False, False, False
