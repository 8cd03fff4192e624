"""Weigh matches by the phrases that their two sides share.

Who draws on a source keeps its rare phrases about as often as its common ones. Two accounts of one
subject share only the common ones: its names, its terms, and what every such account says.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....core.intervals import share_of
from ....core.kernel import Floats, Hashes, Ints
from ....core.searching import look_up
from ...engine.documents import Source
from ..alignment import Alignment
from ..alignment.bitext import in_shared_runs
from ..alignment.detector import threshold
from .frequencies import Background, Phrases
from .settings import SETTINGS, Standard
from .stock import WidelyHeld
from .wording import has_wording, is_sentence, names, only_names_a_title


class Found(NamedTuple):
    source: Source
    match: Alignment


class _Shared(NamedTuple):
    """The phrases that both sides of a match have. Places are counted from its start."""

    keys: Hashes
    firsts: Ints  # the first word of each in the query
    lasts: Ints
    in_source: Ints
    of_query: int  # how many the query's side has in all


class Scales:
    """For one query."""

    def __init__(self, query: Source, background: Background, held: WidelyHeld) -> None:
        self._query, self._background, self._held = query, background, held
        self._lengths = query.ruler.scaled(SETTINGS)

    def weighed(self, found: Sequence[Found]) -> tuple[list[Found], list[Found]]:
        """Those that count, with the scores that they keep; and the copies of stock phrases."""
        counting, stock, inside = list[Found](), list[Found](), list[Found]()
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
                inside += (Found(one.source, copy) for copy in one.match.copies)
        more = self.weighed(inside) if inside else ([], [])
        return counting + more[0], stock + more[1]

    def credits(self, found: Sequence[Found]) -> list[tuple[float, float]]:
        """The share of its score that each keeps: by its two texts alone, and in the warehouse."""
        credits, by_language = [(1.0, 1.0)] * len(found), defaultdict[str, list[int]](list)
        for at, one in enumerate(found):
            if not _is_sure(self._query, one.match):
                by_language[one.source.language].append(at)
        for language, some in by_language.items():
            shared = [_shared(self._query, found[at]) for at in some]
            worths = self._worths(language, [found[at] for at in some], shared)
            for at, phrases, each in zip(some, shared, worths, strict=True):
                credits[at] = self._credit(found[at], phrases, each)
        return credits

    def _is_enough(self, one: Found, credit: float, searched_words: int = 0) -> bool:
        source, match = one
        if credit == 1 or (match.is_copy and credit >= SETTINGS.copy_credit):
            return True
        needed = threshold(len(self._query) * max(len(source), searched_words))
        return credit >= SETTINGS.least_credit and match.score * credit >= needed

    def _worths(self, language: str, found: list[Found], shared: list[_Shared]) -> Iterator[Floats]:
        """As against the phrases around them, so that a larger warehouse doubts no more."""
        background = self._background
        if not background.documents:
            yield from (np.ones(len(one.keys)) for one in shared)
            return
        margin, context = self._lengths.reprint_margin, self._lengths.context
        keys = [
            keys
            for f, s in zip(found, shared, strict=True)
            for keys in (s.keys, _sample(f, context))
        ]
        counts = background.of_phrases(language, keys)
        terms = [one.source.terms[_around(one, margin)] for one in found]
        runs = background.of_runs(terms, self._lengths.run)
        is_query_in = background.holds(self._query)
        for at, (one, phrases) in enumerate(zip(found, shared, strict=True)):
            uncounted = int(not background.holds(one.source))
            documents = counts[2 * at] + uncounted - is_query_in
            if share_of(runs[at] >= SETTINGS.few) >= SETTINGS.reprinted:
                yield np.ones(len(documents))
                continue
            reprints = runs[at][min(margin, one.match.source_start) + phrases.in_source]
            reprints += uncounted - (is_query_in and one.match.is_copy)
            reprints = np.where(reprints < SETTINGS.few, np.maximum(1, reprints), 1)
            around = _worth(counts[2 * at + 1] + uncounted)
            usual = around.mean() if len(around) else 1
            yield np.minimum(_worth(documents / reprints) / usual, SETTINGS.most_worth)

    def _credit(self, one: Found, shared: _Shared, worths: Floats) -> tuple[float, float]:
        query, (source, match), box = self._query, one, one.match.box
        is_name = names(query, source.language, box.in_query)
        if not match.is_copy and not has_wording(query, source, box, is_name):
            return 0, 0
        terms = query.terms[box.in_query], source.terms[box.in_source]
        words = box.query_start + shared.firsts
        is_sure = (
            in_shared_runs(*terms, self._lengths.sure_run)[shared.firsts] | self._held.works[words]
        )
        is_rare = in_shared_runs(*terms, self._lengths.rare_run)[shared.firsts]
        worths = np.where(self._held.phrases[words], 0, np.maximum(worths, is_rare))
        is_named = is_name[shared.firsts] | is_name[shared.lasts]
        if match.is_copy and is_sentence(query, source.language, box):
            is_named[:] = False
        standard = _standard(match)
        phrases = len(shared.keys) + standard.prior + standard.sparseness * shared.of_query

        def credit(worths: Floats) -> float:
            worths = np.where(is_named, standard.name * np.minimum(worths, 1), worths)
            total = np.maximum(worths, is_sure).sum() + standard.prior
            return min(1, float(total) / phrases / standard.full)

        return credit(np.ones(len(worths))), credit(worths)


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


def _shared(query: Source, one: Found) -> _Shared:
    ours = Phrases.read(query, one.source.language, one.match.box.in_query)
    theirs = Phrases.read(one.source, one.source.language, one.match.box.in_source)
    here, there = look_up(theirs.keys, ours.keys)
    places = ours.firsts[here], ours.lasts[here], theirs.firsts[there]
    return _Shared(ours.keys[here], *places, len(ours.keys))


def _around(one: Found, margin: int) -> slice:
    return slice(max(0, one.match.source_start - margin), one.match.source_end + margin)


def _sample(one: Found, context: int) -> Hashes:
    """Of the phrases around a match in its source."""
    keys = Phrases.read(one.source, one.source.language, _around(one, context)).keys
    return keys[:: max(1, len(keys) // SETTINGS.sample)]


def _worth(documents: Floats | Ints) -> Floats:
    return np.asarray(np.maximum(1.0, documents) ** -SETTINGS.power)
