"""From two texts to their matches."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from ...indexer.analysis import Analysed
from ...indexer.kernel import Flags, Ints
from .copies import copy_of, verbatim
from .match import Box, Match
from .pair import Pair
from .regions import outgrown, regions
from .rewrites import rewrites
from .runs import exact_runs
from .settings import SETTINGS, TRANSLATED


def align(
    query: Analysed,
    source: Analysed,
    language: str,
    *,
    min_words: int = 10,
    hints: Sequence[Box] | None = None,
    searched_words: int | None = None,
    skipped: Flags | None = None,
) -> list[Match]:
    """The passages of the query that come from the source, in order and without overlap.

    `language` is the source's. With `hints`, only the text around them is compared.
    `searched_words` is the size of everything searched: the more, the more chance can do.
    Query words marked in `skipped` give no evidence, and no match holds one.
    """
    if min_words < 1:
        raise ValueError(f"min_words must be at least 1, not {min_words}.")
    skipped = np.zeros(len(query), np.bool_) if skipped is None else np.array(skipped, np.bool_)
    if skipped.shape != (len(query),):
        raise ValueError(f"skipped needs one flag for each of the query's {len(query)} words.")
    if len(query) < min_words or not len(source):
        return []

    chances = max(SETTINGS.least_pairs, len(query) * max(len(source), searched_words or 0))
    threshold = SETTINGS.threshold + SETTINGS.growth * log(chances)
    pair = Pair(query, source, language, skipped, min_words, threshold, SETTINGS)

    whole = Box(0, len(query), 0, len(source))
    hints = [whole] if hints is None else list(hints)
    while True:
        boxes = regions(hints, whole)
        matches = _search(pair, boxes)
        if not (further := outgrown(matches, boxes, whole)):
            return matches
        hints += further


def _search(pair: Pair, boxes: list[Box]) -> list[Match]:
    runs = (run for box in boxes for run in exact_runs(pair, box))
    copies = _without_overlap(pair, [copy for run in runs if (copy := copy_of(pair, run))])
    copy_ids = _owners(pair, copies)
    found = copies + [match for box in boxes for match in rewrites(pair, box, copy_ids)]

    if foreign := [box for box in boxes if _is_foreign(pair, box)]:
        min_words = max(pair.min_words, SETTINGS.translated_words)
        sparse, owners = (
            replace(pair, settings=TRANSLATED, min_words=min_words),
            _owners(pair, found),
        )
        translations = (match for box in foreign for match in rewrites(sparse, box, copy_ids))
        # What is mostly found already is text taken as it stood, and its ends are known better.
        found += [m for m in translations if np.mean(owners[m.query_start : m.query_end] > 0) < 0.5]
    return _without_overlap(pair, found)


def _owners(pair: Pair, matches: list[Match]) -> Ints:
    """Per query word, the number from 1 of a match that holds it, or else 0."""
    owners = np.zeros(len(pair.query), np.int32)
    for number, match in enumerate(matches, 1):
        owners[match.query_start : match.query_end] = number
    return owners


def _is_foreign(pair: Pair, box: Box) -> bool:
    """Whether the query lacks the stop words that the source has."""
    ours = 1 - pair.query.stems(pair.language).is_content[box.in_query].mean()
    theirs = 1 - pair.source.stems(pair.language).is_content[box.in_source].mean()
    return bool(ours < SETTINGS.foreign_share * theirs)


def _without_overlap(pair: Pair, matches: list[Match]) -> list[Match]:
    """Longer matches go first. Of a copy that one overlaps, the rest may still stand."""
    taken = np.zeros(len(pair.query), np.bool_)
    kept = []
    for match in sorted(matches, key=lambda match: match.query_start - match.query_end):
        # What was taken is no shorter than this match, so it can only cover the ends.
        free = np.flatnonzero(~taken[match.query_start : match.query_end])
        if len(free) < pair.min_words:
            continue
        start, end = match.query_start + int(free[0]), match.query_start + int(free[-1]) + 1
        if match.kind == "verbatim":
            match = verbatim(pair, start, end, match.source_start - match.query_start)
        elif 2 * len(free) < match.query_end - match.query_start:
            continue
        kept.append(replace(match, query_start=start, query_end=end))
        taken[start:end] = True
    return sorted(kept, key=lambda match: match.query_start)
