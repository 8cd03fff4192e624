"""The tuned numbers."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class LengthLimits:
    fewest_words: int = 500  # under this, too little is left to stand for the text's own style
    least_prose: int = 250  # words of those, that are not set aside
    most_words: int = 1_000_000
    telling_words: int = 6  # named per passage, of each kind


@dataclass(frozen=True)
class Asides:
    most_share: float = 0.5  # of a text, that is set aside for one reason
    quotation: int = 30  # words; shorter ones are mostly dialogue, which is weighed instead
    lines: int = 4  # in a row, that make verse
    line_words: int = 10
    window: int = 40  # words
    least_plain: float = 0.6  # of the usual number of words in lower case
    least_small: float = 0.3  # the same for stop words, which another language lacks
    small_words: float = 0.3  # their share of a text in a language that has a stop list


class Weights(NamedTuple):
    """Log odds per unit of each sign. `benchmarks/intrinsic.py` fits them."""

    base: float = -10.74
    length: float = -0.29  # the log of the stretch's words, over the usual number
    cut_depth: float = 2.81  # the depth of the cuts at its ends, over the text's median
    edge_overlap: float = -3.79  # its overlap across the less sharp end
    inner_overlap: float = 2.17  # the overlap between its halves
    rest_overlap: float = -10.72  # its overlap with the rest of the text
    neighbours: float = -7.56  # its overlap with the text on either side
    neighbours_by_length: float = -2.45
    resumption: float = 4.35  # the overlap between the text before it and the text after it
    setting: float = 5.44  # the overlap of the text on either side with the rest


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
    extent: float = 0.12  # a stretch runs while the chance is above this
    threshold: float = 0.55  # the chance that some passage must reach for any to be reported
    fainter: float = 0.05  # the part of that which the others then need
    most_faint: float = 0.75  # the share of the text that they may bring the passages to


class SecondWeights(NamedTuple):
    """Likewise for the second look, fitted beside texts by one author."""

    base: float = -0.42
    interruption: float = 0.5  # the log odds of the first look
    company: float = 0.55  # the log of the number of stretches
    punctuation: float = 0.76  # how far its marks depart from the text's
    names: float = -4.34  # the share of its capitalised words that the rest has too
    numbers: float = -1.99
    dialogue: float = -1.71  # by how much more of it is quoted than of the rest
    headings: float = -1.17  # its ends that have words in capitals near them
    usual_headings: float = 0.36  # the log of how common such words are in the text
    at_an_end: float = -0.93
    # With meaning alone: the likeness across its ends, of what lies around it, and of its own ends.
    flow: float = 0
    resumption: float = 0
    ends_similarity: float = 0


WITH_MEANING = SecondWeights(
    base=1.67,
    interruption=0.43,
    company=0.42,
    punctuation=0.79,
    names=-3.96,
    numbers=-2.04,
    dialogue=-1.43,
    headings=-1.32,
    usual_headings=0.28,
    at_an_end=-1.14,
    flow=-2.67,
    resumption=0.9,
    ends_similarity=-1.18,
)


@dataclass(frozen=True)
class SecondLook:
    most_odds: float = 6
    no_names: tuple[float, int] = (0.6, 2)  # shared, of so many names that each stretch is lent
    heading_reach: int = 25  # words
    few_capitals: float = 0.002  # of the words
    many_numbers: float = 0.1  # of the words
    marks: int = 10
    encoded_words: int = 70
    unweighed: float = 0.15  # what the curve is multiplied by outside the stretches


@dataclass(frozen=True)
class Windows:
    threshold: float = 2.0  # standard deviations above the mean of the ordinary windows
    trigram_window: int = 1000  # 3-grams
    trigram_step: int = 200
    trigram_calm: float = 0.02  # a curve with a lower standard deviation is of one style
    bcl_windows: int = 50  # the thesis's window and step are these parts of the text
    bcl_steps: int = 500


ASIDES, SECOND_WEIGHTS, SECOND_LOOK = Asides(), SecondWeights(), SecondLook()
LIMITS, WEIGHTS, INTERRUPTION, WINDOWS = LengthLimits(), Weights(), Interruption(), Windows()
