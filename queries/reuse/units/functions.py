"""Veljković's measures as SQL functions. sql/units.sql gives their arguments names."""

from collections.abc import Iterator

import numpy as np

from ....core.errors import one_of
from ....indexer.analysis import Analysis, detect_language
from ....indexer.analysis.languages import LANGUAGES
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Columns, batches, pure_function, sql_function
from .query import Measure, WordLists
from .scores import Scoring

_UNIT = batches(
    unit_no=int,
    unit_text=str,
    score=float,
    source=str,
    doc_id=int,
    start_char=int,
    end_char=int,
    stems=int,
    cited=bool,
    counted=bool,
    source_text=str,
    source_start=int,
    source_end=int,
)


@sql_function("_unit_scores", returns=_UNIT)
def unit_scores(
    searcher: Searcher,
    text: str,
    measure: Measure,
    aggregate: str,
    among: Ids = (),
    excluding: Ids = (),
) -> Iterator[Columns]:
    one_of("aggregate", aggregate, ("best", "mean"))
    yield Scoring(text, searcher.narrowed(among, excluding), measure).units(aggregate == "mean")


@pure_function("_dice")
def dice(
    a: str, b: str, language: str | None, synonyms: str | None, stop_words: str | None
) -> float:
    one_of("language", language, LANGUAGES)
    # In one order, so that the measure is symmetric.
    language = language or detect_language("\n".join(sorted([a, b])))
    lists = WordLists(language, synonyms, stop_words)
    these, those = (np.unique(lists.read(Analysis(text))[1]) for text in (a, b))
    return 2 * len(np.intersect1d(these, those)) / max(1, len(these) + len(those))
