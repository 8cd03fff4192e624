"""Which sentence of a passage answers to which of its source, and which word to which."""

from typing import TYPE_CHECKING

import numpy as np

from ...engine.documents import Source
from ..alignment import Alignment
from .results import SentencePair, WordPair
from .sentences import Sentences
from .words import word_pairs

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model

_LEAST_COSINE = 0.45  # under which a sentence answers to none
_LEAST_GAIN = 0.12  # under which two words are each other's best by chance


def sentence_pairs(
    model: "Model", query: Source, source: Source, match: Alignment
) -> list[SentencePair]:
    """In the query's order, in code points, and within the passage on both sides."""
    here, there = (match.query_start, match.query_end), (match.source_start, match.source_end)
    ours, theirs = Sentences.of(model, query, [here]), Sentences.of(model, source, [there])
    mine, others = ours.spans.clip(*here).tolist(), theirs.spans.clip(*there).tolist()
    best = [(cosines.argmax(), cosines.max()) for cosines in map(theirs.vectors.dot, ours.vectors)]
    rows = [
        (mine[i], others[j], cosine)
        for i, (j, cosine) in enumerate(best)
        if cosine >= _LEAST_COSINE
    ]
    found = word_pairs(model, [((query, tuple(a)), (source, tuple(b))) for a, b, _ in rows])
    words: list[list[WordPair]] = [[] for _ in rows]
    places = np.column_stack([*found[:3], found.sizes])[found.gains >= _LEAST_GAIN]
    for row, i, j, size, source_size in places.tolist():
        i, j = i + rows[row][0][0], j + rows[row][1][0]
        words[row].append(WordPair(*query.span(i, i + size), *source.span(j, j + source_size)))
    return [
        SentencePair(*query.span(*a), *source.span(*b), round(float(cosine), 2), some)
        for (a, b, cosine), some in zip(rows, words, strict=True)
    ]
