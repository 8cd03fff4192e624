"""What a page draws, and which of its text a person would not see."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..visibility import SETTINGS, WHITE, Colour, are_alike

Box = tuple[float, ...]  # left, bottom, right and top, in points

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_FIELDS = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP)
_USUAL_SIDE = 500  # points; on a smaller page, smaller letters are meant to be enlarged
_FIGURE_SHARE = 0.5  # of a page, under which a form is a figure, whose labels may be tiny
_MOST_MEETINGS = 200_000  # of texts with paints; past that, every text is looked at
_MASKED_LINES = 12  # the most in a heading that is painted through a mask
_RECTANGLE = 5  # segments
_LEAST_SHOWN = 0.1  # of a text's box, that a clipping path must leave
_PIXELS = 1400  # along a page, when it is looked at


class Drawn(NamedTuple):
    handle: Any
    box: Box
    colour: Colour | None  # None: a picture, a shading, or no paint at all
    order: int


class Shape(NamedTuple):
    box: Box
    segments: int


class _Within(NamedTuple):
    """What the forms around an object do to it."""

    matrix: Any = None
    is_figure: bool = False
    is_faint: bool = False
    is_masked: bool = False
    clips: tuple[Shape, ...] = ()


@dataclass
class PageObjects:
    texts: list[Drawn] = field(default_factory=list)
    images: list[Drawn] = field(default_factory=list)
    paints: list[Drawn] = field(default_factory=list)  # images, and shapes that could hide a text
    masked: list[Box] = field(default_factory=list)  # paints that may have the shape of letters
    paths: int = 0
    curves: list[Shape] = field(default_factory=list)  # those that could be letters
    clipped: list[Drawn] = field(default_factory=list)  # texts that may be cut away
    # By the address of a text object: whether it takes room.
    hidden: dict[int, bool] = field(default_factory=dict)
    cropped: set[int] = field(default_factory=set)  # of those, what a frame's edge cuts off
    has_ocr_layer: bool = False
    rendered: Any = None  # PDFium's bitmap, if the page had to be looked at


def opened(document: Any, number: int) -> Any:
    """The page, with what is filled in or typed over it as part of it."""
    page = document[number]
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in _FIELDS:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            return document[number]
    return page


def contents(page: Any) -> PageObjects:
    found, paper = PageObjects(), page.get_bbox()
    sides = paper[2] - paper[0], paper[3] - paper[1]
    smallest = SETTINGS.smallest * min(1, min(sides) / _USUAL_SIDE)
    numbers, parts = [ctypes.c_float() for _ in range(4)], [ctypes.c_uint() for _ in range(4)]
    size, matrix = ctypes.c_float(), raw.FS_MATRIX()
    for order, (handle, kind, within) in enumerate(_objects(page.raw, area(paper), _Within())):
        outer, is_figure, is_faint, is_masked, clips = within
        raw.FPDFPageObj_GetBounds(handle, *numbers)
        box: Box = numbers[0].value, numbers[1].value, numbers[2].value, numbers[3].value
        box = outer.on_rect(*box) if outer else box
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            mode = raw.FPDFTextObj_GetTextRenderMode(handle)
            paint = (
                raw.FPDFPageObj_GetStrokeColor
                if mode in _OUTLINED
                else raw.FPDFPageObj_GetFillColor
            )
            is_painted = paint(handle, *parts) and mode not in _UNPAINTED and parts[3].value > 127
            colour = (parts[0].value, parts[1].value, parts[2].value) if is_painted else None
            colour = None if is_faint else colour
            if box[2] - box[0] < 0.01:
                _widen(handle)
            # Most text is plainly large enough, by its box alone.
            if min(box[2] - box[0], box[3] - box[1]) < 1.5 * smallest and not is_figure:
                raw.FPDFTextObj_GetFontSize(handle, size)
                raw.FPDFPageObj_GetMatrix(handle, matrix)
                whole = pdfium.PdfMatrix.from_raw(matrix).multiply(outer or pdfium.PdfMatrix())
                scale = abs(whole.a * whole.d - whole.b * whole.c) ** 0.5
                if (
                    abs(size.value) * scale < smallest
                    and not _is_bitmap_font(size.value, box)
                    and is_painted
                ):
                    found.hidden[address(handle)] = False
                    continue
            clips += _clips(handle, outer)
            is_cut_away = bool(clips) and any(_is_cut_away(box, clip.box) for clip in clips)
            if is_cut_away or not meet(box, paper):
                found.hidden[address(handle)] = False
                if is_cut_away:
                    found.cropped.add(address(handle))
            else:
                found.texts.append(Drawn(handle, box, colour, order))
                if clips and any(clip.segments > _RECTANGLE for clip in clips):
                    found.clipped.append(found.texts[-1])
        else:
            if kind == raw.FPDF_PAGEOBJ_PATH:
                found.paths += 1
                segments = raw.FPDFPath_CountSegments(handle)
                if segments > _RECTANGLE and _is_filled(handle):
                    found.curves.append(Shape(box, segments))
            if min(box[2] - box[0], box[3] - box[1]) >= smallest:
                is_plain = kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetFillColor(
                    handle, *parts
                )
                is_opaque = is_plain and parts[3].value == 255
                colour = (parts[0].value, parts[1].value, parts[2].value) if is_opaque else None
                if not is_plain or _is_filled(handle):
                    found.paints.append(Drawn(handle, box, colour, order))
                    if is_masked or (is_opaque and raw.FPDFPageObj_HasTransparency(handle)):
                        found.masked.append(box)
                    if kind == raw.FPDF_PAGEOBJ_IMAGE:
                        found.images.append(found.paints[-1])
    if suspects := _suspects(found):
        _look_at(page, suspects, found)
    return found


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def around(boxes: list[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def meet(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _objects(holder: Any, page_area: float, within: _Within) -> Iterator[tuple[Any, int, _Within]]:
    """In the order of drawing, each with its kind."""
    outer = within.matrix
    count, get = raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject
    if outer:
        count, get = raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject
    for at in range(count(holder)):
        handle = get(holder, at)
        if (kind := raw.FPDFPageObj_GetType(handle)) != raw.FPDF_PAGEOBJ_FORM:
            yield handle, kind, within
            continue
        own, sides = raw.FS_MATRIX(), [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetMatrix(handle, own)
        raw.FPDFPageObj_GetBounds(handle, *sides)
        is_drawing = area(tuple(side.value for side in sides)) < _FIGURE_SHARE * page_area and any(
            raw.FPDFPageObj_GetType(raw.FPDFFormObj_GetObject(handle, inner))
            != raw.FPDF_PAGEOBJ_TEXT
            for inner in range(raw.FPDFFormObj_CountObjects(handle))
        )
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer or pdfium.PdfMatrix())
        parts = [ctypes.c_uint() for _ in range(4)]
        is_faint = bool(raw.FPDFPageObj_GetFillColor(handle, *parts)) and parts[3].value <= 127
        inside = _Within(
            matrix,
            within.is_figure or is_drawing,
            within.is_faint or is_faint,
            within.is_masked or bool(raw.FPDFPageObj_HasTransparency(handle)),
            within.clips + _clips(handle, outer),
        )
        yield from _objects(handle, page_area, inside)


def _clips(handle: Any, outer: Any) -> tuple[Shape, ...]:
    """Mostly none, since PDFium drops a lone rectangle that cuts nothing off."""
    clip = raw.FPDFPageObj_GetClipPath(handle)
    if (count := raw.FPDFClipPath_CountPaths(clip)) <= 0:
        return ()
    x, y, shapes = ctypes.c_float(), ctypes.c_float(), []
    for path in range(count):
        points: list[Box] = []
        for at in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
            points.append((x.value, y.value) * 2)
        if points:
            box = around(points)
            is_upright = all(one[0] in box[::2] and one[1] in box[1::2] for one in points)
            is_rectangle = is_upright and len(set(points)) == 4
            segments = _RECTANGLE if is_rectangle else _RECTANGLE + len(points)
            shapes.append(Shape(outer.on_rect(*box) if outer else box, segments))
    return tuple(shapes)


def _is_cut_away(text: Box, clip: Box) -> bool:
    width, height = (min(text[n + 2], clip[n + 2]) - max(text[n], clip[n]) for n in (0, 1))
    return min(width, height) < 0 or width * height < _LEAST_SHOWN * area(text)


def _widen(text: Any) -> None:
    """PDFium passes over text of no width, which is all of it in a font that this machine lacks."""
    mode = raw.FPDFTextObj_GetTextRenderMode(text)
    raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
    raw.FPDFPageObj_SetStrokeWidth(text, 1)
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)
    raw.FPDFTextObj_SetTextRenderMode(text, mode)


def _is_bitmap_font(size: float, box: Box) -> bool:
    """A Type 3 font has a scale of its own, so its size says nothing."""
    return box[3] - box[1] > 2 * size and box[2] - box[0] > 2 * size and size <= 1


def _is_filled(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return bool(raw.FPDFPath_GetDrawMode(path, fill, stroke) and fill.value)


def _suspects(found: PageObjects) -> list[Drawn]:
    """The texts that may not show: pale, on their own colour or a picture, covered or clipped."""
    colours = {text.colour for text in found.texts}
    pale = {colour for colour in colours if colour is None or are_alike(colour, WHITE)}
    if len(found.texts) * len(found.paints) > _MOST_MEETINGS:
        return found.texts
    suspects = {text.order: text for text in found.texts if text.colour in pale} if pale else {}
    for paint in found.paints:
        alike = {one for one in colours if are_alike(one, paint.colour)} if paint.colour else pale
        left, bottom, right, top = paint.box
        for text in found.texts:
            box = text.box
            if 2 * bottom < box[1] + box[3] < 2 * top and box[0] < right and left < box[2]:
                if text.order < paint.order or text.colour in alike:
                    suspects[text.order] = text
                elif text.colour and paint.colour and left <= box[0] and box[2] <= right:
                    suspects.pop(text.order, None)  # as white is on a dark fill
    return list((suspects | {text.order: text for text in found.clipped}).values())


def _look_at(page: Any, suspects: list[Drawn], found: PageObjects) -> None:
    """A text is unseen if the page looks the same without it."""
    from PIL import ImageChops

    scale = _PIXELS / max(page.get_size())
    bitmap = page.render(scale, may_draw_forms=False, draw_annots=False)
    found.rendered = bitmap
    place, shown = bitmap.get_posconv(page), bitmap.to_pil().convert("RGB")
    for text in suspects:
        raw.FPDFPageObj_SetIsActive(text.handle, False)
    bare = page.render(scale, may_draw_forms=False, draw_annots=False).to_pil().convert("RGB")
    change = ImageChops.difference(shown, bare)
    for text in suspects:
        raw.FPDFPageObj_SetIsActive(text.handle, True)
        xs, ys = zip(place.to_bitmap(*text.box[:2]), place.to_bitmap(*text.box[2:]), strict=True)
        region = min(xs), min(ys), max(xs) + 1, max(ys) + 1
        if max(high for _, high in _ranges(change.crop(region))) > SETTINGS.contrast:
            continue
        # A scan's text is unseen itself, but stands where the picture shows it.
        is_inked = (
            max(high - low for low, high in _ranges(bare.crop(region))) > 3 * SETTINGS.contrast
        )
        if is_inked and any(meet(text.box, one.box) for one in found.images):
            found.has_ocr_layer = True
        elif is_inked and text.colour is None and any(_fits(text.box, one) for one in found.masked):
            continue  # so do letters that are painted through a mask, for a gradient or a shadow
        elif area(text.box) or text.colour is None or are_alike(text.colour, WHITE):
            found.hidden[address(text.handle)] = True


def _fits(text: Box, mask: Box) -> bool:
    """Whether the mask is around the text, and is no ground for a whole page of it."""
    return meet(text, mask) and mask[3] - mask[1] < _MASKED_LINES * (text[3] - text[1])


def _ranges(image: Any) -> list[tuple[int, int]]:
    """The least and the greatest value in each channel."""
    return list(image.getextrema())
