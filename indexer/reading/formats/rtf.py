"""RTF, with tracked changes accepted, and without comments."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..ocr import Recognise
from ..plain import Text
from .pictures import Picture, decoded
from .prose import (
    BLOCK_INDENT_POINTS,
    INDENT_MARGIN,
    LINE,
    QUOTE_MARGIN,
    QUOTE_STYLE,
    SYMBOL_FONT,
    Prose,
    raised,
)
from .visibility import WHITE, Colour, Look

_TOKEN = re.compile(
    rb"(?s)\\(?P<word>[a-zA-Z]{1,32})(?P<value>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)"
    rb"|\\(?P<symbol>[^\\{}])|(?P<brace>[{}])|\\(?P<escaped>.)|(?P<text>[^\\{}\r\n\0]+)"
)
_CHARACTERS = {
    **{"~": "\xa0", "-": "\xad", "_": "‑", "line": LINE, "emdash": "—", "endash": "–"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"},
    **{"zwj": "\u200d", "zwnj": "\u200c"},
    **dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " "),
}
_BREAKS = {"par", "\n", "\r", "cell", "nestcell", "row", "page", "sect", "column"}
_CODE_PAGES = {
    **{2: "symbol", 77: "mac_roman", 89: "mac_cyrillic", 128: "cp932", 129: "cp949", 130: "johab"},
    **{134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255"},
    **{178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250", 255: "cp850"},
    **{0: "cp1252", 10000: "mac_roman", 10007: "mac_cyrillic", 65001: "utf-8"},
}
_ASIDES = {"footnote", "shptxt", "dptxbxtext"}
_HEADS = {f"{edge}{page}" for edge in ("header", "footer") for page in ("", "l", "r", "f")}
# Groups whose content is no text. So is that of any other with a star, but for the next ones.
_TABLES = {"fonttbl", "colortbl", "stylesheet", "pict", "sn", "sv", "upr"}
_SKIPPED = set(
    """info fldinst annotation atnid atnauthor xe tc listtable listoverridetable nonshppict shprslt
    nonesttables pntxta pntxtb ftnsep ftnsepc aftnsep aftnsepc mmathPict rxe txe""".split()
)
_STARRED = {"shpinst", "shppict", "do", "moMath", "moMathPara", "background", "cs", "ud", *_ASIDES}
# What `\plain` resets, and what `\pard` does.
_OF_LETTERS = {"f", "fs", "cf", "cb", "chcbpat", "highlight", "v", "deleted", "super", "charscalex"}
_OF_PARAGRAPHS = {"s", "li", "fi", "ls", "cbpat", "intbl", "itap", "posx"}
_OF_OTHERS = {"uc", "cs", "fcharset", "red", "green", "blue", "picwgoal", "pichgoal"}
_OF_OTHERS |= {
    "picscalex",
    "picscaley",
    "picw",
    "pich",
    "shpleft",
    "shptop",
    "shpright",
    "shpbottom",
}
_KEPT = _OF_LETTERS | _OF_PARAGRAPHS | _OF_OTHERS
_SIDES = ("left", "top", "right", "bottom")
_TWIPS_PER_POINT = 20


@dataclass
class _Group:
    values: dict[str, int] = field(default_factory=dict)  # of the control words in force
    destination: str = "text"
    opened: str = ""  # the word that this very group began with
    content: list[bytes] = field(default_factory=list)  # of a table's entry, or of a picture


def read(content: bytes, ocr: Recognise | None) -> Text:
    reader, at = _Reader(Prose(ocr)), 0
    while found := _TOKEN.search(content, at):
        at, kind = found.end(), found.lastgroup or ""
        if kind in ("text", "escaped"):
            reader.take(found[kind])
        elif kind == "hex":
            reader.take(bytes.fromhex(found[kind].replace(b"\\'", b"").decode()))
        elif found["word"] == b"bin":
            start, at = at, at + max(0, int(found["value"] or 0))
            reader.groups[-1].content.append(content[start:at].hex().encode())
        elif kind != "brace":
            word = (found["word"] or found["symbol"]).decode("latin-1")
            reader.obey(word, int(found["value"] or 1))
        elif found[kind] == b"{":
            reader.open()
        elif not reader.close():
            return reader.prose.text()
    raise ValueError("it is cut short")


def _area(values: dict[str, int]) -> float:
    """Of a shape, in square points."""
    left, top, right, bottom = (values.get(f"shp{side}", 0) for side in _SIDES)
    return abs((right - left) * (bottom - top)) / _TWIPS_PER_POINT**2


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.groups = prose, [_Group()]
        self._document = {"deff": 0, "paperw": 12_240, "paperh": 15_840, "margl": 1800, "cols": 1}
        self._code_page = "cp1252"
        self._fonts: dict[int, str] = {}  # their code pages
        self._colours: list[Colour | None] = []
        self._styles: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
        self._quote_styles: set[int] = set()
        self._cells, self._cell = [0], 0  # the colours of a row's cells, and which one is open
        self._shape: dict[bytes, bytes] = {}  # the properties of the last one
        self._property = b""
        self._paper: Colour | None = WHITE
        self._has_backdrop = False  # whether a shape lies behind the text of this page
        self._is_overlaid = False  # whether the last shape and the text share their room
        self._blank_area = 0.0  # of the last shape, if it holds no text and is in front
        self._has_text = False  # whether the open paragraph does
        self._pending, self._to_skip, self._is_starred = bytearray(), 0, False

    def take(self, content: bytes) -> None:
        """Bytes wait for the next control word, since a character may take several."""
        group, skipped = self.groups[-1], min(self._to_skip, len(content))
        self._to_skip -= skipped
        if group.destination == "text":
            self._pending += content[skipped:]
        elif group.destination in _TABLES:
            group.content.append(content)
            if group.destination in ("fonttbl", "colortbl", "stylesheet"):
                for _ in range(content.count(b";")):
                    self._end_entry(group)

    def obey(self, word: str, value: int) -> None:
        self._flush()
        group, is_starred, self._is_starred = self.groups[-1], self._is_starred, word == "*"
        if word == "ud" and group.destination == "upr":  # the same text again, in Unicode
            group.destination = "text"
        elif group.destination in ("skipped", "upr") or word == "*":
            return
        elif word in _SKIPPED or (is_starred and word not in _STARRED):
            group.destination = "skipped"
        elif word in _TABLES:
            group.destination, group.opened, group.content = word, word, []
        elif word in _ASIDES or word in _HEADS:
            self.prose.open_aside(self._look() if word == "footnote" else None)
            group.opened, group.destination = word, "text"
            self._reset(_OF_LETTERS | _OF_PARAGRAPHS)
            group.values |= {"in shape": 1} if word == "shptxt" else {}
        elif word in _KEPT:
            group.values |= self._styles[word, value] if group.destination == "text" else {}
            group.values[word] = value
        elif word == "u":
            self._write(chr(value % 0x10000))
            self._to_skip = group.values.get("uc", 1)
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _BREAKS:
            self._end_paragraph()
            self._cell = 0 if word == "row" else self._cell + (word == "cell")
            self._has_backdrop &= word not in ("page", "sect")
        else:
            self._set(word, value)

    def open(self) -> None:
        self._flush()
        outer = self.groups[-1]
        self.groups.append(replace(outer, values=dict(outer.values), opened="", content=[]))

    def close(self) -> bool:
        """Whether the document goes on."""
        self._flush()
        group = self.groups[-1]
        if len(self.groups) <= 2 or group.opened in _ASIDES or group.opened in _HEADS:
            self._end_paragraph()
        if group.opened in _ASIDES or group.opened in _HEADS:
            self.prose.close_aside(is_head=group.opened in _HEADS)
        elif group.opened == "pict":
            self._end_picture(group)
        elif group.opened == "sn":
            self._blank_area = 0 if "behind" in group.values else _area(group.values)
            self._property = b"".join(group.content).strip()
        elif group.opened == "sv":
            self._shape[self._property] = b"".join(group.content).strip()
        elif group.opened == "shp":
            # Not every program says that a shape is behind the text, but none wraps text around it.
            is_painted = self._shape_fill() != self._paper or b"pib" in self._shape
            self._has_backdrop |= self._is_overlaid and is_painted
            self._has_backdrop |= self._shape.get(b"fBehindDocument") == b"1"
            if self._is_overlaid and not is_painted and self._shape.get(b"fBehindDocument") != b"1":
                self.prose.hidden.cover(self._blank_area)
        elif group.opened == "background":
            self._paper, self._has_backdrop = self._shape_fill(), False
        self.groups.pop()
        return len(self.groups) > 1

    def _set(self, word: str, value: int) -> None:
        if word in ("plain", "pard", "nosupersub"):
            self._reset({"plain": _OF_LETTERS, "pard": _OF_PARAGRAPHS}.get(word, {"super"}))
        elif word in self._document:
            self._document[word] = value
        elif word in ("mac", "pc", "pca"):
            self._code_page = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}[word]
        elif word == "ansicpg" and value:
            self._code_page = _CODE_PAGES.get(value, f"cp{value}")
        elif word == "trowd":
            self._cells = [0]
        elif word == "clcbpat":
            self._cells[-1] = value
        elif word == "cellx":
            self._cells.append(0)
        elif word == "shp":
            group, self._shape, self._is_overlaid = self.groups[-1], {}, False
            # The furthest from the page's left edge that its place may count from.
            is_free = self._has_text or "intbl" in group.values or self._document["cols"] > 1
            group.opened, group.values["reach"] = (
                word,
                self._document["paperw" if is_free else "margl"],
            )
        elif (word, value) in (("shpwr", 3), ("shpfblwtxt", 1)):
            self._is_overlaid = True
            if word == "shpfblwtxt":
                self.groups[-1].values["behind"] = 1
        elif word == "pagebb" and value:
            self._has_backdrop = False
        elif word == "background":
            self.groups[-1].opened = word

    def _reset(self, words: set[str]) -> None:
        group = self.groups[-1]
        group.values = {word: value for word, value in group.values.items() if word not in words}

    def _end_entry(self, group: _Group) -> None:
        values, title = group.values, b"".join(group.content).decode("latin-1").strip("; ")
        if group.destination == "colortbl":
            parts = [values.pop(word, None) for word in ("red", "green", "blue")]
            self._colours.append(None if None in parts else tuple(part or 0 for part in parts))
        elif group.destination == "fonttbl":
            charset = values.pop("fcharset", None)
            if charset in _CODE_PAGES and (charset != 2 or title == "Symbol"):
                self._fonts[values.get("f", 0)] = _CODE_PAGES[charset]
        elif "cs" in values or "s" in values:
            kind = "cs" if "cs" in values else "s"
            # Programs repeat a style's words wherever they use it, but need not.
            telling = {word: values[word] for word in values.keys() & {"v", "cf", "fs"}}
            self._styles[kind, values[kind]] = telling
            self._quote_styles |= (
                {values[kind]} if kind == "s" and QUOTE_STYLE.fullmatch(title) else set()
            )
        group.content = []

    def _end_picture(self, group: _Group) -> None:
        area, content = 1.0, None
        for goal, size, scale in (
            ("picwgoal", "picw", "picscalex"),
            ("pichgoal", "pich", "picscaley"),
        ):
            twips = group.values.get(goal) or 15 * group.values.get(size, 0)
            area *= twips * group.values.get(scale, 100) / 100 / _TWIPS_PER_POINT
        with suppress(ValueError):
            content = bytes.fromhex(b"".join(group.content).decode())
        self.prose.picture(Picture(area, lambda: decoded(content)))

    def _end_paragraph(self) -> None:
        values = self.groups[-1].values
        if self.groups[-1].destination == "text":
            is_listed = values.get("fi", 0) < 0 or "ls" in values
            is_set_in = values.get("li", 0) >= BLOCK_INDENT_POINTS * _TWIPS_PER_POINT
            margin = INDENT_MARGIN if is_set_in and not is_listed else ""
            self.prose.margins[:] = [
                QUOTE_MARGIN if values.get("s") in self._quote_styles else margin
            ]
            self.prose.end_paragraph()
            self._has_text = False

    def _flush(self) -> None:
        if self._pending:
            font = self.groups[-1].values.get("f", self._document["deff"])
            code_page = self._fonts.get(font, self._code_page)
            if code_page == "symbol":
                self._write(self._pending.decode("latin-1").translate(SYMBOL_FONT))
            else:
                self._write(self._pending.decode(code_page, "replace"))
            self._pending.clear()
        self._to_skip = 0

    def _write(self, text: str) -> None:
        group = self.groups[-1]
        if group.destination == "text" and not group.values.get("deleted"):
            self._has_text, self._blank_area = True, 0
            is_mark = group.values.get("super") and text.strip().isdigit()
            self.prose.write(raised(text) if is_mark else text, self._look())

    def _look(self) -> Look:
        values = self.groups[-1].values
        ground = None if self._has_backdrop or values.get("itap", 0) > 1 else self._paper
        if "in shape" in values:  # one that names no fill may have none
            is_clear = self._has_backdrop and b"fillColor" not in self._shape
            ground = None if is_clear else self._shape_fill()
        cell = self._cells[self._cell : self._cell + 1] if "intbl" in values else []
        for number in (
            *cell,
            *(values.get(key) for key in ("cbpat", "cb", "chcbpat", "highlight")),
        ):
            ground = (number and self._colour(number)) or ground
        page = max(self._document["paperw"], self._document["paperh"])
        is_off = any(abs(values.get(key, 0)) > page for key in ("li", "posx", "shpleft", "shptop"))
        is_off |= values.get("shpright", 0) < -values.get("reach", page)
        size = values.get("fs", 24) / 2 * min(1, values.get("charscalex", 100) / 50)
        colour, is_removed = self._colour(values.get("cf", -1)), is_off or bool(values.get("v"))
        return Look(size, colour, ground, is_removed, may_be_bare=self._has_backdrop)

    def _colour(self, number: int) -> Colour | None:
        return self._colours[number] if 0 <= number < len(self._colours) else None

    def _shape_fill(self) -> Colour | None:
        fill = self._shape.get(b"fillColor", b"16777215")
        is_plain = (
            self._shape.get(b"fillType", b"0") == b"0" and self._shape.get(b"fFilled") != b"0"
        )
        return tuple(int(fill).to_bytes(4, "little")[:3]) if is_plain and fill.isdigit() else None
