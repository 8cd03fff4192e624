"""What is looked up for some stretches: single stems, exact runs, and phrases."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ....core.hashing import MIXER
from ....core.intervals import spread
from ....core.kernel import Flags, Floats, Hashes, Ints
from ....indexer.analysis import Analysed
from ....indexer.building.phrases import POSITION_MASK, write_phrases
from ...engine.searcher import Searcher
from ..retrieval.probes import Phrases, find_postings, occurrences, unsearched
from .settings import SETTINGS


class StretchBatch(NamedTuple):
    """The words of some stretches, end to end. Stretch i has those from cuts[i] to cuts[i + 1]."""

    cuts: Ints
    terms: Hashes
    languages: tuple[str, ...]
    stems: Hashes  # a row for each language
    is_content: Flags  # likewise
    lengths: Floats

    @classmethod
    def of(cls, query: Analysed, stretches: Ints, languages: tuple[str, ...]) -> "StretchBatch":
        sizes = stretches[:, 1] - stretches[:, 0]
        words = spread(stretches[:, 0], sizes)
        readings = [query.stems(language) for language in languages]
        stems = np.array([reading.hashes[words] for reading in readings])
        is_content = np.array([reading.is_content[words] for reading in readings])
        cuts, lengths = np.append(0, sizes.cumsum()), query.ruler.parts(words)
        return cls(cuts, query.terms[words], languages, stems, is_content, lengths)


@dataclass(frozen=True)
class Seeds:
    """They are numbered on: the distinct stems, the runs, and the phrases."""

    stems: Hashes  # a row for each language
    stem_of: Ints  # by word of the batch
    runs: list[tuple[int, Ints]]  # by rising length, that and the words at which its runs start
    phrases: Phrases
    phrase_words: Ints
    postings: int  # that those of one stretch may have in all

    @classmethod
    def of(cls, batch: StretchBatch, postings: int) -> Self:
        keys = np.zeros(len(batch.terms), np.uint64)
        for stems in batch.stems:
            keys = keys * MIXER + stems
        _, firsts, stem_of = np.unique(keys, return_index=True, return_inverse=True)
        return cls(
            batch.stems.take(firsts, 1), stem_of, _runs(batch.cuts), *_phrases(batch), postings
        )

    def pairs(self) -> tuple[int, Ints]:
        """The first seed that is a run of two words, and the words at which those start."""
        at = [n for n, _ in self.runs].index(2)
        return self.stems.shape[1] + sum(len(words) for _, words in self.runs[:at]), self.runs[at][
            1
        ]

    def uses(self) -> tuple[Ints, Ints]:
        """Each word at which a seed starts, and that seed."""
        words = [np.arange(len(self.stem_of)), *(some for _, some in self.runs), self.phrase_words]
        others = self.stems.shape[1] + np.arange(sum(map(len, words[1:])))
        return np.concatenate(words), np.concatenate([self.stem_of, others])


def _runs(cuts: Ints) -> list[tuple[int, Ints]]:
    """A stretch that fits in a cell is also looked up whole, so that its copies always lead."""
    sizes = np.diff(cuts)
    left = cuts[1:].repeat(sizes) - np.arange(cuts[-1])
    runs = [(n, np.flatnonzero(left >= n)) for n in SETTINGS.runs]
    others = {n for n in sizes.tolist() if 1 <= n <= SETTINGS.cell} - {*SETTINGS.runs}
    return sorted(runs + [(n, cuts[:-1][sizes == n]) for n in others], key=lambda run: run[0])


def _phrases(batch: StretchBatch) -> tuple[Phrases, Ints]:
    words = np.arange(len(batch.terms), dtype=np.uint32)
    spans = batch.cuts[:-1], batch.cuts[1:]
    found = [
        write_phrases(words, *spans, *reading, batch.lengths, np.empty_like(batch.terms))
        for reading in zip(batch.stems, batch.is_content, strict=True)
    ]
    entries, cuts = np.concatenate(found), np.cumsum([0, *map(len, found)])
    return Phrases(entries & ~POSITION_MASK, cuts), (entries & POSITION_MASK).view(np.int64)


def look_up_phrases(searcher: Searcher, batch: StretchBatch, seeds: Seeds) -> tuple[Ints, Ints]:
    """Their postings, and their counts in the documents that are searched."""
    postings = find_postings(searcher, batch.languages, seeds.phrases)
    size = len(seeds.phrase_words)
    hidden = 0 if searcher.is_whole else unsearched(searcher, postings, size)
    return postings, occurrences(postings, size) - hidden
