"""Exact search, through the suffix arrays."""

from collections.abc import Iterator

import numpy as np

from ..indexer.analysis import Analysis
from ..warehouse.errors import UsageError
from .corpus import Corpus
from .retrieval.suffixes import SuffixIndex
from .udf import INTEGER, TEXT, Columns, rows, sql_function

_OCCURRENCE = rows(
    name=TEXT, start_char=INTEGER, end_char=INTEGER, context=TEXT, doc_id=INTEGER, pos=INTEGER
)


@sql_function("_occurrences", TEXT, INTEGER, returns=_OCCURRENCE, is_search=True)
def occurrences(corpus: Corpus, phrase: str, context_words: int) -> Iterator[Columns]:
    if context_words < 0:
        raise UsageError(f"context_words must be at least 0, not {context_words}.")
    terms = Analysis(phrase).terms
    for part in corpus.parts if len(terms) else ():
        index = SuffixIndex.of_terms(part.segment, terms)
        (first,), (end,) = index.ranges(np.zeros(1, np.int64), len(terms))
        positions = np.sort(index.order[first:end]).astype(np.int64)
        slots = np.searchsorted(part.segment.starts, positions, "right") - 1
        holders, cuts = np.unique(slots, return_index=True)
        for slot, here in zip(holders.tolist(), np.split(positions, cuts[1:]), strict=False):
            if part.searched[slot]:
                document = corpus.stored(part.segment, slot)
                words = here - part.segment.starts[slot]
                lasts = words + len(terms) - 1
                before = document.starts[np.maximum(words - context_words, 0)].tolist()
                after = document.ends[np.minimum(lasts + context_words, len(document) - 1)].tolist()
                yield {
                    "name": [document.name] * len(words),
                    "start_char": document.starts[words],
                    "end_char": document.ends[lasts],
                    "context": [document.text[a:b] for a, b in zip(before, after, strict=True)],
                    "doc_id": np.full(len(words), document.doc_id),
                    "pos": words,
                }
