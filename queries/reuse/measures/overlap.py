"""What two n-gram dictionaries have in common, and the measures of Basile's thesis on that."""

from typing import NamedTuple

import numpy as np

from ....core.errors import UsageError
from ....core.kernel import Floats, Ints
from ....indexer.analysis import Analysis
from ....indexer.analysis.characters import code_points


class Overlap(NamedTuple):
    """An entry per pair of texts."""

    in_query: Floats  # distinct n-grams
    in_source: Floats
    shared: Floats
    gaps: Floats  # the sum of the shared ones' `frequency_gaps`

    def jaccard(self) -> Floats:
        """Formula 3.1. Two empty dictionaries have nothing in common."""
        return np.asarray(self.shared / np.maximum(self.in_query + self.in_source - self.shared, 1))

    def distance(self) -> Floats:
        """Formula 2.2. An n-gram of one text alone adds 1 to the sum, and a shared one its gap."""
        both = self.in_query + self.in_source
        return (both - 2 * self.shared + self.gaps) / both


def frequency_gaps(these: Floats, those: Floats) -> Floats:
    """The terms of Kešelj's sum, from an n-gram's relative frequencies in two texts."""
    return ((these - those) / (these + those)) ** 2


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
