"""Concordances and counts as SQL functions. sql/concordance.sql names their arguments."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....core import errors
from ....core.errors import UsageError
from ....core.limits import refuse_large_result
from ...engine.document_map import DocumentMap
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Columns, batches, pure_function, sql_function, vectors
from ..exact.forms import UNITS
from ..exact.patterns import Pattern
from ..exact.sentences import is_sentence
from .groups import Groups
from .lines import Lines
from .neighbours import neighbours_of
from .ordering import MATCH, in_order, steps_of
from .tally import Ngrams, numbered, parts_of, presorted, spelled, tally

_PARTS = {"before": str, "match": str, "after": str}
_RATE = {"occurrences": int, "per_million": float, "documents": int}
_HIT = batches(name=str, doc_id=int, pos=int, words=int)
_NEIGHBOUR = batches(
    word=str, together=int, on_left=int, occurrences=int, hits=int, near=int, words=int
)
_SHARE = batches(grp=str, **_RATE, all_words=int, all_documents=int)
_FREQUENCY = batches(ngram=str, grp=str, **_RATE)
_CONTRAST = batches(ngram=str, here=int, there=int, words_here=int, words_there=int)

_HIT_CHARS = 50  # about what a hit takes, beside its document's name
_WORD_CHARS = 10  # about what a word takes while it is spelled
_WIDEST = 1000  # words on each side of a collocate's pattern
_LONGEST = 100  # words of an n-gram, each of which costs a step at every place


class CountingPart(NamedTuple):
    number: int
    parts: int


@sql_function("_hits", returns=_HIT)
def hits(
    searcher: Searcher,
    pattern: str,
    context_words: int,
    unit: str,
    within: str,
    sort: str = "",
    among: Ids = (),
) -> Iterator[Columns]:
    errors.within("context_words", context_words, 0)
    steps = steps_of(sort)
    wanted, searcher = Pattern.of(pattern, unit, within), searcher.narrowed(among)
    if not (found := wanted.hits(searcher)):
        return
    documents = DocumentMap.kept_by(searcher)
    places = documents.places(one.positions for one in found)
    sizes = np.concatenate([one.sizes for one in found])
    chars = int(documents.name_bytes[places >> 32].sum())
    chars += _WORD_CHARS * int(sizes.sum()) if MATCH in steps else 0
    refuse_large_result(chars + _HIT_CHARS * len(places), "Ask for a rarer pattern.")
    order = in_order(searcher, found, places, steps)
    ordinals = places[order] >> 32
    yield {
        "name": documents.names.take(ordinals),
        "doc_id": documents.doc_ids[ordinals],
        "pos": places[order] & 0xFFFFFFFF,
        "words": sizes[order],
    }


@pure_function("_written_lines", returns=vectors(**_PARTS, start_char=int, end_char=int))
def written_lines(
    searcher: Searcher, doc_ids: list[int], pos: list[int], words: list[int], reach: list[int]
) -> Iterator[Columns]:
    yield Lines(searcher, *np.array([doc_ids, pos, words, reach])).as_written()


@pure_function("_indexed_lines", returns=vectors(**_PARTS))
def indexed_lines(
    searcher: Searcher, doc_ids: list[int], pos: list[int], words: list[int], reach: list[int]
) -> Iterator[Columns]:
    yield Lines(searcher, *np.array([doc_ids, pos, words, reach])).from_index()


@sql_function("_neighbours", returns=_NEIGHBOUR)
def neighbours(
    searcher: Searcher, word: str, span: int, unit: str, within: str, among: Ids = ()
) -> Iterator[Columns]:
    errors.within("span", span, 1, _WIDEST)
    wanted, searcher = Pattern.of(word, unit, within), searcher.narrowed(among)
    if searcher.readers:
        yield neighbours_of(searcher, wanted, span)


@sql_function("_distribution", returns=_SHARE)
def distribution(
    searcher: Searcher, pattern: str, unit: str, within: str, by: str = "", among: Ids = ()
) -> Iterator[Columns]:
    wanted, chosen = Pattern.of(pattern, unit, within), searcher.narrowed(among)
    groups = Groups.by(searcher, chosen, by)
    counts = [
        np.diff(found.positions.searchsorted(reader.segment.starts))
        for reader, found in zip(chosen.readers, wanted.hits(chosen), strict=True)
    ]
    if counts:
        occurrences, words = groups.total(counts), groups.words
        yield {
            "grp": groups.labels,
            "occurrences": occurrences,
            "per_million": 1e6 * occurrences / words.clip(1),
            "documents": groups.total([some.clip(max=1) for some in counts]),
            "all_words": words,
            "all_documents": groups.total(list(map(np.ones_like, counts))),
        }


@sql_function("_frequency_parts")
def frequency_parts(
    searcher: Searcher,
    n: int,
    min_count: int,
    unit: str,
    within: str,
    by: str = "",
    among: Ids = (),
) -> list[CountingPart]:
    _ngrams(n, min_count, unit, within)
    groups = Groups.by(searcher, searcher.narrowed(among), by)
    return _parts(groups, n)


@sql_function("_frequencies", returns=_FREQUENCY)
def frequencies(
    searcher: Searcher,
    part: CountingPart,
    n: int,
    min_count: int,
    unit: str,
    within: str,
    by: str = "",
    among: Ids = (),
) -> Iterator[Columns]:
    ngrams = _ngrams(n, min_count, unit, within)
    groups = Groups.by(searcher, searcher.narrowed(among), by)
    found, words = tally(groups, ngrams, *part), groups.words
    if min_count > 1:
        found = found.take(np.flatnonzero(found.occurrences >= min_count))
    refuse_large_result(len(found.places) * n * _WORD_CHARS, "Raise min_count, or lower n.")
    found = presorted(groups.searcher, found, ngrams)
    for rows, spellings in spelled(groups.searcher, found.places, ngrams):
        yield {
            "ngram": spellings,
            "grp": groups.labels.take(found.groups[rows]),
            "occurrences": found.occurrences[rows],
            "per_million": 1e6 * found.occurrences[rows] / words[found.groups[rows]],
            "documents": found.documents[rows],
        }


@sql_function("_contrast_parts")
def contrast_parts(
    searcher: Searcher,
    n: int,
    min_count: int,
    unit: str,
    within: str,
    among: Ids = (),
    against: Ids = (),
) -> list[CountingPart]:
    _ngrams(n, min_count, unit, within)
    groups = _sides(searcher, among, against)
    here, there = groups.words
    if here and not there:
        raise UsageError("There is nothing to compare with: `against` has no other documents.")
    return _parts(groups, n) if here else []


@sql_function("_contrasts", returns=_CONTRAST)
def contrasts(
    searcher: Searcher,
    part: CountingPart,
    n: int,
    min_count: int,
    unit: str,
    within: str,
    among: Ids = (),
    against: Ids = (),
) -> Iterator[Columns]:
    """The counts of a contingency table for each n-gram."""
    ngrams, groups = _ngrams(n, min_count, unit, within), _sides(searcher, among, against)
    found, words = tally(groups, ngrams, *part), groups.words
    ids, firsts = numbered(found.hashes, np.zeros_like(found.groups))
    counts = np.zeros((2, len(firsts)), np.int64)
    counts[found.groups, ids] = found.occurrences
    kept = counts.sum(0) >= min_count
    here, there = counts[:, kept]
    refuse_large_result(len(here) * n * _WORD_CHARS, "Raise min_count, or lower n.")
    for rows, spellings in spelled(groups.searcher, found.places[firsts[kept]], ngrams):
        yield {
            "ngram": spellings,
            "here": here[rows],
            "there": there[rows],
            "words_here": np.full(len(spellings), words[0]),
            "words_there": np.full(len(spellings), words[1]),
        }


def _ngrams(n: int, min_count: int, unit: str, within: str) -> Ngrams:
    errors.within("n", n, 1, _LONGEST)
    errors.within("min_count", min_count, 1)
    errors.one_of("unit", unit, UNITS)
    return Ngrams(n, unit, is_sentence(within))


def _parts(groups: Groups, n: int) -> list[CountingPart]:
    parts = parts_of(groups, n) if groups.searcher.readers else 0
    return [CountingPart(number, parts) for number in range(parts)]


def _sides(searcher: Searcher, among: Ids, against: Ids) -> Groups:
    """A document that is in both is counted with the first."""
    here = searcher.narrowed(among)
    there = searcher.narrowed(against, excluding=here.doc_ids[here.numbers].tolist())
    return Groups.of(searcher.of_either(among, against), [here, there])
