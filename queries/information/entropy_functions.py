"""Parsings, match lengths and entropies, offered to SQL."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...core.errors import UsageError
from ...core.kernel import Ints
from ...core.records import Record
from ...core.suffix_array import SEPARATOR, suffix_array
from ..engine.udf import pure_function, rows, sql_function
from ..measures.overlap import symbols
from .divergence import estimates, methods_named, prefix_sizes
from .estimators import block_entropies, blocks_of
from .matches import lz78_starts, phrase_starts, waits
from .results import EntropyEstimate
from .sample import Sample
from .settings import ENTROPY, bounded, within
from .substitution import substitute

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
    points = _symbols(text, "char")
    before = suffix_array(np.append(points[::-1] + 1, SEPARATOR))
    return _text(points[len(points) - before[before > 0]])


@pure_function("substitute_pair")
def substitute_pair(text: str, pair: str, symbol: str) -> str:
    """One step of pair substitution: two characters become one, from left to right."""
    if (len(pair), len(symbol)) != (2, 1):
        raise UsageError(f"Give a pair of two characters and one symbol, not '{pair}', '{symbol}'.")
    return _text(substitute(_symbols(text, "char"), *map(ord, pair + symbol)))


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
    methods, own = methods_named(method, reference is not None), _symbols(text, unit)
    other = None if reference is None else _symbols(reference, unit)
    for size in prefix_sizes(len(own)) if of_prefixes else [len(own)]:
        for found in estimates(own[:size], other, methods, whole):
            yield {
                **vars(found),
                "bits_per_char": found.entropy * (len(own) / len(text)),
                "bits_per_symbol": found.entropy,
                "symbols": size,
            }


def _symbols(text: str, unit: str) -> Ints:
    return symbols(bounded(text), unit)


def _sample(text: str, reference: str | None = None, unit: str = "char") -> Sample:
    return Sample(_symbols(text, unit), None if reference is None else _symbols(reference, unit))


def _cut(text: str, starts: Ints) -> list[str]:
    return [text[start:end] for start, end in pairwise([*starts.tolist(), len(text)])]


def _text(points: Ints) -> str:
    return points.astype("<u4").tobytes().decode("utf-32-le")
