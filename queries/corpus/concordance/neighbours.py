"""How often each word stands near a pattern, and how often anywhere."""

import numpy as np
import pyarrow as pa

from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import look_up
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.udf import Columns
from ..exact.forms import forms_in
from ..exact.patterns import Pattern, PatternHits
from ..exact.sentences import openers


def neighbours_of(searcher: Searcher, pattern: Pattern, span: int) -> Columns:
    """The counts of a contingency table for each word."""
    hits = pattern.hits(searcher)
    # A term is shown in its most frequent spelling.
    spellings = (
        pa.concat_tables(searcher.each(_neighbours_in, pattern, span, own=zip(hits)))
        .group_by(["form", "word"], use_threads=False)
        .aggregate([("count", "sum"), ("left", "sum")])
        .sort_by([("form", "ascending"), ("count_sum", "descending"), ("word", "ascending")])
    )
    forms, firsts = np.unique(spellings["form"].to_numpy(), return_index=True)
    together = np.add.reduceat(spellings["count_sum"].to_numpy(), firsts)
    return {
        "word": spellings["word"].take(firsts).combine_chunks(),
        "together": together,
        "on_left": np.add.reduceat(spellings["left_sum"].to_numpy(), firsts),
        "occurrences": sum(searcher.each(_occurrences, pattern.forms, forms)),
        "hits": np.full(len(forms), sum(len(one.positions) for one in hits)),
        "near": np.full(len(forms), together.sum()),
        "words": np.full(len(forms), searcher.words),
    }


def _neighbours_in(
    reader: SegmentReader, hits: PatternHits, pattern: Pattern, span: int
) -> pa.Table:
    segment, opens = reader.segment, np.empty(0, np.bool_)
    tokens, forms = forms_in(segment, pattern.forms)
    if pattern.in_sentence:
        stops = (hits.positions + hits.sizes + span).clip(max=len(tokens))
        opens = openers(segment, (hits.positions - span).clip(0), stops)
    left, right = _near(tokens, opens, *hits, span, len(forms.hashes))
    rows = np.flatnonzero(left + right)
    shown = forms_in(segment, "word")[1] if pattern.forms == "term" else forms
    words, counts = shown.spellings.take(rows), left[rows] + right[rows]
    return pa.table(
        {"form": forms.hashes[rows], "word": words, "count": counts, "left": left[rows]}
    )


def _occurrences(reader: SegmentReader, unit: str, wanted: Hashes) -> Ints:
    _, forms = forms_in(reader.segment, unit)
    rows, places = look_up(wanted, forms.hashes)
    counts = reader.kept(_by_row, unit == "cased")
    return np.bincount(places, counts[rows], len(wanted)).astype(np.int64)


def _by_row(reader: SegmentReader, is_cased: bool) -> Ints:
    tokens, forms = forms_in(reader.segment, "cased" if is_cased else "word")
    return _counts(tokens, reader.segment.starts, reader.searched, len(forms.hashes))


@checked_kernel
def _near(
    tokens: Packed, opens: Flags, positions: Ints, sizes: Ints, span: int, rows: int
) -> tuple[Ints, Ints]:
    """By row, on the left and on the right. The separator ends a window, as a sentence may."""
    left, right = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
    for hit, first in enumerate(positions):
        for at in range(first - 1, max(0, first - span) - 1, -1):
            if not tokens[at] or (len(opens) and opens[at + 1]):
                break
            left[tokens[at]] += 1
        for at in range(first + sizes[hit], first + sizes[hit] + span):
            if not tokens[at] or (len(opens) and opens[at]):
                break
            right[tokens[at]] += 1
    return left, right


@checked_kernel
def _counts(tokens: Packed, starts: Ints, searched: Flags, rows: int) -> Ints:
    counts = np.zeros(rows, np.int64)
    for slot in range(len(searched)):
        for at in range(starts[slot], starts[slot + 1] if searched[slot] else 0):
            counts[tokens[at]] += 1
    return counts
