"""How unlikely each word is, judged by its look alone."""

import numpy as np

from ...indexer.analysis import Analysed
from ...indexer.kernel import Floats
from .settings import SETTINGS

# A Han character or a Hangul syllable says about as much as three letters.
_FIRST_SYLLABIC, _LAST_SYLLABIC, _SYLLABLE_LETTERS = 0x3400, 0xD7FF, 3


def rarities(text: Analysed, language: str) -> Floats:
    """Per word, in nats. In every language, long words are rarer than short ones."""
    letters = text.ends - text.starts
    if not text.text.isascii():
        initials = np.frombuffer(text.text.encode("utf-32-le", "replace"), np.uint32)[text.starts]
        letters[(initials >= _FIRST_SYLLABIC) & (initials <= _LAST_SYLLABIC)] *= _SYLLABLE_LETTERS
    by_length = SETTINGS.base_rarity + SETTINGS.letter_rarity * letters
    return np.where(
        text.stems(language).is_content,
        np.minimum(by_length, SETTINGS.top_rarity),
        SETTINGS.stop_rarity,
    )
