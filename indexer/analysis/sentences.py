"""Where sentences start."""

import re

import numpy as np
import sentencex

from ...core.kernel import Ints
from .text import Analysed

# The splitter ends no sentence inside quotation marks or brackets, so it is not shown them.
# Nor can it take lone surrogates.
_HIDDEN = re.compile('["“”„«»「」『』()\\[\\]\ud800-\udfff]|\r(?=\n)')
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r")

# Its time can grow with the square of a paragraph's length, so it is given pieces.
_PIECE, _CONTEXT = 400, 4  # words


def sentence_starts(text: Analysed, language: str, first: int = 0, stop: int | None = None) -> Ints:
    """The positions from `first` up to `stop` of the words that open a sentence.

    A blank line ends a sentence. A single line end does not, since it may be a hard wrap.
    """
    stop = len(text) if stop is None else min(stop, len(text))
    found: list[Ints] = [np.empty(0, np.int64)]
    for start in range(first, stop, _PIECE):
        end = min(start + _PIECE, stop)
        opening = _split(text, language, max(0, start - _CONTEXT), min(len(text), end + _CONTEXT))
        found.append(opening[(start <= opening) & (opening < end)])
    return np.concatenate(found)


def _split(text: Analysed, language: str, first: int, stop: int) -> Ints:
    starts, ends = text.offsets(slice(first, stop))
    piece = _HIDDEN.sub(" ", text.text[starts[0] : ends[-1]])
    piece = _BLANK_LINE.sub(lambda blank: "\n" * len(blank[0]), piece)
    offsets = [found["start_index"] for found in sentencex.get_sentence_boundaries(language, piece)]
    return first + np.unique(np.searchsorted(starts - starts[0], [0, *offsets]))
