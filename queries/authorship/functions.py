"""These methods as SQL functions. sql/authorship.sql gives their arguments names.

The modules that need scipy are imported when first called, so that no other query waits for it.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ...core.errors import UsageError
from ...core.kernel import Floats
from ..engine.searcher import Searcher
from ..engine.udf import FLAG, INTEGER, INTEGERS, REAL, TEXT, Columns, Ids, Rows, rows, sql_function
from . import ranks
from .compression import cross_compression
from .features import tidy
from .opinion import Tuning
from .profiles import Profile

if TYPE_CHECKING:
    from .judge import Judge

Number = int | None

_REALS, _TEXTS = pa.list_(REAL), pa.list_(TEXT)
_METHOD = TEXT, INTEGERS, INTEGER, INTEGER, INTEGER
_LONGEST_NGRAM = 32
_ANSWER = {
    "decided": FLAG,
    "confidence": REAL,
    "none_of_these": FLAG,
    "reason": TEXT,
    "words": INTEGER,
}
_RATES = dict.fromkeys(["weight", "in_query", "in_author", "in_runner_up"], REAL)
_VERDICT = rows(
    author=TEXT,
    **_ANSWER,
    too_short=FLAG,
    method=TEXT,
    candidates=pa.list_(pa.struct({"author": TEXT, "score": REAL})),
    votes=pa.list_(pa.struct({"voter": TEXT, "author": TEXT, "lead": REAL})),
    features=pa.list_(pa.struct({"feature": TEXT, "kind": TEXT, **_RATES})),
    held_out=_TEXTS,
)
_SCORE = rows(voter=TEXT, author=TEXT, score=REAL)
_TRIAL = rows(name=TEXT, author=TEXT, guess=TEXT, **_ANSWER, doc_id=INTEGER)
_SHARE = rows(kind=TEXT, value=TEXT, share=REAL)
_AUTHORS_SHARE = rows(author=TEXT, kind=TEXT, value=TEXT, share=REAL)
_PLACE = rows(name=TEXT, author=TEXT, text_no=INTEGER, x=REAL, y=REAL)


@sql_function("keselj_distance", TEXT, TEXT, INTEGER, INTEGER, returns=REAL)
def keselj_distance(a: str, b: str, n: int, profile: int) -> float:
    """Kešelj's distance between the `profile` commonest character n-grams of each of two texts."""
    if not 1 <= n <= _LONGEST_NGRAM:
        raise UsageError(f"n must be from 1 to {_LONGEST_NGRAM}, not {n}.")
    if profile < 1:
        raise UsageError(f"profile must be at least 1, not {profile}.")
    return Profile.of(a, n, profile).distance(Profile.of(b, n, profile))


@sql_function("bcl_distance", TEXT, TEXT, returns=REAL)
def bcl_distance(a: str, b: str) -> float | None:
    """The bits per character that `a` costs when it is compressed by pointing into `b` alone."""
    return cross_compression(a, b) if a else None


@sql_function("_rank_index", _REALS, _REALS, INTEGER, returns=REAL)
def rank_index(own: list[float], others: list[float], depth: Number = None) -> float:
    return float(ranks.rank_indices(_classes(own, others, depth), depth)[0])


@sql_function("_rank_vote", _REALS, _REALS, INTEGER, returns=REAL)
def rank_vote(own: list[float], others: list[float], depth: Number = None) -> float:
    return float(ranks.votes(_classes(own, others, depth), depth)[0])


@sql_function("_rank_posterior", _REALS, _REALS, REAL, REAL, returns=REAL)
def rank_posterior(own: list[float], others: list[float], alpha: float, beta: float) -> float:
    if not (-1 < alpha < np.inf and -1 < beta < np.inf):
        raise UsageError("alpha and beta must be finite, and above -1.")
    return float(ranks.posteriors(_classes(own, others), np.array([alpha, beta]))[0])


@sql_function("_verdict", TEXT, *_METHOD, INTEGERS, returns=_VERDICT, is_search=True)
def verdict(
    searcher: Searcher,
    text: str,
    method: str,
    among: Ids = None,
    n: Number = None,
    profile: Number = None,
    piece: Number = None,
    held_out: Ids = None,
) -> Iterator[Columns]:
    judge = _judge(searcher, among, method, Tuning(n, profile, piece))
    yield _columns([judge.verdict(text, held_out or ())], _VERDICT)


@sql_function("_author_scores", TEXT, *_METHOD, INTEGERS, returns=_SCORE, is_search=True)
def author_scores(
    searcher: Searcher,
    text: str,
    method: str,
    among: Ids = None,
    n: Number = None,
    profile: Number = None,
    piece: Number = None,
    held_out: Ids = None,
) -> Iterator[Columns]:
    judge = _judge(searcher, among, method, Tuning(n, profile, piece))
    yield _columns(judge.scores(text, held_out or ()), _SCORE)


@sql_function("_attribution_trials", *_METHOD, INTEGER, returns=_TRIAL, is_search=True)
def attribution_trials(
    searcher: Searcher,
    method: str,
    among: Ids = None,
    n: Number = None,
    profile: Number = None,
    piece: Number = None,
    words: Number = None,
) -> Iterator[Columns]:
    if words is not None and words < 1:
        raise UsageError(f"words must be at least 1, not {words}.")
    yield _columns(_judge(searcher, among, method, Tuning(n, profile, piece)).trials(words), _TRIAL)


@sql_function("_distributions", TEXT, returns=_SHARE)
def text_distributions(text: str) -> Iterator[Columns]:
    from .portraits import distributions

    yield _columns(distributions(tidy(text)), _SHARE)


@sql_function("_author_distributions", INTEGERS, returns=_AUTHORS_SHARE, is_search=True)
def author_distributions(searcher: Searcher, among: Ids = None) -> Iterator[Columns]:
    from .judge import known_in
    from .portraits import distributions

    known = known_in(searcher, among)
    for author, own in zip(known.authors, known.by_author(()), strict=True):
        shares = distributions(known.joined(own))
        yield _columns(({"author": author, **share} for share in shares), _AUTHORS_SHARE)


@sql_function("_style_map", _TEXTS, INTEGERS, returns=_PLACE, is_search=True)
def map_of_styles(
    searcher: Searcher, texts: list[str | None], among: Ids = None
) -> Iterator[Columns]:
    from .judge import known_in
    from .portraits import style_map

    yield _columns(style_map(known_in(searcher, among), [tidy(t or "") for t in texts]), _PLACE)


def _judge(searcher: Searcher, among: Ids, method: str, tuning: Tuning) -> "Judge":
    from .judge import judge

    return judge(searcher, among, method, tuning)


def _columns(records: Iterable[Mapping[str, Any]], kind: Rows) -> Columns:
    listed = list(records)
    return {name: [record.get(name) for record in listed] for name in kind.schema.names}


def _classes(own: list[float], others: list[float], depth: Number = None) -> list[Floats]:
    if depth is not None and depth < 1:
        raise UsageError(f"depth must be at least 1, not {depth}.")
    given = (np.array(distances, float) for distances in (own, others))
    classes: list[Floats] = [distances[np.isfinite(distances)] for distances in given]
    if not all(map(len, classes)):
        raise UsageError("Each of the two lists needs at least one distance.")
    return classes
