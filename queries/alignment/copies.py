"""Which exact runs are copies, and which are stock phrases."""

import numpy as np

from ...indexer.analysis import Analysed
from ...indexer.analysis.sentences import sentence_starts
from .match import Box, Match, Span
from .pair import Pair
from .rarity import rarities


def copy_of(pair: Pair, run: Box) -> Match | None:
    """The verbatim match that a run stands for, if it says enough to be one."""
    settings, shift = pair.settings, run.source_start - run.query_start
    _, firsts = np.unique(pair.query.terms[run.in_query], return_index=True)
    distinct = rarities(pair, run.in_query)[firsts]
    rarity = np.maximum(distinct - settings.plain_rarity, 0).sum()
    rarity /= min(1, pair.min_words / settings.run_words)
    # However plain its words, a long run is as sure as any edited passage.
    is_sure = (
        rarity >= settings.fragment_rarity
        or np.sum(distinct - settings.follow) >= pair.threshold
        or run.query_end - run.query_start >= settings.sure_words
    )
    if not is_sure and rarity < settings.sentence_rarity:
        return None
    sentences = _whole_sentences(pair, pair.query, run.query_start, run.query_end)
    if sentences and sentences[1] - sentences[0] >= pair.min_words:
        return verbatim(pair, *sentences, shift)
    if is_sure or _whole_sentences(pair, pair.source, run.source_start, run.source_end):
        return verbatim(pair, run.query_start, run.query_end, shift)
    return None


def verbatim(pair: Pair, start: int, end: int, shift: int) -> Match:
    """The match of a stretch of the query with the one `shift` words further on in the source."""
    score = float(np.sum(rarities(pair, slice(start, end)) - pair.settings.follow))
    return Match(start, end, start + shift, end + shift, "verbatim", score)


def _whole_sentences(pair: Pair, text: Analysed, start: int, end: int) -> Span | None:
    """The sentences that a run consists of, if it does.

    It may overhang them a little, as when the next sentence of both texts opens with "The".
    """
    language, overhang = pair.language, pair.settings.overhang
    firsts = sentence_starts(text, language, start, start + overhang + 1).tolist()
    if not firsts:
        return None
    if end == len(text):
        return firsts[0], end
    lasts = sentence_starts(text, language, max(start, end - overhang), end + 1).tolist()
    return (firsts[0], lasts[-1]) if lasts and firsts[0] < lasts[-1] else None
