"""These methods as SQL functions. sql/authorship.sql gives their arguments names.

The modules that need scipy are imported when first called, so that no other query waits for it.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....core.errors import UsageError, within
from ....core.kernel import Floats
from ....core.records import Record, columns
from ...engine.searcher import Ids, Searcher
from ...engine.udf import pure_function, rows, sql_function
from . import ranks
from .distances import Profile, cross_compression
from .features import tidy
from .known import LIMITS, Tuning
from .results import Attribution, Trial

if TYPE_CHECKING:
    from .judge import Judge

Number = int | None

Distances = list[float | None]

_SCORE = rows(voter=str, author=str, score=float)
_TRIAL = rows(**columns(Trial), none_of_these=bool, reason=str, words=int, doc_id=int)
_SHARE = {"kind": str, "value": str, "share": float}
_PLACE = rows(name=str, author=str, text_no=int, x=float, y=float)


class Training(NamedTuple):
    among: Ids
    method: str
    tuning: Tuning


@pure_function("keselj_distance")
def keselj_distance(a: str, b: str, n: int, profile: int) -> float:
    """Kešelj's distance between the `profile` commonest character n-grams of each of two texts."""
    within("n", n, 1, LIMITS.longest_ngram)
    within("profile", profile, 1)
    return Profile.of(a, n, profile).distance(Profile.of(b, n, profile))


@pure_function("bcl_distance")
def bcl_distance(a: str, b: str) -> float | None:
    """The bits per character that `a` costs when it is compressed by pointing into `b` alone."""
    return cross_compression(a, b) if a else None


@pure_function("_rank_index")
def rank_index(own: Distances, others: Distances, depth: Number = None) -> float:
    return float(ranks.rank_indices(_classes(own, others, depth), depth)[0])


@pure_function("_rank_vote")
def rank_vote(own: Distances, others: Distances, depth: Number = None) -> float:
    return float(ranks.votes(_classes(own, others, depth), depth)[0])


@pure_function("_rank_posterior")
def rank_posterior(own: Distances, others: Distances, alpha: float, beta: float) -> float:
    if not (-1 < alpha < np.inf and -1 < beta < np.inf):
        raise UsageError("alpha and beta must be finite, and above -1.")
    return float(ranks.posteriors(_classes(own, others), np.array([alpha, beta]))[0])


@sql_function("_verdict", returns=list[Attribution])
def verdict(
    searcher: Searcher, how: Training, text: str, held_out: Ids = (), claimed: str | None = None
) -> list[Record]:
    return [_judge(searcher, how).verdict(text, held_out, claimed)]


@sql_function("_author_scores", returns=_SCORE)
def author_scores(
    searcher: Searcher, how: Training, text: str, held_out: Ids = ()
) -> Iterable[Record]:
    return _judge(searcher, how).scores(text, held_out)


@sql_function("_attribution_trials", returns=_TRIAL)
def attribution_trials(searcher: Searcher, how: Training, words: int | None) -> Iterable[Record]:
    within("words", words, 1)
    return _judge(searcher, how).trials(words)


@pure_function("_distributions", returns=rows(**_SHARE))
def text_distributions(text: str) -> Iterable[Record]:
    from .portraits import distributions

    return distributions(tidy(text))


@sql_function("_author_distributions", returns=rows(author=str, **_SHARE))
def author_distributions(searcher: Searcher, among: Ids = ()) -> Iterable[Record]:
    from .judge import known_in
    from .portraits import distributions

    known = known_in(searcher, among)
    for author, own in zip(known.authors, known.by_author(()), strict=True):
        shares = distributions(known.joined(own))
        yield from ({"author": author, **share} for share in shares)


@sql_function("_style_map", returns=_PLACE)
def map_of_styles(searcher: Searcher, texts: list[str | None], among: Ids = ()) -> Iterable[Record]:
    from .judge import known_in
    from .portraits import style_map

    return style_map(known_in(searcher, among), [tidy(t or "") for t in texts])


def _judge(searcher: Searcher, how: Training) -> "Judge":
    from .judge import judge

    return judge(searcher, *how)


def _classes(own: Distances, others: Distances, depth: Number = None) -> list[Floats]:
    within("depth", depth, 1)
    given = (np.array(distances, float) for distances in (own, others))
    classes: list[Floats] = [distances[np.isfinite(distances)] for distances in given]
    if not all(map(len, classes)):
        raise UsageError("Each of the two lists needs at least one distance.")
    return classes
