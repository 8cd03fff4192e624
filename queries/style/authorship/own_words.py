"""A text without what its writer took from others, which says nothing of their style."""

from typing import NamedTuple

import numpy as np

from ....core.intervals import Span, covered, flags_of, ranges, union
from ....core.kernel import Flags
from ...engine.documents import GivenDocument, GivenText
from ...engine.searcher import Searcher
from ...reuse.passages.results import LeftOut, Reason
from ...reuse.retrieval.runs import Runs

_RUN, _GAP = 10, 8  # words: of a run that counts as reused, and of an edit between two runs
_LONG = 40  # words, from which a quotation needs no citation to be left out
# Dialogue is the writer's own. A text has some if its uncited quotations pass both of these.
_QUOTATIONS, _PER_WORD = 2, 0.002
_SPEECH = 250  # words, from which one is left out even so
_FEWEST_WORDS, _LEAST_SHARE = 100, 0.2  # that must be left


class OwnWords(NamedTuple):
    text: str
    left_out: list[LeftOut]
    is_borrowed: bool = False  # so little would be left that nothing is left out


def own_words(text: str, sources: Searcher) -> OwnWords:
    document = GivenDocument(GivenText(text))
    size = len(document)
    kinds: dict[Reason, Flags] = {
        "references": flags_of(size, document.references),
        "quotation": flags_of(size, _quoted(document)),
        "reuse": flags_of(size, _reused(document, sources)),
    }
    left_out, taken = list[LeftOut](), np.zeros(size, np.bool_)
    for reason, words in kinds.items():
        left_out += (
            LeftOut(reason, *document.span(a, b), b - a) for a, b in ranges(words & ~taken)
        )
        taken |= words
    if left_out and size - taken.sum() < max(_FEWEST_WORDS, _LEAST_SHARE * size):
        return OwnWords(text, [], is_borrowed=True)
    # Up to the next word, so that the marks around a quotation go with it.
    starts = np.append(document.starts, len(text)).tolist()
    parts = (text[starts[a] if a else 0 : starts[b]] for a, b in ranges(~taken))
    own = " ".join(part.rstrip(" \"'“„«‘([") for part in parts) if left_out else text
    return OwnWords(own, sorted(left_out, key=lambda one: one.start))


def _quoted(document: GivenDocument) -> list[Span]:
    size, credit = len(document), document.credit
    uncited = sum(not credit.cited(*one) for one in credit.in_quotation_marks(0, size))
    has_dialogue = uncited > max(_QUOTATIONS, _PER_WORD * size)
    return [
        (first, stop)
        for first, stop in credit.quotations(0, size)
        if credit.cited(first, stop) or stop - first >= (_SPEECH if has_dialogue else _LONG)
    ]


def _reused(document: GivenDocument, sources: Searcher) -> list[Span]:
    places = Runs.of(sources, document.terms, _RUN).firsts()[:, 1]
    return union(ranges(covered(len(document), places, places + _RUN)), across=_GAP)
