"""The tuned numbers."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class LengthLimits:
    fewest_words: int = 500  # under this, too little is left to stand for the text's own style
    most_words: int = 1_000_000
    telling_words: int = 6  # named per passage, of each kind


class Weights(NamedTuple):
    """Log odds per unit of each sign. `benchmarks/intrinsic.py` fits them."""

    base: float = -10.14
    length: float = -0.24  # the log of the stretch's words, over the usual number
    cuts: float = 2.48  # the depth of the cuts at its ends, over the text's median
    blur: float = -5.13  # its overlap across the less sharp end
    unity: float = 2.2  # the overlap between its halves
    kinship: float = -9.13  # its overlap with the rest of the text
    neighbours: float = -7.94  # its overlap with the text on either side
    neighbours_by_length: float = -2.75
    resumption: float = 3.95  # the overlap between the text before it and the text after it
    setting: float = 11.06  # the overlap of the text on either side with the rest


@dataclass(frozen=True)
class Interruption:
    sentence_words: tuple[int, int] = (8, 100)  # shorter ones are joined, and longer ones cut
    near: int = 12  # sentences on each side that show an end to be sharp, and the text to resume
    far: int = 40  # sentences on each side that are a stretch's neighbours
    damping: float = 8000  # pairs of tokens
    deepest_share: float = 0.6  # of the local peaks of depth, those that may end a stretch
    # A text's unrest is the interquartile range of its depths, plus a floor. A restless text, or
    # a language with few small words, has stronger signs everywhere, so they count for less.
    unrest_floor: float = 0.05
    usual_unrest: float = 0.35
    fewest_words: int = 60  # in a stretch, and between it and an end of the text
    usual_words: int = 1100
    most_sentences: int = 330
    # Log odds against a stretch that opens or closes the text: titles and notes stand there.
    at_an_end: float = 2.5
    # A long text has more places to go wrong, so odds fall as r^0.5 + r^3, r its words over these.
    book_words: int = 35_000
    # A stretch with under this part of the text's share of plain words is a table or an index.
    least_plain: float = 0.75
    threshold: float = 0.6  # the chance that some passage must reach for any to be reported
    extent: float = 0.6  # a passage runs while the chance is above this part of the threshold


@dataclass(frozen=True)
class Windows:
    threshold: float = 2.0  # standard deviations above the mean of the ordinary windows
    trigram_window: int = 1000  # 3-grams
    trigram_step: int = 200
    trigram_calm: float = 0.02  # a curve with a lower standard deviation is of one style
    bcl_windows: int = 50  # the thesis's window and step are these parts of the text
    bcl_steps: int = 500


LIMITS, WEIGHTS, INTERRUPTION, WINDOWS = LengthLimits(), Weights(), Interruption(), Windows()
