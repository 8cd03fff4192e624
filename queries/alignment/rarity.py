"""How unlikely each word is, judged by its look alone."""

import numpy as np

from ...indexer.analysis.characters import code_points
from ...indexer.kernel import Floats
from .pair import Pair

# A Han character or a Hangul syllable says as much as a few letters.
_FIRST_SYLLABIC, _LAST_SYLLABIC, _SYLLABLE_LETTERS = 0x3400, 0xD7FF, 2.5


def rarities(pair: Pair, words: slice) -> Floats:
    """Per word of a stretch of the query, in nats. In every language, long words are the rarer."""
    query, settings = pair.query, pair.settings
    starts, ends = query.starts[words], query.ends[words]
    letters, text = (ends - starts).astype(np.float64), query.text[starts[0] : ends[-1]]
    if not text.isascii():
        initials = code_points(text)[starts - starts[0]]
        letters[(initials >= _FIRST_SYLLABIC) & (initials <= _LAST_SYLLABIC)] *= _SYLLABLE_LETTERS
    by_length = np.minimum(
        settings.base_rarity + settings.letter_rarity * letters, settings.top_rarity
    )
    return np.where(query.stems(pair.language).is_content[words], by_length, settings.stop_rarity)
