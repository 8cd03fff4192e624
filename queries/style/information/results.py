"""The results of the measures of information. docs/information.md explains each field."""

from dataclasses import dataclass, field

from ....core.records import Added
from .settings import CONCEPTS


@dataclass(frozen=True)
class EntropyEstimate:
    document: Added[str]
    method: str
    bits_per_char: float
    bits_per_symbol: float
    unit: Added[str]
    symbols: int
    reference: Added[str | None]
    cross_entropy: float | None  # in bits per symbol, like the divergence
    divergence: float | None
    compared: int | None  # the symbols of the text that were held against the reference


@dataclass(frozen=True)
class Keyword:
    document: Added[str]
    rank: Added[int]
    word: str
    score: float  # bits per word of the text
    occurrences: int
    entropy: float
    shuffled_entropy: float
    parts: int
    part_words: int
    places: list[int] = field(repr=False)  # each occurrence, as a count of the words before it


@dataclass(frozen=True)
class Concept:
    rank: int
    words: list[str]
    loadings: list[float]
    singular_value: float
    strengths: list[float] = field(repr=False)  # from -1 to 1, at each of the space's `places`

    @property
    def label(self) -> str:
        """The words, with a minus before those of the opposite pole."""
        signed = zip(self.words, self.loadings, strict=True)
        return " ".join(f"−{word}" if loading < 0 else word for word, loading in signed)


@dataclass(frozen=True)
class ConceptSpace:
    document: Added[str]
    concepts: list[Concept]
    places: list[int] = field(repr=False)  # in words, like the lags
    exponent: float | None  # None if the text is too short for one
    shuffled_exponent: float | None
    lags: list[int] = field(repr=False)
    correlations: list[float] = field(repr=False)
    shuffled_correlations: list[float] = field(repr=False)
    text_words: int
    window_words: int
    min_count: int
    vocabulary: int
    dimensions: int

    @property
    def memory(self) -> str:
        """The two exponents in a sentence, or why there is none."""
        if self.exponent is not None:
            shuffled = (
                "none, as it falls to zero"
                if self.shuffled_exponent is None
                else f"{self.shuffled_exponent:z.2f}"
            )
            return f"Memory exponent: {self.exponent:z.2f} (shuffled: {shuffled})."
        needed = round(CONCEPTS.min_fitted_windows * self.window_words / CONCEPTS.longest_lag)
        if self.text_words < needed:
            return f"The text is too short for a memory exponent, which takes {needed:,} words."
        return "There is no memory exponent: the correlation falls to zero, not as a power law."
