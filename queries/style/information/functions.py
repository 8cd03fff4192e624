"""Parsings, entropies, keywords and concepts as SQL functions."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ....core.errors import UsageError, within
from ....core.kernel import Floats, Ints
from ....core.records import Record
from ....core.suffix_array import SEPARATOR, suffix_array
from ...engine.udf import Columns, batches, pure_function, rows, sql_function
from ...reuse.measures.overlap import symbols
from .concepts import StemmedText, autocorrelation, memory_exponent
from .estimators import block_entropies, blocks_of, estimates, methods_named, prefix_sizes
from .keywords import best_division, divide
from .results import ConceptSpace, EntropyEstimate, Keyword
from .sample import Sample, lz78_starts, phrase_starts, waits
from .settings import CONCEPTS, ENTROPY, KEYWORDS
from .substitution import substitute
from .vocabulary import Vocabulary, WordChoice

_LONGEST_BLOCK = 100


@pure_function("lz77_parse")
def lz77_parse(text: str) -> list[str]:
    """Cut a text into phrases, each the shortest that starts nowhere before it."""
    return _cut(text, phrase_starts(_sample(text).matches, 1))


@pure_function("lz78_parse")
def lz78_parse(text: str) -> list[str]:
    """Cut a text into phrases, each the shortest that is not an earlier phrase."""
    return _cut(text, lz78_starts(_sample(text).symbols[:-1]))


@pure_function("zm_parse")
def zm_parse(text: str, reference: str) -> list[str]:
    """Cut a text into phrases, each the longest that the reference holds, or else one character."""
    return _cut(text, phrase_starts(_sample(text, reference).matches, 0))


@pure_function("bwt")
def bwt(text: str) -> str:
    """The Burrows-Wheeler transform: the characters, sorted by what precedes them."""
    points = symbols(text, "char")
    before = suffix_array(np.append(points[::-1] + 1, SEPARATOR))
    return _text(points[len(points) - before[before > 0]])


@pure_function("substitute_pair")
def substitute_pair(text: str, pair: str, symbol: str) -> str:
    """One step of pair substitution: two characters become one, from left to right."""
    if (len(pair), len(symbol)) != (2, 1):
        raise UsageError(f"Give a pair of two characters and one symbol, not '{pair}', '{symbol}'.")
    return _text(substitute(symbols(text, "char"), *map(ord, pair + symbol)))


@pure_function("_match_lengths_of")
def match_lengths_of(text: str, unit: str, reference: str | None = None) -> list[int]:
    return list((_sample(text, reference, unit).matches + 1).tolist())


@pure_function("_return_times")
def return_times(text: str, n: int, unit: str) -> list[int | None]:
    within("n", n, 1)
    sample = _sample(text, None, unit)
    blocks, _ = blocks_of(sample, min(n, sample.size + 1))
    times = waits(blocks, blocks, len(sample.symbols)).tolist()
    return [time if at + time < len(times) else None for at, time in enumerate(times)]


@pure_function("_waiting_times")
def waiting_times(text: str, reference: str, n: int, unit: str) -> list[int | None]:
    within("n", n, 1)
    sample = _sample(text, reference, unit)
    blocks, searched = blocks_of(sample, min(n, sample.size + 1))
    firsts = np.zeros(len(sample.symbols), np.int64)
    present, places = np.unique(searched, return_index=True)
    firsts[present] = places + 1
    return [time or None for time in firsts[blocks].tolist()]


@sql_function("_block_entropies", returns=rows(n=int, block_entropy=float, blocks=int))
def block_entropy_rows(text: str, longest: int, unit: str) -> Iterator[Record]:
    within("longest", longest, 1, _LONGEST_BLOCK)
    sample = _sample(text, None, unit)
    if sample.size >= ENTROPY.min_symbols:
        for n, bits, blocks in block_entropies(sample, longest):
            yield {"n": n, "block_entropy": bits, "blocks": blocks}


@sql_function("_entropy", returns=list[EntropyEstimate])
def entropy(
    text: str,
    unit: str,
    whole: bool,
    of_prefixes: bool,
    reference: str | None = None,
    method: str | None = None,
) -> Iterator[Record]:
    methods, own = methods_named(method, reference is not None), symbols(text, unit)
    other = None if reference is None else symbols(reference, unit)
    for size in prefix_sizes(len(own)) if of_prefixes else [len(own)]:
        for found in estimates(own[:size], other, methods, whole):
            per_char = found["bits_per_symbol"] * (len(own) / len(text))
            yield {**found, "bits_per_char": per_char, "symbols": size}


def _sample(text: str, reference: str | None = None, unit: str = "char") -> Sample:
    return Sample(symbols(text, unit), None if reference is None else symbols(reference, unit))


def _cut(text: str, starts: Ints) -> list[str]:
    return [text[start:end] for start, end in pairwise([*starts.tolist(), len(text)])]


def _text(points: Ints) -> str:
    return points.astype("<u4").tobytes().decode("utf-32-le")


_CONNECTION = batches(word_a=str, word_b=str, together=int, expected=float, normalised=float)


@sql_function("_keywords", returns=list[Keyword])
def keywords(text: str, choice: WordChoice, k: int, parts: int | None) -> Iterator[Record]:
    within("k", k, 1)
    within("parts", parts, 2)
    words = Vocabulary.of(text, choice)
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
    text: str,
    choice: WordChoice,
    window: int,
    min_count: int | None,
    k: int,
    words: int,
    dimensions: int | None,
) -> Iterator[Record]:
    within("k", k, 1)
    within("words", words, 1)
    within("dimensions", dimensions, 1, CONCEPTS.max_dimensions)
    stemmed = _stemmed(text, choice, window, min_count)
    if stemmed is None:
        return
    dimensions = dimensions or stemmed.dimensions
    values, vectors = stemmed.concepts(dimensions)
    attention, lags = stemmed.attention(vectors), stemmed.lags()
    correlations = autocorrelation(attention, lags)
    shuffled = stemmed.shuffled()
    by_chance = autocorrelation(shuffled.attention(shuffled.concepts(dimensions)[1]), lags)

    stretches = np.array_split(
        np.arange(len(attention)), min(len(attention), CONCEPTS.strength_bins)
    )
    strengths = np.array([attention[steps, :k].mean(axis=0) for steps in stretches]).T
    concepts = [
        {
            "rank": rank + 1,
            **_loadings(vectors[:, rank], stemmed.names, words),
            "singular_value": values[rank],
            "strengths": along,
        }
        for rank, along in enumerate(strengths)
    ]
    yield {
        "concepts": concepts,
        "places": [int(steps.mean() * stemmed.step) + window // 2 for steps in stretches],
        "exponent": memory_exponent(lags, correlations),
        "shuffled_exponent": memory_exponent(lags, by_chance),
        "lags": lags * stemmed.step,
        "correlations": correlations,
        "shuffled_correlations": by_chance,
        "text_words": len(stemmed.ids),
        "window_words": window,
        "min_count": stemmed.min_count,
        "vocabulary": len(stemmed.names),
        "dimensions": len(values),
    }


@sql_function("_connectivity", returns=_CONNECTION)
def connectivity(
    text: str, choice: WordChoice, window: int, min_count: int | None
) -> Iterator[Columns]:
    if stemmed := _stemmed(text, choice, window, min_count):
        met, expected, normalised = stemmed.connectivity()
        cells, names = np.triu_indices(len(met)), pa.array(stemmed.names, pa.string())
        yield {
            "word_a": names.take(cells[0]),
            "word_b": names.take(cells[1]),
            "together": met[cells],
            "expected": expected[cells],
            "normalised": normalised[cells],
        }


def _stemmed(
    text: str, choice: WordChoice, window: int, min_count: int | None
) -> StemmedText | None:
    """None if the text is too short, or repeats fewer than two of its words."""
    within("The window", window, *CONCEPTS.windows)
    within("min_count", min_count, 1)
    words = Vocabulary.of(text, choice, stemmed=True)
    if len(words.ids) < CONCEPTS.min_windows * window:
        return None
    stemmed = StemmedText.of(words, window, min_count)
    return stemmed if len(stemmed.names) > 1 else None


def _loadings(vector: Floats, names: list[str], words: int) -> dict[str, object]:
    largest = np.argsort(-abs(vector), kind="stable")[:words]
    return {"words": [names[word] for word in largest], "loadings": vector[largest]}
