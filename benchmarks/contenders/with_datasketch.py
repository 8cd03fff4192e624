"""datasketch: MinHash LSH over pieces, since a passage is lost in the sketch of a whole book."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from zlib import crc32

from datasketch import MinHash, MinHashLSH
from shared import STOP_WORDS, Answerer, documents, pieces

_PIECE_WORDS, _PERMUTATIONS = 100, 32
_STOP = frozenset(STOP_WORDS)


def _sketches(text: str, stride: int) -> Iterator[MinHash]:
    words = [word for word in re.findall(r"\w+", text.lower()) if word not in _STOP]
    shingles = (
        [" ".join(pair).encode() for pair in pairwise(piece)]
        for piece in pieces(words, _PIECE_WORDS, stride)
    )
    return MinHash.generator(shingles, num_perm=_PERMUTATIONS, hashfunc=crc32)


def sources(folder: str) -> Answerer:
    # One row a band is the loosest setting: any equal hash makes a candidate.
    index = MinHashLSH(num_perm=_PERMUTATIONS, params=(_PERMUTATIONS, 1))
    stored: list[tuple[str, MinHash]] = []
    for name, text in documents(folder):
        for sketch in _sketches(text, _PIECE_WORDS):
            index.insert(len(stored), sketch, check_duplication=False)
            stored.append((name, sketch))

    def answer(texts: list[str]) -> Iterator[list[str]]:
        for text in texts:
            best = Counter[str]()
            for sketch in _sketches(text, _PIECE_WORDS // 2):
                for name, other in map(stored.__getitem__, index.query(sketch)):
                    best[name] = max(best[name], sketch.jaccard(other))
            yield [name for name, _ in best.most_common(10)]

    return answer
