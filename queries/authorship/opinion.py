"""What every method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from ...core.kernel import Floats
from .features import Piece, cut, evenly
from .known import LIMITS, Held
from .results import Feature

ABSENT = -np.inf  # the score of an author all of whose texts are held out
_TIE = 1e-6  # a lead that rounding could make


class Tuning(NamedTuple):
    """What a user may set. None is the method's own choice."""

    n: int | None = None  # characters in an n-gram; for the majority, the documents that vote
    profile: int | None = None  # how many of the commonest n-grams or words count
    piece: int | None = None  # characters in a reference; 0 leaves documents whole


@dataclass(frozen=True, eq=False)
class Opinion:
    scores: Floats  # by author; the highest is the best guess
    confidence: float
    doubt: str | None = None  # why it is not decided
    none_of_these: bool = False
    voters: Mapping[str, Floats] = field(default_factory=dict)  # the scores that were combined
    features: Sequence[Feature] = ()


class Method(Protocol):
    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        """Judge a tidy text, as if the held documents were not known. Two authors are left."""


def best_two(scores: Floats) -> tuple[int, int]:
    first, second = np.argsort(-scores, kind="stable")[:2].tolist()
    return first, second


def lead(scores: Floats) -> float:
    """How far the best score is ahead of the next."""
    first, second = best_two(scores)
    return float(scores[first] - scores[second])


def plainly(scores: Floats, confidence: float) -> Opinion:
    """The opinion of a method that names an author unless there is a tie."""
    return Opinion(scores, confidence, None if lead(scores) > _TIE else "Two authors tie.")


def nearest(distances: Floats) -> Opinion:
    """The nearest author, by a margin in the form of the thesis's vote."""
    first, second = distances[list(best_two(-distances))]
    return plainly(-distances, float((second - first) / (second + first or 1)))


def query_pieces(text: str, size: int) -> list[Piece]:
    return list(map(Piece, evenly(cut(text, size), LIMITS.query_pieces)))
