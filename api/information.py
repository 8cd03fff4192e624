"""Entropy, keywords and concepts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.errors import InputError
from ..indexer.document import Document
from ..queries.information.settings import CONCEPTS, ENTROPY, KEYWORDS, MAX_CHARS
from .options import Query, as_document
from .standalone import standalone_session
from .warehouse import Warehouse


@dataclass(frozen=True)
class EntropyEstimate:
    document: str
    method: str
    bits_per_char: float
    bits_per_symbol: float
    unit: str
    symbols: int
    reference: str | None
    cross_entropy: float | None  # in bits per symbol, like the divergence
    divergence: float | None
    compared: int | None  # the symbols of the text that were held against the reference


@dataclass(frozen=True)
class Keyword:
    document: str
    rank: int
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
        return " ".join("−" * (loading < 0) + word for word, loading in signed)


@dataclass(frozen=True)
class ConceptSpace:
    document: str
    concepts: list[Concept]
    exponent: float | None  # None if the text is too short for one
    shuffled_exponent: float | None
    text_words: int
    window_words: int
    min_count: int
    vocabulary: int
    dimensions: int
    places: list[int] = field(repr=False)  # in words, like the lags
    lags: list[int] = field(repr=False)
    correlations: list[float] = field(repr=False)
    shuffled_correlations: list[float] = field(repr=False)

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


def entropy(
    text: Query,
    against: Query | None = None,
    *,
    unit: str = "char",
    method: str | None = None,
    whole: bool = False,
    convergence: bool = False,
) -> list[EntropyEstimate]:
    """An estimate per method, the most accurate first. A text that is too short is an InputError.

    Cross entropy and divergence are taken at equal lengths, unless `whole` is set. With
    `convergence`, the estimates for ever longer beginnings of the text come first.
    """
    document = _measurable(text, "text")
    reference = None if against is None else _measurable(against, "reference")
    rows = _run(
        "entropy_convergence" if convergence else "entropy_estimates",
        text=document.text,
        reference=reference and reference.text,
        unit=unit,
        method=method,
        whole=whole,
    )
    needed = f"{ENTROPY.min_symbols} {'characters' if unit == 'char' else 'words'}"
    if not rows:
        raise InputError(document.name, f"is too short for an estimate, which takes {needed}")
    if reference and rows[0]["compared"] is None:
        raise InputError(reference.name, f"is too short for a reference, which takes {needed}")
    named = reference.name if reference else None
    return [EntropyEstimate(document.name, unit=unit, reference=named, **row) for row in rows]


def keywords(
    text: Query,
    k: int = 20,
    *,
    parts: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str] = (),
    keep_stop_words: bool = False,
) -> list[Keyword]:
    """The words that gather in parts of a text, the most telling first."""
    from ..indexer.analysis import word_offsets

    document = _measurable(text, "text")
    rows = _run(
        "_placed_keywords",
        text=document.text,
        k=k,
        parts=parts,
        **_word_choice(document, language, stop_words, keep_stop_words),
    )
    needed = max(KEYWORDS.min_words, parts or 0)
    if not rows and len(word_offsets(document.text)[0]) < needed:
        raise InputError(document.name, f"is too short for keywords, which take {needed:,} words")
    return [Keyword(document.name, **row) for row in rows]


def concepts(
    text: Query,
    k: int = 10,
    *,
    top_words: int = 10,
    window_words: int = CONCEPTS.window,
    min_count: int | None = None,
    dimensions: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str] = (),
    keep_stop_words: bool = False,
) -> ConceptSpace:
    """A text's first k concepts, and how long attention stays on its concepts."""
    document = _measurable(text, "text")
    rows = _run(
        "concept_space",
        text=document.text,
        k=k,
        top_words=top_words,
        window_words=window_words,
        min_count=min_count,
        dimensions=dimensions,
        **_word_choice(document, language, stop_words, keep_stop_words),
    )
    if not rows:
        raise InputError(
            document.name,
            f"is too short for concepts, which take {CONCEPTS.min_windows * window_words:,} words, "
            "among them two that recur often enough",
        )
    found = [Concept(**concept) for concept in rows[0].pop("concepts")]
    return ConceptSpace(document.name, found, **rows[0])


def stored_document(warehouse: Warehouse, name: str) -> Document:
    """The document of this name, or the only one whose name ends in these folders and file."""
    stored = warehouse.session.searcher.named(name)
    return Document(stored.name, stored.text, language=stored.language, author=stored.author)


def _measurable(text: Query, name: str) -> Document:
    document = as_document(text, name)
    if len(document.text) > MAX_CHARS:
        raise InputError(document.name, f"is over the limit of {MAX_CHARS:,} characters. Split it.")
    return document


def _word_choice(
    document: Document, language: str | None, stop_words: Sequence[str], keep_stop_words: bool
) -> dict[str, object]:
    return {
        "language": language or document.language,
        "stop_words": [stop_words] if isinstance(stop_words, str) else list(stop_words),
        "keep_stop_words": keep_stop_words,
    }


def _run(macro: str, **arguments: object) -> list[dict[str, Any]]:
    named = ", ".join(f"{name} := ${name}" for name in arguments)
    return standalone_session().records(f"FROM {macro}({named})", arguments)
