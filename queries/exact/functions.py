"""Exact search as SQL functions. sql/exact.sql names their arguments."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...core.errors import within
from ...core.kernel import Hashes, Ints
from ...core.limits import refuse_large_result
from ...core.ngrams import ngram_ids
from ...indexer.analysis import Analysis
from ...warehouse.segment import Segment
from ..engine.document_map import DocumentMap
from ..engine.documents import StoredDocument
from ..engine.searcher import Ids, Searcher
from ..engine.suffix_index import SuffixIndex
from ..engine.udf import Columns, batches, sql_function
from .grams import Bound, as_lists, blocks, grams_between, holders, spell
from .longest import longest_matches
from .repeats import maximal_repeats

_OFFSETS = {"start_char": int, "end_char": int}
_COUNTS = {"documents": int, "occurrences": int}
_OCCURRENCE = batches(name=str, **_OFFSETS, context=str, doc_id=int, pos=int)
_SHARED = batches(ngram=str, count_a=int, count_b=int, pos_a=int, pos_b=int)
_NGRAM = batches(ngram=str, **_COUNTS, doc_ids=list[int])
_REPEAT = batches(passage=str, words=int, **_COUNTS, names=list[str], name=str, **_OFFSETS)
_MATCH = batches(pos=int, word=str, length=int, source=str, doc_id=int, **_OFFSETS)


class NgramBlock(NamedTuple):
    n: int
    min_documents: int
    among: Ids
    low: Bound
    high: Bound | None


@sql_function("_occurrences", returns=_OCCURRENCE)
def occurrences(searcher: Searcher, phrase: str, context_words: int) -> Iterator[Columns]:
    within("context_words", context_words, 0)
    context_words = min(context_words, 2**31)
    terms, chars = Analysis(phrase).terms, 0
    # A sort in SQL would take longer than the search for a rare phrase.
    for name, segment, slot, words in sorted(_holders(searcher, terms), key=itemgetter(0)):
        document, lasts = searcher.stored(segment, slot), words + len(terms) - 1
        before = document.offsets(np.maximum(words - context_words, 0))[0].tolist()
        after = document.offsets(np.minimum(lasts + context_words, len(document) - 1))[1].tolist()
        chars += sum(after) - sum(before)
        refuse_large_result(chars, "Ask for fewer context_words.")
        yield {
            "name": [name] * len(words),
            "start_char": document.offsets(words)[0],
            "end_char": document.offsets(lasts)[1],
            "context": [document.text[a:b] for a, b in zip(before, after, strict=True)],
            "doc_id": np.full(len(words), document.doc_id),
            "pos": words,
        }


def _holders(searcher: Searcher, terms: Hashes) -> Iterator[tuple[str, Segment, int, Ints]]:
    """Each document that has a phrase: its name, segment and slot, and the phrase's places."""
    for reader in searcher.readers if len(terms) else ():
        segment, index = reader.segment, SuffixIndex.of_terms(reader.segment, terms)
        (first,), (end,) = index.ranges(np.zeros(1, np.int64), len(terms))
        if first < end:
            positions = np.sort(index.order[first:end]).astype(np.int64)
            cuts = np.searchsorted(positions, segment.starts)
            slots = np.flatnonzero((cuts[:-1] < cuts[1:]) & reader.searched)
            for slot in slots.tolist():
                words = positions[cuts[slot] : cuts[slot + 1]] - segment.starts[slot]
                yield StoredDocument(segment, slot).name, segment, slot, words


@sql_function("_shared_ngrams", returns=_SHARED)
def shared_ngrams(searcher: Searcher, name_a: str, name_b: str, n: int) -> Iterator[Columns]:
    within("n", n, 1)
    a, b = searcher.named(name_a), searcher.named(name_b)
    if n > min(len(a), len(b)):
        return
    (ids_a, pos_a, count_a), (ids_b, pos_b, count_b) = (
        np.unique(ids, return_index=True, return_counts=True)
        for ids in ngram_ids([a.terms, b.terms], n)
    )
    _, in_a, in_b = np.intersect1d(ids_a, ids_b, assume_unique=True, return_indices=True)
    yield {
        "ngram": spell(a.segment, a.segment.starts[a.slot] + pos_a[in_a], n),
        "count_a": count_a[in_a],
        "count_b": count_b[in_b],
        "pos_a": pos_a[in_a],
        "pos_b": pos_b[in_b],
    }


@sql_function("_ngram_blocks")
def ngram_blocks(
    searcher: Searcher, n: int, min_documents: int, among: Ids = ()
) -> list[NgramBlock]:
    within("n", n, 1)
    within("min_documents", min_documents, 1)
    bounds = blocks(DocumentMap(searcher.narrowed(among)), n)
    return [NgramBlock(n, min_documents, among, low, high) for low, high in bounds]


@sql_function("_ngrams", returns=_NGRAM)
def ngrams(searcher: Searcher, block: NgramBlock) -> Iterator[Columns]:
    document_map = DocumentMap(searcher.narrowed(block.among))
    grams = grams_between(document_map, block.n, block.min_documents, block.low, block.high)
    documents, ordinals = holders(grams.ids, grams.places >> 32)
    doc_ids = as_lists(documents, pa.array(document_map.doc_ids[ordinals]))
    occurrences, firsts = np.bincount(grams.ids), np.full(len(documents), 2**62)
    np.minimum.at(firsts, grams.ids, grams.places)
    for segment, here, positions in document_map.locate(firsts):
        yield {
            "ngram": spell(segment, positions, block.n),
            "documents": documents[here],
            "occurrences": occurrences[here],
            "doc_ids": doc_ids.take(here),
        }


@sql_function("_repeats", returns=_REPEAT)
def repeats(
    searcher: Searcher, min_words: int, min_documents: int, among: Ids = ()
) -> Iterator[Columns]:
    within("min_words", min_words, 1)
    within("min_documents", min_documents, 2)
    yield maximal_repeats(DocumentMap(searcher.narrowed(among)), min_words, min_documents)


@sql_function("_match_lengths", returns=_MATCH)
def match_lengths(
    searcher: Searcher, text: str, among: Ids = (), excluding: Ids = ()
) -> Iterator[Columns]:
    query, document_map = Analysis(text), DocumentMap(searcher.narrowed(among, excluding))
    lengths, ordinals = longest_matches(document_map, query.terms)
    pos = np.arange(len(query))
    yield {
        "pos": pos,
        "word": pa.array(query.lexicon.words, pa.string()).take(query.ids),
        "length": lengths,
        **document_map.identify(ordinals),
        "start_char": query.starts,
        "end_char": np.where(lengths, query.ends[pos + lengths - 1], query.starts),
    }
