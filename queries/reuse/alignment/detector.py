"""From two texts to their alignments."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import log
from operator import itemgetter

import numpy as np

from ....core.intervals import share_of, union
from ....core.kernel import Flags, Ints
from ....indexer.analysis import Analysed
from .bitext import Alignment, Bitext, Box, in_shared_runs
from .chains import chain
from .copies import copy_of, exact_runs, verbatim
from .near_copies import near_copies
from .rewrites import rewrites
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
    near_hints: bool = False,
    noisy: bool = False,
) -> list[Alignment]:
    """The passages of the query that come from the source, in order and without overlap.

    `language` is the source's. Query words marked in `skipped` give no evidence, and no match
    holds one.

    `hints` and `searched_words` only decide whether this is a source at all: around some hint
    there must be a passage that chance would not give among that many words. With
    `near_hints`, the rest of the query is not compared either.
    """
    if min_words < 1:
        raise ValueError(f"min_words must be at least 1, not {min_words}.")
    skipped = np.zeros(len(query), np.bool_) if skipped is None else np.array(skipped, np.bool_)
    if skipped.shape != (len(query),):
        raise ValueError(f"skipped needs one flag for each of the query's {len(query)} words.")
    if len(query) < min_words or not len(source):
        return []

    threshold = _threshold(len(query) * len(source))
    detected = min(min_words, SETTINGS.detected_words)
    bitext = Bitext(query, source, language, skipped, detected, threshold, SETTINGS, noisy)
    word_pairs = len(query) * max(len(source), searched_words or 0)
    whole = Box(0, len(query), 0, len(source))
    searched: dict[Box, list[Alignment]] = {}

    def search(region: Box) -> list[Alignment]:
        if region not in searched:
            searched[region] = _search(bitext, region)
        return searched[region]

    hinted = [whole] if hints is None else regions(hints, whole)
    around = (match for region in hinted for match in search(region))
    if not any(is_convincing(match, word_pairs) for match in around):
        return []
    stretches = union(region[:2] for region in hinted) if near_hints else [whole[:2]]
    matches = (one for stretch in stretches for one in search(Box(*stretch, 0, len(source))))
    return [_named(bitext, one) for one in matches if one.query_end - one.query_start >= min_words]


def is_convincing(match: Alignment, word_pairs: int) -> bool:
    """Whether chance would not give it, in a search of this size."""
    return match.kind == "verbatim" or match.is_near_copy or match.score >= _threshold(word_pairs)


def _named(bitext: Bitext, match: Alignment) -> Alignment:
    """What keeps hardly any of its source's wording is no edited copy, unless a scanner hurt it."""
    if match.kind != "edited" or match.is_near_copy or bitext.is_noisy:
        return match
    box = match.box
    kept = in_shared_runs(bitext.query.terms[box.in_query], bitext.source.terms[box.in_source])
    if share_of(kept) >= SETTINGS.edited_share:
        return match
    is_translated = match.query_end - match.query_start >= SETTINGS.translated_words
    return replace(
        match, kind="translated" if is_translated and _is_foreign(bitext, box) else "rewritten"
    )


def _threshold(word_pairs: int) -> float:
    return SETTINGS.threshold + SETTINGS.growth * log(max(SETTINGS.least_pairs, word_pairs))


def _search(bitext: Bitext, region: Box) -> list[Alignment]:
    copies = [copy for run in exact_runs(bitext, region) if (copy := copy_of(bitext, run))]
    copies = _without_overlap(bitext, copies)
    copy_ids = _owners(bitext, copies)
    found = [*copies, *rewrites(bitext, chain(bitext, region), copy_ids)]
    if _is_foreign(bitext, region):
        min_words = max(bitext.min_words, SETTINGS.translated_words)
        sparse = replace(bitext, settings=TRANSLATED, min_words=min_words)
        is_found = _owners(bitext, found) > 0
        # What is mostly found already is text taken as it stood, and its ends are known better.
        found += [
            match
            for match in rewrites(sparse, chain(sparse, region), copy_ids)
            if is_found[match.query_start : match.query_end].mean() < 0.5
        ]
    return _with_near_copies(bitext, region, _without_overlap(bitext, found))


def _with_near_copies(bitext: Bitext, region: Box, matches: list[Alignment]) -> list[Alignment]:
    """One takes in the matches from its own place in the source that it overlaps."""
    long = [one for one in matches if one.query_end - one.query_start >= SETTINGS.settled_words]
    settled, owners = _owners(bitext, long * (not bitext.is_noisy)) > 0, _owners(bitext, matches)
    numbered = dict(enumerate(matches, 1))
    for near in near_copies(bitext, region, settled):
        claims = owners[near.query_start : near.query_end]
        held = [numbered[number] for number in np.unique(claims[claims > 0]).tolist()]
        is_apart = any(
            o.source_end < near.source_start or near.source_end < o.source_start for o in held
        )
        exact = sum(one.query_end - one.query_start for one in held if one.kind == "verbatim")
        if is_apart or (claims == 0).sum() < max(SETTINGS.near_gain, SETTINGS.near_share * exact):
            continue
        for number in np.unique(claims).tolist():
            numbered.pop(number, None)
        box = _hull([one.box for one in (near, *held)])
        number = owners[box.in_query] = max(owners.max(), len(matches)) + 1
        score = max(near.score, sum(one.score for one in held))
        numbered[int(number)] = Alignment(*box, "edited", score, True)
    return sorted(numbered.values(), key=lambda match: match.query_start)


def _owners(bitext: Bitext, matches: list[Alignment]) -> Ints:
    """Per query word, the number from 1 of a match that holds it, or else 0."""
    owners = np.zeros(len(bitext.query), np.int32)
    for number, match in enumerate(matches, 1):
        owners[match.query_start : match.query_end] = number
    return owners


def _is_foreign(bitext: Bitext, box: Box) -> bool:
    """Whether the query lacks the stop words that the source has."""
    ours = bitext.query.stems(bitext.language).is_content[box.in_query]
    theirs = bitext.source.stems(bitext.language).is_content[box.in_source]
    return 1 - share_of(ours) < SETTINGS.foreign_share * (1 - share_of(theirs))


def _without_overlap(bitext: Bitext, matches: list[Alignment]) -> list[Alignment]:
    """Longer matches go first. Of a copy that one overlaps, the rest may still stand."""
    ordered = sorted(matches, key=lambda match: match.query_start)
    if all(one.query_end <= other.query_start for one, other in pairwise(ordered)):
        return ordered
    taken = np.zeros(len(bitext.query), np.bool_)
    kept = []
    for match in sorted(matches, key=lambda match: match.query_start - match.query_end):
        # What was taken is no shorter than this match, so it can only cover the ends.
        free = np.flatnonzero(~taken[match.query_start : match.query_end])
        if len(free) < bitext.min_words:
            continue
        start, end = match.query_start + int(free[0]), match.query_start + int(free[-1]) + 1
        if match.kind == "verbatim":
            match = verbatim(bitext, start, end, match.source_start - match.query_start)
        elif 2 * len(free) < match.query_end - match.query_start:
            continue
        kept.append(replace(match, query_start=start, query_end=end))
        taken[start:end] = True
    return sorted(kept, key=lambda match: match.query_start)


def regions(hints: Sequence[Box], whole: Box) -> list[Box]:
    """Boxes around the hints, joined where they meet in both texts."""
    padded = list({_padded(hint, whole) for hint in hints})
    padded = [box for box in padded if min(box[1] - box[0], box[3] - box[2]) > 0]
    found = [_hull(boxes) for in_query in _meeting(padded, 0) for boxes in _meeting(in_query, 2)]
    return [whole] if sum(map(_words, found)) >= _words(whole) else found


def _padded(box: Box, whole: Box) -> Box:
    margin = SETTINGS.hint_margin
    return Box(
        max(0, box.query_start - margin),
        min(whole.query_end, box.query_end + margin),
        max(0, box.source_start - margin),
        min(whole.source_end, box.source_end + margin),
    )


def _meeting(boxes: list[Box], side: int) -> list[list[Box]]:
    """Group the boxes that overlap on one side, given as the index of that side's start."""
    starts = [start for start, _ in union((box[side], box[side + 1]) for box in boxes)]
    ordered = sorted(boxes, key=itemgetter(side))
    return [list(group) for _, group in groupby(ordered, lambda box: bisect(starts, box[side]))]


def _hull(boxes: list[Box]) -> Box:
    query_starts, query_ends, source_starts, source_ends = zip(*boxes, strict=True)
    return Box(min(query_starts), max(query_ends), min(source_starts), max(source_ends))


def _words(box: Box) -> int:
    return box.query_end - box.query_start + box.source_end - box.source_start
