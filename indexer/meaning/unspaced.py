"""The words of scripts without spaces, as the model's own tokenizer breaks them.

Such a text is stored a letter at a time, and a letter alone says little or nothing to the model.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...core.kernel import Flags, Ints

_AT_ONCE = 2048  # runs of letters


class Broken(NamedTuple):
    places: Ints  # of the letters at which a piece starts
    ids: Ints  # of those pieces


def broken(
    tokenizer: Any, words: Sequence[str], tokens: Ints, is_letter: Flags, cuts: Ints
) -> Broken:
    """`tokens` number the `words` of some texts, which start at `cuts`. No piece spans two."""
    places = np.flatnonzero(is_letter)
    rows, numbers = np.unique(tokens[places], return_inverse=True)
    # As the tokenizer spells them, so that its pieces can be found in the text.
    letters = np.array([unicodedata.normalize("NFKC", words[row]) for row in rows.tolist()], object)
    starts = np.append(0, np.array(list(map(len, letters)))[numbers].cumsum())
    text = "".join(letters[numbers])
    opens = (np.diff(places, prepend=-2) > 1) | np.isin(places, cuts)
    runs = list(pairwise([*starts[:-1][opens].tolist(), len(text)]))
    found = np.fromiter(_pieces(tokenizer, text, runs), np.dtype((np.int64, 2)))
    # Two may start in one letter with its marks. The first is kept.
    at, once = np.unique(starts.searchsorted(found[:, 0], "right") - 1, return_index=True)
    return Broken(places[at], found[once, 1])


def _pieces(tokenizer: Any, text: str, runs: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Each one's offset and id. The tokenizer gives no offsets."""
    spellings: dict[int, str] = {}
    for first in range(0, len(runs), _AT_ONCE):
        some = runs[first : first + _AT_ONCE]
        texts = [text[start:end] for start, end in some]
        found = tokenizer.encode_batch(texts, add_special_tokens=False, padding=None)
        for (at, end), one in zip(some, found, strict=True):
            for piece in one.ids:
                if piece not in spellings:
                    spellings[piece] = tokenizer.id_to_token(piece).lstrip("▁")
                if spellings[piece] and (start := text.find(spellings[piece], at, end)) >= 0:
                    at = start + len(spellings[piece])
                    yield start, piece
