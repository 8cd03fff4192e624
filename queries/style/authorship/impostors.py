"""The scale of the default's scores: what the other authors' texts get when nobody knows them."""

from typing import NamedTuple

import numpy as np

from ....core.kernel import Floats, Ints

# Few pieces tell an author's offset and variance badly, so only these parts of them are used.
_OWN_OFFSET, _OWN_VARIANCE = 0.5, 0.25
_TWO_SCATTER = 1.5
_TRUST = 5  # how steeply a view's say rises with its success on the known works


class Scale(NamedTuple):
    """On it, texts by a stranger score 0 for an author, give or take 1."""

    offsets: Floats  # by view and author
    spreads: Floats
    says: Floats  # by view; they add up to 1
    authors: Ints  # by piece, of those that the next two hold
    as_known: Floats  # by piece and author: its scores when its work is left out
    as_stranger: Floats  # the same when its author is
    own: Floats  # by author: the mean score of their pieces, each without its work
    likeness: Floats  # by two authors: the first's mean score for the second, as a stranger
    strangers: float  # the mean of the best score that a piece gets without its author

    def scores(self, raw: Floats) -> Floats:
        """By view and author."""
        return _centred((raw - self.offsets) / self.spreads)

    @property
    def usual(self) -> float:
        """The mean score of a known work for its own author."""
        return float(self.own.mean())


def fit_scale(as_known: Floats, as_stranger: Floats, authors: Ints, weights: Floats) -> Scale:
    """From raw scores by view, piece and author. Each author has a piece."""
    count, shares = as_known.shape[2], balanced(authors)
    is_other = authors[:, None] != np.arange(count)
    others = is_other * shares[:, None]
    others = (others / others.sum(axis=0)).astype(np.float32)
    if count > 2:
        as_stranger = as_stranger - (as_stranger * is_other).sum(2, keepdims=True) / (count - 1)
    else:  # one author alone would get every text, so the scatter of their own texts stands in
        centres = np.stack([as_known[:, authors == one].mean(axis=1) for one in (0, 1)], axis=1)
        as_stranger = _TWO_SCATTER * (as_known - centres[:, authors])
    # An author with much text scores higher, and more widely, on everyone else's pieces too.
    means = np.einsum("vpa,pa->va", as_stranger, others)
    variances = np.einsum("vpa,pa->va", (as_stranger - means[:, None]) ** 2, others)
    everyone = variances.mean(axis=1, keepdims=True)
    offsets = _OWN_OFFSET * means
    spreads = np.sqrt(_OWN_VARIANCE * variances + (1 - _OWN_VARIANCE) * everyone + 1e-9)
    known, strange = (
        _centred((x - offsets[:, None]) / spreads[:, None]) for x in (as_known, as_stranger)
    )
    # Marks tell authors apart where each sets their own, and only editions where printers did.
    success = known[:, np.arange(len(authors)), authors] @ shares
    success /= np.sqrt((known**2).mean(axis=(1, 2))) + 1e-9
    says = weights * np.maximum(1 + success, 0.05) ** _TRUST
    says /= says.sum()
    known, strange = np.tensordot(says, known, 1), np.tensordot(says, strange, 1)
    unit = max(float(np.sqrt((strange**2 * is_other).sum(axis=1) @ shares / (count - 1))), 0.1)
    known, strange = known / unit, strange / unit
    members = ~is_other.T / np.bincount(authors)[:, None]  # takes the mean of each author's pieces
    return Scale(
        *(offsets, spreads * unit, says, authors, known, strange),
        own=(members @ known).diagonal(),
        likeness=members @ strange,
        strangers=float(np.where(is_other, strange, -np.inf).max(axis=1) @ shares),
    )


def balanced(authors: Ints) -> Floats:
    """A share for each piece, so that each author weighs the same."""
    sizes = np.bincount(authors)
    return np.asarray(1 / len(sizes) / sizes[authors])


def _centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=-1, keepdims=True))
