"""The evidence of a match, from the counts of the searched documents, and what chance gives."""

import numpy as np

from ....core.kernel import Floats, Ints
from .alignment import Gains
from .seeds import Batch, Seeds
from .settings import SETTINGS


def weigh(batch: Batch, seeds: Seeds, counts: Ints, words: int) -> tuple[Gains, Floats]:
    """What each word of the batch earns, and with how many nats each seed votes."""
    rarities = np.log((words + SETTINGS.prior_words) / np.maximum(counts, 1))
    rarity = rarities[seeds.stem_of]
    is_stop_word = ~batch.is_content.all(0)
    rarity[is_stop_word] = rarity[is_stop_word].clip(max=SETTINGS.stop_word)
    alone = np.maximum(rarity - SETTINGS.commonplace, SETTINGS.least)
    votes = SETTINGS.pair_vote * rarities
    votes[seeds.stem_of] = alone
    return Gains(alone, alone + SETTINGS.adjacent, np.full(len(alone), SETTINGS.same_form)), votes


def expected(scores: Floats, query_words: Ints | int, words: int) -> Floats:
    """How many places as good chance would give: an E-value, after Karlin and Altschul."""
    space = SETTINGS.chance * query_words * float(words + SETTINGS.prior_words)
    return np.asarray(space * np.exp(-SETTINGS.decay * scores))
