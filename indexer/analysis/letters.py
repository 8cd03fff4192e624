"""A text as the letters of its terms, end to end, in which a split or joined word is no change."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ...core.kernel import Bytes, Hashes, Ints, checked_kernel
from ...core.ngrams import ngram_hashes

_SIXTEEN = ir.IntType(128)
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
        return cls(*_spelled(utf8, bounds, np.asarray(tokens, np.uint32)))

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
    for word in range(len(tokens)):
        size += bounds[tokens[word] + 1] - bounds[tokens[word]]
    codes, cuts, count = np.empty(size + 16, np.uint8), np.zeros(len(tokens) + 1, np.int64), 0
    for word in range(len(tokens)):
        start, stop = bounds[tokens[word]], bounds[tokens[word] + 1]
        # Most words are short and ASCII, and are copied with no branch for each letter.
        is_short = 0 <= start <= stop <= start + 16 <= len(utf8)
        if is_short and copy_if_ascii(utf8.ctypes.data + start, codes.ctypes.data + count):
            count += stop - start
        else:
            for at in range(start, stop):
                count -= utf8[at] & 0xC0 == 0x80
                codes[count] = utf8[at]
                count += 1
        cuts[word + 1] = count
    return codes[:count], cuts


@intrinsic  # type: ignore[untyped-decorator]
def copy_if_ascii(_: object, source: Any, target: Any) -> tuple[Any, Any]:
    """Copy 16 bytes from one address to another, and say whether all are ASCII."""

    def generate(context: Any, builder: Any, _: object, given: Any) -> Any:
        source, target = (builder.inttoptr(one, _SIXTEEN.as_pointer()) for one in given)
        builder.store(content := builder.load(source, align=1), target, align=1)
        high = builder.and_(content, _SIXTEEN(int.from_bytes(b"\x80" * 16)))
        return builder.icmp_unsigned("==", high, _SIXTEEN(0))

    return types.boolean(types.int64, types.int64), generate
