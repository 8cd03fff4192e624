"""Entropy, cross entropy and their difference, by any of the estimators."""

from dataclasses import dataclass

from ...core.errors import UsageError
from ...core.kernel import Ints
from .estimators import CROSS_ESTIMATORS, ESTIMATORS
from .sample import Sample
from .settings import ENTROPY


@dataclass(frozen=True)
class Estimate:
    """In bits per symbol."""

    method: str
    entropy: float
    cross_entropy: float | None = None
    divergence: float | None = None
    compared: int | None = None  # the symbols of the text that were held against the reference


def methods_named(method: str | None, is_cross: bool) -> list[str]:
    known = CROSS_ESTIMATORS if is_cross else ESTIMATORS
    if method is not None and method not in known:
        raise UsageError(
            f"{'With a reference, ' * is_cross}method must be one of {', '.join(known)}, "
            f"not '{method}'."
        )
    return [method] if method else list(ESTIMATORS)


def estimates(
    text: Ints, reference: Ints | None, methods: list[str], whole: bool
) -> list[Estimate]:
    """There are none for a text that is too short, and no cross entropy for such a reference."""
    if len(text) < ENTROPY.min_symbols:
        return []
    entropies = _measured(Sample(text), methods)
    found = {method: Estimate(method, entropy) for method, entropy in entropies.items()}
    crossed = [method for method in methods if method in CROSS_ESTIMATORS]
    if crossed and reference is not None and len(reference) >= ENTROPY.min_symbols:
        # Every estimate depends on how much text it learned from. That cancels at equal lengths.
        if not whole and len(text) > len(reference):
            text = _middle(text, len(reference))
            entropies = _measured(Sample(text), crossed)
        sample = Sample(text, reference if whole else _middle(reference, len(text)))
        for method, cross in _measured(sample, crossed).items():
            divergence = max(0.0, cross - entropies[method])
            found[method] = Estimate(method, found[method].entropy, cross, divergence, len(text))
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
