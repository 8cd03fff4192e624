"""From two texts and their seeds to their alignments."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import log

import numpy as np

from ....core.intervals import share_of
from ....core.kernel import Flags, Ints
from ....indexer.analysis import Analysed
from .bitext import Alignment, Bitext, Box, worded_share
from .chains import chain
from .copies import copy_of, exact_runs, piece_of
from .near_copies import near_copies
from .regions import grown, regions
from .rewrites import rewrites
from .scheduling import scheduled
from .settings import SETTINGS, TRANSLATED


def align(
    query: Analysed,
    source: Analysed,
    language: str,
    *,
    min_words: int = 10,
    seeds: Sequence[Box] | None = None,
    searched_words: int | None = None,
    skipped: Flags | None = None,
    noisy: bool = False,
) -> list[Alignment]:
    """The passages of the query that come from the source, in order and without overlap.

    `language` is the source's. Query words marked in `skipped` give no evidence, and no match
    holds one. With no `seeds`, all of both texts is compared.

    Unless some passage is one that chance would not give among `searched_words`, there are none.
    """
    if min_words < 1:
        raise ValueError(f"min_words must be at least 1, not {min_words}.")
    skipped = np.zeros(len(query), np.bool_) if skipped is None else np.asarray(skipped, np.bool_)
    if skipped.shape != (len(query),):
        raise ValueError(f"skipped needs one flag for each of the query's {len(query)} words.")
    if query.ruler.length() < min_words or not len(source):
        return []

    needed = threshold(len(query) * len(source))
    detected = min(min_words, SETTINGS.detected_words)
    settings = query.ruler.scaled(SETTINGS)
    bitext = Bitext(query, source, language, skipped, detected, needed, settings, noisy)
    whole, propose = Box(0, len(query), 0, len(source)), partial(_proposals, bitext)
    is_whole = seeds is None or (len(seeds) > 0 and whole.size <= settings.whole_words)
    proposals = propose(whole) if is_whole else grown(seeds or (), whole, propose, settings)
    if not any(_is_convincing(one, len(query) * (searched_words or 0)) for one in proposals):
        return []
    if not is_whole and _is_foreign(bitext, whole):  # a translation keeps few phrases to seed it
        proposals = propose(whole)

    def long_enough(matches: list[Alignment]) -> list[Alignment]:
        return [one for one in matches if query.ruler.length(*one.box[:2]) >= min_words]

    chosen = long_enough(scheduled(bitext, proposals))
    copies = []
    if not all(one.is_copy for one in chosen):  # only a looser match holds copies
        copies = long_enough(scheduled(bitext, [one for one in proposals if one.is_copy]))
    return [_named(bitext, _with_copies(one, copies)) for one in chosen]


def pieces(
    query: Analysed,
    source: Analysed,
    language: str,
    shortest: int,
    seeds: Sequence[Box] | None,
    skipped: Flags,
) -> list[Alignment]:
    """The exact runs around some seeds that are rare enough to be pieces of a mosaic."""
    bitext = Bitext(query, source, language, skipped, shortest, 0, query.ruler.scaled(SETTINGS))
    margin = query.ruler.fewest(SETTINGS.run_words)
    whole = Box(0, len(query), 0, len(source))
    runs = (
        run
        for region in ([whole] if seeds is None else regions(seeds, whole, margin))
        for run in exact_runs(bitext, region)
    )
    return [piece for run in runs if (piece := piece_of(bitext, run))]


def _is_convincing(match: Alignment, word_pairs: int) -> bool:
    """Whether chance would not give it, in a search of this size. A copy needs no more there."""
    return match.is_copy or match.score >= threshold(word_pairs)


def threshold(word_pairs: int) -> float:
    return SETTINGS.threshold + SETTINGS.growth * log(max(SETTINGS.least_pairs, word_pairs))


def _proposals(bitext: Bitext, region: Box) -> list[Alignment]:
    """What each detector finds. They may overlap."""
    copies = [copy for run in exact_runs(bitext, region) if (copy := copy_of(bitext, run))]
    copy_ids = _numbered(bitext, copies)
    found = [*copies, *rewrites(bitext, chain(bitext, region), copy_ids)]
    settled = bitext.settings.settled_words
    long = [one for one in found if one.words >= settled and not bitext.is_noisy]
    found += near_copies(bitext, region, _numbered(bitext, long) > 0)
    if _is_foreign(bitext, region):
        min_words = max(bitext.min_words, SETTINGS.translated_words)
        sparse = replace(
            bitext, settings=bitext.query.ruler.scaled(TRANSLATED), min_words=min_words
        )
        found += rewrites(sparse, chain(sparse, region), copy_ids)
    return found


def _numbered(bitext: Bitext, matches: list[Alignment]) -> Ints:
    """Per query word, the number from 1 of a match that holds it, or else 0."""
    numbers = np.zeros(len(bitext.query), np.int32)
    for number, match in enumerate(matches, 1):
        numbers[match.query_start : match.query_end] = number
    return numbers


def _with_copies(match: Alignment, copies: list[Alignment]) -> Alignment:
    """`copies` are in order and apart. One belongs to the match that holds its middle."""
    if match.is_copy or not copies:
        return match
    first, stop = (bisect_left(copies, 2 * at, key=_twice_the_middle) for at in match.box[:2])
    return replace(match, copies=tuple(copies[first:stop]))


def _twice_the_middle(match: Alignment) -> int:
    return match.query_start + match.query_end


def _named(bitext: Bitext, match: Alignment) -> Alignment:
    """What keeps hardly any of its source's wording is no edited copy, unless a scanner hurt it."""
    if match.kind != "edited" or match.found_by == "near copy" or bitext.is_noisy:
        return match
    box = match.box
    if worded_share(bitext.query, bitext.source, box) >= SETTINGS.edited_share:
        return match
    is_translated = match.words >= bitext.settings.translated_words and _is_foreign(bitext, box)
    return replace(match, kind="translated" if is_translated else "rewritten")


def _is_foreign(bitext: Bitext, box: Box) -> bool:
    """Whether the query lacks the stop words that the source has."""
    ours = bitext.query.stems(bitext.language).is_content[box.in_query]
    theirs = bitext.source.stems(bitext.language).is_content[box.in_source]
    return 1 - share_of(ours) < SETTINGS.foreign_share * (1 - share_of(theirs))
