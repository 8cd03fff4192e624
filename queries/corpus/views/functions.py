"""The columns of the views that are derived from the stored arrays when SQL asks for them.

Long documents come a block at a time, so that a scan's memory does not depend on their size.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.dates import date_of
from ....core.kernel import Flags, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import slot_at
from ....indexer.meaning.windows import STRIDE, window_cuts
from ....warehouse.history import changes
from ....warehouse.schema import LCP, SUFFIXES, TOKENS, VOCABULARY, WINDOWS
from ....warehouse.segment import Segment
from ...engine.reader import SegmentReader
from ...engine.scans import reading
from ...engine.searcher import Searcher
from ...engine.udf import Columns, batches, pure_function, sql_function

_RANKS: WeakKeyDictionary[Segment, Ints] = WeakKeyDictionary()

_CUTS: WeakKeyDictionary[Segment, Ints] = WeakKeyDictionary()


@pure_function("_scan")
def scan(searcher: Searcher, table: str) -> str:
    """A statement that reads one table of every segment."""
    return reading(searcher, table)


@pure_function("_iso_date")
def iso_date(text: str) -> str | None:
    found = date_of(text)
    return found.isoformat() if found else None


@pure_function("_segment_ids")
def segment_ids(searcher: Searcher) -> list[str]:
    return [reader.segment.entry.id for reader in searcher.readers]


@sql_function("_removed_ids", returns=batches(segment=str, doc_id=int))
def removed_ids(searcher: Searcher) -> Iterator[Columns]:
    for reader in (reader for reader in searcher.readers if not reader.is_whole):
        ids = reader.segment.doc_ids[~reader.searched]
        yield {"segment": pa.repeat(reader.segment.entry.id, len(ids)), "doc_id": ids}


@sql_function("_changes", returns=batches(number=int, micros=int, name=str, doc_id=int, change=str))
def logged_changes(searcher: Searcher) -> Iterator[Columns]:
    for root, part in searcher.log:
        rows = changes.read(root, [part])
        if searcher.veil:  # of a document that is gone, nothing tells who may know its name
            rows = rows.filter(np.isin(rows["doc_id"], searcher.doc_ids[searcher.numbers]))
        columns = {name: rows[name].combine_chunks() for name in rows.column_names}
        yield {
            "number": columns["commit"],
            "micros": columns["committed_at"].cast(pa.int64()),
            **{name: columns[name] for name in ("name", "doc_id", "change")},
        }


@pure_function("_spellings", returns=batches(spelling=str))
def spellings(
    searcher: Searcher, doc_id: int, first: int, size: int, form: str
) -> Iterator[Columns]:
    document = searcher.document(doc_id)
    entries = np.array(document.tokens[first : first + size])
    yield {"spelling": document.vocabulary.column(VOCABULARY, form).take(entries).cast("string")}


@pure_function("_offsets", returns=batches(start_char=int, end_char=int))
def offsets(searcher: Searcher, doc_id: int, first: int, size: int) -> Iterator[Columns]:
    starts, ends = searcher.document(doc_id).offsets(slice(first, first + size))
    yield {"start_char": starts, "end_char": ends}


@pure_function("_phrases", returns=batches(phrase=str))
def phrases(searcher: Searcher, doc_id: int, first: int, size: int) -> Iterator[Columns]:
    """The dictionary stores a phrase as a hash and a position, so it is spelled from the tokens."""
    document = searcher.document(doc_id)
    start, end = np.searchsorted(document.content_words, [first, first + size])
    entries = document.tokens[document.content_words[start : end + 1]]
    stems = document.vocabulary.column(VOCABULARY, "stem").take(entries)
    yield {"phrase": pc.binary_join_element_wise(stems[:-1], stems[1:], " ")}


@pure_function("_stems", returns=batches(stem=str, occurrences=int, documents=int))
def stems(searcher: Searcher, segment_id: str) -> Iterator[Columns]:
    reader = searcher.reader(segment_id)
    yield searcher.shards.call(_stems_of, reader.segment, reader.searched)


def _stems_of(segment: Segment, searched: Flags) -> Columns:
    distinct = segment.column(VOCABULARY, "stem").dictionary_encode()
    occurrences, documents = _count_stems(
        segment.packed(TOKENS), distinct.indices.to_numpy(), segment.starts, searched
    )
    live = np.flatnonzero(occurrences)
    return {
        "stem": distinct.dictionary.take(live),
        "occurrences": occurrences[live],
        "documents": documents[live],
    }


@pure_function("_windows", returns=batches(pos=int, signs=str))
def windows(searcher: Searcher, doc_id: int, first: int, size: int) -> Iterator[Columns]:
    if searcher.extras.model:
        document = searcher.document(doc_id)
        yield searcher.shards.call(_windows_of, document.segment, document.slot, first, size)


def _windows_of(segment: Segment, slot: int, first: int, size: int) -> Columns:
    if segment not in _CUTS:
        _CUTS[segment] = window_cuts(np.diff(segment.starts) - 1)
    cuts = _CUTS[segment]
    own = segment.mapped(WINDOWS, "signs").reshape(cuts[-1], -1)[cuts[slot] : cuts[slot + 1]]
    rows = range(-(-first // STRIDE), min(len(own), -(-(first + size) // STRIDE)))
    return {
        "pos": [STRIDE * row for row in rows],
        "signs": [own[row].tobytes().hex() for row in rows],
    }


@pure_function("_suffixes", returns=batches(suffix_rank=int, pos=int, lcp=int))
def suffixes(searcher: Searcher, doc_id: int, first: int, size: int) -> Iterator[Columns]:
    document = searcher.document(doc_id)
    reader, pos = (
        searcher.reader(document.segment.entry.id),
        np.arange(first, min(first + size, len(document))),
    )
    ranks, shared = searcher.shards.call(
        _suffixes_of,
        reader.segment,
        document.first + pos,
        None if reader.is_whole else reader.searched,
    )
    if searcher.veil and not reader.is_whole:  # the gaps would tell how the hidden texts sort
        ranks = reader.kept(_searched_ranks).searchsorted(ranks)
    yield {"suffix_rank": ranks, "pos": pos, "lcp": shared}


def _searched_ranks(reader: SegmentReader) -> Ints:
    is_searched = np.repeat(reader.searched, np.diff(reader.segment.starts))
    return np.flatnonzero(is_searched[reader.segment.packed(SUFFIXES)[:]])


def _suffixes_of(segment: Segment, positions: Ints, searched: Flags | None) -> tuple[Ints, Ints]:
    order, lcp = segment.packed(SUFFIXES), segment.array(LCP, "lcp")
    if segment not in _RANKS:
        rank_of = np.zeros(segment.starts[-1], np.int32)
        rank_of[order[:]] = np.arange(len(order), dtype=np.int32)
        _RANKS[segment] = rank_of
    ranks = _RANKS[segment][positions]
    return ranks, lcp[ranks] if searched is None else _live_lcp(
        order, lcp, segment.starts, searched, ranks
    )


@checked_kernel
def _count_stems(tokens: Packed, stem_of: Ints, starts: Ints, searched: Flags) -> tuple[Ints, Ints]:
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
def _live_lcp(order: Packed, lcp: Ints, starts: Ints, searched: Flags, ranks: Ints) -> Ints:
    """Across removed suffixes, the LCP is the least on the way."""
    shared = np.empty(len(ranks), np.int64)
    for i, rank in enumerate(ranks):
        shared[i], before = lcp[rank], rank - 1
        while shared[i] and not searched[slot_at(starts, np.int64(order[before]))]:
            shared[i], before = min(shared[i], lcp[before]), before - 1
    return shared
