"""Step 3: pair some regions' sentences by the encoder, and decode chains of pairs by Viterbi."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....core.intervals import Span, union
from ....core.kernel import Flags, Floats, Ints, kernel
from ....indexer.analysis.text import sentence_starts
from ...engine.documents import Source
from ..alignment.bitext import Bitext, Box
from ..alignment.chains import chain
from ..alignment.regions import regions
from ..alignment.settings import SETTINGS as DETECTOR
from .settings import SETTINGS
from .words import word_pairs

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model

_MARK = re.compile("[.,;:!?،؛।、。，；]")
_ROWS_AT_ONCE = 512
_LOOK_BACK = 6  # sentences
_AROUND = 12  # sentences on each side of a chain that show its subject


@dataclass(frozen=True, eq=False)
class Sentences:
    text: Source
    spans: Ints  # a row for each: its first word, and the one after its last
    vectors: Floats

    @classmethod
    def of(
        cls, model: "Model", text: Source, stretches: Iterable[Span], whole: bool = True
    ) -> "Sentences":
        """With `whole`, a sentence that a stretch holds in part is taken to its ends."""
        longest = text.ruler.scaled(SETTINGS).longest
        margin, spans = longest * whole, list[Span]()
        for first, stop in union(stretches, 2 * margin):
            low, high = max(0, first - margin), min(len(text), stop + margin)
            starts = sorted({low, *sentence_starts(text, text.language, low, high).tolist(), high})
            for start, end in pairwise(starts):
                size = _longest(text, start, end)
                cuts = np.linspace(start, end, 2 + (end - start - 1) // size).astype(int).tolist()
                spans += (span for span in pairwise(cuts) if span[1] > first and span[0] < stop)
        # Its closing marks are part of a sentence.
        texts = [text.text[text.span(a, b)[0] : _end(text, b)] for a, b in spans]
        return cls(
            text, np.array(spans, np.int64).reshape(-1, 2), model.sentences(texts, text.language)
        )

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def words(self) -> Floats:
        """As many as English would take."""
        return np.diff(self.text.ruler.before(self.spans))[:, 0]


class Pairs(NamedTuple):
    """For each sentence of the query, a row of the likeliest in one source."""

    theirs: Ints
    cosines: Floats
    shares: Floats  # of their words that answer to each other


class Chain(NamedTuple):
    """Pairs of sentences, in the query's order."""

    here: Ints  # a row of a first word and the one after the last
    there: Ints
    gains: Floats  # the evidence of each pair
    score: float
    evidence: float  # of reuse, in the stretch of it that has most

    @property
    def box(self) -> Box:
        return Box(
            *(int(end) for side in (self.here, self.there) for end in (side.min(), side.max()))
        )


def likeliest(model: "Model", ours: Sentences, theirs: Sentences, rows: Ints) -> Pairs:
    """Those of some `rows` of ours. The others get no pair."""
    count = min(SETTINGS.choices, len(theirs))
    best, (cosines, shares) = (
        np.zeros((len(ours), count), np.int64),
        np.zeros((2, len(ours), count)),
    )
    for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE):
        block = (ours.vectors[some] @ theirs.vectors.T).round(4)
        best[some] = np.argsort(-block, axis=1, kind="stable")[:, :count]
        cosines[some] = np.take_along_axis(block, best[some], axis=1)
        stretches = [
            ((ours.text, tuple(ours.spans[i])), (theirs.text, tuple(theirs.spans[j])))
            for i in some
            for j in best[i]
        ]
        found = word_pairs(model, stretches)
        earned = np.bincount(found.which, found.gains, len(stretches))
        shares[some] = (earned / (1 + found.weights.mean(axis=1))).reshape(-1, count)
    return Pairs(best, cosines, shares)


def rivals(every: Sequence[tuple[Sentences, Pairs]]) -> list[Floats]:
    """For each source and each sentence of the query, the cosine of the second best other source.

    What several sources say in words of their own is a subject. A copy of this one is no rival.
    """
    cosines = np.array([pairs.cosines[:, 0] for _, pairs in every]).T
    found = np.zeros_like(cosines)
    for row, near in enumerate(cosines):
        if len(some := np.flatnonzero(near).tolist()) > 2:
            vectors = np.array([every[n][0].vectors[every[n][1].theirs[row, 0]] for n in some])
            others = np.where(vectors @ vectors.T < SETTINGS.copy, near[some], 0)
            found[row, some] = np.sort(others, axis=1)[:, -2]
    return list(found.T)


def chains(
    ours: Sentences, theirs: Sentences, pairs: Pairs, rival: Floats, skipped: Flags
) -> Iterator[Chain]:
    """No chain holds or crosses a word of the query that is `skipped`."""
    kind = int(ours.text.language != theirs.text.language)
    mine, other = ours.words[:, None], theirs.words[pairs.theirs]
    weights = np.sqrt(np.minimum(mine, other) / 20)
    earned = weights * (
        SETTINGS.base[kind]
        + SETTINGS.per_cosine * pairs.cosines
        + SETTINGS.per_word_share * pairs.shares
    )
    barriers = np.append(0, skipped.cumsum())[ours.spans]
    earned[(pairs.cosines == 0) | (np.diff(barriers) > 0)] = -np.inf
    lengths, reach = ours.text.ruler.scaled(SETTINGS), theirs.text.ruler.scaled(SETTINGS).reach
    costs = reach, SETTINGS.step, SETTINGS.leap, lengths.miss, SETTINGS.entry
    rows, columns, gains, opens = decode(
        earned, pairs.theirs, ours.spans, barriers[:, 0], theirs.spans[:, 0], *costs
    )
    # Where a chain runs is one question. Whether it is more than a shared subject is another.
    evidence = gains - SETTINGS.doubt[kind] * weights[rows, columns]
    there, nearest = theirs.spans[pairs.theirs[rows, columns]], pairs.cosines[:, 0]
    for first, stop in pairwise([*np.flatnonzero(opens), len(rows)]):
        some, sums = rows[first:stop], np.append(0, evidence[first:stop].cumsum())
        # Beside the chain, this source shows how much the subject alone makes sentences alike.
        alike = np.maximum(rival, SETTINGS.least_rival)
        for side in (slice(some[0]), slice(some[-1] + 1, None)):
            alike[side] = np.maximum(rival, nearest)[side]
        near = slice(max(0, some[0] - _AROUND), some[-1] + 1 + _AROUND)
        subject = np.average(alike[near], weights=(ours.words * (nearest != 0))[near])
        best = (sums - np.minimum.accumulate(sums)).max()
        best -= SETTINGS.per_subject * max(0, subject - SETTINGS.usual_subject)
        found = Chain(
            ours.spans[some],
            there[first:stop],
            evidence[first:stop],
            float(gains[first:stop].sum()),
            0,
        )
        # Shared terms of a subject cannot make up for sentences that are only loosely alike.
        close = min(SETTINGS.close_score, lengths.close_density * int(np.ptp(ours.spans[some])))
        if not kind and found.score >= close:
            best += SETTINGS.per_nat * min(
                SETTINGS.most_nats, _of_words(ours.text, theirs.text, found.box)
            )
        yield found._replace(evidence=float(best))


def _of_words(query: Source, source: Source, box: Box) -> float:
    """What the detector of words makes of a chain, though that is too little for it to report."""
    settings = replace(query.ruler.scaled(DETECTOR), entry=SETTINGS.word_entry)
    bitext = Bitext(query, source, source.language, np.zeros(len(query), np.bool_), 0, 0, settings)
    (region,) = regions([box], Box(0, len(query), 0, len(source)), settings.seed_margin)
    hits = chain(bitext, region).between(box.query_start, box.query_end)
    return hits[(box.source_start <= hits.places) & (hits.places < box.source_end)].score


def _longest(text: Source, start: int, end: int) -> int:
    """What has no punctuation may be several sentences, as in a transcript."""
    lengths = text.ruler.scaled(SETTINGS)
    if end - start <= 1.5 * lengths.unmarked:
        return lengths.longest
    is_marked = _MARK.search(text.text, text.span(start, end)[0], _end(text, end))
    return lengths.longest if is_marked else lengths.unmarked


def _end(text: Source, stop: int) -> int:
    return text.span(stop, stop + 1)[0] if stop < len(text) else len(text.text)


@kernel
def decode(
    evidence: Floats,
    theirs: Ints,
    spans: Ints,
    barriers: Ints,
    places: Ints,
    reach: int,
    step: float,
    leap: float,
    miss: float,
    entry: float,
) -> tuple[Ints, Ints, Floats, Flags]:
    """The best set of chains: each pair's row, column and gain, and whether it opens a chain."""
    count, width = evidence.shape
    scores, gains = np.full(count * width, -np.inf), np.zeros(count * width)
    before, opens = np.full(count * width, -1), np.ones(count * width, np.bool_)
    own_score, own = 0.0, -1
    for row in range(count):
        for pair in range(row * width, (row + 1) * width):
            earned, sentence = evidence[row, pair % width], theirs[row, pair % width]
            scores[pair], gains[pair], before[pair] = own_score - entry + earned, earned, own
            for other in range(max(0, row - _LOOK_BACK) * width, row * width):
                earlier, previous = other // width, theirs[other // width, other % width]
                if (
                    abs(places[sentence] - places[previous]) > reach
                    or barriers[earlier] != barriers[row]
                ):
                    continue
                drift = abs(sentence - previous - (row - earlier))
                cost = 0 if not drift else step if drift == 1 else leap
                cost += miss * (spans[row, 0] - spans[earlier, 1])
                if scores[other] + earned - cost > scores[pair]:
                    scores[pair], gains[pair] = scores[other] + earned - cost, earned - cost
                    before[pair], opens[pair] = other, False
        for pair in range(row * width, (row + 1) * width):
            if scores[pair] > own_score:
                own_score, own = scores[pair], pair
    path, first = np.empty(count, np.int64), count
    while own >= 0:
        first -= 1
        path[first], own = own, before[own]
    path = path[first:]
    return path // width, path % width, gains[path], opens[path]
