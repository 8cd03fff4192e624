"""From two texts to their matches."""

from collections.abc import Sequence

import numpy as np

from ...indexer.analysis import Analysed
from ...indexer.analysis.hashing import hash_pairs
from ...indexer.kernel import Flags
from .chains import decode
from .match import Box, Match
from .postings import postings
from .runs import exact_runs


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
    """The passages of the query that come from the source, in the query's order."""
    if not len(query) or not len(source):
        return []
    skipped = np.zeros(len(query), np.bool_) if skipped is None else skipped
    ours, theirs = query.stems(language), source.stems(language)
    words = postings(ours.hashes, theirs.hashes)
    pairs = postings(*(hash_pairs(np.roll(s.hashes, 1), s.hashes) for s in (ours, theirs)))
    chance = 2 * (words.in_query + words.in_source - 2).clip(0) / (len(query) + len(source))
    surprise = -np.log(chance + np.where(ours.is_content, 2e-4, 1e-2))
    steps = np.log(0.15 / (2 + abs(np.arange(49) - 22)))
    path, gains = decode(
        *words[:3], *pairs[:3], surprise, surprise - 1.5, skipped, steps, 0.7, 13.0, 25.0, 16, 256
    )
    runs = exact_runs(query.terms, source.terms, skipped, min_words)
    found = [
        Match(*run, "verbatim", float(surprise[run[0] : run[1]].sum()))
        for run in runs
        if ours.is_content[run[0] : run[1]].sum() >= 5
    ]
    cuts = np.flatnonzero(path[:, 2])[1:]
    for hits, gain in zip(np.split(path, cuts), np.split(gains, cuts), strict=True):
        if gain.sum() < 50 + 2 * np.log(searched_words or len(source)):
            continue
        a, b = int(hits[0, 0]), int(hits[-1, 0]) + 1
        if b - a >= min_words and not any(
            r[1] - r[0] > 0.9 * (b - a) and r[0] < b and a < r[1] for r in runs
        ):
            c, d = int(hits[:, 1].min()), int(hits[:, 1].max()) + 1
            found.append(
                Match(a, b, c, d, "summary" if d - c > 2 * (b - a) else "edited", float(gain.sum()))
            )
    taken, kept = np.zeros(len(query), np.bool_), []
    for match in sorted(found, key=lambda m: m.query_start - m.query_end):
        if not taken[match.query_start : match.query_end].any():
            taken[match.query_start : match.query_end] = True
            kept.append(match)
    return sorted(kept, key=lambda m: m.query_start)
