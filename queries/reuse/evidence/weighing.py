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
from ....core.kernel import Flags, Floats
from ....core.ngrams import ngram_hashes
from ....core.searching import look_up
from ...engine.documents import Source
from ..alignment import Alignment, Box
from ..alignment.bitext import in_shared_runs
from ..alignment.detector import threshold
from .frequencies import Background, Frequencies, Phrases
from .settings import SETTINGS, Standard

_CAPITALISES_NOUNS = ("de", "lb")


class Found(NamedTuple):
    source: Source
    match: Alignment


class Scales:
    """For one query. Its words in `works` are worth all, however many documents have them."""

    def __init__(self, query: Source, background: Background, works: Flags) -> None:
        self._query, self._background, self._works = query, background, works

    def weighed(self, found: Sequence[Found]) -> tuple[list[Found], list[Found]]:
        """Those that count, with the scores that they keep; and the copies of stock phrases."""
        counting, stock, inside = list[Found](), list[Found](), list[Found]()
        for one, (alone, credit) in zip(found, self.credits(found), strict=True):
            kept = one._replace(match=replace(one.match, score=one.match.score * credit))
            if self._is_enough(one, credit):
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
            if not _is_sure(one.match):
                by_language[one.source.language].append(at)
        for language, some in by_language.items():
            theirs = [_around(found[at]) for at in some]
            counted = self._background.frequencies(language, theirs)
            for at, phrases, counts in zip(some, theirs, counted, strict=True):
                credits[at] = self._credit(found[at].match, phrases, counts)
        return credits

    def _is_enough(self, one: Found, credit: float) -> bool:
        source, match = one
        if credit == 1 or (match.is_copy and credit >= SETTINGS.copy_credit):
            return True
        return match.score * credit >= threshold(len(self._query) * len(source))

    def _credit(
        self, match: Alignment, theirs: Phrases, counts: Frequencies
    ) -> tuple[float, float]:
        query, source, box = self._query, theirs.text, match.box
        if not match.is_copy and not _has_wording(query, source, box):
            return 0, 0
        ours = Phrases.read(query, source.language, box.in_query)
        inside = Phrases.read(source, source.language, box.in_source)
        shared = look_up(inside.keys, ours.keys)[0]
        rows = theirs.keys.searchsorted(ours.keys[shared])
        firsts, lasts = ours.firsts[shared], ours.lasts[shared]
        terms = query.terms[box.in_query], source.terms[box.in_source]
        is_sure = in_shared_runs(*terms, SETTINGS.sure_run) | self._works[box.in_query]
        is_name = _names(query, source.language, box.in_query)
        is_named = is_name[firsts] | is_name[lasts]
        if match.is_copy and _is_sentence(query, source.language, box):
            is_named[:] = False
        if self._background.holds(query):
            counts.documents[rows] -= 1
            counts.reprints[rows] -= in_shared_runs(*terms, SETTINGS.run)[firsts]
        worths = _worths(counts, is_counted=self._background.holds(source))[rows]
        full, name, prior, sparseness = _standard(match)
        phrases = len(shared) + prior + sparseness * len(ours.keys)

        def credit(worths: Floats) -> float:
            worths = np.where(is_named, name * np.minimum(worths, 1), worths)
            total = np.maximum(worths, is_sure[firsts]).sum() + prior
            return min(1, float(total) / phrases / full)

        return credit(np.ones(len(shared))), credit(worths)


def _standard(match: Alignment) -> Standard:
    if match.is_copy:
        return SETTINGS.copy
    return SETTINGS.meaning if match.found_by == "meaning" else SETTINGS.chain


def _is_sure(match: Alignment) -> bool:
    """A translation keeps nothing but names."""
    is_long_run = match.kind == "verbatim" and match.words >= SETTINGS.sure_run
    return is_long_run or match.kind == "translated" or match.score >= SETTINGS.sure_score


def _around(one: Found) -> Phrases:
    first = max(0, one.match.source_start - SETTINGS.context)
    words = slice(first, one.match.source_end + SETTINGS.context)
    return Phrases.read(one.source, one.source.language, words)


def _worths(counts: Frequencies, is_counted: bool) -> Floats:
    """As against their mean, so that a larger warehouse is no more doubtful than a small one."""
    documents, reprints = (np.maximum(1, each + (not is_counted)) for each in counts)
    independent = np.maximum(1, documents / np.where(reprints < SETTINGS.few, reprints, 1))
    worths: Floats = independent**-SETTINGS.power
    return np.minimum(worths / worths.mean(), SETTINGS.most_worth) if len(worths) else worths


def _has_wording(query: Source, source: Source, box: Box) -> bool:
    """Terms and names stand by themselves. Wording ties plain words to stop words."""
    ours, theirs = query.stems(source.language), source.stems(source.language)
    if share_of(theirs.is_content[box.in_source]) > 1 - SETTINGS.stop_share:
        return True
    is_content = ours.is_content[box.in_query]
    is_plain = is_content & ~_names(query, source.language, box.in_query)
    is_joint = is_plain[1:] & ~is_content[:-1] | is_plain[:-1] & ~is_content[1:]
    pairs = ngram_hashes(ours.hashes[box.in_query], 2)[is_joint]
    others = ngram_hashes(theirs.hashes[box.in_source], 2)
    return len(np.intersect1d(pairs, others)) >= SETTINGS.joints


def _names(text: Source, language: str, words: slice) -> Flags:
    """Names and numbers. Where stop words have capitals too, or all nouns, those tell nothing."""
    starts, ends = text.offsets(words)
    spelled = [text.text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
    is_number = np.array([word[0].isdigit() for word in spelled])
    is_capital = np.array([word != word.lower() for word in spelled])
    is_capital &= ~text.opens(language, words.start, words.stop)
    of_stop_words = is_capital[~text.stems(language).is_content[words]]
    if language in _CAPITALISES_NOUNS or 2 * of_stop_words.sum() > len(of_stop_words):
        return is_number
    return np.asarray(is_number | is_capital)


def _is_sentence(text: Source, language: str, box: Box) -> bool:
    opens = np.append(text.opens(language, box.query_start, box.query_end + 1), True)
    return bool(opens[0] and opens[box.query_end - box.query_start])
