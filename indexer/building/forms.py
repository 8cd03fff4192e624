"""What leads from a stem to its forms in the vocabulary, and from those into the suffix array."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.kernel import Hashes, Ints
from ...core.suffix_array import count_symbols
from ...warehouse.schema import POSITION_BITS

# Both columns have a language in their highest byte, and then two numbers of 28 bits.
LANGUAGE_SHIFT = 2 * POSITION_BITS
LOW = 2**POSITION_BITS - 1
_NO_LANGUAGE = 127  # the separator's


def form_columns(vocabulary: pa.Table, tokens: Ints, languages: Sequence[str]) -> dict[str, Hashes]:
    """The table `forms`. Languages are numbered as they are given."""
    language = pc.index_in(vocabulary["language"], pa.array(languages, pa.string()))
    highest = np.array(language.fill_null(_NO_LANGUAGE), np.uint64) << LANGUAGE_SHIFT
    stems, ranks = np.array(vocabulary["stem_hash"]), np.array(vocabulary["term_rank"])
    by_stem = highest | stems >> 8 & ~np.uint64(LOW) | np.arange(len(stems), dtype=np.uint64)
    by_stem.sort()
    counts = count_symbols(tokens.view(np.int32), np.zeros(len(stems), np.uint64))
    counts[0] = 0  # no suffix opens with a separator
    of_terms = np.bincount(ranks, counts).astype(np.uint64)
    firsts = (of_terms.cumsum() - of_terms)[ranks]
    return {"by_stem": by_stem, "suffixes": highest | firsts << POSITION_BITS | counts}
