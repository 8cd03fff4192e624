"""Leave out what a LaTeX document sets in white on white paper, or too small to read."""

import re
from collections.abc import Callable

from .latex_macros import group
from .visibility import SETTINGS, WHITE, Colour, are_alike, hex_colour

_SETTING = re.compile(
    r"\\(?P<colouring>textcolor|color|pagecolor)\s*(?:\[(?P<model>\w+)\])?\{(?P<value>[^{}]*)\}"
    r"|\\fontsize\s*\{\s*(?P<size>\d*\.?\d+)\s*(?:pt)?\s*\}\s*\{[^{}]*\}"
    r"|\\scalebox\s*\{\s*(?P<scale>\d*\.?\d+)\s*\}"
)
_SCOPES = re.compile(
    r"(?P<opens>\{|\\begin(?:group)?\b)|(?P<closes>\}|\\end(?:group)?\b|&)"
    r"|\\(?P<colour>color|normalcolor)\b"
    r"|\\(?P<size>fontsize|tiny|(?:script|footnote|normal)size|small|[lL]arge|LARGE|[hH]uge)\b|\\."
)
_USUAL_SIZE = 10  # points
_DEFINED = re.compile(r"\\definecolor\s*\{([^{}]*)\}\s*\{(\w+)\}\s*\{([^{}]*)\}")
# Only TeX could say where these paint. Other classes, as for slides, have grounds of their own.
_GROUNDS = re.compile(
    r"(?:page|cell|row|column)color|colorbox|colback|backgroundcolor|\\tikz|\{tikzpicture\}|overpic"
    r"|ShipoutPicture|WallPaper|\\contour|\\documentclass\s*(?:\[[^]]*\])?\s*"
    r"\{(?!(?:ext)?(?:article|report|book)\}|scr|ams|memoir|apa|IEEE|llncs|elsarticle|revtex)"
)
_FULL = {"rgb": 1, "RGB": 255, "gray": 1}


def without_unseen(
    body: str, source: str, hide: Callable[[str], None], doubt: Callable[[str], None]
) -> str:
    """`source` is the whole document, with its preamble."""
    if not _SETTING.search(body):
        return body
    named: dict[str, Colour | None] = {"white": WHITE, "White": WHITE}
    named |= {key: _colour(model, value) for key, model, value in _DEFINED.findall(source)}

    def is_white(found: re.Match[str]) -> bool:
        model, value = found["model"], found["value"]
        return are_alike(_colour(model, value) if model else named.get(value), WHITE)

    papers = [one for one in _SETTING.finditer(source) if one["colouring"] == "pagecolor"]
    is_dark, has_grounds = not all(map(is_white, papers)), _GROUNDS.search(source)
    pieces, at, seen = [], 0, 0
    for found in _SETTING.finditer(body):
        kind = found["colouring"]
        if kind:
            is_unseen = kind != "pagecolor" and not is_dark and is_white(found)
        else:
            size = float(found["size"] or _USUAL_SIZE) * float(found["scale"] or 1)
            is_unseen = size < SETTINGS.smallest
        if found.start() < seen or not is_unseen:
            continue
        if kind == "textcolor" or found["scale"]:
            seen = group(body, found.end())[1]
        else:
            seen = _end_of_scope(body, found.end(), "colour" if kind else "size")
        text = body[found.end() : seen]
        if kind and (has_grounds or re.search(r"\\(?:text|normal)?color", text)):
            doubt(text)  # some of it may show
        else:
            hide(text)
            pieces += [body[at : found.start()], "{ }"]
            at = seen
    return "".join([*pieces, body[at:]])


def _end_of_scope(body: str, start: int, setting: str) -> int:
    """A declaration holds until its group or its cell ends, or until another replaces it."""
    depth = 0
    for found in _SCOPES.finditer(body, start):
        if not depth and found.lastgroup in ("closes", setting):
            return found.start()
        if found[0] != "&":
            depth += (found.lastgroup == "opens") - (found.lastgroup == "closes")
    return len(body)


def _colour(model: str, value: str) -> Colour | None:
    if model not in _FULL:
        return hex_colour(value)
    parts = re.findall(r"\d*\.?\d+", value)
    if model == "gray":
        parts *= 3  # as red, green and blue
    colour = tuple(round(255 * float(part) / _FULL[model]) for part in parts)
    return colour if len(colour) == 3 else None
