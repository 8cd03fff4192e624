"""Where sentences start."""

import numpy as np
import sentencex

from ..kernel import Ints
from .lexicon import Analysed


def sentence_starts(text: Analysed, language: str, first: int = 0, stop: int | None = None) -> Ints:
    """The positions of the words that open a sentence, among words `first` to `stop`.

    Word `first` always counts as one. A blank line ends a sentence; a single line end does not,
    since it may be a hard wrap.
    """
    starts = text.starts[first:stop]
    if not len(starts):
        return np.empty(0, np.int64)
    piece = text.text[starts[0] : text.ends[first + len(starts) - 1]]
    # Lone surrogates cannot cross into the splitter. Each is replaced by one character.
    piece = piece.encode("utf-8", "replace").decode()
    offsets = [found["start_index"] for found in sentencex.get_sentence_boundaries(language, piece)]
    opening = np.unique(np.searchsorted(starts - starts[0], [0, *offsets]))
    return first + opening[opening < len(starts)]
