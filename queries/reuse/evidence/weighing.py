"""Weigh matches by the phrases that their two sides share.

Who draws on a source keeps its rare phrases about as often as its common ones. Two accounts of one
subject share only the common ones: its names, its terms, and what every such account says.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....core.intervals import share_of
from ....core.kernel import Flags, Floats, Hashes, Ints
from ....core.searching import look_up
from ...engine.documents import Source
from ..alignment import Alignment
from ..alignment.bitext import in_shared_runs
from ..alignment.detector import threshold
from .frequencies import Background, PassagePhrases
from .settings import SETTINGS, Standard
from .stock import WidelyHeld
from .wording import has_wording, is_sentence, names, only_names_a_title


class SourcedMatch(NamedTuple):
    source: Source
    match: Alignment


class _Shared(NamedTuple):
    """The phrases that both sides of a match have. Places are counted from its start."""

    keys: Hashes
    firsts: Ints  # the first word of each in the query
    lasts: Ints
    in_source: Ints
    of_query: int  # how many the query's side has in all


class _Case(NamedTuple):
    """A match, and what is known of each shared phrase before any other document is asked."""

    found: SourcedMatch
    shared: _Shared
    is_sure: Flags
    is_rare: Flags
    is_stock: Flags
    is_named: Flags

    def credit(self, worths: Floats | float) -> float:
        """It never falls as the worths rise."""
        return self._share(np.where(self.is_stock, 0, np.maximum(worths, self.is_rare)))

    def credit_alone(self) -> float:
        return self._share(np.ones(len(self.shared.keys)))

    def _share(self, worths: Floats) -> float:
        standard, shared = _standard(self.found.match), self.shared
        phrases = len(shared.keys) + standard.prior + standard.sparseness * shared.of_query
        worths = np.where(self.is_named, standard.name * np.minimum(worths, 1), worths)
        total = np.maximum(worths, self.is_sure).sum() + standard.prior
        return min(1, float(total) / phrases / standard.full)


class _Rarity(NamedTuple):
    """What a phrase is worth, as against those around it in its source."""

    few: float  # documents. In a large library, even a writer's rarer phrases have many
    usual: float = 1

    @classmethod
    def around(cls, documents: Ints, library_words: int) -> "_Rarity":
        if not len(documents):
            return cls(1)
        by_size = library_words / SETTINGS.words_per_holder
        few = max(1, min(by_size, float(np.median(documents))))
        return cls(few, float(cls(few).worth(documents).mean()))

    def worth(self, documents: Floats | Ints) -> Floats:
        return np.asarray(np.maximum(1.0, documents / self.few) ** -SETTINGS.power / self.usual)


class Scales:
    """For one query."""

    def __init__(self, query: Source, background: Background, held: WidelyHeld) -> None:
        self._query, self._background, self._held = query, background, held
        self._lengths = query.ruler.scaled(SETTINGS)

    def weighed(
        self, found: Sequence[SourcedMatch]
    ) -> tuple[list[SourcedMatch], list[SourcedMatch]]:
        """Those that count, with the scores that they keep; and the copies of stock phrases."""
        counting, stock, inside = list[SourcedMatch](), list[SourcedMatch](), list[SourcedMatch]()
        found = [
            one for one in found if not only_names_a_title(self._query, one.source, one.match.box)
        ]
        for one, (alone, credit) in zip(found, self.credits(found), strict=True):
            kept = one._replace(match=replace(one.match, score=one.match.score * credit))
            # What other documents explain in part must stand out among all of them.
            words = self._background.scope.words if credit < SETTINGS.copy_credit * alone else 0
            if self._is_enough(one, credit, words):
                counting.append(kept)
            elif one.match.is_copy and self._is_enough(one, alone):
                stock.append(kept)
            else:
                inside += (SourcedMatch(one.source, copy) for copy in one.match.copies)
        more = self.weighed(inside) if inside else ([], [])
        return counting + more[0], stock + more[1]

    def credits(self, found: Sequence[SourcedMatch]) -> list[tuple[float, float]]:
        """The share of its score that each keeps: by its two texts alone, and in the warehouse."""
        credits, by_language = [(1.0, 1.0)] * len(found), defaultdict[str, dict[int, _Case]](dict)
        for at, one in enumerate(found):
            if _is_sure(self._query, one.match):
                continue
            if not (case := self._case(one)):
                credits[at] = 0, 0
            elif case.credit(0) < 1:  # or else no document could change it
                by_language[one.source.language][at] = case
        for language, cases in by_language.items():
            kept = self._in_background(language, list(cases.values()))
            for (at, case), credit in zip(cases.items(), kept, strict=True):
                credits[at] = case.credit_alone(), credit
        return credits

    def _is_enough(self, one: SourcedMatch, credit: float, searched_words: int = 0) -> bool:
        source, match = one
        if credit == 1 or (match.is_copy and credit >= SETTINGS.copy_credit):
            return True
        needed = threshold(len(self._query) * max(len(source), searched_words))
        return credit >= SETTINGS.least_credit and match.score * credit >= needed

    def _case(self, one: SourcedMatch) -> _Case | None:
        """None if it shares only names and terms."""
        query, (source, match), box = self._query, one, one.match.box
        is_name = names(query, source.language, box.in_query)
        if not match.is_copy and not has_wording(query, source, box, is_name):
            return None
        shared, terms = (
            _shared(query, one),
            (query.terms[box.in_query], source.terms[box.in_source]),
        )
        words = box.query_start + shared.firsts
        is_sure = (
            in_shared_runs(*terms, self._lengths.sure_run)[shared.firsts] | self._held.works[words]
        )
        is_rare = in_shared_runs(*terms, self._lengths.rare_run)[shared.firsts]
        is_named = is_name[shared.firsts] | is_name[shared.lasts]
        if match.is_copy and is_sentence(query, source.language, box):
            is_named[:] = False
        return _Case(one, shared, is_sure, is_rare, self._held.phrases[words], is_named)

    def _in_background(self, language: str, cases: list[_Case]) -> list[float]:
        """A phrase's rarity is held against that of the phrases around it."""
        background, context = self._background, self._lengths.context
        if not background.documents:
            return [one.credit(1) for one in cases]
        keys = [some for one in cases for some in (one.shared.keys, _sample(one.found, context))]
        counts, is_query_in = background.of_phrases(language, keys), background.holds(self._query)
        credits, doubted = [], {}
        for at, one in enumerate(cases):
            uncounted = int(not background.holds(one.found.source))
            documents = counts[2 * at] + uncounted - is_query_in
            rarity = _Rarity.around(counts[2 * at + 1] + uncounted, background.words)
            # Reprints are costly to count, and can only raise this.
            credits.append(one.credit(np.minimum(rarity.worth(documents), 1)))
            if credits[at] < 1:
                doubted[at] = documents, rarity
        margin = self._lengths.reprint_margin
        terms = [cases[at].found.source.terms[_around(cases[at].found, margin)] for at in doubted]
        runs = background.of_runs(terms, self._lengths.run) if doubted else []
        for (at, (documents, rarity)), holders in zip(doubted.items(), runs, strict=True):
            one, (source, match) = cases[at], cases[at].found
            if share_of(holders >= SETTINGS.few) >= SETTINGS.reprinted:
                credits[at] = one.credit(1)
                continue
            reprints = holders[min(margin, match.source_start) + one.shared.in_source]
            reprints += int(not background.holds(source)) - (is_query_in and match.is_copy)
            reprints = np.where(reprints < SETTINGS.few, np.maximum(1, reprints), 1)
            worths = np.minimum(rarity.worth(documents / reprints), SETTINGS.most_worth)
            credits[at] = one.credit(worths)
        return credits


def _standard(match: Alignment) -> Standard:
    if match.is_copy:
        return SETTINGS.copy
    return SETTINGS.meaning if match.found_by == "meaning" else SETTINGS.chain


def _is_sure(query: Source, match: Alignment) -> bool:
    """A translation keeps nothing but names."""
    is_long_run = (
        match.kind == "verbatim" and query.ruler.length(*match.box[:2]) >= SETTINGS.sure_run
    )
    return is_long_run or match.kind == "translated" or match.score >= SETTINGS.sure_score


def _shared(query: Source, one: SourcedMatch) -> _Shared:
    ours = PassagePhrases.read(query, one.source.language, one.match.box.in_query)
    theirs = PassagePhrases.read(one.source, one.source.language, one.match.box.in_source)
    here, there = look_up(theirs.keys, ours.keys)
    places = ours.firsts[here], ours.lasts[here], theirs.firsts[there]
    return _Shared(ours.keys[here], *places, len(ours.keys))


def _around(one: SourcedMatch, margin: int) -> slice:
    return slice(max(0, one.match.source_start - margin), one.match.source_end + margin)


def _sample(one: SourcedMatch, context: int) -> Hashes:
    """Of the phrases around a match in its source."""
    keys = PassagePhrases.read(one.source, one.source.language, _around(one, context)).keys
    return keys[:: max(1, len(keys) // SETTINGS.sample)]
