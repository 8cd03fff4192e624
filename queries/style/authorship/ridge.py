"""Ridge regression from one view of the known pieces to their authors, with balanced classes.

It is solved over pieces and not over n-grams. The inverse that this takes also tells what the
regression would be without any of the pieces, so nothing is ever fitted twice.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from ....core.kernel import Floats, Ints
from .counting import Space
from .impostors import balanced


class Ridge:
    def __init__(self, space: Space, authors: Ints, penalty: float) -> None:
        count, shares = int(authors.max()) + 1, balanced(authors).astype(np.float32)
        self._matrix = space.matrix
        self._targets = np.eye(count, dtype=np.float32)[authors] - 1 / count
        # Centre the pieces on their balanced mean, and scale them to a mean square length of 1.
        kernel = space.products()
        self._to_mean = kernel @ shares
        kernel += self._to_mean @ shares - self._to_mean[:, None] - self._to_mean
        self._scale = max(float(kernel.diagonal() @ shares), 1e-3)
        kernel /= self._scale
        kernel[np.diag_indices_from(kernel)] += penalty / len(authors) / shares
        self._inverse = linalg.inv(kernel, overwrite_a=True, check_finite=False)
        # With a free intercept, a piece that is left out also leaves the mean.
        sums = self._inverse.sum(axis=1)
        self._to_intercept = sums / sums.sum()
        self._inverse -= np.outer(sums, self._to_intercept)
        self._duals = self._inverse @ self._targets
        of_pieces, self._intercepts = self._without(np.empty(0, np.int64))
        self._weights = self._matrix @ of_pieces

    def left_out(self, blocks: Sequence[Ints]) -> Floats:
        """By piece and author: the scores of each block, from all the pieces outside it.

        The intercepts stay as they were, or an author would lose by having fewer pieces left.
        """
        scores = np.zeros_like(self._targets)
        for block in blocks:
            errors = self._errors(block)
            scores[block] = self._targets[block] - errors + self._to_intercept[block] @ errors
        return scores

    def scores(self, rows: Ints, values: Floats, held: Ints) -> Floats:
        """By author, for a vector, without the held pieces."""
        if len(held):
            of_pieces, intercepts = self._without(held)
            return np.asarray(values @ self._matrix[rows] @ of_pieces + intercepts)
        return np.asarray(values @ self._weights[rows] + self._intercepts)

    def contrast(self, rows: Ints, first: int, second: int, held: Ints) -> Floats:
        """The weights of some n-grams for one author against another."""
        if len(held):
            of_pieces, _ = self._without(held)
            return np.asarray(self._matrix[rows] @ (of_pieces[:, first] - of_pieces[:, second]))
        return np.asarray(self._weights[rows, first] - self._weights[rows, second])

    def _errors(self, block: Ints) -> Floats:
        return np.linalg.solve(self._inverse[np.ix_(block, block)], self._duals[block])

    def _without(self, held: Ints) -> tuple[Floats, Floats]:
        """Each piece's weights, and the intercepts.

        To leave pieces out is to give them the targets that the others predict for them.
        """
        errors = self._errors(held)
        of_pieces = (self._duals - self._inverse[:, held] @ errors) / self._scale
        intercepts = self._to_intercept @ self._targets - self._to_intercept[held] @ errors
        return of_pieces, intercepts - self._to_mean @ of_pieces
