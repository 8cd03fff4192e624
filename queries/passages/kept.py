"""Which words of a passage were kept from its source, for showing them."""

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.analysis.hashing import hash_pairs
from .leave_out import covered, stretches

Stretches = list[tuple[int, int]]

# A shorter word counts only beside another kept one: alone, it is on both sides by chance.
_TELLING_LENGTH = 5


def kept_stretches(query_text: str, source_text: str) -> tuple[Stretches, Stretches]:
    query, source = Analysis(query_text), Analysis(source_text)
    return _kept(query, source), _kept(source, query)


def _kept(text: Analysis, other: Analysis) -> Stretches:
    pairs, other_pairs = (hash_pairs(side.terms[:-1], side.terms[1:]) for side in (text, other))
    paired = np.flatnonzero(np.isin(pairs, other_pairs))
    telling = np.isin(text.terms, other.terms) & (text.lengths >= _TELLING_LENGTH)
    kept = covered(len(text), paired, paired + 2) | telling
    return [(int(text.starts[start]), int(text.ends[end - 1])) for start, end in stretches(kept)]
