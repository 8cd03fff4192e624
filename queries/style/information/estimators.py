"""The estimators of entropy, in bits per symbol; with a reference, cross entropy and divergence."""

from collections.abc import Callable, Iterable, Iterator
from math import isqrt, log, log2

import numpy as np

from ....core.errors import UsageError
from ....core.kernel import Flags, Ints
from ....core.records import Record
from ....core.suffix_array import SEPARATOR, block_ids, matching_statistics
from .prediction import surprisals
from .sample import Sample, lz78_starts, phrase_starts, waits
from .settings import ENTROPY
from .substitution import substitutions


def conditional(sample: Sample) -> float:
    """Each symbol given those before it, as far back as that helps."""
    lcp = sample.contexts.lcp
    lengths = range(min(ENTROPY.longest_context, int(lcp.max())) + 1)
    return _predicted(sample, (lcp < length for length in lengths))


def bwt(sample: Sample) -> float:
    """Each symbol given its segment of the transform, which holds √n symbols of the reference."""
    known = np.flatnonzero(sample.is_reference[sample.contexts.order])
    whole, segments = np.zeros((2, len(sample.symbols)), np.bool_)
    segments[known[:: isqrt(len(known))]] = True
    return _predicted(sample, [whole, segments])


def _predicted(sample: Sample, partitions: Iterable[Flags]) -> float:
    order = sample.contexts.order
    bits = surprisals(sample.symbols[order], sample.is_reference[order], partitions)
    return float(bits[order < sample.size].mean(dtype=float))


def nsrps(sample: Sample) -> float:
    """Each symbol given the one before, after the substitutions that suit the reference best."""
    _, bits = min(_first_order_bits(symbols, sample.is_cross) for symbols in substitutions(sample))
    return bits / sample.size


def _first_order_bits(symbols: Ints, is_cross: bool) -> tuple[float, float]:
    """What the reference costs, and what the text does."""
    # Renumbered, so that symbols that do not occur get no share of the probability.
    numbers = np.cumsum(np.bincount(symbols) > 0) - 1
    packed = np.roll(numbers[symbols], 1) << 32 | numbers[symbols] << 1
    reference = int(np.argmax(symbols == SEPARATOR)) if is_cross else 0
    packed[reference:] |= 1
    packed = np.sort(packed[symbols != SEPARATOR])
    is_reference, starts = (packed & 1).astype(np.bool_), np.diff(packed >> 32, prepend=-1) > 0
    bits = surprisals(
        (packed >> 1 & 0x7FFFFFFF).astype(np.int32), is_reference, [np.zeros_like(starts), starts]
    )
    of_text = bits[~is_reference] if is_cross else bits
    return float(bits[is_reference].sum(dtype=float)), float(of_text.sum(dtype=float))


def ziv_merhav(sample: Sample) -> float:
    """Theorem 1.2.5 of Basile's thesis. A text alone has its first half parsed by its second."""
    if sample.is_cross:
        matches, database = sample.matches, sample.reference_size
    else:
        database = sample.size // 2
        half = sample.size - database
        matches = matching_statistics(sample.suffixes.order, sample.suffixes.lcp, half)[0]
    return len(phrase_starts(matches, 0)) * log2(database) / len(matches)


def match_length(sample: Sample) -> float:
    """Theorem 1.3.1: the logarithm of what was searched, over the mean match length."""
    searched = sample.reference_size if sample.is_cross else np.arange(1, sample.size + 1)
    return float(np.mean(np.log2(searched)) / (sample.matches.mean() + 1))


def return_time(sample: Sample) -> float:
    """The logarithm of the wait for a block, per symbol, for the longest blocks that most recur."""
    # Early places have too little before them to show which blocks recur.
    later = sample.matches if sample.is_cross else sample.matches[sample.size // 2 :]
    longest = min(sample.size, sample.reference_size) // 2
    n = int(np.clip(np.quantile(later, 1 - ENTROPY.returning_share), 1, longest))
    blocks, searched = blocks_of(sample, n)
    times = waits(blocks, searched, len(sample.symbols))
    times[times == 0] = len(searched)
    # For a block of probability p, this harmonic number averages log(1 / p) with no offset.
    harmonic = np.concatenate([[0, 0], np.cumsum(1 / np.arange(1, len(searched)))])
    return float(harmonic[times].mean() / log(2) / n)


def blocks_of(sample: Sample, n: int) -> tuple[Ints, Ints]:
    """The blocks of n symbols in the text, and in the reference."""
    ids = block_ids(sample.suffixes.order, sample.suffixes.lcp, n)
    text, reference = ids[: sample.size], ids[-1 - sample.reference_size : -1]
    return text[: max(0, len(text) - n + 1)], reference[: max(0, len(reference) - n + 1)]


def lz77(sample: Sample) -> float:
    """Theorem 1.2.4: c phrases cost log n bits each."""
    return len(phrase_starts(sample.matches, 1)) * log2(sample.size) / sample.size


def lz78(sample: Sample) -> float:
    """c phrases cost log c bits each."""
    phrases = len(lz78_starts(sample.symbols[: sample.size]))
    return phrases * log2(phrases) / sample.size


def block(sample: Sample) -> float:
    """The entropy of the longest blocks that are common enough to count, per symbol."""
    rate = 0.0
    for n, bits, distinct in block_entropies(sample, ENTROPY.longest_context):
        if n > 1 and distinct * ENTROPY.block_repeats > sample.size:
            break
        rate = bits / n
    return rate


def block_entropies(sample: Sample, longest: int) -> Iterator[tuple[int, float, int]]:
    """For each n: the entropy of the frequencies of a text's n-grams, and how many there are."""
    order, lcp = sample.suffixes.order, sample.suffixes.lcp
    for n in range(1, min(longest, sample.size) + 1):
        firsts = np.flatnonzero(lcp < n)
        counts = np.diff(firsts, append=len(order))[order[firsts] <= sample.size - n]
        shares = counts / counts.sum()
        yield n, float((shares * np.log2(1 / shares)).sum()), len(counts)


Estimator = Callable[[Sample], float]

_CROSS_FIELDS = "cross_entropy", "divergence", "compared"

# The first is the most accurate, and the one that users see first.
CROSS_ESTIMATORS: dict[str, Estimator] = {
    "conditional": conditional,
    "bwt": bwt,
    "nsrps": nsrps,
    "ziv-merhav": ziv_merhav,
    "match-length": match_length,
    "return-time": return_time,
}
ESTIMATORS: dict[str, Estimator] = {**CROSS_ESTIMATORS, "lz77": lz77, "lz78": lz78, "block": block}


def methods_named(method: str | None, is_cross: bool) -> list[str]:
    known = CROSS_ESTIMATORS if is_cross else ESTIMATORS
    if method is not None and method not in known:
        when = "With a reference, " if is_cross else ""
        raise UsageError(f"{when}method must be one of {', '.join(known)}, not '{method}'.")
    return [method] if method else list(ESTIMATORS)


def estimates(text: Ints, reference: Ints | None, methods: list[str], whole: bool) -> list[Record]:
    """There are none for a text that is too short, and no cross entropy for such a reference."""
    if len(text) < ENTROPY.min_symbols:
        return []
    entropies, alone = _measured(Sample(text), methods), dict.fromkeys(_CROSS_FIELDS)
    found = {m: {"method": m, "bits_per_symbol": bits, **alone} for m, bits in entropies.items()}
    crossed = [method for method in methods if method in CROSS_ESTIMATORS]
    if crossed and reference is not None and len(reference) >= ENTROPY.min_symbols:
        # Every estimate depends on how much text it learned from. That cancels at equal lengths.
        if not whole and len(text) > len(reference):
            text = _middle(text, len(reference))
            entropies = _measured(Sample(text), crossed)
        sample = Sample(text, reference if whole else _middle(reference, len(text)))
        for method, cross in _measured(sample, crossed).items():
            divergence = max(0.0, cross - entropies[method])
            found[method] |= zip(_CROSS_FIELDS, (cross, divergence, len(text)), strict=True)
    return list(found.values())


def prefix_sizes(size: int) -> list[int]:
    """The lengths at which to show how the estimates converge, the shortest first."""
    sizes = []
    while size >= ENTROPY.min_symbols:
        sizes.append(size)
        size //= ENTROPY.prefix_ratio
    return sizes[::-1]


def _measured(sample: Sample, methods: list[str]) -> dict[str, float]:
    return {method: ESTIMATORS[method](sample) for method in methods}


def _middle(symbols: Ints, size: int) -> Ints:
    """Front and back matter are the least like the rest."""
    return symbols[(len(symbols) - size) // 2 :][:size]
