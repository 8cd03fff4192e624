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
from .regions import regions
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

    `language` is the source's. Query words marked in `skipped` give no evidence, and no match
    holds one.

    `hints` and `searched_words` only decide whether this is a source at all: around some hint
    there must be a passage that chance would not give among that many words.
    """
    if min_words < 1:
        raise ValueError(f"min_words must be at least 1, not {min_words}.")
    skipped = np.zeros(len(query), np.bool_) if skipped is None else np.array(skipped, np.bool_)
    if skipped.shape != (len(query),):
        raise ValueError(f"skipped needs one flag for each of the query's {len(query)} words.")
    if len(query) < min_words or not len(source):
        return []

    threshold = _threshold(len(query) * len(source))
    pair = Pair(query, source, language, skipped, min_words, threshold, SETTINGS)
    convincing = _threshold(len(query) * max(len(source), searched_words or 0))
    whole = Box(0, len(query), 0, len(source))
    for region in [whole] if hints is None else regions(hints, whole):
        matches = _search(pair, region)
        if any(match.kind == "verbatim" or match.score >= convincing for match in matches):
            return matches if region == whole else _search(pair, whole)
    return []


def _threshold(word_pairs: int) -> float:
    return SETTINGS.threshold + SETTINGS.growth * log(max(SETTINGS.least_pairs, word_pairs))


def _search(pair: Pair, region: Box) -> list[Match]:
    copies = [copy for run in exact_runs(pair, region) if (copy := copy_of(pair, run))]
    copies = _without_overlap(pair, copies)
    copy_ids = _owners(pair, copies)
    found = [*copies, *rewrites(pair, region, copy_ids)]
    if _is_foreign(pair, region):
        min_words = max(pair.min_words, SETTINGS.translated_words)
        sparse = replace(pair, settings=TRANSLATED, min_words=min_words)
        is_found = _owners(pair, found) > 0
        # What is mostly found already is text taken as it stood, and its ends are known better.
        found += [
            match
            for match in rewrites(sparse, region, copy_ids)
            if is_found[match.query_start : match.query_end].mean() < 0.5
        ]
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
