"""A text as the letters of its terms, end to end, in which a split or joined word is no change."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...core.kernel import Bytes, Hashes, Ints, checked_kernel
from ...core.ngrams import ngram_hashes

SHINGLE = 10  # letters
_SAMPLED = 4  # the index has one shingle in so many, chosen by its hash


class Letters(NamedTuple):
    """Word i is `codes[cuts[i] : cuts[i + 1]]`. A letter's code is the last byte of its UTF-8."""

    codes: Bytes
    cuts: Ints

    @classmethod
    def of(cls, terms: pa.Array, tokens: Ints) -> "Letters":
        """`tokens` are places among the strings `terms`."""
        _, offsets, content = terms.buffers()
        bounds = np.frombuffer(offsets, np.int32)[terms.offset :][: len(terms) + 1]
        utf8 = np.frombuffer(content or b"", np.uint8)
        return cls(*_spelled(utf8, bounds, np.array(tokens, np.int64)))

    def shingles(self, size: int, start: int = 0, end: int | None = None) -> Hashes:
        """The hash of the run of letters from each place."""
        return ngram_hashes(self.codes[start:end].astype(np.uint64), size)

    def sampled(self) -> tuple[Hashes, Ints]:
        """The shingles that the index has, and the letter at which each starts."""
        hashes = self.shingles(SHINGLE)
        places = np.flatnonzero(hashes % _SAMPLED == 0)
        return hashes[places], places

    def words_at(self, places: Ints) -> Ints:
        return np.searchsorted(self.cuts, places, "right") - 1


@checked_kernel
def _spelled(utf8: Bytes, bounds: Ints, tokens: Ints) -> tuple[Bytes, Ints]:
    size = 0
    for token in tokens:
        size += bounds[token + 1] - bounds[token]
    codes, cuts, count = np.empty(size + 1, np.uint8), np.zeros(len(tokens) + 1, np.int64), 0
    for word, token in enumerate(tokens):
        for at in range(bounds[token], bounds[token + 1]):
            count -= utf8[at] & 0xC0 == 0x80
            codes[count] = utf8[at]
            count += 1
        cuts[word + 1] = count
    return codes[:count], cuts
