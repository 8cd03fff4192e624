"""Veljković's measures as SQL functions. sql/units.sql gives their arguments names."""

from collections.abc import Iterator

import numpy as np

from ...core.errors import UsageError
from ...indexer.analysis import Analysis, detect_language
from ...indexer.analysis.languages import LANGUAGES
from ..engine.document_map import DocumentMap
from ..engine.searcher import Searcher
from ..engine.udf import FLAG, INTEGER, INTEGERS, REAL, TEXT, Columns, Ids, rows, sql_function
from .query import Measure
from .scores import Scoring
from .wordlists import WordLists

_UNIT = rows(
    unit_no=INTEGER,
    unit_text=TEXT,
    score=REAL,
    source=TEXT,
    doc_id=INTEGER,
    start_char=INTEGER,
    end_char=INTEGER,
    stems=INTEGER,
    cited=FLAG,
    counted=FLAG,
    source_text=TEXT,
    source_start=INTEGER,
    source_end=INTEGER,
)
_ARGUMENTS = TEXT, TEXT, TEXT, REAL, INTEGER, TEXT, TEXT, INTEGERS, INTEGERS


@sql_function("_unit_scores", TEXT, *_ARGUMENTS, returns=_UNIT, is_search=True)
def unit_scores(
    searcher: Searcher,
    aggregate: str,
    text: str,
    unit: str,
    weight: str,
    power: float,
    n: int = 1,
    synonyms: str | None = None,
    stop_words: str | None = None,
    among: Ids = None,
    excluding: Ids = None,
) -> Iterator[Columns]:
    if aggregate not in ("best", "mean"):
        raise UsageError(f"aggregate must be best or mean, not '{aggregate}'.")
    measure = Measure(unit, weight, power, n, synonyms, stop_words)
    yield Scoring(text, DocumentMap(searcher.scope(among, excluding)), measure).units(
        aggregate == "mean"
    )


def unit_sources(
    searcher: Searcher,
    text: str,
    unit: str,
    weight: str,
    power: float,
    n: int = 1,
    synonyms: str | None = None,
    stop_words: str | None = None,
    among: Ids = None,
    excluding: Ids = None,
) -> Iterator[Columns]:
    measure = Measure(unit, weight, power, n, synonyms, stop_words)
    yield Scoring(text, DocumentMap(searcher.scope(among, excluding)), measure).sources()


@sql_function("_dice", TEXT, TEXT, TEXT, TEXT, TEXT, returns=REAL)
def dice(
    a: str,
    b: str,
    language: str | None = None,
    synonyms: str | None = None,
    stop_words: str | None = None,
) -> float:
    if language is not None and language not in LANGUAGES:
        raise UsageError(f"language must be one of {', '.join(LANGUAGES)}, not '{language}'.")
    # In one order, so that the measure is symmetric.
    language = language or detect_language("\n".join(sorted([a, b])))
    lists = WordLists(language, synonyms, stop_words)
    these, those = (np.unique(lists.read(Analysis(text))[1]) for text in (a, b))
    return 2 * len(np.intersect1d(these, those)) / max(1, len(these) + len(those))
