"""The default method: a regression for each of several views of a text, and a rule to abstain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.kernel import Floats, Ints
from .counting import Counts, Space, Standardised, Tally, TfIdf
from .features import Layer, Piece, commonest_words
from .known import ABSENT, Held, Known, Opinion, Tuning, best_two, query_pieces
from .results import Feature
from .ridge import Ridge


class GramSpec(NamedTuple):
    """Which n-grams are counted."""

    layer: Layer
    sizes: range
    is_skeleton: bool = False


class View(NamedTuple):
    name: str
    grams: GramSpec
    commonest: int | None  # z-scores of so many n-grams; None for TF-IDF
    penalty: float  # of the ridge
    weight: float  # its say in the result


_CHARS, _TOKENS = GramSpec("chars", range(2, 6)), GramSpec("tokens", range(1, 3))


@dataclass(frozen=True)
class Recipe:
    views: tuple[View, ...] = (
        View("common letter groups", _CHARS, 5000, 1, 3),
        View("all letter groups", _CHARS, None, 0.1, 2),
        View("common words", _TOKENS, 2000, 1, 2),
        View("all words", _TOKENS, None, 0.1, 3),
        View("marks and word shapes", GramSpec("masked", range(2, 7)), None, 0.1, 1),
        View("sentence skeletons", GramSpec("tokens", range(1, 4), True), None, 0.3, 1),
    )
    ngrams: int = 150_000  # the most that a view keeps, of those in at least two pieces
    skeleton: int = 100  # the commonest words, which a skeleton shows
    blocks: int = 4  # the parts left out in turn of an author's only document
    # The log odds that the best guess is right, fitted on the benchmark's corpora.
    odds: float = -1.19
    per_lead: float = 1.48  # over the runner-up, in root mean squares of left-out scores
    per_weakest: float = 1.16  # the least such lead in any view
    weakest_floor: float = -1  # below which one view's dissent counts no further
    per_log_author: float = 0.32
    decide: float = 0.88  # the confidence from which a text is decided
    stranger: float = 0.3  # "none of these" below this share of a known text's usual score
    foreign: float = 0.35  # or below this share of the author's usual rate of the commonest words
    shown: tuple[tuple[str, GramSpec, int], ...] = (("words", _TOKENS, 8), ("letters", _CHARS, 4))


RECIPE = Recipe()


class Scale(NamedTuple):
    """How the views scored the known works that were left out."""

    offsets: Floats  # by view and author: the mean score of the other authors' pieces
    spreads: Floats  # by view and author: the unit of the scores
    usual: float  # the mean combined score of a piece's own author; 0 if there is none to tell


class Ensemble:
    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known, self._pieces = known, known.pieces()
        pieces, authors = self._pieces.pieces, self._pieces.authors
        self._common = commonest_words(pieces, RECIPE.skeleton)
        self._familiar = np.array([self._familiarity([piece]) for piece in pieces])
        self._counts = {
            grams: Counts(
                *(pieces, grams.layer, grams.sizes),
                most=RECIPE.ngrams,
                holders=2,
                common=self._common if grams.is_skeleton else None,
            )
            for grams in dict.fromkeys(view.grams for view in RECIPE.views)
        }
        self._spaces = [self._space(view) for view in RECIPE.views]
        self._ridges = [
            Ridge(space, authors, view.penalty)
            for view, space in zip(RECIPE.views, self._spaces, strict=True)
        ]
        blocks = list(self._blocks())
        self._left_out = np.array([ridge.left_out(blocks) for ridge in self._ridges])
        self._is_tried = np.isin(np.arange(len(pieces)), [at for block in blocks for at in block])
        self._says = np.array([view.weight for view in RECIPE.views], float)
        self._says /= self._says.sum()
        self._scale = lru_cache(2)(self._scale_without)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        pieces, kept = query_pieces(text, self._known.piece), self._pieces.kept(held)
        dropped, scale = np.flatnonzero(~kept), self._scale(held)
        tallies = {key: list(map(counts.tally, pieces)) for key, counts in self._counts.items()}
        vectors = [
            space.vector(tallies[view.grams])
            for view, space in zip(RECIPE.views, self._spaces, strict=True)
        ]
        raw = [r.scores(*vector, dropped) for r, vector in zip(self._ridges, vectors, strict=True)]
        views = _centred((np.array(raw) - scale.offsets) / scale.spreads)
        views[:, np.bincount(self._pieces.authors, kept) == 0] = ABSENT
        scores = self._says @ views
        first, second = best_two(scores)

        own = kept & (self._pieces.authors == first)
        is_foreign = self._familiarity(pieces) < RECIPE.foreign * np.median(self._familiar[own])
        is_stranger = bool(is_foreign or scores[first] < RECIPE.stranger * scale.usual)
        confidence = 0 if is_foreign or scale.usual <= 0 else _confidence(views, scores)
        doubt = None
        if is_foreign:
            doubt = "Its commonest words are not the known texts'. It may be in another language."
        elif scale.usual <= 0:
            doubt = "The known texts are too few, or too alike, to tell their own authors apart."
        elif is_stranger:
            doubt = "It is much less like any of these authors than their own texts are."
        elif confidence < RECIPE.decide:
            doubt = self._doubt(views, first, second)
        features = self._features(tallies, vectors, first, second, held) if explain else ()
        voters = {view.name: row for view, row in zip(RECIPE.views, views, strict=True)}
        return Opinion(scores, confidence, doubt, is_stranger, voters, list(features))

    def _doubt(self, views: Floats, first: int, second: int) -> str:
        """Confidence is lowered by a small lead, and by any one view that disagrees."""
        leads = views[:, first] - np.delete(views, first, axis=1).max(axis=1)
        authors, view = self._known.authors, int(leads.argmin())
        name, (best, next_best) = RECIPE.views[view].name, best_two(views[view])
        if 2 * leads[view] >= self._says @ (views[:, first] - views[:, second]):
            return f"The lead over {authors[second]} is not clear enough."
        if leads[view] >= 0:
            return f"All views of the text agree, but in “{name}” {authors[next_best]} comes close."
        against = f"“{name}” points to {authors[best]}"
        others = int((leads < 0).sum()) - 1
        more = f", and {others} more of {len(leads)} away from {authors[first]}" * bool(others)
        return f"The views of the text disagree: {against}{more}."

    def _space(self, view: View) -> Space:
        counts = self._counts[view.grams]
        return Standardised(counts, view.commonest) if view.commonest else TfIdf(counts)

    def _familiarity(self, pieces: Sequence[Piece]) -> float:
        words = np.concatenate([piece.symbols("words") for piece in pieces])
        return np.count_nonzero(np.isin(words, self._common)) / max(1, len(words))

    def _blocks(self) -> Iterator[Ints]:
        """The pieces that are left out together: a work's, or part of an author's only one."""
        sizes = np.bincount(self._pieces.authors)
        for work in self._known.works():
            block = np.flatnonzero(~self._pieces.kept(work))
            if len(block) < sizes[self._pieces.authors[block[0]]]:
                yield block
            elif len(block) > 1:
                yield from np.array_split(block, min(RECIPE.blocks, len(block)))

    def _scale_without(self, held: Held) -> Scale:
        used = self._is_tried & self._pieces.kept(held)
        authors, scores = self._pieces.authors[used], self._left_out[:, used]
        if len(set(authors.tolist())) < 2:
            return Scale(np.zeros_like(self._left_out[:, 0]), np.ones_like(self._left_out[:, 0]), 0)
        # An author with much text scores higher, and more widely, on everyone else's pieces too.
        others = (authors[:, None] != np.arange(scores.shape[2])) / np.bincount(authors)[
            authors, None
        ]
        others = (others / others.sum(axis=0)).astype(np.float32)
        offsets = np.einsum("vpa,pa->va", scores, others)
        scores = scores - offsets[:, None]
        variances = np.einsum("vpa,pa->va", scores**2, others)
        # Few pieces tell an author's variance badly, so it is drawn halfway to everyone's.
        spreads = np.sqrt(variances + variances.mean(axis=1, keepdims=True) + 1e-6)
        scores = _centred(scores / spreads[:, None])
        sizes = np.maximum(np.sqrt((scores**2).mean(axis=(1, 2))), 1e-3)
        usual = (self._says / sizes) @ scores[:, np.arange(len(authors)), authors]
        return Scale(offsets, spreads * sizes[:, None], float(usual.mean()))

    def _features(
        self,
        tallies: dict[GramSpec, list[Tally]],
        vectors: Sequence[tuple[Ints, Floats]],
        first: int,
        second: int,
        held: Held,
    ) -> Iterator[Feature]:
        """The n-grams that did most to put one author ahead of another, by presence or absence."""
        kept = self._pieces.kept(held)
        says = self._says / self._scale(held).spreads[:, [first, second]].mean(axis=1)
        sides = [kept & (self._pieces.authors == author) for author in (first, second)]
        for kind, grams, most in RECIPE.shown:
            counts, found = self._counts[grams], tallies[grams]
            weights, in_query = np.zeros((2, counts.matrix.shape[1]))
            for view, ridge, (rows, values), say in zip(
                RECIPE.views, self._ridges, vectors, says, strict=True
            ):
                if view.grams == grams:
                    contrast = ridge.contrast(rows, first, second, np.flatnonzero(~kept))
                    weights[rows] += say * values * contrast
            for tally in found:
                in_query[tally.columns] += tally.counts
            # A piece has about as many n-grams of each size as it has symbols.
            per_thousand = 1000 * len(grams.sizes)
            helping = np.flatnonzero(weights > 0)
            for column in helping[np.argsort(-weights[helping], kind="stable")[:most]].tolist():
                holders, times = counts.column(column)
                rates = [
                    in_query[column] / sum(tally.total for tally in found),
                    *(times[side[holders]].sum() / counts.totals[side].sum() for side in sides),
                ]
                shown = (float(per_thousand * rate) for rate in rates)
                yield Feature(counts.spell(column), kind, float(weights[column]), *shown)


def _centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=-1, keepdims=True))


def _confidence(views: Floats, scores: Floats) -> float:
    first, second = best_two(scores)
    weakest = (views[:, first] - np.delete(views, first, axis=1).max(axis=1)).min()
    odds = (
        RECIPE.odds
        + RECIPE.per_lead * (scores[first] - scores[second])
        + RECIPE.per_weakest * max(weakest, RECIPE.weakest_floor)
        + RECIPE.per_log_author * np.log(len(scores))
    )
    return float(0.5 + np.tanh(odds / 2) / 2)
