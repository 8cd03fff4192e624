"""Whether a person would see some text, and when what they would not see is worth a warning."""

import re
import textwrap
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ....core.errors import ResultWarning
from ....core.wording import counted

Colour = tuple[int, ...]  # red, green and blue, from 0 to 255
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


@dataclass(frozen=True)
class VisibilitySettings:
    smallest: float = 3.5  # points; smaller letters cannot be read
    gap: float = 4.0  # points of size, summed over unseen letters, that part two words
    contrast: int = 24  # of 255, that ink must exceed in some channel against its ground
    faintest: float = 0.1  # opacity
    # A template may hold an odd hidden word. A warning needs one of:
    words: int = 6
    splits: int = 2  # places where hidden letters stand between two that are seen
    # What only a page's layout could tell stays in. A warning needs enough to move a figure:
    doubted_words: int = 40
    doubted_share: float = 0.1  # of the text
    points_per_word: float = 500  # square points that a shape takes to cover one


SETTINGS = VisibilitySettings()

_QUOTATION_MARK = re.compile("""["“”„«»「」]|^\\W*['‘’]\\W*$""")
_LENGTH = re.compile(r"\s*([-+]?\d*\.?\d+)\s*([a-z%]*)")
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": 12}


class Look(NamedTuple):
    size: float = 12  # points
    colour: Colour | None = None  # None: whatever shows on the ground
    ground: Colour | None = WHITE  # None: unknown, as over a picture
    is_removed: bool = False  # not drawn, or off the page, and taking no room
    is_blank: bool = False  # not drawn, but taking its room
    may_be_bare: bool = False  # the unknown ground may be the white paper
    is_covered: bool = False  # by a shape, which may let it show through

    def over_a_drawing(self) -> "Look":
        """One that may as well lie elsewhere on the page."""
        return self._replace(ground=None, may_be_bare=True)

    def room(self, text: str) -> str:
        """What stands in the place of this text where it is unseen."""
        return " " if not self.is_removed and len(text) * self.size >= SETTINGS.gap else ""


@lru_cache(maxsize=256)
def is_seen(look: Look) -> bool:
    is_drawn = not (look.is_removed or look.is_blank) and look.size >= SETTINGS.smallest
    return is_drawn and not are_alike(look.colour, look.ground)


@lru_cache(maxsize=256)
def is_doubted(look: Look) -> bool:
    is_bare = look.may_be_bare and look.ground is None
    return look.is_covered or (is_bare and are_alike(look.colour, WHITE))


def are_alike(one: Colour | None, other: Colour | None) -> bool:
    if one is None or other is None:
        return False
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) <= SETTINGS.contrast


def hex_colour(spelled: str | None) -> Colour | None:
    found = re.fullmatch("#?([0-9a-fA-F]{6})", spelled or "")
    return tuple(bytes.fromhex(found[1])) if found else None


def points(length: str | None, em: float = 12) -> float | None:
    """A length as CSS and OpenDocument write it. A percentage is of `em`."""
    found = _LENGTH.match(length or "")
    unit = found and {**_POINTS, "em": em, "%": em / 100, "": _POINTS["px"]}.get(found[2])
    return float(found[1]) * unit if found and unit is not None else None


def _words(text: str) -> int:
    return len(re.findall(r"\w{1,20}", text))


class HiddenText:
    def __init__(self) -> None:
        self._stretches: list[list[str]] = []
        self._is_open = self._follows_a_letter = False
        self._splits = 0
        self._doubted: list[str] = []
        self._covered = 0.0  # square points

    def doubt(self, text: str) -> None:
        """It stays in the text, though it may not show."""
        self._doubted.append(text)

    def cover(self, area: float) -> None:
        """A blank shape of the paper's colour lies in front of the text."""
        self._covered += area

    def hide(self, text: str) -> None:
        if not self._is_open:
            self._stretches.append([])
        self._stretches[-1].append(text)
        self._is_open = True

    def show(self, text: str) -> None:
        if self._is_open and self._follows_a_letter and text[0].isalpha():
            self._splits += "".join(self._stretches[-1]).isalnum()
        self._is_open, self._follows_a_letter = False, text[-1].isalpha()

    def end_paragraph(self) -> None:
        self.show(" ")
        if self._doubted:
            self._doubted.append(" ")

    def doubts(self, text: str) -> list[ResultWarning]:
        if not (self._doubted or self._covered):
            return []
        least = max(SETTINGS.doubted_words, SETTINGS.doubted_share * _words(text))
        doubted, messages = " ".join("".join(self._doubted).split()), []
        if (words := _words(doubted)) >= least:
            example = textwrap.wrap(doubted[:200], 80)[0]
            size = counted(words, "word")
            messages.append(f"Counted {size} that may be hidden, as white or covered: {example}")
        if self._covered / SETTINGS.points_per_word >= least:
            messages.append("A blank shape lies in front of the text. What it covers was counted.")
        return [ResultWarning("hidden-text", message) for message in messages]

    def warnings(self) -> list[ResultWarning]:
        stretches = [" ".join("".join(pieces).split()) for pieces in self._stretches]
        stretches = list(filter(None, stretches))
        words = sum(map(_words, stretches))
        is_odd_word = words < SETTINGS.words and self._splits < SETTINGS.splits
        if not stretches or (is_odd_word and not any(map(_QUOTATION_MARK.search, stretches))):
            return []
        example = textwrap.wrap(" … ".join(stretches[:20])[:200], 80)[0]
        size = counted(sum(map(len, stretches)), "character")
        return [ResultWarning("hidden-text", f"Left out {size} that no reader sees: {example}")]
