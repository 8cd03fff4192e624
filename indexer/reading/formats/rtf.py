"""RTF. striprtf drops footnotes and text boxes and keeps deletions, so those are seen to first."""

import re

from striprtf.striprtf import rtf_to_text

from ..options import Unreadable
from ..plain import Text
from .markup import raised

_BRACES = re.compile(r"\\bin(\d+) ?|\\[\\{}]|[{}]")
_MOVED = re.compile(r"\{(?:\\\*)?\\(footnote|shptxt)(?![a-z])")
_DELETED = re.compile(r"\{(?:\\[a-z]+-?\d* ?|[\r\n]){0,40}?\\(?:deleted|v)(?![a-z0])")
_RAW_BYTE = re.compile("[\x80-\xff]")
_CELL_END = re.compile(r"(?<!\\)\\(?:nest)?cell(?![a-z])")


def read(content: bytes) -> Text:
    source = _rearranged(content.decode("latin-1"))
    source = _RAW_BYTE.sub(lambda byte: f"\\'{ord(byte[0]):x}", source)
    # In lower case, a link's target is not added to its text.
    source = _CELL_END.sub(r"\\par", source).replace("HYPERLINK ", "hyperlink ")
    lines = rtf_to_text(source, errors="replace").split("\n")  # type: ignore[no-untyped-call]
    text = "\n\n".join(filter(None, map(str.strip, lines)))
    if not text and b"\\pict" in content:
        raise Unreadable("holds pictures and no text. Run OCR on it first.")
    return Text(text)


def _rearranged(source: str) -> str:
    kept, later, opened = list[str](), list[str](), []
    at = notes = 0
    while found := _BRACES.search(source, at):
        kept.append(source[at : found.start()])
        at = found.end() + int(found[1] or 0)
        if found[0] == "{":
            opened.append((found.start(), len(kept)))
        if not found[1]:
            kept.append(found[0])
        if found[0] != "}":
            continue
        start, first = opened.pop()
        if not opened:
            return "".join([*kept[:-1], *later, "}"])
        if moved := _MOVED.match(source, start):
            later.append("\\par{" + "".join(kept[first:])[len(moved[0]) :])
            notes += moved[1] == "footnote"
            mark = raised(str(notes)) if moved[1] == "footnote" else ""
            kept[first:] = [f"{{\\uc0\\u{ord(digit)}}}" for digit in mark]
        elif _DELETED.match(source, start):
            del kept[first:]
    raise ValueError("it is cut short")
