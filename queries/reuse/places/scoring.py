"""The evidence of a match, from the counts of the searched documents, and what chance gives."""

import math

import numpy as np

from ....core.kernel import Floats, Ints
from .alignment import Gains
from .seeds import Seeds, StretchBatch
from .settings import SETTINGS


def weigh(batch: StretchBatch, seeds: Seeds, counts: Ints, words: int) -> tuple[Gains, Floats]:
    """What each word of the batch earns, and with how many nats each seed votes."""
    # A small warehouse cannot tell how rare its rare words are, but it knows its common ones.
    rates = np.maximum(counts, 1) / (words + SETTINGS.prior_words)
    rarities = -np.log(np.maximum(rates, (counts - SETTINGS.unseen) / words))
    rarity = rarities[seeds.stem_of]
    is_stop_word = ~batch.is_content.all(0)
    rarity[is_stop_word] = rarity[is_stop_word].clip(max=SETTINGS.stop_word)
    alone = np.maximum(rarity - SETTINGS.commonplace, SETTINGS.least)
    votes = SETTINGS.pair_vote * rarities
    votes[seeds.stem_of] = alone
    adjacent = alone + SETTINGS.adjacent
    most = np.maximum(_surprises(seeds, counts), SETTINGS.foreseen)
    shares = np.minimum(1, most / (adjacent + SETTINGS.same_form))
    return Gains(shares * alone, shares * adjacent, shares * SETTINGS.same_form), votes


def _surprises(seeds: Seeds, counts: Ints) -> Floats:
    """How little each word follows from the one before it, as "States" follows from "United".

    One occurrence of a pair may be the place that is sought, so only the others count.
    """
    surprises, (first, words) = np.full(len(seeds.stem_of), np.inf), seeds.pairs()
    # A greater count may have been cut short.
    pairs = np.minimum(counts[first : first + len(words)], SETTINGS.postings) - 1
    words, pairs = words[pairs > 0], pairs[pairs > 0]
    surprises[words + 1] = np.log((counts[seeds.stem_of[words]] + SETTINGS.unseen) / pairs)
    return surprises


def expected(scores: Floats, query_words: Ints | int, words: int) -> Floats:
    """How many places as good chance would give: an E-value, after Karlin and Altschul.

    A place may start and end at any word of the query, so its length counts twice. A long query
    also gathers common words at a steady rate.
    """
    space = SETTINGS.chance * query_words * query_words * (words + SETTINGS.prior_words)
    beyond = np.maximum(0, scores - SETTINGS.drift * query_words)
    return np.asarray(space * np.exp(-SETTINGS.decay * beyond))


def expected_of_hits(score: float, query_words: int) -> float:
    """The same for a run of phrases, whose weights allow for the warehouse's size already."""
    return SETTINGS.hit_chance * query_words**2 * math.exp(-SETTINGS.hit_decay * score)
