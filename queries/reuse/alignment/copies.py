"""Verbatim copies: the exact runs of words that are more than stock phrases."""

from dataclasses import replace

import numpy as np

from ....core.hashing import Postings, postings
from ....core.intervals import Span
from ....core.kernel import Flags, Hashes, Ints, kernel, plain
from ....core.ngrams import ngram_hashes
from ....indexer.analysis import Analysed
from ....indexer.analysis.text import sentence_starts
from .bitext import Alignment, Bitext, Box, distinct_rarity, rarities
from .settings import SETTINGS

_LONGEST_SEED = 16  # words
_MOST_TRIED = 32  # places of one seed; bounds the work on text that repeats itself


def exact_runs(bitext: Bitext, region: Box) -> list[Box]:
    """Runs that cover every shared stretch of `min_words` in a region. Neighbours may overlap."""
    ours = bitext.query.terms[region.in_query]
    theirs = bitext.source.terms[region.in_source]
    if min(len(ours), len(theirs)) < bitext.min_words:
        return []
    size = min(bitext.min_words, _LONGEST_SEED)
    seeds = postings(ngram_hashes(ours, size), ngram_hashes(theirs, size))
    runs = _extend(
        plain(ours), plain(theirs), bitext.skipped[region.in_query], seeds, bitext.min_words
    )
    corner = (region.query_start, region.query_start, region.source_start, region.source_start)
    return [Box(*run) for run in (runs + corner).tolist() if bitext.is_long_enough(*run[:2])]


@kernel
def _extend(query: Hashes, source: Hashes, skipped: Flags, seeds: Postings, shortest: int) -> Ints:
    """From left to right, take the longest run through each seed that no run holds yet."""
    runs = np.empty((len(seeds.first), 4), np.int32)
    found = seed = covered = 0
    while seed < len(seeds.first):
        best_start = best_end = best_shift = 0
        for tried in range(min(seeds.in_source[seed], _MOST_TRIED)):
            shift = seeds.places[seeds.first[seed] + tried] - seed
            start = end = seed
            stop = min(len(query), len(source) - shift)
            while end < stop and query[end] == source[end + shift] and not skipped[end]:
                end += 1
            if end <= max(seed, covered):
                continue
            while start > max(0, -shift) and query[start - 1] == source[start - 1 + shift]:
                if skipped[start - 1]:
                    break
                start -= 1
            if end - start > best_end - best_start:
                best_start, best_end, best_shift = start, end, shift
        seed += 1
        if best_end - best_start >= shortest:
            while found and runs[found - 1, 0] >= best_start:
                found -= 1
            runs[found, 0], runs[found, 1] = best_start, best_end
            runs[found, 2], runs[found, 3] = best_start + best_shift, best_end + best_shift
            found += 1
            covered = best_end
            seed = max(seed, covered - (len(query) - len(seeds.first)))
    return runs[:found]


def copy_of(bitext: Bitext, run: Box) -> Alignment | None:
    """The verbatim match that a run stands for, if it says enough to be one."""
    settings, shift = bitext.settings, run.source_start - run.query_start
    rarity, score = distinct_rarity(bitext, run.in_query)
    rarity /= min(1, bitext.min_words / settings.run_words)
    # However plain its words, a long run is as sure as any edited passage.
    is_sure = (
        rarity >= settings.fragment_rarity
        or score >= bitext.threshold
        or run.query_end - run.query_start >= settings.sure_words
    )
    if not is_sure and rarity < settings.sentence_rarity:
        return None
    sentences = _whole_sentences(bitext, bitext.query, run.query_start, run.query_end)
    if sentences and bitext.is_long_enough(*sentences):
        return verbatim(bitext, *sentences, shift)
    if is_sure or _whole_sentences(bitext, bitext.source, run.source_start, run.source_end):
        return verbatim(bitext, run.query_start, run.query_end, shift)
    return None


def piece_of(bitext: Bitext, run: Box) -> Alignment | None:
    if distinct_rarity(bitext, run.in_query)[0] < bitext.settings.piece_rarity:
        return None
    match = verbatim(bitext, run.query_start, run.query_end, run.source_start - run.query_start)
    return replace(match, found_by="piece")


def verbatim(bitext: Bitext, start: int, end: int, shift: int) -> Alignment:
    """The match of a stretch of the query with the one `shift` words further on in the source."""
    cost = SETTINGS.follow * bitext.query.ruler.length(start, end)
    score = float(rarities(bitext, slice(start, end)).sum()) - cost
    return Alignment(start, end, start + shift, end + shift, "verbatim", score, "copy")


def _whole_sentences(bitext: Bitext, text: Analysed, start: int, end: int) -> Span | None:
    """The sentences that a run consists of, if it does.

    It may overhang them a little, as when the next sentence of both texts opens with "The".
    """
    language, overhang = bitext.language, bitext.settings.overhang
    firsts = sentence_starts(text, language, start, start + overhang + 1).tolist()
    if not firsts:
        return None
    if end == len(text):
        return firsts[0], end
    lasts = sentence_starts(text, language, max(start, end - overhang), end + 1).tolist()
    return (firsts[0], lasts[-1]) if lasts and firsts[0] < lasts[-1] else None
