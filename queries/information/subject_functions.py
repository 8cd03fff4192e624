"""Keywords and concepts, offered to SQL."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from ...core.kernel import Floats
from ...core.records import Record
from ..engine.udf import batches, sql_function
from .concepts import StemmedText, autocorrelation, memory_exponent
from .keywords import best_division, divide
from .results import ConceptSpace, Keyword
from .settings import CONCEPTS, KEYWORDS, within
from .vocabulary import Vocabulary

_CONNECTION = batches(word_a=str, word_b=str, together=int, expected=float, normalised=float)


@sql_function("_keywords", returns=list[Keyword])
def keywords(
    text: str,
    k: int,
    keep_stop_words: bool,
    parts: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str | None] = (),
) -> Iterator[Record]:
    within("k", k, 1)
    if parts is not None:
        within("parts", parts, 2)
    words = Vocabulary.of(text, language, stop_words, keep_stop_words=keep_stop_words)
    if len(words.ids) < max(KEYWORDS.min_words, parts or 0):
        return
    found = (
        divide(words.ids, words.counts, parts) if parts else best_division(words.ids, words.counts)
    )
    gathered = np.flatnonzero(words.is_content & (found.scores > 0))
    # Words that fall alike differ by rounding alone. They keep the vocabulary's order.
    best = gathered[np.argsort(-found.scores[gathered].round(12), kind="stable")[:k]]
    by_word, ends = np.argsort(words.ids, kind="stable"), np.cumsum(words.counts)
    for word in best:
        yield {
            "word": words.names[word],
            "score": found.scores[word].round(12),
            "occurrences": words.counts[word],
            "entropy": found.observed[word],
            "shuffled_entropy": found.shuffled[word],
            "parts": found.parts,
            "part_words": len(words.ids) // found.parts,
            "places": by_word[ends[word] - words.counts[word] : ends[word]],
        }


@sql_function("_concept_space", returns=list[ConceptSpace])
def concept_space(
    k: int,
    words: int,
    text: str,
    window: int,
    keep_stop_words: bool,
    min_count: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str | None] = (),
    dimensions: int | None = None,
) -> Iterator[Record]:
    within("k", k, 1)
    within("words", words, 1)
    if dimensions is not None:
        within("dimensions", dimensions, 1, CONCEPTS.max_dimensions)
    reading = _reading(text, window, keep_stop_words, min_count, language, stop_words)
    if reading is None:
        return
    dimensions = dimensions or reading.dimensions
    values, vectors = reading.concepts(dimensions)
    attention, lags = reading.attention(vectors), reading.lags()
    correlations = autocorrelation(attention, lags)
    shuffled = reading.shuffled()
    by_chance = autocorrelation(shuffled.attention(shuffled.concepts(dimensions)[1]), lags)

    stretches = np.array_split(
        np.arange(len(attention)), min(len(attention), CONCEPTS.strength_bins)
    )
    strengths = np.array([attention[steps, :k].mean(axis=0) for steps in stretches]).T
    concepts = [
        {
            "rank": rank + 1,
            **_loadings(vectors[:, rank], reading.names, words),
            "singular_value": values[rank],
            "strengths": along,
        }
        for rank, along in enumerate(strengths)
    ]
    yield {
        "concepts": concepts,
        "places": [int(steps.mean() * reading.step) + window // 2 for steps in stretches],
        "exponent": memory_exponent(lags, correlations),
        "shuffled_exponent": memory_exponent(lags, by_chance),
        "lags": lags * reading.step,
        "correlations": correlations,
        "shuffled_correlations": by_chance,
        "text_words": len(reading.ids),
        "window_words": window,
        "min_count": reading.min_count,
        "vocabulary": len(reading.names),
        "dimensions": len(values),
    }


@sql_function("_connectivity", returns=_CONNECTION)
def connectivity(
    text: str,
    window: int,
    keep_stop_words: bool,
    min_count: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str | None] = (),
) -> Iterator[Record]:
    if reading := _reading(text, window, keep_stop_words, min_count, language, stop_words):
        met, expected, normalised = reading.connectivity()
        cells, names = np.triu_indices(len(met)), pa.array(reading.names, pa.string())
        yield {
            "word_a": names.take(cells[0]),
            "word_b": names.take(cells[1]),
            "together": met[cells],
            "expected": expected[cells],
            "normalised": normalised[cells],
        }


def _reading(
    text: str,
    window: int,
    keep_stop_words: bool,
    min_count: int | None,
    language: str | None,
    stop_words: Sequence[str | None],
) -> StemmedText | None:
    """None if the text is too short, or repeats fewer than two of its words."""
    within("The window", window, *CONCEPTS.windows)
    if min_count is not None:
        within("min_count", min_count, 1)
    words = Vocabulary.of(text, language, stop_words, keep_stop_words=keep_stop_words, stemmed=True)
    if len(words.ids) < CONCEPTS.min_windows * window:
        return None
    reading = StemmedText.of(words, window, min_count)
    return reading if len(reading.names) > 1 else None


def _loadings(vector: Floats, names: list[str], words: int) -> dict[str, object]:
    largest = np.argsort(-abs(vector), kind="stable")[:words]
    return {"words": [names[word] for word in largest], "loadings": vector[largest]}
