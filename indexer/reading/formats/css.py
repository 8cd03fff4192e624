"""How a page's elements look on a wide screen, by its style sheets and `style` attributes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from .markup import Element
from .visibility import SETTINGS, WHITE, Colour, Look, are_alike, points

Declarations = dict[str, str]

_TELLING = re.compile(
    "display|visibility|opacity|color|-webkit-text-fill-color|font(-size)?|text-shadow|position"
    "|background(-color|-image)?|left|right|top|margin-left|text-indent|overflow|clip(-path)?"
    "|(max-)?(width|height)|transform|scale|(-webkit-)?background-clip|fill|stroke|z-index"
)
_OTHER_MEDIA = re.compile("print|speech|max-(device-)?width|dark|portrait")
_FAR = 700  # points to the side, past which text is off the page
_COLLAPSED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_SCALE = re.compile(r"scale[xy]?\(([^()]*)\)")
_LEAST_SCALE = 0.1
_NO_PAINT = ("none", "inherit", "initial", "unset")
_BACKGROUNDS = ("background", "background-color", "background-image")
# From XYZ to linear sRGB, by the white point.
_TO_RGB = {
    "xyz-d65": ((3.2410, -1.5374, -0.4986), (-0.9692, 1.8760, 0.0416), (0.0556, -0.2040, 1.0570)),
    "xyz-d50": ((3.1341, -1.6174, -0.4907), (-0.9788, 1.9163, 0.0334), (0.0720, -0.2290, 1.4054)),
}
_XYZ = {"oklab": "xyz-d65", "oklch": "xyz-d65", "lab": "xyz-d50", "lch": "xyz-d50"}


def by_element(root: Element, sheets: Iterable[str]) -> dict[Element, Declarations]:
    """What the cascade gives each element, of the properties that can hide it."""
    matcher, found = cssselect2.Matcher(), {}
    parsed = (tinycss2.parse_stylesheet(sheet, True, True) for sheet in sheets)
    rules = [rule for sheet in parsed for rule in _rules(sheet)]
    for prelude, declarations in rules:
        with suppress(cssselect2.SelectorError):  # a browser passes over such a rule too
            for selector in cssselect2.compile_selector_list(prelude):
                if not selector.pseudo_element:
                    matcher.add_selector(selector, declarations)
                elif any(map(_paints, declarations)):  # which may be a panel behind the text
                    matcher.add_selector(selector, ({"panel": selector.pseudo_element}, {}))
    for element in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree() if rules else ():
        if matched := matcher.match(element):
            found[element.etree_element] = [one[-1] for one in matched]
    for element in root.iterfind(".//*[@style]"):
        found.setdefault(element, []).append(_inline(element.get("style")))
    return {
        element: {
            key: value for rank in (0, 1) for one in levels for key, value in one[rank].items()
        }
        for element, levels in found.items()
    }


def applied(given: Declarations, look: Look) -> Look:
    size, colour, ground, is_removed, is_blank, may_be_bare, is_covered = look
    if "font-size" in given:
        size = found if (found := points(given["font-size"], size)) is not None else 12
    ink = given.get("-webkit-text-fill-color") or given.get("color", "inherit")
    if ink not in ("inherit", "currentcolor", "unset"):
        colour, opacity = _colour(ink)
        is_blank = opacity < SETTINGS.faintest and "-webkit-text-fill-color" not in given
    for key in _BACKGROUNDS:
        if given.get(key, "none") not in _NO_PAINT:
            fill, opacity = _colour(given[key])
            ground = ground if opacity < SETTINGS.faintest else fill if opacity > 0.9 else None
            may_be_bare &= opacity < SETTINGS.faintest
    if "text" in (given.get("background-clip"), given.get("-webkit-background-clip")):
        colour, ground, is_blank = None, look.ground, look.is_blank  # it paints the letters
    if given.get("panel") in ("before", "after") or given.get("stroke", "none") != "none":
        may_be_bare |= are_alike(ground, WHITE)
        ground = None
    is_placed = given.get("position") in ("absolute", "fixed", "relative")
    if is_placed and given["position"] != "relative":
        is_painted = _paints(given) or given.get("panel") == "picture"
        may_be_bare = not is_painted and (may_be_bare or are_alike(ground, WHITE))
        ground = None
    if given.get("text-shadow", "none") != "none":
        ground, may_be_bare = None, False
    if "visibility" in given:
        is_blank = given["visibility"] in ("hidden", "collapse")
    is_blank |= bool(re.fullmatch(r"0(\.0\d*)?|\.0\d*|\d%", given.get("opacity", "")))
    shifts = ["margin-left", "text-indent"]
    if is_placed:
        shifts += ["left", "right", "top"]
    sides = (given.get(key, "") for key in ("width", "height", "max-width", "max-height"))
    is_removed |= (
        given.get("display") == "none"
        or any((points(given.get(key), size) or 0) < -_FAR for key in shifts)
        or (is_placed and (points(given.get("left"), size) or 0) > 5 * _FAR)
        or any(_COLLAPSED.match(given.get(key, "")) for key in ("clip", "clip-path"))
        or _scale(given) < _LEAST_SCALE
        or (
            given.get("overflow") == "hidden" and any(side in ("0", "0px", "1px") for side in sides)
        )
    )
    return Look(size, colour, ground, is_removed, is_blank, may_be_bare, is_covered)


def covered_area(given: Declarations) -> float:
    """By an empty element that is white, and is laid over others. In square points."""
    if given.get("position") != "absolute" or given.get("z-index", "").startswith("-"):
        return 0
    fill, opacity = _colour(given.get("background-color") or given.get("background", "none"))
    width, height = (points(given.get(side), em=0) or 0 for side in ("width", "height"))
    return width * height if are_alike(fill, WHITE) and opacity > 0.9 else 0


def lies_over_what_follows(given: Declarations, is_picture: bool) -> bool:
    """It is opaque, and is taken out of the flow but left in its place."""
    fill, opacity = _colour(given.get("background-color") or given.get("background", "none"))
    return (
        given.get("position") == "absolute"
        and not given.get("z-index", "").startswith("-")
        and given.get("opacity", "1") == "1"
        and not given.keys() & {"left", "right", "top", "margin-left"}
        and (is_picture or (fill is not None and opacity > 0.9))
    )


def _paints(given: Declarations) -> bool:
    values = (given.get(key, "none") for key in _BACKGROUNDS)
    return any(one not in _NO_PAINT and _colour(one)[1] >= SETTINGS.faintest for one in values)


def _scale(given: Declarations) -> float:
    """The least by which it is stretched in any direction."""
    spelled = " ".join([given.get("scale", ""), *_SCALE.findall(given.get("transform", ""))])
    factors = re.findall(r"(?<![^\s,])-?(\d*\.?\d+)(%?)(?![^\s,])", spelled)
    return min((float(size) / (100 if percent else 1) for size, percent in factors), default=1)


@lru_cache(maxsize=256)
def _colour(spelled: str) -> tuple[Colour | None, float]:
    """With its opacity. None for whatever is not one plain colour."""
    found = parse_color(spelled)
    if found is None or isinstance(found, str):
        return None, 1
    if found.space in ("srgb", "hsl", "hwb"):
        parts = [part or 0 for part in found.to("srgb").coordinates]
    elif space := _XYZ.get(found.space):
        xyz = found.to(space).coordinates
        linear = (sum(a * b for a, b in zip(row, xyz, strict=True)) for row in _TO_RGB[space])
        parts = [min(1, max(0, part)) ** (1 / 2.2) for part in linear]
    else:
        return None, 1
    return tuple(round(255 * part) for part in parts), found.alpha


def _rules(rules: Iterable[Any]) -> Iterator[tuple[Any, tuple[Declarations, Declarations]]]:
    for rule in rules:
        if rule.type == "qualified-rule" and any(declared := _declared(rule.content)):
            yield rule.prelude, declared
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer"):
            applies = not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude))
            if applies and rule.content:
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True))


def _declared(content: Any) -> tuple[Declarations, Declarations]:
    """The usual declarations, and the important ones."""
    ranked: tuple[Declarations, Declarations] = {}, {}
    for one in tinycss2.parse_blocks_contents(content, True, True):
        if one.type == "declaration" and _TELLING.fullmatch(one.lower_name):
            key, value = one.lower_name, tinycss2.serialize(one.value).strip().lower()
            if key == "font":  # its size follows its style and its weight
                key, value = "font-size", re.sub(r"^(?:[a-z-]+ +|\d00 +)*", "", value)
            ranked[one.important][key] = value
    return ranked


_inline = lru_cache(maxsize=1024)(_declared)
