"""Running text, as every format but PDF writes it: what is seen, with its notes after it.

Block quotes and footnote marks come out as plain text writes them, which is how credit is seen.
"""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from textwrap import indent

from ....core.errors import ResultWarning
from ..ocr import Recognise
from ..options import Unreadable
from ..plain import Text
from . import pictures
from .pictures import Picture
from .visibility import HiddenText, Look, is_seen

# Word processors store the names of built-in styles in English.
QUOTE_STYLE = re.compile(r"(?i)(?:intense |block ?)?quot(?:e|ations?)|block text")
BLOCK_INDENT_POINTS = 20
QUOTE_MARGIN, INDENT_MARGIN = "> ", "    "
HEAD_WORDS = 10  # a running head this long is text, and is kept once
LINE = "\0"  # a line break, while blanks are being collapsed

_RAISE = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BLANKS = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_AROUND_LINES = re.compile(f" ?{LINE} ?")
# The font Symbol has Greek letters in the places of the Latin ones.
SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ",
)

Block = str | Picture


def raised(text: str) -> str:
    return text.translate(_RAISE)


@dataclass
class _Flow:
    blocks: list[Block] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # of the open paragraph
    pictures: list[Picture] = field(default_factory=list)  # in it
    margins: list[str] = field(default_factory=list)


class Prose:
    def __init__(self, ocr: Recognise | None = None) -> None:
        self.ocr, self.warnings = ocr, list[ResultWarning]()
        self._flows, self._hidden = [_Flow()], HiddenText()
        self._asides: list[Block] = []
        self._heads: set[tuple[Block, ...]] = set()
        self._pages: list[list[Block]] = []
        self._notes = 0

    @property
    def margins(self) -> list[str]:
        """Of the block quotes that are open."""
        return self._flows[-1].margins

    def write(self, text: str, look: Look) -> None:
        if is_seen(look):
            self._hidden.show(text)
        else:
            self._hidden.hide(text.replace(LINE, " "))
            text = look.room(text)
        self._flows[-1].pieces.append(text)

    def verbatim(self, text: str) -> None:
        """Whole paragraphs, with their lines and indents as they are."""
        self.end_paragraph()
        self._flows[-1].blocks.append(text.strip("\r\n"))

    def picture(self, picture: Picture) -> None:
        self._flows[-1].pictures.append(picture)

    def end_paragraph(self) -> None:
        flow = self._flows[-1]
        if flow.pieces:
            self._hidden.show(" ")
            if text := _AROUND_LINES.sub("\n", _BLANKS.sub(" ", "".join(flow.pieces))).strip():
                flow.blocks.append(indent(text, flow.margins[-1]) if flow.margins else text)
            flow.pieces.clear()
        flow.blocks += flow.pictures
        flow.pictures.clear()

    def open_aside(self, mark: Look | None = None) -> None:
        """A text box, or with a mark a note. It follows the text, so as to cut no sentence."""
        if mark:
            self._notes += 1
            self.write(raised(str(self._notes)), mark)
        self._flows.append(_Flow())

    def close_aside(self, is_head: bool = False) -> None:
        self.end_paragraph()
        blocks = self._flows.pop().blocks
        if is_head:
            texts = tuple(block for block in blocks if isinstance(block, str))
            is_kept = texts not in self._heads and len(" ".join(texts).split()) >= HEAD_WORDS
            blocks = list(texts) if is_kept else []
            self._heads.add(texts)
        self._asides += blocks

    def end_page(self) -> None:
        self.end_paragraph()
        self._pages.append([*self._flows[0].blocks, *self._asides])
        self._flows, self._asides = [_Flow()], []

    def text(self) -> Text:
        is_paged = bool(self._pages)
        if not is_paged:
            self.end_page()
        shown = [block for page in self._pages for block in page if isinstance(block, Picture)]
        read = pictures.read(shown, self.ocr)
        rest = iter(read)
        pages = [
            "".join(f"{t}\n\n" for b in page if (t := b if isinstance(b, str) else next(rest)))
            for page in self._pages
        ]
        text = "".join(pages)[:-2]
        if shown and not text:
            advice = (
                "that OCR could read. Try --language." if self.ocr else "Give --ocr to read it."
            )
            raise Unreadable(f"holds pictures and no text{' ' if self.ocr else '. '}{advice}")
        unread = [picture for picture, words in zip(shown, read, strict=True) if not words]
        warnings = [*self._hidden.warnings(), *pictures.warnings(unread, text, bool(self.ocr))]
        starts = [min(at, len(text)) for at in accumulate(map(len, pages[:-1]), initial=0)]
        return Text(text, tuple(starts) if is_paged else (), (*warnings, *self.warnings))
