"""The columns of the views that are derived from the stored arrays when SQL asks for them.

Long documents come a block at a time, so that a scan's memory does not depend on their size.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ..indexer.kernel import Flags, Ints, checked_kernel
from ..warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from .corpus import Corpus
from .retrieval.search import slot_at
from .udf import FLAG, INTEGER, TEXT, Columns, rows, sql_function

_TOKEN = rows(
    pos=INTEGER,
    word=TEXT,
    stem=TEXT,
    start_char=INTEGER,
    end_char=INTEGER,
    term=TEXT,
    is_content=FLAG,
)
_SUFFIX = rows(suffix_rank=INTEGER, doc_id=INTEGER, pos=INTEGER, lcp=INTEGER)


@sql_function("_tokens", INTEGER, INTEGER, INTEGER, returns=_TOKEN)
def tokens(corpus: Corpus, doc_id: int, first: int, size: int) -> Iterator[Columns]:
    document, block = corpus.document(doc_id), slice(first, first + size)
    entries = np.array(document.tokens[block])
    yield {
        "pos": first + np.arange(len(entries)),
        "start_char": document.starts[block],
        "end_char": document.ends[block],
        **{
            name: document.segment.column(VOCABULARY, name).take(entries)
            for name in ("word", "stem", "term", "is_content")
        },
    }


@sql_function("_phrases", INTEGER, INTEGER, INTEGER, returns=rows(phrase=TEXT))
def phrases(corpus: Corpus, doc_id: int, first: int, size: int) -> Iterator[Columns]:
    """The dictionary stores a phrase as a hash and a position, so it is spelled from the tokens."""
    document = corpus.document(doc_id)
    start, end = np.searchsorted(document.content_words, [first, first + size])
    entries = document.tokens[document.content_words[start : end + 1]]
    stems = document.segment.column(VOCABULARY, "stem").take(entries)
    yield {"phrase": pc.binary_join_element_wise(stems[:-1], stems[1:], " ")}


@sql_function("_stems", TEXT, returns=rows(stem=TEXT, occurrences=INTEGER, documents=INTEGER))
def stems(corpus: Corpus, segment_id: str) -> Iterator[Columns]:
    part = corpus.part(segment_id)
    distinct = part.segment.column(VOCABULARY, "stem").dictionary_encode()
    occurrences, documents = _count_stems(
        part.segment.mapped(TOKENS, "token"),
        distinct.indices.to_numpy(),
        part.segment.starts,
        part.searched,
    )
    live = np.flatnonzero(occurrences)
    yield {
        "stem": distinct.dictionary.take(live),
        "occurrences": occurrences[live],
        "documents": documents[live],
    }


@sql_function("_suffixes", TEXT, INTEGER, INTEGER, returns=_SUFFIX)
def suffixes(corpus: Corpus, segment_id: str, first: int, size: int) -> Iterator[Columns]:
    part = corpus.part(segment_id)
    order, lcp = part.segment.mapped(SUFFIXES, "position"), part.segment.array(SUFFIXES, "lcp")
    end = min(first + size, len(order))
    ranks, slots, words, shared = _live_suffixes(
        order, lcp, part.segment.starts, part.searched, min(first, end), end
    ).T
    yield {"suffix_rank": ranks, "doc_id": part.segment.doc_ids[slots], "pos": words, "lcp": shared}


@checked_kernel
def _count_stems(tokens: Ints, stem_of: Ints, starts: Ints, searched: Flags) -> tuple[Ints, Ints]:
    occurrences, documents = np.zeros(len(stem_of), np.int64), np.zeros(len(stem_of), np.int64)
    last_slot = np.full(len(stem_of), -1, np.int64)
    for slot in range(len(searched)):
        for at in range(starts[slot], starts[slot + 1] - 1 if searched[slot] else 0):
            stem = stem_of[tokens[at]]
            occurrences[stem] += 1
            documents[stem] += last_slot[stem] != slot
            last_slot[stem] = slot
    return occurrences, documents


@checked_kernel
def _live_suffixes(
    order: Ints, lcp: Ints, starts: Ints, searched: Flags, first: int, end: int
) -> Ints:
    """Rank, slot, word and LCP. Across removed suffixes, the LCP is the least on the way."""
    found, count = np.empty((end - first, 4), np.int64), 0
    for rank in range(first, end):
        slot = slot_at(starts, np.int64(order[rank]))
        if searched[slot]:
            shared, before = lcp[rank], rank - 1
            while shared and not searched[slot_at(starts, np.int64(order[before]))]:
                shared, before = min(shared, lcp[before]), before - 1
            found[count, 0], found[count, 1] = rank, slot
            found[count, 2], found[count, 3] = order[rank] - starts[slot], shared
            count += 1
    return found[:count]
