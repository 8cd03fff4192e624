"""Running text, as every format but PDF writes it: what is seen, with its notes after it.

Block quotes and footnote marks come out as plain text writes them, which is how credit is seen.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from textwrap import indent

from ....core.errors import ResultWarning
from ....core.imprint import NO_IMPRINT
from ....core.outline import Heading, SectionKind, sections_under
from ..ocr import Recognise
from ..options import Unreadable
from ..plain import Text
from . import pictures
from .pictures import Picture
from .titles import confirmed, plausible
from .visibility import HiddenText, Look, is_doubted, is_seen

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

TITLE = 0  # as a heading's level

Block = str | Picture | Heading


def raised(text: str) -> str:
    return text.translate(_RAISE)


@dataclass
class _Flow:
    blocks: list[Block] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # of the open paragraph
    pictures: list[Picture] = field(default_factory=list)  # in it
    margins: list[str] = field(default_factory=list)
    level: int | None = None  # of the open paragraph, if it is a heading


class Prose:
    def __init__(self, ocr: Recognise | None = None, polish: Callable[[str], str] = str) -> None:
        """`polish` has the last word on each paragraph."""
        self._polish = polish
        self.ocr, self.warnings = ocr, list[ResultWarning]()
        self._flows, self.hidden = [_Flow()], HiddenText()
        self._asides: list[Block] = []
        self._heads: set[tuple[Block, ...]] = set()
        self._pages: list[list[Block]] = []
        self._notes = 0
        self.imprint = NO_IMPRINT
        self.claimed_title: str | None = None  # by the file's properties

    @property
    def margins(self) -> list[str]:
        """Of the block quotes that are open."""
        return self._flows[-1].margins

    def write(self, text: str, look: Look) -> None:
        if is_seen(look):
            self.hidden.show(text)
            if is_doubted(look):
                self.hidden.doubt(text.replace(LINE, " "))
        else:
            self.hidden.hide(text.replace(LINE, " "))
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
            self.hidden.end_paragraph()
            text = _AROUND_LINES.sub("\n", _BLANKS.sub(" ", "".join(flow.pieces))).strip()
            if text := self._polish(text):
                if flow.level is not None and len(self._flows) == 1:
                    flow.blocks.append(Heading(text.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹"), flow.level))
                flow.blocks.append(indent(text, flow.margins[-1]) if flow.margins else text)
            flow.pieces.clear()
        flow.blocks += flow.pictures
        flow.pictures.clear()

    def set_level(self, level: int | None) -> None:
        """What follows is a heading of that level, or with None is running text."""
        self.end_paragraph()
        self._flows[-1].level = level

    def heading(self, title: str, level: int, kind: SectionKind | None = None) -> None:
        """With no title, it only ends the sections of that level."""
        self.end_paragraph()
        self._flows[0].blocks += [Heading(title, level, kind=kind), title]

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
        # The notes belong to no section.
        self._pages.append([*self._flows[0].blocks, Heading("", 1), *self._asides])
        self._flows, self._asides = [_Flow(margins=self.margins)], []

    def text(self) -> Text:
        is_paged = bool(self._pages)
        if not is_paged:
            self.end_page()
        shown = [block for page in self._pages for block in page if isinstance(block, Picture)]
        read = pictures.read(shown, self.ocr)
        rest = iter(read)
        parts, starts, headings, size = [], [], [], 0
        for page in self._pages:
            starts.append(size)
            for block in page:
                if isinstance(block, Heading):
                    headings.append(block._replace(start=size))
                elif part := block if isinstance(block, str) else next(rest):
                    parts.append(part)
                    size += len(part) + 2
        text = "\n\n".join(parts)
        if shown and not text:
            advice = (
                "that OCR could read. Try --language." if self.ocr else "Give --ocr to read it."
            )
            raise Unreadable(f"holds pictures and no text{' ' if self.ocr else '. '}{advice}")
        unread = [picture for picture, words in zip(shown, read, strict=True) if not words]
        warnings = self.hidden.warnings() + self.hidden.doubts(text)
        warnings += pictures.warnings(unread, text, bool(self.ocr))
        return Text(
            text,
            tuple(min(at, len(text)) for at in starts) if is_paged else (),
            (*warnings, *self.warnings),
            sections_under((one for one in headings if one.level != TITLE), len(text)),
            self.imprint._replace(title=self.imprint.title or self._title(headings, text)),
        )

    def _title(self, headings: list[Heading], text: str) -> str | None:
        styled = (plausible(one.title) for one in headings if one.level == TITLE)
        outermost = [one for one in headings if one.level == 1 and one.title]
        # A text's only heading of the first level is its title, if it opens it and has no number.
        is_alone = len(outermost) == 1 and not outermost[0].start and not text[:1].isdigit()
        opening = plausible(outermost[0].title) if is_alone else None
        return next(filter(None, styled), None) or confirmed(self.claimed_title, text) or opening
