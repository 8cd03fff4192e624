"""Find the entries of a reference list that are a source's prose, dressed with names and years."""

import numpy as np

from ....core.intervals import Span
from ....core.kernel import Hashes, Ints
from ....core.ngrams import ngram_hashes
from ....core.searching import look_up
from ...engine.documents import Source
from ...engine.searcher import Searcher
from ..retrieval.runs import Runs

_RUN = 6
_DRESS = 2  # the fewest words of an entry before the prose in it


def prose_entries(query: Source, sources: Searcher | Source) -> tuple[Span, ...]:
    """Those whose text runs straight on, in some source, from that of another entry.

    In a source's own list of the same works, the authors stand between the titles.
    """
    entries = query.references
    if len(entries) < 2:
        return ()
    first = int(entries[0, 0])
    listed = query.terms[first : entries[-1, 1]]
    numbers, places, positions = _shared_runs(listed, sources).T
    keys = numbers << 32 | positions
    order = keys.argsort()
    before, after = look_up(keys[order].view(np.uint64), (keys + _RUN).view(np.uint64))
    ends, starts = first + places[before] + _RUN - 1, first + places[order[after]]
    earlier, later = _entry_at(entries, ends), _entry_at(entries, starts)
    is_joint = (earlier != later) & (np.minimum(earlier, later) >= 0)
    is_joint &= starts - entries[later, 0] >= _DRESS
    # Two entries may have the same authors or journal. Then one of them holds both runs.
    is_joint &= query.terms[np.minimum(ends + 1, len(query) - 1)] != query.terms[starts]
    is_joint &= query.terms[starts - 1] != query.terms[ends]
    # In a source's list, one entry's title may also run on into the next one's authors.
    for at in np.flatnonzero(is_joint).tolist():
        number, position = int(numbers[before[at]]), positions[before[at]]
        source = _document(sources, number)
        is_joint[at] = not _is_listed(source, position)
    return tuple(map(tuple, entries[np.union1d(earlier[is_joint], later[is_joint])].tolist()))


def _document(sources: Searcher | Source, number: int) -> Source:
    if isinstance(sources, Searcher):
        return sources.document(int(sources.doc_ids[number]))
    return sources


def _is_listed(source: Source, word: int) -> bool:
    entries = source.references
    return bool(len(entries) and _entry_at(entries, np.array([word]))[0] >= 0)


def _shared_runs(terms: Hashes, sources: Searcher | Source) -> Ints:
    if isinstance(sources, Searcher):
        return Runs.of(sources, terms, _RUN).firsts()
    runs, positions = np.unique(ngram_hashes(sources.terms, _RUN), return_index=True)
    places, rows = look_up(runs, ngram_hashes(terms, _RUN))
    return np.column_stack([np.zeros_like(places), places, positions[rows]]).astype(np.int64)


def _entry_at(entries: Ints, words: Ints) -> Ints:
    """-1 for a word that is in none."""
    at = entries[:, 0].searchsorted(words, "right") - 1
    return np.where(words < entries[at, 1], at, -1)
