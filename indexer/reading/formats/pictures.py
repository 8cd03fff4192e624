"""Pictures within a document: read them by OCR, or say when they may hold its text."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, cast

from ....core.errors import ResultWarning
from ....core.wording import counted
from ..ocr import Recognise, Scan, Word, joined

if TYPE_CHECKING:  # most documents have no picture to look at
    from PIL.Image import Image


@dataclass(frozen=True)
class PictureSettings:
    word_area: float = 600  # square points that a printed word takes
    least_words: float = 10  # a picture with room for fewer is an icon
    # Unread pictures get a warning if they have room for so many words, and for:
    warned_words: float = 40
    printed_share: float = 0.1  # this share of the typed words, where they look like print
    any_share: float = 2  # or this share, whatever they show
    # What looks like print, at a width of so many pixels, in each of so many strips:
    width: int = 960
    strips: int = 8
    lines: int = 3  # bands of ink, with blank rows between them, and
    strokes: float = 0.1  # this many edges per pixel along them
    most_pixels: int = 40_000_000  # for OCR


SETTINGS = PictureSettings()


class Picture(NamedTuple):
    area: float  # on the page, in square points
    load: Callable[[], "Image | None"]  # None: it cannot be decoded
    is_print: bool = False  # known to be, with no look at it

    @property
    def room(self) -> float:
        return self.area / SETTINGS.word_area


def decoded(content: bytes | None) -> "Image | None":
    from PIL import Image

    try:
        return grey(Image.open(io.BytesIO(content or b"")))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


def grey(image: "Image") -> "Image":
    """As it shows on white paper, the right way up."""
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # of over 8 bits, which Pillow would clip to white
        image = image.convert("F")
        lightest = cast(float, image.getextrema()[1]) or 1
        image = image.point(lambda value: value * (255 / lightest))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def scan(image: "Image") -> Scan:
    """Tesseract reads small print better when it is enlarged."""
    scale = 2 if image.width < 1200 else 1
    scale_down = (SETTINGS.most_pixels / (image.width * image.height)) ** 0.5
    factor = min(scale, scale_down)
    content = io.BytesIO()
    size = max(1, round(image.width * factor)), max(1, round(image.height * factor))
    image.resize(size).save(content, "PNG", compress_level=1)
    return Scan(content.getvalue(), *size)


def as_text(words: Iterable[Word]) -> str:
    def lines(paragraph: Iterable[Word]) -> Iterator[str]:
        for _, line in groupby(paragraph, lambda word: word.line):
            yield joined(line)

    return "\n\n".join("\n".join(lines(one)) for _, one in groupby(words, lambda w: w.line[:2]))


def read(pictures: Sequence[Picture], ocr: Recognise | None) -> list[str]:
    """The text of each, which is empty where none was made out."""
    large = [n for n, picture in enumerate(pictures) if picture.room >= SETTINGS.least_words]
    scans = (
        scan(image) if image else None for image in (pictures[number].load() for number in large)
    )
    texts = dict(zip(large, map(as_text, ocr(scans, len(large))), strict=True)) if ocr else {}
    return [texts.get(number, "") for number in range(len(pictures))]


def warnings(unread: Sequence[Picture], text: str, had_ocr: bool) -> list[ResultWarning]:
    large = [picture for picture in unread if picture.room >= SETTINGS.least_words]
    room, typed = sum(picture.room for picture in large), len(text) / 6
    needed = max(SETTINGS.warned_words, SETTINGS.printed_share * typed)
    if room < needed:
        return []
    if room < SETTINGS.any_share * typed:
        large = [
            one for one in large if one.is_print or ((image := one.load()) and looks_printed(image))
        ]
        if sum(picture.room for picture in large) < needed:
            return []
    advice = "OCR made out none. Try --language." if had_ocr else "Give --ocr to read it."
    return [ResultWarning("pictures", f"{counted(len(large), 'picture')} may hold text. {advice}")]


def looks_printed(image: "Image") -> bool:
    """Lines of print are bands of many strokes. Narrow strips show them on a page set askew."""
    import numpy as np

    height = min(4 * SETTINGS.width, 1 + image.height * SETTINGS.width // image.width)
    pixels = np.asarray(image.resize((SETTINGS.width, height)), np.int16)
    printed = 0
    for strip in np.split(pixels, SETTINGS.strips, axis=1):
        ink = abs(strip - np.median(strip, axis=1, keepdims=True)) > 60
        edges = np.diff(ink, axis=1).mean(axis=1)
        bands = np.split(edges, np.flatnonzero(np.diff(edges > SETTINGS.strokes / 3)) + 1)
        lines = sum(4 <= len(band) <= 60 and band.mean() > SETTINGS.strokes for band in bands)
        printed += lines >= SETTINGS.lines
    return printed >= SETTINGS.strips / 2
