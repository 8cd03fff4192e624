"""Which exact runs are copies, and which are stock phrases."""

import numpy as np

from ...indexer.analysis import Analysed
from ...indexer.analysis.sentences import sentence_starts
from .match import Box, Match, Span
from .pair import Pair
from .settings import SETTINGS


def copy_of(pair: Pair, run: Box) -> Match | None:
    """The verbatim match that a run stands for, if it says enough to be one."""
    here = slice(run.query_start, run.query_end)
    _, distinct = np.unique(pair.query.terms[here], return_index=True)
    rarity = np.maximum(pair.rarity[here][distinct] - SETTINGS.plain_rarity, 0).sum()
    rarity /= min(1, pair.min_words / SETTINGS.run_words)
    if rarity < SETTINGS.sentence_rarity:
        return None
    sentences = _whole_sentences(pair.query, pair.language, run.query_start, run.query_end)
    if sentences and sentences[1] - sentences[0] >= pair.min_words:
        return verbatim(pair, *sentences, run.source_start - run.query_start)
    if rarity >= SETTINGS.fragment_rarity or _whole_sentences(
        pair.source, pair.language, run.source_start, run.source_end
    ):
        return verbatim(pair, run.query_start, run.query_end, run.source_start - run.query_start)
    return None


def verbatim(pair: Pair, start: int, end: int, shift: int) -> Match:
    """The match of a stretch of the query with the one `shift` words further on in the source."""
    score = float(np.sum(pair.rarity[start:end] - SETTINGS.follow))
    return Match(start, end, start + shift, end + shift, "verbatim", score)


def _whole_sentences(text: Analysed, language: str, start: int, end: int) -> Span | None:
    """The sentences that a run consists of, if it does.

    It may overhang them a little, as when the next sentence of both texts opens with "The".
    """
    firsts = sentence_starts(text, language, start, start + SETTINGS.overhang + 1).tolist()
    if not firsts:
        return None
    if end == len(text):
        return firsts[0], end
    lasts = sentence_starts(text, language, max(start, end - SETTINGS.overhang), end + 1).tolist()
    return (firsts[0], lasts[-1]) if lasts and firsts[0] < lasts[-1] else None
