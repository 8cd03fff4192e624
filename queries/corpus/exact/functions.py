"""Exact search as SQL functions. sql/exact.sql names their arguments."""

from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ....core.errors import one_of, within
from ....core.hashing import hash_words
from ....core.kernel import Hashes, Ints
from ....core.limits import refuse_large_result
from ....core.ngrams import ngram_hashes, ngram_ids
from ....core.records import Record
from ....indexer.analysis import Analysis
from ...engine.document_map import DocumentMap
from ...engine.documents import StoredDocument
from ...engine.reader import SegmentReader
from ...engine.searcher import Ids, Searcher
from ...engine.suffix_index import SuffixIndex
from ...engine.udf import Columns, batches, rows, sql_function
from ...reuse.retrieval.runs import Runs
from .edits import Edit, edits
from .forms import SPELLED, as_lists, forms_in, forms_of
from .grams import Bound, NgramQuery, blocks, grams_around, grams_between, holders, spell_ngrams
from .longest import longest_matches
from .patterns import Pattern
from .repeats import Occurrence, maximal_repeats
from .sentences import is_sentence
from .strays import near_strays
from .syntax import refuse_pattern

_OFFSETS = {"start_char": int, "end_char": int}
_COUNTS = {"documents": int, "occurrences": int}
_OCCURRENCE = batches(name=str, **_OFFSETS, context=str, doc_id=int, pos=int)
_SHARED = batches(ngram=str, count_a=int, count_b=int, pos_a=int, pos_b=int)
_NGRAM = batches(ngram=str, **_COUNTS, doc_ids=list[int])
_REPEAT = batches(
    passage=str,
    words=int,
    **_COUNTS,
    names=list[str],
    name=str,
    **_OFFSETS,
    places=list[Occurrence],
)
_RUN = rows(source=str, words=int, **_OFFSETS, doc_id=int, source_pos=int)
_MATCH = batches(pos=int, word=str, length=int, source=str, doc_id=int, **_OFFSETS)


_SCANNED_WORDS = 4


class NgramBlock(NamedTuple):
    wanted: NgramQuery
    among: Ids
    low: Bound
    high: Bound | None
    starting: str
    holding: str


@sql_function("_occurrences", returns=_OCCURRENCE)
def occurrences(
    searcher: Searcher, phrase: str, context_words: int, unit: str, among: Ids = ()
) -> Iterator[Columns]:
    searcher = searcher.narrowed(among)
    within("context_words", context_words, 0)
    one_of("unit", unit, SPELLED)
    refuse_pattern(phrase)
    reach, forms = min(context_words, 2**31), hash_words(forms_of(phrase, unit))
    terms = Analysis(phrase).terms if unit == "term" else hash_words(forms_of(phrase, "term"))
    held = searcher.each(_places_in, terms, forms, unit, reach) if len(terms) else []
    refuse_large_result(sum(chars for chars, _ in held), "Ask for fewer context_words.")
    own = [(places,) if places else None for _, places in held]
    found = searcher.each(_contexts_in, searcher, len(terms), reach, own=own)
    # A sort in SQL would take longer than the search for a rare phrase.
    yield from sorted((one for some in found for one in some), key=lambda one: one["name"][0])


def _places_in(
    reader: SegmentReader, terms: Hashes, forms: Hashes, unit: str, reach: int
) -> tuple[int, list[tuple[int, Ints]]]:
    """About how many characters the contexts have, with no text read; and `_holders`."""
    places, entry, words = list(_holders(reader, terms, forms, unit)), reader.segment.entry, 0
    for slot, firsts in places:
        size = reader.segment.starts[slot + 1] - reader.segment.starts[slot] - 1
        stops = np.minimum(firsts + len(terms) + reach, size)
        words += int((stops - np.maximum(firsts - reach, 0)).sum())
    return words * entry.chars // max(1, entry.words), places


def _contexts_in(
    reader: SegmentReader, places: list[tuple[int, Ints]], searcher: Searcher, n: int, reach: int
) -> list[dict[str, Any]]:
    """The columns of each document."""
    found = []
    for slot, words in places:
        document, lasts = searcher.stored(reader.segment, slot), words + n - 1
        before = document.offsets(np.maximum(words - reach, 0))[0].tolist()
        after = document.offsets(np.minimum(lasts + reach, len(document) - 1))[1].tolist()
        columns = {
            "name": [document.name] * len(words),
            "start_char": document.offsets(words)[0],
            "end_char": document.offsets(lasts)[1],
            "context": [document.text[a:b] for a, b in zip(before, after, strict=True)],
            "doc_id": np.full(len(words), document.doc_id),
            "pos": words,
        }
        found.append(columns)
    return found


def _holders(
    reader: SegmentReader, terms: Hashes, forms: Hashes, unit: str
) -> Iterator[tuple[int, Ints]]:
    """The slot of each document that has a phrase, and the phrase's places."""
    segment, index = reader.segment, SuffixIndex.of_terms(reader.segment, terms)
    (first,), (end,) = index.ranges(np.zeros(1, np.int64), len(terms))
    around = near_strays(segment, len(terms)) if unit != "term" else np.empty(0, np.int64)
    if first < end or len(around):
        # A common word in a few documents is sooner found by reading them.
        is_common = end - first > reader.words // 8 and len(terms) <= _SCANNED_WORDS
        positions = (
            _scanned(reader, terms)
            if is_common
            else np.sort(index.order[first:end]).astype(np.int64)
        )
        if unit != "term":
            positions = np.union1d(positions, around) if len(around) else positions
            tokens, stored = forms_in(segment, unit)
            for step, form in enumerate(forms):
                positions = positions[stored.hashes[tokens[positions + step]] == form]
        cuts = np.searchsorted(positions, segment.starts)
        for slot in np.flatnonzero((cuts[:-1] < cuts[1:]) & reader.searched).tolist():
            yield slot, positions[cuts[slot] : cuts[slot + 1]] - segment.starts[slot]


def _scanned(reader: SegmentReader, terms: Hashes) -> Ints:
    found: list[Ints] = []
    for slot in np.flatnonzero(reader.searched).tolist():
        document = StoredDocument(reader.segment, slot)
        is_it = ngram_hashes(document.terms, len(terms)) == ngram_hashes(terms, len(terms))
        found.append(document.first + is_it.nonzero()[0])
    return np.concatenate([np.empty(0, np.int64), *found])


@sql_function("_shared_runs", returns=_RUN)
def shared_runs(
    searcher: Searcher, text: str, min_words: int, among: Ids = (), excluding: Ids = ()
) -> list[Record]:
    within("min_words", min_words, 1)
    query, searcher, found = Analysis(text), searcher.narrowed(among, excluding), []
    rows = Runs.of(searcher, query.terms, min_words).firsts()
    numbers, places, positions = rows[np.lexsort((rows[:, 1], rows[:, 0]))].T
    opens = (np.diff(numbers, prepend=-1) != 0) | (np.diff(places, prepend=0) != 1)
    for first, stop in pairwise([*opens.nonzero()[0].tolist(), len(places)]):
        source, end = searcher.numbered(int(numbers[first])), places[stop - 1] + min_words
        found.append(
            {
                "source": source.name,
                "words": end - places[first],
                "start_char": query.starts[places[first]],
                "end_char": query.ends[end - 1],
                "doc_id": source.doc_id,
                "source_pos": positions[first],
            }
        )
    return sorted(found, key=itemgetter("start_char", "source"))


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
        "ngram": searcher.shards.call(
            spell_ngrams, a.segment, a.segment.starts[a.slot] + pos_a[in_a], n
        ),
        "count_a": count_a[in_a],
        "count_b": count_b[in_b],
        "pos_a": pos_a[in_a],
        "pos_b": pos_b[in_b],
    }


@sql_function("_ngram_blocks")
def ngram_blocks(
    searcher: Searcher,
    n: int,
    min_documents: int,
    unit: str,
    scope: str,
    among: Ids = (),
    starting: str = "",
    holding: str = "",
) -> list[NgramBlock]:
    within("n", n, 1)
    within("min_documents", min_documents, 1)
    one_of("unit", unit, SPELLED)
    wanted = NgramQuery(n, min_documents, unit, is_sentence(scope))
    if starting or holding:
        return [NgramBlock(wanted, among, [], None, starting, holding)]
    bounds = blocks(DocumentMap(searcher.narrowed(among)), n)
    return [NgramBlock(wanted, among, low, high, "", "") for low, high in bounds]


@sql_function("_ngrams", returns=_NGRAM)
def ngrams(searcher: Searcher, block: NgramBlock) -> Iterator[Columns]:
    document_map, wanted = DocumentMap(searcher.narrowed(block.among)), block.wanted
    if block.starting or block.holding:
        given = block.starting, block.holding
        patterns = (Pattern.of(one, wanted.unit) if one else None for one in given)
        grams = grams_around(document_map, wanted, *patterns)
    else:
        grams = grams_between(document_map, wanted, block.low, block.high)
    documents, ordinals = holders(grams.ids, grams.places >> 32)
    doc_ids = as_lists(documents, pa.array(document_map.doc_ids[ordinals]))
    occurrences, firsts = np.bincount(grams.ids), np.full(len(documents), 2**62)
    np.minimum.at(firsts, grams.ids, grams.places)
    shown = "word" if wanted.unit == "term" else wanted.unit
    for segment, here, positions in document_map.locate(firsts):
        yield {
            "ngram": searcher.shards.call(spell_ngrams, segment, positions, wanted.n, shown),
            "documents": documents[here],
            "occurrences": occurrences[here],
            "doc_ids": doc_ids.take(here),
        }


@sql_function("_repeats", returns=_REPEAT)
def repeats(
    searcher: Searcher, min_words: int, min_documents: int, among: Ids = ()
) -> Iterator[Columns]:
    within("min_words", min_words, 1)
    within("min_documents", min_documents, 1)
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


@sql_function("_word_diff")
def word_diff(a: str, b: str) -> list[Edit]:
    return list(edits(Analysis(a), Analysis(b)))
