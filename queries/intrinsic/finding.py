"""Judge a text by one of the methods, and put the result in the terms that users read."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.errors import UsageError
from ...core.kernel import Ints
from ..engine.documents import GivenDocument
from ..engine.udf import FLAG, INTEGER, REAL, TEXT
from ..passages.describe import line_ends_of
from .interruption import by_interruption
from .prose import Judgement, Prose
from .settings import INTERRUPTION, LIMITS, WINDOWS
from .windows import by_compression, by_trigrams

# Each method, its usual threshold, and the bound of its thresholds.
METHODS: dict[str, tuple[Callable[[Prose, float], Judgement], float, float]] = {
    "interruption": (by_interruption, INTERRUPTION.threshold, 1),
    "trigrams": (by_trigrams, WINDOWS.threshold, 100),
    "bcl": (by_compression, WINDOWS.threshold, 100),
}

_MOST_CHANGED = 0.75  # past this share of a text, too little is left to differ from
_NO_MAJORITY = "Too uneven to judge: no one style runs through the text."

_PASSAGE = {
    "query_start": INTEGER,
    "query_end": INTEGER,
    "score": REAL,
    "quoted": FLAG,
    "cited": FLAG,
    "words": INTEGER,
    "query_line": INTEGER,
    "query_page": INTEGER,
    "frequent_words": pa.list_(TEXT),
    "missing_words": pa.list_(TEXT),
    "query_text": TEXT,
}
_LEFT_OUT = {"reason": TEXT, "start": INTEGER, "end": INTEGER, "words": INTEGER}
FOUND = pa.struct(
    {
        "not_judged": TEXT,
        "words": INTEGER,
        "passages": pa.list_(pa.struct(_PASSAGE)),
        "left_out": pa.list_(pa.struct(_LEFT_OUT)),
        "level": REAL,
        "curve": pa.list_(pa.struct({"at_char": INTEGER, "value": REAL})),
    }
)


def find(document: GivenDocument, method: str, threshold: float | None) -> dict[str, Any]:
    if method not in METHODS:
        raise UsageError(f"method must be one of {', '.join(METHODS)}, not '{method}'.")
    judge, usual, bound = METHODS[method]
    if threshold is not None and not 0 < threshold < bound:
        raise UsageError(
            f"The threshold of {method} lies between 0 and {bound}, not at {threshold:g}."
        )
    prose = Prose(document)
    left_out = [("references", first, stop, stop - first) for first, stop in prose.references]
    found: dict[str, Any] = {"not_judged": _obstacle(prose), "passages": [], "curve": []}
    if not found["not_judged"]:
        judgement = judge(prose, threshold or usual)
        points = zip(judgement.places.tolist(), judgement.values.round(4).tolist(), strict=True)
        found |= {
            "passages": list(_passages(prose, judgement)),
            "level": round(judgement.threshold, 4),
            "curve": list(points),
        }
        changed = sum(one.end - one.start for one in judgement.stretches)
        if method == "interruption" and changed > _MOST_CHANGED * len(prose):
            found |= {"not_judged": _NO_MAJORITY, "passages": []}
        left_out += [("table", *prose.span(one), one.end - one.start) for one in judgement.tables]
    found["words"] = len(document) - sum(words for *_, words in left_out)
    found["left_out"] = [
        (reason, int(document.starts[first]), int(document.ends[stop - 1]), words)
        for reason, first, stop, words in left_out
    ]
    return found


def _obstacle(prose: Prose) -> str | None:
    words = f"{len(prose):,} word{'s' * (len(prose) != 1)}"
    words += " outside its references" * bool(prose.references)
    if len(prose) < LIMITS.fewest_words:
        return f"Too short to judge: it has {words}, and at least {LIMITS.fewest_words} are needed."
    if len(prose) > LIMITS.most_words:
        return (
            f"Too long to judge: it has {words}. Give it in parts of {LIMITS.most_words:,} at most."
        )
    return None


def _passages(prose: Prose, judgement: Judgement) -> Iterator[dict[str, Any]]:
    document = prose.document
    line_ends = line_ends_of(document)
    words, ids = np.unique(np.array(document.lexicon.words, object), return_inverse=True)
    ids = ids[document.ids[prose.positions]]
    everywhere = np.bincount(ids, minlength=len(words))
    for stretch in judgement.stretches:
        first, stop = prose.span(stretch)
        start, end = int(document.starts[first]), int(document.ends[stop - 1])
        here = np.bincount(ids[stretch.start : stretch.end], minlength=len(words))
        frequent, missing = _telling(here, everywhere)
        yield {
            "query_start": start,
            "query_end": end,
            "score": round(stretch.score, 4),
            "quoted": document.credit.quoted(first, stop),
            "cited": document.credit.cited(first, stop),
            "words": stretch.end - stretch.start,
            "query_line": 1 + int(line_ends.searchsorted(start)),
            "query_page": bisect_right(document.pages, start) or None,
            "frequent_words": words[frequent].tolist(),
            "missing_words": words[missing].tolist(),
            "query_text": document.text[start:end],
        }


def _telling(here: Ints, everywhere: Ints) -> tuple[Ints, Ints]:
    """The words most in excess in a passage, and those that it lacks though twice expected."""
    expected = everywhere * (here.sum() / everywhere.sum())
    frequent = np.flatnonzero(here > np.maximum(2 * expected, 1))
    excess = here[frequent] * np.log(here[frequent] / expected[frequent])
    missing = np.flatnonzero((here == 0) & (expected >= 2))
    return (
        frequent[np.argsort(-excess, kind="stable")[: LIMITS.telling_words]],
        missing[np.argsort(-expected[missing], kind="stable")[: LIMITS.telling_words]],
    )
