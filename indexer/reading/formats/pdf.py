"""PDF: PDFium gives the words and where they stand, and `pdf_layout` puts them in order."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..options import Unreadable
from ..plain import Text, well_formed
from .markup import raised
from .pdf_layout import SETTINGS, Line, set_pages

_HYPHENS = "\ufffe\x02"  # how PDFium marks one at a line's end
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?")
_NOTE_MARK = re.compile(r"(?<=\D)\d{1,3}(?=[.,;:]?$)")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read(content: bytes) -> Text:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("is encrypted. Save it without a password.") from error
        raise
    pages, scanned, letters = [], 0, 0
    with closing(document):
        for page in document:
            with closing(page):
                pages.append(list(_lines(page.get_textpage())))
                here = sum(len(line.text) for line in pages[-1])
                scanned += here < SETTINGS.sparse_page and _is_a_picture(page)
                letters += here
    # A typed cover sheet, or a scanner's stamp on each page, does not make a scan readable.
    if not letters or (2 * scanned >= len(pages) and letters < SETTINGS.sparse_page * len(pages)):
        count = scanned or len(pages)
        raise Unreadable(
            f"has no text layer ({count} page{'s' * (count != 1)} of images). "
            "Run OCR on it first, for example with ocrmypdf."
        )
    text = set_pages(pages)
    if 3 * len(_UNMAPPED.findall(text.text)) > len(text.text):
        raise Unreadable("has fonts that do not say which letters they draw. Run OCR on it first.")
    return text


def _is_a_picture(page: Any) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > SETTINGS.picture_share * width * height)


def _lines(page: Any) -> Iterator[Line]:
    """In the order of drawing, and cut wherever a gap is wide enough to be a gutter."""
    handle, rect = page.raw, raw.FS_RECTF()
    # By character, since the page's text as a whole leaves some out, and so loses their numbers.
    points = (raw.FPDFText_GetUnicode(handle, at) for at in range(page.count_chars()))
    text = "".join(chr(point) if 0 < point < 0x110000 else "\ufffd" for point in points)
    angle = max(
        0, raw.FPDFText_GetCharAngle(handle, len(text) - len(text[len(text) // 2 :].lstrip()))
    )
    turns = round(angle / (math.pi / 2)) % 4

    def box(at: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(handle, at, ctypes.byref(rect))
        left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top
        for _ in range(turns):
            left, bottom, right, top = -top, left, -bottom, right
        return left, bottom, right, top

    line = None
    for found in _WORD.finditer(text):
        (left, bottom, right, top), last = box(found.start()), box(found.end() - 1)
        word = found[0][:-1] + "-" if found[0][-1] in _HYPHENS else found[0]
        mark, height = _NOTE_MARK.search(word), top - bottom
        if mark and box(found.start() + mark.start())[1] - bottom > SETTINGS.raise_by * height:
            word = word[: mark.start()] + raised(word[mark.start() :])
        piece = Line(well_formed(word), min(left, last[0]), max(right, last[2]), bottom, height)
        if line and line.goes_on_with(piece):
            is_mark = word.isdigit() and bottom - line.bottom > SETTINGS.raise_by * line.height
            if line.text.isdigit():  # a footnote opens with its mark, which stands above the line
                line.bottom, line.height = bottom, height
            line.text += raised(word) if is_mark else f" {piece.text}"
            line.left, line.right = min(line.left, piece.left), max(line.right, piece.right)
        else:
            if line:
                yield line
            line = piece
    if line:
        yield line
