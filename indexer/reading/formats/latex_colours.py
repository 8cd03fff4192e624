"""Leave out what a LaTeX document sets in white on white paper."""

import re
from collections.abc import Callable

from .latex_macros import group
from .visibility import WHITE, Colour, are_alike, hex_colour

_COLOURED = re.compile(
    r"(?:\\textcolor|(?<!\\)(?P<brace>\{)\s*\\color)\s*(?:\[(?P<model>\w+)\])?\{(?P<value>[^{}]*)\}"
)
_DEFINED = re.compile(r"\\definecolor\s*\{([^{}]*)\}\s*\{(\w+)\}\s*\{([^{}]*)\}")
# Only TeX could say where these paint. Other classes, as for slides, have grounds of their own.
_GROUNDS = re.compile(
    r"(?:page|cell|row|column)color|colorbox|colback|backgroundcolor|\\tikz|\{tikzpicture\}|overpic"
    r"|ShipoutPicture|WallPaper|\\contour|\\documentclass\s*(?:\[[^]]*\])?\s*"
    r"\{(?!(?:ext)?(?:article|report|book)\}|scr|ams|memoir|apa|IEEE|llncs|elsarticle|revtex)"
)
_FULL = {"rgb": 1, "RGB": 255, "gray": 1}


def without_white(body: str, source: str, hide: Callable[[str], None]) -> str:
    """`source` is the whole document, with its preamble."""
    if "color" not in body or _GROUNDS.search(source):
        return body
    named: dict[str, Colour | None] = {"white": WHITE, "White": WHITE}
    named |= {key: _colour(model, value) for key, model, value in _DEFINED.findall(source)}
    pieces, at = [], 0
    for found in _COLOURED.finditer(body):
        model, value = found["model"], found["value"]
        colour = _colour(model, value) if model else named.get(value)
        if found.start() >= at and are_alike(colour, WHITE):
            end = group(body, found.start() if found["brace"] else found.end())[1]
            text = body[found.end() : end - 1 if found["brace"] else end]
            if not re.search(r"\\(?:text|normal)?color", text):  # or some of it shows again
                hide(text)
                pieces += [body[at : found.start()], "{ }"]
                at = end
    return "".join([*pieces, body[at:]])


def _colour(model: str, value: str) -> Colour | None:
    if model not in _FULL:
        return hex_colour(value)
    parts = re.findall(r"\d*\.?\d+", value) * (3 if model == "gray" else 1)
    colour = tuple(round(255 * float(part) / _FULL[model]) for part in parts)
    return colour if len(colour) == 3 else None
