"""Picture files, by OCR. Each frame of a TIFF is a page."""

import io
from collections.abc import Iterator

from PIL import Image, ImageSequence

from ..ocr import Recognise, Scan
from ..options import Unreadable
from ..plain import Text
from . import pictures
from .pdf.layout import recognised_lines, set_pages

_PAGE_POINTS = 600  # how wide a picture is taken to be


def read(content: bytes, ocr: Recognise) -> Text:
    if content[4:8] == b"ftyp":
        try:
            from pi_heif import register_heif_opener
        except ImportError as error:
            raise Unreadable("is a HEIC picture, which needs the extra echoline[ocr]") from error
        register_heif_opener()
    image, widths = Image.open(io.BytesIO(content)), []
    count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1

    def scans() -> Iterator[Scan]:
        for frame in ImageSequence.Iterator(image) if count > 1 else [image]:
            widths.append((scan := pictures.scan(pictures.grey(frame))).width)
            yield scan

    found = list(ocr(scans(), count))
    if not any(found):
        raise Unreadable("holds no text that OCR could read. Try --language.")
    pages = [
        recognised_lines(words, _PAGE_POINTS / width, 0)
        for words, width in zip(found, widths, strict=True)
    ]
    return set_pages(pages)
