"""Phrases: pairs of content stems that follow each other once the stop words are gone."""

import numpy as np

from ..warehouse.schema import POSITION_BITS
from .analysis.hashing import hash_pairs, hash_words
from .kernel import Hashes

_POSITION_BITS = np.uint64(POSITION_BITS)


def phrase_keys(content_stems: Hashes, language: str) -> Hashes:
    """The key of each stem with the next. Its low bits are zero, to leave room for a position.

    The language is part of the key, so that a query read in two languages finds nothing twice.
    """
    hashes = hash_pairs(content_stems[:-1] ^ hash_words([language]), content_stems[1:])
    return hashes >> _POSITION_BITS << _POSITION_BITS
