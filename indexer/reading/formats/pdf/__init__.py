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
from . import objects
from .layout import SETTINGS, Line, merged, recognised_lines, set_pages
from .lines import lines_of
from .outline import with_outline

if TYPE_CHECKING:
    from PIL.Image import Image

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OCR_SCALE, _MOST_PIXELS = 300 / 72, 6000  # per point, and along a page
_OUTLINES = 200  # paths, from which a page with next to no text may have its letters as curves


@dataclass
class _PageToRead:
    number: int
    lines: list[Line]
    pictures: list[Picture]  # that no text explains
    is_scan: bool
    is_garbled: bool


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
            _recognise(document, [page for page in pages if page.pictures or page.is_garbled], ocr)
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
    if garbled := [page.number + 1 for page in pages if page.is_garbled]:
        where = f"{counted(len(garbled), 'page')}, from page {garbled[0]}"
        warnings.append(ResultWarning("garbled", f"The fonts give nonsense on {where}. {advice}"))
    return text._replace(warnings=tuple(warnings))


def _page(document: Any, number: int, hidden: HiddenText) -> _PageToRead:
    with closing(objects.opened(document, number)) as page:
        drawn, paper = objects.contents(page), page.get_bbox()
        lines = lines_of(page, drawn.hidden, hidden)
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
    if is_scan or (is_sparse and drawn.paths > _OUTLINES):
        boxes = [paper]
    shown = [Picture(objects.area(box), partial(_crop, document, number, box)) for box in boxes]
    return _PageToRead(number, lines, shown, is_scan, bool(doubt(text)))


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
    """Each page is read without its typed text, unless that is nonsense."""
    places = []

    def scans() -> Iterator[Scan]:
        for one in pages:
            with closing(document[one.number]) as page:
                if not one.is_garbled:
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
            page.lines = found if page.is_garbled else merged(page.lines, found)
            page.pictures, page.is_scan, page.is_garbled = [], False, False
