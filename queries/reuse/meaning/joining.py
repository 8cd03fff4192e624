"""Chains of sentences and matches of words, from one source, as whole passages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ....core.intervals import covered, ranges
from ....core.kernel import Flags
from ..alignment import Alignment
from ..alignment.bitext import Kind
from .sentences import Chain
from .settings import SETTINGS, MeaningSettings


def joined(
    matches: Sequence[Alignment],
    chains: Iterable[Chain],
    skipped: Flags,
    lengths: MeaningSettings = SETTINGS,
) -> list[Alignment]:
    """What sentences add is `rewritten`. Where they add nothing, the matches stay as they are."""
    ends = np.array([(one.query_start, one.query_end) for one in matches], np.int64).reshape(-1, 2)
    is_matched = covered(len(skipped), *ends.T)
    found = []
    for chain in chains:
        is_held = is_matched[chain.box.in_query].any()
        for part in _earned(chain, matches, is_matched) if is_held else [chain]:
            added = np.count_nonzero(~is_matched[part.box.in_query])
            kind: Kind = "rewritten" if added >= lengths.fewest_added else "edited"
            found.append(Alignment(*part.box, kind, part.score))
    meant = set(found)
    return [
        one
        for group in _groups([*matches, *found], skipped, lengths)
        for one in (_whole(group, meant, is_matched) if meant.intersection(group) else group)
    ]


def _earned(chain: Chain, matches: Sequence[Alignment], is_matched: Flags) -> Iterator[Chain]:
    """The closer a copy, the less likely that its writer reworded the sentences beside it."""
    start, end = chain.box[:2]
    held = [one for one in matches if one.query_start < end and start < one.query_end]
    density = sum(one.score for one in held) / sum(one.query_end - one.query_start for one in held)
    needed = min(SETTINGS.beside, SETTINGS.per_density * (density - SETTINGS.loose_density))
    is_kept = np.array([2 * is_matched[a:b].sum() > b - a for a, b in chain.here.tolist()])
    for first, stop in ranges(~is_kept):
        is_kept[first:stop] = chain.gains[first:stop].sum() >= needed
    for first, stop in ranges(is_kept):
        share = (stop - first) / len(is_kept)
        pairs = (column[first:stop] for column in (chain.here, chain.there, chain.gains))
        yield Chain._make((*pairs, share * chain.score, chain.evidence))


def _groups(
    alignments: list[Alignment], skipped: Flags, lengths: MeaningSettings
) -> Iterator[list[Alignment]]:
    """Those that overlap in the query, or are near each other in both texts."""
    group, end = list[Alignment](), 0
    for one in sorted(alignments, key=lambda one: one.query_start):
        apart = (
            max(one.source_start - o.source_end, o.source_start - one.source_end) for o in group
        )
        is_near = one.query_start <= end + lengths.gap and not skipped[end : one.query_start].any()
        if group and one.query_start >= end and not (is_near and min(apart) <= lengths.source_gap):
            yield group
            group = []
        group.append(one)
        end = max(end, one.query_end)
    if group:
        yield group


def _whole(group: list[Alignment], meant: set[Alignment], is_matched: Flags) -> list[Alignment]:
    of_words = [one for one in group if one not in meant]
    is_added = any(one.kind == "rewritten" for one in meant.intersection(group))
    if not is_added and (len(of_words) < 2 or all(one.kind == "verbatim" for one in of_words)):
        return of_words
    parts = group if is_added else of_words
    start, end = min(one.query_start for one in parts), max(one.query_end for one in parts)
    source = min(one.source_start for one in parts), max(one.source_end for one in parts)
    score = max(sum(one.score for one in of_words), sum(one.score for one in group if one in meant))
    whole = Alignment(start, end, *source, "rewritten", score)
    if is_added and is_matched[start:end].mean() < SETTINGS.kept_share:
        return [whole]
    kinds = {"rewritten" if one.kind == "translated" else one.kind for one in of_words}
    return [
        replace(
            whole, kind=kinds.pop() if len(kinds) == 1 and "verbatim" not in kinds else "edited"
        )
    ]
