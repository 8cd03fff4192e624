"""Concordances and collocates as SQL functions. sql/concordance.sql names their arguments."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import within
from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.limits import refuse_large_result
from ....core.packed import Packed
from ....core.searching import look_up
from ....warehouse.schema import TOKENS, VOCABULARY
from ...engine.document_map import DocumentMap
from ...engine.searcher import Ids, Searcher, SegmentReader
from ...engine.suffix_index import SuffixIndex
from ...engine.udf import Columns, batches, sql_function
from ..exact.grams import as_lists
from ..exact.patterns import Pattern

_LINE = batches(name=str, doc_id=int, pos=int, before=str, match=str, after=str)
_NEIGHBOUR = batches(word=str, together=int, occurrences=int, near=int, words=int)
_WORD_CHARS = 10  # about what a word takes while it is spelled
_WIDEST = 1000  # words on each side


@sql_function("_concordance", returns=_LINE)
def concordance(
    searcher: Searcher,
    pattern: str,
    context_words: int,
    unit: str,
    as_written: bool,
    among: Ids = (),
) -> Iterator[Columns]:
    within("context_words", context_words, 0)
    searcher, wanted = searcher.narrowed(among), Pattern.of(pattern, unit)
    documents, reach = DocumentMap(searcher), min(context_words, 2**31)
    places = np.sort(documents.places(searcher.each(wanted.positions)))
    ordinals, pos = places >> 32, places & 0xFFFFFFFF
    sizes = documents.sizes[ordinals]
    cuts = np.array(
        [(pos - reach).clip(0), pos, pos + len(wanted), (pos + len(wanted) + reach).clip(0, sizes)]
    )
    refuse_large_result(_WORD_CHARS * int((cuts[3] - cuts[0]).sum()), "Ask for a rarer pattern.")
    parts = (_as_written if as_written else _from_index)(documents, places, cuts)
    yield {
        "name": documents.names.take(ordinals),
        "doc_id": documents.doc_ids[ordinals],
        "pos": pos,
        **dict(zip(("before", "match", "after"), parts, strict=True)),
    }


def _from_index(documents: DocumentMap, places: Ints, cuts: Ints) -> list[pa.Array]:
    """The words between each two rows of `cuts`, for which no text is unpacked."""
    located = list(documents.locate(places))
    own = ((cuts[:, rows] - cuts[1, rows] + positions,) for _, rows, positions in located)
    found = documents.searcher.each(_spelled, own=own)
    order = np.concatenate([np.empty(0, np.int64), *(rows for _, rows, _ in located)]).argsort()
    none = pa.array([], pa.string())
    return [pa.concat_arrays([none, *(some[n] for some in found)]).take(order) for n in range(3)]


def _spelled(reader: SegmentReader, cuts: Ints) -> list[pa.Array]:
    parts = []
    for firsts, stops in pairwise(cuts):
        sizes = stops - firsts
        spelled = np.repeat(firsts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        words = reader.segment.column(VOCABULARY, "word").take(
            reader.segment.packed(TOKENS)[spelled]
        )
        parts.append(pc.binary_join(as_lists(sizes, words), " "))
    return parts


def _as_written(documents: DocumentMap, places: Ints, cuts: Ints) -> list[pa.Array]:
    ordinals = places >> 32
    lines, starts, _ = documents.quote(np.tile(ordinals, 2), cuts[:2].ravel(), cuts[:1:-1].ravel())
    texts, shifts = lines.to_pylist(), np.diff(starts.to_numpy().reshape(2, -1), axis=0)[0].tolist()
    whole, matches = texts[: len(places)], texts[len(places) :]
    before = [line[:shift] for line, shift in zip(whole, shifts, strict=True)]
    after = [line[len(a) + len(b) :] for line, a, b in zip(whole, before, matches, strict=True)]
    return [pa.array(part, pa.string()) for part in (before, matches, after)]


@sql_function("_neighbours", returns=_NEIGHBOUR)
def neighbours(searcher: Searcher, word: str, span: int, among: Ids = ()) -> Iterator[Columns]:
    """The counts of a contingency table for each term that stands near a pattern."""
    within("span", span, 1, _WIDEST)
    searcher = searcher.narrowed(among)
    if not (parts := searcher.each(_neighbours_in, Pattern.of(word), span)):
        return
    # A term is shown in its most frequent spelling.
    spellings = (
        pa.concat_tables(parts)
        .group_by(["term", "word"], use_threads=False)
        .aggregate([("count", "sum")])
        .sort_by([("term", "ascending"), ("count_sum", "descending"), ("word", "ascending")])
    )
    terms, firsts = np.unique(spellings["term"].to_numpy(), return_index=True)
    together = np.add.reduceat(spellings["count_sum"].to_numpy(), firsts)
    yield {
        "word": spellings["word"].take(firsts).combine_chunks(),
        "together": together,
        "occurrences": sum(searcher.each(_occurrences, terms)),
        "near": np.full(len(terms), together.sum()),
        "words": np.full(len(terms), searcher.words),
    }


def _neighbours_in(reader: SegmentReader, wanted: Pattern, span: int) -> pa.Table:
    segment, positions = reader.segment, wanted.positions(reader)
    terms = segment.mapped(VOCABULARY, "term_hash")
    counts = _near(segment.packed(TOKENS), positions, len(wanted), span, len(terms))
    rows = counts.nonzero()[0]
    words = segment.column(VOCABULARY, "word").take(rows)
    return pa.table({"term": terms[rows], "word": words, "count": counts[rows]})


def _occurrences(reader: SegmentReader, terms: Hashes) -> Ints:
    segment = reader.segment
    if reader.is_whole:
        firsts, ends = SuffixIndex.of_terms(segment, terms).ranges(np.arange(len(terms)), 1)
        return ends - firsts
    known = segment.mapped(VOCABULARY, "term_hash")
    counts = _counts(segment.packed(TOKENS), segment.starts, reader.searched, len(known))
    rows, places = look_up(terms, known)
    return np.bincount(places, counts[rows], len(terms)).astype(np.int64)


@checked_kernel
def _near(tokens: Packed, positions: Ints, length: int, span: int, rows: int) -> Ints:
    """By row of the vocabulary. The separator, row 0, ends a window."""
    counts = np.zeros(rows, np.int64)
    for position in positions:
        for at, step in ((position - 1, -1), (position + length, 1)):
            for _ in range(span):
                if at < 0 or not tokens[at]:
                    break
                counts[tokens[at]] += 1
                at += step
    return counts


@checked_kernel
def _counts(tokens: Packed, starts: Ints, searched: Flags, rows: int) -> Ints:
    counts = np.zeros(rows, np.int64)
    for slot in range(len(searched)):
        for at in range(starts[slot], starts[slot + 1] if searched[slot] else 0):
            counts[tokens[at]] += 1
    return counts
