"""Codes of one text, and the n-gram dictionaries of two."""

import numpy as np
import pyarrow as pa

from ...core.errors import UsageError
from ...core.kernel import Floats, Ints
from ...core.ngrams import ngram_ids
from ...indexer.analysis import Analysis, codes
from ...indexer.analysis.characters import code_points
from ..engine.udf import INTEGER, REAL, TEXT, sql_function

OVERLAP = {"in_query": INTEGER, "in_source": INTEGER, "shared": INTEGER, "gaps": REAL}


@sql_function("wordlen_code", TEXT, returns=TEXT)
def wordlen_code(text: str) -> str:
    """A digit per word: its length, at most 9."""
    return codes.digits(Analysis(text).lengths)


@sql_function("t9_code", TEXT, returns=TEXT)
def t9_code(text: str) -> str:
    """A digit per character: its key on a phone, 0 for a blank and 1 for the rest."""
    return codes.digits(codes.t9(text))


@sql_function("_pair_overlap", TEXT, TEXT, INTEGER, TEXT, returns=pa.struct(OVERLAP))
def pair_overlap(a: str, b: str, n: int, unit: str) -> dict[str, float]:
    in_a, in_b = ngram_counts(a, b, n, unit)
    shared = (in_a > 0) & (in_b > 0)
    return {
        "in_query": int(np.count_nonzero(in_a)),
        "in_source": int(np.count_nonzero(in_b)),
        "shared": int(shared.sum()),
        "gaps": frequency_gaps(in_a[shared] / in_a.sum(), in_b[shared] / in_b.sum()).sum(),
    }


def ngram_counts(a: str, b: str, n: int, unit: str) -> tuple[Ints, Ints]:
    """How often each n-gram stands in each of two texts."""
    if n < 1:
        raise UsageError(f"n must be at least 1, not {n}.")
    these, those = ngram_ids([symbols(a, unit), symbols(b, unit)], n)
    size = 1 + max(these.max(initial=0), those.max(initial=0))
    return np.bincount(these, minlength=size), np.bincount(those, minlength=size)


def symbols(text: str, unit: str) -> Ints:
    """A text as a sequence of characters as written, of terms, or of word lengths."""
    match unit:
        case "char":
            return code_points(text)
        case "word":
            return Analysis(text).terms
        case "wordlen":
            return Analysis(text).lengths
    raise UsageError(f"unit must be 'char', 'word' or 'wordlen', not '{unit}'.")


def frequency_gaps(these: Floats, those: Floats) -> Floats:
    """The terms of Kešelj's sum, from an n-gram's relative frequencies in two texts."""
    return ((these - those) / (these + those)) ** 2
