"""A page's characters, as PDFium gives them, to the lines that a person reads."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import Any

import pypdfium2.raw as raw

from ...plain import well_formed
from ..prose import raised
from ..visibility import HiddenText
from .clusters import CLUSTERED, Placed, as_drawn
from .layout import SETTINGS, Line
from .objects import Box, Drawn, PageObjects, address

# Characters keep their numbers, so one that is gone, or is a gap, leaves a mark of that.
_GONE, _GAP = "\uffff", "\x1f"
_HYPHENS = "\ufffe\x02"  # how PDFium marks one at a line's end
_WORD = re.compile(
    rf"[^\s{_HYPHENS}{_GONE}](?:[^\s{_HYPHENS}]*[^\s{_HYPHENS}{_GONE}])?[{_HYPHENS}]?"
)
# With letters for spaces a paragraph is one word, which the line's end cuts anywhere.
_CUT_WORD = re.compile(rf"({_GAP}\w+)\r(?=\n\w+[^\w\s]?{_GAP})")
_NOTE_MARK = re.compile(r"(?<=\D)\d{1,3}(?=[.,;:]?$)")
_OPENING_MARK = re.compile(r"\d{1,3}(?=[^\W\d]{2}|[“‘\"]|[A-Z]\.)")
_SPACED = re.compile(r"(?<!\S)[^\W\d_](?: \S(?!\S)){5,}")
_THREE_APART = re.compile(r" \S \S \S ")  # which is much faster to look for
# One leading set of characters lets the search skip ahead.
_CAPITALS = re.compile(r'[“‘"«A-ZÀ-ÞΑ-ΩА-Я](?<!\S.)[A-ZÀ-ÞΑ-ΩА-Я]?(?!\S)')
_PROSE = re.compile(r"(?=[^\r\n]{16})(?:[\w’'-]+[,.;:]? ){2}\w")
_LEAST_CAPITAL = 18  # points; no smaller one is dropped
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_ALEF_LAM = re.compile("[اأإآ]ل")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_RIGHT_TO_LEFT_LETTER = rf"{_RIGHT_TO_LEFT.pattern}(?<![\d،؛؟۔])"
_RIGHT_TO_LEFT_RUN = re.compile(rf"{_RIGHT_TO_LEFT_LETTER}(?:{_RIGHT_TO_LEFT_LETTER})+")
_SAMPLES = 7  # characters that tell a page's direction


def lines_of(page: Any, drawn: PageObjects, hidden: HiddenText) -> list[Line]:
    """In the order of drawing, and cut wherever a gap is wide enough to be a gutter."""
    characters = _Characters(page)
    # PDFium sorts what stands level on the screen, so the text must be upright there.
    if (rotation := -90 * characters.turns % 360) != page.get_rotation():
        page.set_rotation(rotation)
        characters = _Characters(page)
    if drawn.hidden:
        characters.hide(drawn, hidden)
    characters.keep_clusters(drawn.texts)
    characters.mend()
    characters.close_up()
    capitals = characters.dropped_capitals()
    lines = list(characters.lines({at: letter for at, letter, _ in capitals}))
    for _, _, box in capitals:  # the lines that make room for one are not indented
        for line in lines:
            if _is_beside(box, line.left, line.bottom, line.height):
                line.left = box[0]
    return lines


def _is_beside(capital: Box, left: float, bottom: float, height: float) -> bool:
    is_near = (
        abs(left - capital[2]) < height and SETTINGS.capital * height < capital[3] - capital[1]
    )
    return is_near and capital[1] - height < bottom < capital[3] - height / 2


class _Characters:
    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._handle, self._rect = self._page.raw, raw.FS_RECTF()
        count = self._page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        size = raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1 if count else 0
        self.text = bytes(buffer)[: 2 * size].decode("utf-16-le", "surrogatepass")
        if (
            len(self.text) != count
        ):  # the text as a whole leaves some out, and so loses their numbers
            points = (raw.FPDFText_GetUnicode(self._handle, at) for at in range(count))
            self.text = "".join(
                chr(point) if 0 < point < 0x110000 else "\ufffd" for point in points
            )
        self.turns, self._is_mirrored = 0, False
        self._placed: list[Placed] = []  # where the order is no longer PDFium's
        starts = (_WORD.search(self.text, count * n // _SAMPLES) for n in range(_SAMPLES))
        turns = Counter(self._turns_at(found) for found in starts if found)
        self.turns = max(turns, key=turns.__getitem__, default=0)
        self._is_mirrored = not self.text.isascii() and (
            2 * len(_RIGHT_TO_LEFT.findall(self.text)) > sum(map(str.isalpha, self.text))
        )

    def box(self, at: int) -> Box:
        """As if the text were upright, and ran from left to right."""
        if self._placed:
            return self._placed[at].box
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, at, rect)
        if not (self.turns or self._is_mirrored):
            return rect.left, rect.bottom, rect.right, rect.top
        return self._upright(rect.left, rect.bottom, rect.right, rect.top)

    def _upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        for _ in range(self.turns):
            left, bottom, right, top = -top, left, -bottom, right
        return (-right, bottom, -left, top) if self._is_mirrored else (left, bottom, right, top)

    def hide(self, drawn: PageObjects, hidden: HiddenText) -> None:
        shown, is_hiding = list(self.text), False
        for at, character in enumerate(self.text):
            holder = address(raw.FPDFText_GetTextObject(self._handle, at))
            takes_room = drawn.hidden.get(holder)
            is_hiding = takes_room is not None or (is_hiding and character.isspace())
            if holder not in drawn.cropped:  # which charts often are, so it is no trick
                (hidden.hide if is_hiding else hidden.show)(character)
            if takes_room is not None:
                shown[at] = _GAP if takes_room else _GONE
        self.text = _CUT_WORD.sub("\\1\xad", "".join(shown))

    def keep_clusters(self, texts: list[Drawn]) -> None:
        is_upright = not (self.turns or self._is_mirrored)
        if is_upright and not self.text.isascii() and CLUSTERED.search(self.text):
            self._placed = as_drawn(self._handle, self.text, self.box, texts)
            self.text = "".join(one.character for one in self._placed)

    def _number(self, at: int) -> int:
        return self._placed[at].number if self._placed else at

    def _is_generated(self, at: int) -> bool:
        return bool(raw.FPDFText_IsGenerated(self._handle, self._number(at)))

    def mend(self) -> None:
        """Put accents on their letters, and right-to-left letters in their order."""
        shown, text = list(self.text), self.text
        for at in (found.start() for found in _ACCENT.finditer(text)):
            middle = sum(self.box(at)[::2]) / 2
            near = (other for other in (at + 1, at - 1, at + 2, at - 2) if 0 <= other < len(text))
            for letter in (
                other for other in near if shown[other].isalpha() and text[other] not in _ACCENTS
            ):
                left, _, right, _ = self.box(letter)
                joined = unicodedata.normalize(
                    "NFC", shown[letter].replace("ı", "i") + _ACCENTS[text[at]]
                )
                if left < middle < right:
                    shown[letter], shown[at] = joined[0], _GONE
                    for beside in (at - 1, at + 1):
                        if text[beside : beside + 1] == " " and self._is_within_a_word(beside, at):
                            shown[beside] = _GONE
                    break
        for at in (found.start() for found in _ALEF_LAM.finditer(text)):
            if self.box(at) == self.box(at + 1):
                shown[at], shown[at + 1] = shown[at + 1], shown[at]
        # PDFium leaves a word in the order of drawing where its glyphs each name their own text.
        for found in _RIGHT_TO_LEFT_RUN.finditer(text):
            letters = [at for at in range(*found.span()) if text[at].isalpha()] or [found.start()]
            step = sum(self.box(letters[-1])[::2]) - sum(self.box(letters[0])[::2])
            if step < 0 if self._is_mirrored else step > 0:
                shown[found.start() : found.end()] = shown[found.start() : found.end()][::-1]
        self.text = "".join(shown)

    def close_up(self) -> None:
        """PDFium takes wide letter spacing for blanks. Between words, the gaps are wider still."""
        if _THREE_APART.search(self.text):
            self.text = _SPACED.sub(self._closed_up, self.text)

    def _closed_up(self, found: re.Match[str]) -> str:
        shown, start = list(found[0]), found.start()
        boxes = [self.box(at) for at in range(start, found.end(), 2)]
        gaps = [b[0] - a[2] for a, b in pairwise(boxes)]
        usual, height = median_low(gaps), boxes[0][3] - boxes[0][1]
        if usual < SETTINGS.letter_gap * height and 3 * sum(map(str.isalpha, shown)) > len(shown):
            for at, gap in zip(range(1, len(shown), 2), gaps, strict=True):
                is_narrow = gap < usual + SETTINGS.word_gap * height
                if is_narrow and self._is_generated(start + at):
                    shown[at] = _GONE
        return "".join(shown)

    def dropped_capitals(self) -> list[tuple[int, str, Box]]:
        """Take them out of the text. Each comes with the start of the word that it belongs to."""
        capitals, words = [], list[tuple[int, Box]]()
        for found in _CAPITALS.finditer(self.text):
            # Two that are drawn one after the other may pass for a word.
            for at in (at for at in range(*found.span()) if self.text[at].isalpha()):
                box = self.box(at)
                if box[3] - box[1] < _LEAST_CAPITAL:
                    break
                words = words or [
                    (w.start(), self.box(w.start())) for w in _WORD.finditer(self.text)
                ]
                beside = [
                    (-b[1], b[0], n) for n, b in words if _is_beside(box, b[0], b[1], b[3] - b[1])
                ]
                word = min(beside)[2] if beside else len(self.text)
                # A word with a capital of its own follows a label, such as Q or A. And the large
                # signs of a formula may be mapped to capitals.
                if _PROSE.match(self.text, word) and not self.text[word : word + 2].istitle():
                    start = at if found[0][0].isalpha() else found.start()
                    is_word = self.text[at + 1 : at + 2] == " " and not self._is_generated(at + 1)
                    end = at + 2 if is_word else at + 1
                    capitals.append((word, self.text[start:end], box))
                    self.text = self.text[:start] + _GONE * (at + 1 - start) + self.text[at + 1 :]
        return capitals

    def lines(self, capitals: dict[int, str]) -> Iterator[Line]:
        """This loop is most of the time that a PDF takes."""
        line, box = None, self.box
        for found in _WORD.finditer(self.text):
            word, (start, end) = found[0], found.span()
            left, bottom, right, top = box(start)
            height = top - bottom
            if not word.isalpha():
                end -= word[-1] == "\xad" and len(word) > 1
                word = self._finished(word, start, bottom + SETTINGS.raise_by * height)
            if start in capitals:
                word = capitals[start] + word
            if end - start > 1:
                last = box(end - 1)
                left, right = min(left, last[0]), max(right, last[2])
            if line:
                size, rise = max(height, line.height), bottom - line.bottom
                gap = max(left - line.right, line.left - right)
                if abs(rise) <= SETTINGS.level * size and gap <= SETTINGS.gutter * size:
                    is_mark = rise > SETTINGS.raise_by * line.height and word.isdigit()
                    if line.text.isdigit():  # a footnote's mark, which stands above its line
                        line.opens_raised = -rise > SETTINGS.raise_by * height
                        line.bottom, line.height = bottom, height
                    line.text += raised(word) if is_mark else f" {word}"
                    line.left, line.right = min(line.left, left), max(line.right, right)
                    continue
                yield line
            line = Line(word, left, right, bottom, height)
            if mark := _OPENING_MARK.match(word):
                _, low, _, high = box(start + mark.end())
                if self._is_raised(start, low + SETTINGS.raise_by * (high - low)):
                    text = f"{mark[0]} {word[mark.end() :]}"
                    line = Line(text, left, right, low, high - low, opens_raised=True)
        if line:
            yield line

    def _finished(self, word: str, start: int, above: float) -> str:
        """With its hyphen, and a footnote's mark if that stands above some height."""
        word = word[:-1] + "-" if word[-1] in _HYPHENS else word
        if (mark := _NOTE_MARK.search(word)) and self._is_raised(start + mark.start(), above):
            word = word[: mark.start()] + raised(word[mark.start() :])
        return word if word.isascii() else well_formed(word.replace(_GONE, ""))

    def _is_raised(self, at: int, above: float) -> bool:
        """By its place, or by its glyph: fonts have superior figures, which stand on the line."""
        _, bottom, _, top = self.box(at)
        if bottom > above:
            return True
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, self._number(at), x, y)
        baseline = self._upright(x.value, y.value, x.value, y.value)[1]
        ink = self._upright(*self._page.get_charbox(self._number(at)))[1]
        return ink - baseline > SETTINGS.raise_by * (top - bottom) > 0

    def _turns_at(self, word: re.Match[str]) -> int:
        angle = max(0, raw.FPDFText_GetCharAngle(self._handle, word.start()))
        turns = round(angle / (math.pi / 2)) % 4
        if not turns and len(word[0]) > 1:  # upright letters may still be set one below the other
            first, second = self.box(word.start()), self.box(word.start() + 1)
            return int(abs(first[0] - second[0]) < (first[1] - second[1]) / 2 > 1)
        return turns

    def _is_within_a_word(self, space: int, accent: int) -> bool:
        """PDFium takes the step back from an accent to its letter for a space."""
        before, after = space - 1 - (space > accent), space + 1 + (space < accent)
        if before < 0 or after >= len(self.text) or not self._is_generated(space):
            return False
        first, second = self.box(before), self.box(after)
        return abs(second[0] - first[2]) < 0.1 * (first[3] - first[1])
