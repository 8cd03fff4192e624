"""Find the entries of a reference list that are a source's prose, dressed with names and years."""

import numpy as np

from ....core.intervals import Span
from ....core.kernel import Ints
from ....core.ngrams import ngram_hashes
from ....core.searching import look_up
from ....indexer.analysis import Analysis
from ...engine.documents import Source
from ...engine.searcher import Searcher
from ..retrieval.probes import Runs, exact_runs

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
    listed = Analysis(query.text[slice(*query.span(first, int(entries[-1, 1])))])
    found = set[int]()
    every = (
        exact_runs(listed, sources, _RUN)
        if isinstance(sources, Searcher)
        else [_in(listed, sources)]
    )
    for numbers, places, positions in every:
        keys = numbers.astype(np.int64) << 32 | positions
        order = keys.argsort()
        before, after = look_up(keys[order].view(np.uint64), (keys + _RUN).view(np.uint64))
        ends, starts = first + places[before] + _RUN - 1, first + places[order[after]]
        earlier, later = _entry_at(entries, ends), _entry_at(entries, starts)
        is_joint = (earlier != later) & (np.minimum(earlier, later) >= 0)
        is_joint &= starts - entries[later, 0] >= _DRESS
        # Two entries may have the same authors or journal. Then one of them holds both runs.
        is_joint &= query.terms[np.minimum(ends + 1, len(query) - 1)] != query.terms[starts]
        is_joint &= query.terms[starts - 1] != query.terms[ends]
        found.update(earlier[is_joint].tolist(), later[is_joint].tolist())
    return tuple(map(tuple, entries[sorted(found)].tolist()))


def _in(query: Analysis, source: Source) -> Runs:
    grams, positions = np.unique(ngram_hashes(source.terms, _RUN), return_index=True)
    places, rows = look_up(grams, ngram_hashes(query.terms, _RUN))
    return Runs(np.zeros_like(places), places, positions[rows])


def _entry_at(entries: Ints, words: Ints) -> Ints:
    """-1 for a word that is in none."""
    at = entries[:, 0].searchsorted(words, "right") - 1
    return np.where(words < entries[at, 1], at, -1)
