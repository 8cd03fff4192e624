"""A prepared model: vectors for words and windows by its table, for sentences by its network."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
from cachetools import LRUCache
from tokenizers import Tokenizer, Truncation

from ...core.kernel import Floats, Hashes, Ints, kernel, prefetch
from ..analysis.lengths import word_lengths
from ..analysis.normalisation import SERBIAN_LATIN
from .lists import PIECES, centres_of, kept
from .table import SCALE
from .unspaced import broken
from .windows import STRIDE

if TYPE_CHECKING:
    from .encoder import Encoder

_SENTENCE_PIECES = 128
_REMEMBERED = 30_000  # sentences
_AHEAD = 6  # words


class Pieces(NamedTuple):
    """Word i is the rows `ids[cuts[i] : cuts[i + 1]]` of the table."""

    ids: Ints
    cuts: Ints


class Worded(NamedTuple):
    """Some texts as the model reads them: for each stored word, its number among `pieces`."""

    pieces: Pieces
    tokens: Ints
    inside: int = -1  # the number of a letter that only goes on with a piece


class WordVectors(NamedTuple):
    directions: Ints  # each of length SCALE
    weights: Floats  # from 0, for a word that says nothing, to 1


class Model:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, Lock()
        self._table = np.asarray(np.load(folder / "table.npy", mmap_mode="r"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._sentences: LRUCache[str, Floats] = LRUCache(_REMEMBERED)

    @property
    def width(self) -> int:
        """The 64-bit numbers in a window's signature."""
        return int(self._table.shape[1]) // 64

    def read(
        self, words: Sequence[str], languages: Sequence[str], tokens: Ints, cuts: Ints
    ) -> Worded:
        """`tokens` number the `words` of some texts, which start at `cuts`.

        Where a script has no spaces, the first letter of a piece stands for all of it.
        """
        pieces, lengths = self._pieces(words, languages), word_lengths(pa.array(words, pa.string()))
        if lengths is None or not (is_letter := (lengths < 1)[tokens]).any():
            return Worded(pieces, tokens)
        places, ids = broken(self._tokenizer, words, tokens, is_letter, cuts)
        distinct, numbers = np.unique(ids.astype(np.int32), return_inverse=True)
        more = _telling(self._table, distinct, np.append(0, np.arange(len(distinct) + 1)))
        tokens = np.where(is_letter, len(words), tokens).astype(tokens.dtype)
        tokens[places] = len(words) + 1 + numbers
        every = (
            np.append(pieces.ids, more.ids),
            np.append(pieces.cuts, len(pieces.ids) + more.cuts[1:]),
        )
        return Worded(Pieces(*every), tokens, len(words))

    def _pieces(self, words: Sequence[str], languages: Sequence[str]) -> Pieces:
        spelled = list(map(_as_trained, words, languages))
        found = self._tokenizer.encode_batch(spelled, add_special_tokens=False, padding=None)
        each = [one.ids for one in found]
        ids = np.fromiter(chain.from_iterable(each), np.int32)
        cuts = np.append(0, np.cumsum(np.fromiter(map(len, each), np.int64, len(each))))
        return _telling(self._table, ids, cuts)

    def words(self, pieces: Pieces) -> WordVectors:
        return WordVectors(*_words(self._table, *pieces))

    def windows(self, text: Worded, firsts: Ints, stops: Ints, strong: bool = False) -> Hashes:
        """A row for each: the signs of the sum of its words.

        With `strong`, the bits say instead which of the sum's coordinates are over their mean size.
        """
        return _signs(self._table, *text.pieces, text.tokens, firsts, stops, strong).view(np.uint64)

    def sentences(self, texts: Sequence[str], language: str) -> Floats:
        """A row of unit length for each."""
        texts = [_as_trained(" ".join(text.split()), language) for text in texts]
        with self._lock:
            known = {text: self._sentences.get(text) for text in texts}
            encoder = self._encoder
        if new := [text for text, vector in known.items() if vector is None]:
            cut = Truncation(max_length=_SENTENCE_PIECES)
            found = self._tokenizer.encode_batch(new, padding=None, truncation=cut)
            learnt = dict(zip(new, encoder([one.ids for one in found]), strict=True))
            known |= learnt
            with self._lock:
                self._sentences.update(learnt)
        return np.array([known[text] for text in texts])

    @cached_property
    def centres(self) -> Hashes:
        """Those of the lists of windows."""
        return kept(self._folder.with_suffix(".centres"), self._centres)

    def _centres(self) -> Hashes:
        rows = self._table[:PIECES]
        each = np.arange(len(rows) + 1)
        text = Worded(Pieces(each[:-1].astype(np.int32), each), each[:-1].astype(np.uint32))
        is_telling = np.linalg.norm(rows.astype(np.float32), axis=1) > SCALE / 2
        return centres_of(self.windows(text, each[:-1], each[1:]), is_telling)

    @cached_property
    def _encoder(self) -> "Encoder":
        from .encoder import Encoder  # indexing has no use for it

        return Encoder(self._folder)


def _as_trained(text: str, language: str) -> str:
    """The model knows Serbian far better in Latin letters."""
    return text.translate(SERBIAN_LATIN) if language == "sr" else text


def _telling(table: Ints, ids: Ints, cuts: Ints) -> Pieces:
    """Without the commonest pieces, whose rows are zero."""
    is_kept = table[ids, :16].any(axis=1)
    return Pieces(ids[is_kept], np.append(0, is_kept.cumsum())[cuts])


@kernel
def _words(table: Ints, ids: Ints, cuts: Ints) -> tuple[Ints, Floats]:
    directions = np.zeros((len(cuts) - 1, table.shape[1]), np.int8)
    weights, total = np.zeros(len(directions)), np.zeros(table.shape[1], np.int32)
    for word in range(len(directions)):
        total[:], square = 0, 0
        for piece in ids[cuts[word] : cuts[word + 1]]:
            for at in range(len(total)):
                total[at] += table[piece, at]
        for at in range(len(total)):
            square += total[at] * total[at]
        if square:
            weights[word], factor = min(1, square**0.5 / SCALE), np.float32(SCALE / square**0.5)
            for at in range(len(total)):
                directions[word, at] = max(-127.0, min(127.0, float(np.rint(total[at] * factor))))
    return directions, weights


@kernel
def _signs(
    table: Ints, ids: Ints, cuts: Ints, tokens: Ints, firsts: Ints, stops: Ints, strong: bool
) -> Ints:
    """A window's second half is mostly the next one's first, and is summed once."""
    size = table.shape[1] // 64 * 64
    signs = np.zeros((len(firsts), size // 8), np.uint8)
    halves, whole, summed = np.zeros((2, size), np.int32), np.zeros(size, np.int32), -1
    for window in range(len(firsts)):
        middle = min(firsts[window] + STRIDE, stops[window])
        for half in range(2):
            total = halves[(window + half) % 2]
            first, stop = (middle, stops[window]) if half else (firsts[window], middle)
            if not half and first == summed:
                continue
            total[:] = 0
            for word in range(first, stop):
                soon = cuts[tokens[min(word + _AHEAD, len(tokens) - 1)]]
                for line in range(0, size if soon < len(ids) else 0, 64):
                    prefetch(table, np.int64(ids[soon]) * table.shape[1] + line)
                for piece in range(cuts[tokens[word]], cuts[tokens[word] + 1]):
                    row = table[ids[piece]]
                    for at in range(size):
                        total[at] += row[at]
        summed, bits = middle if stops[window] == middle + STRIDE else -1, signs[window]
        for at in range(size):
            whole[at] = halves[0, at] + halves[1, at]
        if strong:
            whole[:] = np.abs(whole) - np.abs(whole).sum() // size
        for bit in range(8):
            eighth = whole[bit * len(bits) :]
            for at in range(len(bits)):
                bits[at] |= (eighth[at] > 0) << bit
    return signs
