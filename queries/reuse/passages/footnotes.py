"""A copy is verbatim though footnote marks were added to it, dropped or numbered anew."""

import re
from dataclasses import replace

import numpy as np

from ....core.intervals import flags_of
from ....core.kernel import Hashes
from ...citations.citations import NUMBERS, RAISED
from ...engine.documents import Source
from ..alignment import Alignment

_BRACKETED = re.compile(rf"\[(?:(?:\^|note )?{NUMBERS}|citation needed)\]")
_LONGEST_MARK = 20  # characters that are read beside a match, which may end within a mark


def without_footnotes(query: Source, source: Source, match: Alignment) -> Alignment:
    if match.kind != "edited":
        return match
    bare = _unmarked(query, match.box.in_query), _unmarked(source, match.box.in_source)
    return replace(match, kind="verbatim") if np.array_equal(*bare) else match


def _unmarked(text: Source, words: slice) -> Hashes:
    starts, ends = text.offsets(words)
    around = max(0, int(starts[0]) - _LONGEST_MARK), int(ends[-1]) + _LONGEST_MARK
    marks = [m.span() for one in (_BRACKETED, RAISED) for m in one.finditer(text.text, *around)]
    terms = text.terms[words]
    return terms[~flags_of(len(terms), starts.searchsorted(marks))] if marks else terms
