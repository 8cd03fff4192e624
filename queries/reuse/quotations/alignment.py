"""Align all of a quotation with part of a source, word by word: Gotoh's method, with free ends."""

from typing import NamedTuple

import numpy as np

from ....core.kernel import Flags, Floats, Hashes, Ints, kernel
from .settings import SETTINGS

NONE = -1
_PAIRED, _ADDED = -1, -2  # a step's origin. Any other is the column at which an omission opens


class _Costs(NamedTuple):
    changed: float
    added: float
    left_out: float
    left_out_more: float
    marked_omission: float


_COSTS = _Costs(*(getattr(SETTINGS, name) for name in _Costs._fields))


def equal_words(ours: Hashes, joints: Flags, theirs: Hashes) -> Ints:
    """For each of our words, the place of the equal one that answers to it, or `NONE`.

    Before a word that is one of the `joints`, theirs may be left out at no cost.
    """
    places, origins = (
        np.empty(len(ours), np.int64),
        np.empty((len(ours), len(theirs) + 1), np.int32),
    )
    _align(ours, joints, theirs, _COSTS, np.zeros(len(theirs) + 1), origins, places)
    return places


@kernel
def _align(
    ours: Hashes,
    joints: Flags,
    theirs: Hashes,
    costs: _Costs,
    scores: Floats,
    origins: Ints,
    places: Ints,
) -> None:
    for word in range(len(ours)):
        opening, more = costs.left_out, costs.left_out_more
        if word + 1 < len(ours) and joints[word + 1]:
            opening = more = costs.marked_omission
        diagonal, omission, opened = -np.inf, -np.inf, 0
        for column in range(len(scores)):
            best, origin = scores[column] - costs.added, _ADDED
            if column:
                paired = diagonal + (1.0 if ours[word] == theirs[column - 1] else -costs.changed)
                if paired >= best:
                    best, origin = paired, _PAIRED
            diagonal = scores[column]
            if omission > best:
                scores[column], origins[word, column] = omission, opened
            else:
                scores[column], origins[word, column] = best, origin
            omission -= more
            if origins[word, column] < 0 and best - opening >= omission:
                omission, opened = best - opening, column
    column = 0
    for other in range(len(scores)):
        if scores[other] > scores[column]:
            column = other
    for word in range(len(ours) - 1, -1, -1):
        if origins[word, column] >= 0:
            column = origins[word, column]
        places[word] = NONE
        if origins[word, column] == _PAIRED:
            column -= 1
            if ours[word] == theirs[column]:
                places[word] = column
