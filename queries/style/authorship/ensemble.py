"""The default method: a regression for each of several views of a text, and a rule to abstain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....core.kernel import Floats, Ints
from .confidence import Chances, chances
from .counting import Counts, PieceCounts, Space, Standardised, TfIdf
from .features import Layer, Piece, commonest_words
from .impostors import Scale, fit_scale
from .known import ABSENT, Held, Known, Opinion, Tuning, best_two
from .novelty import KnownWords
from .results import Feature
from .ridge import Ridge
from .verification import Evidence


class GramSpec(NamedTuple):
    """Which n-grams are counted."""

    layer: Layer
    sizes: range


class View(NamedTuple):
    name: str
    grams: GramSpec
    commonest: int | None  # z-scores of so many n-grams; None for TF-IDF
    penalty: float  # of the ridge
    weight: float  # its say, before the known works have shown how good it is


_CHARS, _TOKENS = GramSpec("chars", range(2, 6)), GramSpec("tokens", range(1, 3))
_WORDS = GramSpec("words", range(1, 2))


@dataclass(frozen=True)
class Recipe:
    views: tuple[View, ...] = (
        View("common letter groups", _CHARS, 5000, 0.5, 7),
        View("all letter groups", _CHARS, None, 0.1, 2),
        View("common words", _TOKENS, 2000, 0.5, 4),
        View("all words", _TOKENS, None, 0.1, 3),
        View("marks and word shapes", GramSpec("masked", range(2, 7)), None, 0.1, 4),
        View("words without marks", _WORDS, 500, 1, 3),
    )
    ngrams: int = 150_000  # the most that a view keeps, of those in at least two pieces
    blocks: int = 4  # the parts left out in turn of an author's only document
    commonest: int = 100  # words, by whose rate another language shows
    foreign: float = 0.35  # of the author's usual rate of those
    subject: float = 1.3  # times as near in words as the claimed author's nearest text
    shown: tuple[tuple[str, GramSpec, int], ...] = (("words", _TOKENS, 8), ("letters", _CHARS, 4))


RECIPE = Recipe()


class Ensemble:
    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known, self._pieces = known, known.pieces(texts=known.own_texts)
        pieces, authors = self._pieces.pieces, self._pieces.authors
        self._common = commonest_words(pieces, RECIPE.commonest)
        self._familiar = np.array([self._familiarity([piece]) for piece in pieces])
        self._sizes = np.array([len(piece.text) for piece in pieces])
        self._counts = {
            grams: Counts(pieces, grams.layer, grams.sizes, most=RECIPE.ngrams, holders=2)
            for grams in dict.fromkeys(view.grams for view in RECIPE.views)
        }
        self._spaces = [self._space(view) for view in RECIPE.views]
        self._subjects = TfIdf(self._counts[_WORDS])
        self._ridges = [
            Ridge(space, authors, view.penalty)
            for view, space in zip(RECIPE.views, self._spaces, strict=True)
        ]
        by_author = [np.flatnonzero(authors == author) for author in range(len(known.authors))]
        works = list(self._blocks())
        self._vocabulary = KnownWords(pieces, authors, works)
        self._as_known, self._as_stranger = (
            np.array([ridge.left_out(blocks) for ridge in self._ridges])
            for blocks in (works, by_author)
        )
        self._scale = lru_cache(2)(self._scale_without)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        pieces, kept = self._pieces.of_query(text), self._pieces.kept(held)
        dropped, scale = np.flatnonzero(~kept), self._scale(held)
        tallies = {key: list(map(counts.tally, pieces)) for key, counts in self._counts.items()}
        vectors = [
            space.vector(tallies[view.grams])
            for view, space in zip(RECIPE.views, self._spaces, strict=True)
        ]
        raw = [r.scores(*vector, dropped) for r, vector in zip(self._ridges, vectors, strict=True)]
        chars = np.bincount(self._pieces.authors, self._sizes * kept)
        left = np.flatnonzero(chars)
        views = np.full((len(raw), len(chars)), ABSENT)
        views[:, left] = scale.scores(np.array(raw)[:, left])
        scores = scale.says @ views
        first, second = best_two(scores)

        says = scale.says / scale.spreads[:, left.searchsorted([first, second])].mean(axis=1)
        features = (
            list(self._features(tallies, vectors, first, second, held, says)) if explain else []
        )
        voters = {view.name: row for view, row in zip(RECIPE.views, views, strict=True)}
        own = kept & (self._pieces.authors == first)
        if self._familiarity(pieces) < RECIPE.foreign * np.median(self._familiar[own]):
            doubt = "Its commonest words are not the known texts'. It may be in another language."
            return Opinion(scores, 0, doubt, True, voters, features)
        if scale.usual <= 0:
            doubt = "The known texts are too few, or too alike, to tell their own authors apart."
            return Opinion(scores, 0, doubt, False, voters, features)
        names = [self._known.authors[author] for author in left]
        novelty = self._vocabulary.novelty(pieces, kept, first)
        evidence = Evidence(names, views[:, left], scale, len(text), chars[left], novelty)
        found = chances(evidence)
        reason = _doubt(evidence, found)
        return Opinion(
            scores, found.confidence, reason, found.none_of_these, voters, features, evidence
        )

    def on_its_subject(self, text: str, held: Held, author: int) -> Held:
        """The others' texts on a subject that most of them have written on, and this author not.

        They would make it a sign of anyone but the author, as classmates' answers to one task do.
        """
        tallies = list(map(self._counts[_WORDS].tally, self._pieces.of_query(text)))
        rows, values = self._subjects.vector(tallies)
        nearness = values @ self._subjects.matrix[rows] * self._pieces.kept(held)
        best = np.zeros(len(self._known.authors))
        np.maximum.at(best, self._pieces.authors, nearness)
        bar = RECIPE.subject * best[author]
        if np.median(np.delete(best, author)) <= bar:
            return ()
        level = (best[author] + bar) / 2
        return tuple(np.unique(self._pieces.documents[nearness > level]).tolist())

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
        kept = self._pieces.kept(held)
        left, authors = np.unique(self._pieces.authors[kept], return_inverse=True)
        known, strange = (raw[:, kept][:, :, left] for raw in (self._as_known, self._as_stranger))
        return fit_scale(known, strange, authors, np.array([view.weight for view in RECIPE.views]))

    def _features(
        self,
        tallies: dict[GramSpec, list[PieceCounts]],
        vectors: Sequence[tuple[Ints, Floats]],
        first: int,
        second: int,
        held: Held,
        says: Floats,
    ) -> Iterator[Feature]:
        """The n-grams that did most to put one author ahead of another, by presence or absence."""
        kept = self._pieces.kept(held)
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


def _doubt(evidence: Evidence, found: Chances) -> str | None:
    """It tells of the step that is most in doubt."""
    if found.is_decided:
        return None
    if found.kind < 1 / 2:
        return (
            "Its words are unlike those of the known texts. "
            "It is by someone else, or of another genre or subject."
        )
    if found.none_of_these:
        return "It is much less like any of these authors than their own texts are."
    if found.is_clear:
        return "No other known author comes close, but an unknown one could score as high."
    authors, scores = evidence.authors, evidence.scores
    first, second = best_two(scores)
    leads = evidence.leads(first)
    view = int(leads.argmin())
    name, (best, next_best) = RECIPE.views[view].name, best_two(evidence.views[view])
    if 2 * leads[view] >= scores[first] - scores[second]:
        return f"The lead over {authors[second]} is not clear enough."
    if leads[view] >= 0:
        return f"All views of the text agree, but in “{name}” {authors[next_best]} comes close."
    others = int((leads < 0).sum()) - 1
    more = f", and {others} more of {len(leads)} away from {authors[first]}" if others else ""
    return f"The views of the text disagree: “{name}” points to {authors[best]}{more}."
