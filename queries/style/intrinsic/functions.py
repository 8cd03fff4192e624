"""Judge a text by one of the methods. sql/intrinsic.sql makes a finding of the result."""

from collections.abc import Callable, Iterator

import numpy as np

from ....core.errors import UsageError, one_of
from ....core.intervals import ranges
from ....core.kernel import Ints
from ....core.records import Record
from ....core.wording import counted
from ....indexer.analysis.languages import language_code
from ....indexer.extras import ExtraOptions
from ....indexer.meaning import store
from ....warehouse.manifest import NO_EXTRAS
from ...engine.documents import GivenDocument, GivenText
from ...engine.udf import sql_function
from ...reuse.passages.results import LeftOut
from .detectors import by_compression, by_interruption, by_trigrams
from .prose import BodyText, Judgement
from .results import CurvePoint, StyleFinding, StylePassage
from .settings import INTERRUPTION, LIMITS, WINDOWS

# Each method, its usual threshold, and the bound of its thresholds.
METHODS: dict[str, tuple[Callable[[BodyText, float], Judgement], float, float]] = {
    "interruption": (by_interruption, INTERRUPTION.threshold, 1),
    "trigrams": (by_trigrams, WINDOWS.threshold, 100),
    "bcl": (by_compression, WINDOWS.threshold, 100),
}

_MOST_CHANGED = 0.75  # past this share of a text, too little is left to differ from
_NO_MAJORITY = "Too uneven to judge: no one style runs through the text."

_FOUND = "A change of style is a reason to look, and no more."
_NONE_FOUND = "No change of style was found. That does not show that one person wrote it all."


@sql_function("_style_finding", returns=StyleFinding)
def style_finding(
    text: str,
    method: str,
    threshold: float | None = None,
    pages: tuple[int, ...] = (),
    language: str | None = None,
    meaning: bool = False,
    model: str | None = None,
) -> Record:
    code = None if language is None else language_code(language)
    document = GivenDocument(GivenText(text, pages=pages, language=code))
    one_of("method", method, METHODS)
    judge, usual, bound = METHODS[method]
    if threshold is not None and not 0 < threshold < bound:
        raise UsageError(
            f"The threshold of {method} lies between 0 and {bound}, not at {threshold:g}."
        )
    recorded = ExtraOptions(meaning, model, None).for_index(NO_EXTRAS).model
    prose = BodyText(document, store.load(recorded) if recorded else None)
    spans = sorted((*span, why) for why, words in prose.asides.items() for span in ranges(words))
    left_out = [LeftOut(why, *document.span(a, b), b - a) for a, b, why in spans]
    obstacle = _obstacle(prose)
    found: Record = {"passages": [], "curve": [], "level": None}
    if not obstacle:
        judgement = judge(prose, threshold or usual)
        points = zip(judgement.places.tolist(), judgement.values.round(4).tolist(), strict=True)
        found |= {
            "passages": list(_passages(prose, judgement)),
            "level": round(judgement.threshold, 4),
            "curve": list(map(CurvePoint._make, points)),
        }
        changed = sum(one.end - one.start for one in judgement.stretches)
        if method == "interruption" and changed > _MOST_CHANGED * len(prose):
            obstacle, found["passages"] = _NO_MAJORITY, []
    return found | {
        "judged": not obstacle,
        "note": obstacle or (_FOUND if found["passages"] else _NONE_FOUND),
        "words": len(prose),
        "left_out": left_out,
    }


def _obstacle(prose: BodyText) -> str | None:
    size = len(prose.document) - int(prose.asides["references"].sum())
    words = counted(size, "word")
    if size < len(prose.document):
        words += " outside its references"
    if size < LIMITS.fewest_words:
        return f"Too short to judge: it has {words}, and at least {LIMITS.fewest_words} are needed."
    if len(prose) < LIMITS.least_prose:
        return (
            f"Too little prose to judge: {len(prose)} words, besides quotations, verse and tables."
        )
    if size > LIMITS.most_words:
        return (
            f"Too long to judge: it has {words}. Give it in parts of {LIMITS.most_words:,} at most."
        )
    return None


def _passages(prose: BodyText, judgement: Judgement) -> Iterator[StylePassage]:
    document = prose.document
    words, ids = np.unique(np.array(document.lexicon.words, object), return_inverse=True)
    ids = ids[document.ids[prose.positions]]
    everywhere = np.bincount(ids, minlength=len(words))
    for stretch in judgement.stretches:
        first, stop = prose.span(stretch)
        start, end = document.span(first, stop)
        line, page = document.line_and_page(start)
        here = np.bincount(ids[stretch.start : stretch.end], minlength=len(words))
        frequent, missing = _telling(here, everywhere)
        yield StylePassage(
            query_start=start,
            query_end=end,
            score=round(stretch.score, 4),
            quoted=document.credit.quoted(first, stop),
            cited=document.credit.cited(first, stop),
            words=stretch.end - stretch.start,
            query_line=line,
            query_page=page,
            frequent_words=words[frequent].tolist(),
            missing_words=words[missing].tolist(),
            query_text=document.text[start:end],
        )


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
