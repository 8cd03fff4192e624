"""Words that are all look-alikes, as Cyrillic `сор` is of `cop`, take their neighbours' alphabet.

Only the nearest telling word on each side counts, so a copy reads the same in any surroundings.
"""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..kernel import Ints
from .alphabets import CYRILLIC, GREEK, LATIN, TWINS, respelled
from .normalisation import fold, undisguise

# Per alphabet, its letters and those that could stand for them. A to Z come in lower case.
_COULD_BE = {
    LATIN: rf"\p{{Latin}}{TWINS}",
    CYRILLIC: r"\p{Cyrillic}abcehjkmoptxyοΑΒΕΗΚΜΟΡΤΧ",
    GREEK: r"\p{Greek}abehikmoptvxyzаеорхАВЕКМНОРТХ",
}
_FOREIGN = r"[\p{Cyrillic}\p{Greek}]"
# Roman numerals and the variables of formulas stand in texts of every alphabet.
_SYMBOL = "^(?:[ivx]+|[bhkmtvz])$"


def respell(distinct: pa.StringArray, ids: Ints, bounds: Ints) -> tuple[list[str], Ints]:
    """The spellings and each word's place among them, given a dictionary of the words."""
    spellings: list[str] = distinct.to_pylist()

    def matching(pattern: str) -> Ints:
        return np.asarray(pc.match_substring_regex(distinct, pattern)).astype(np.uint8)

    is_foreign = matching(_FOREIGN)
    if not is_foreign.any():
        return spellings, ids
    could_be = np.zeros(len(spellings), np.uint8)
    for alphabet, letters in _COULD_BE.items():
        could_be[matching(rf"^[{letters}\p{{Mn}}]+$") > 0] |= alphabet
    could_be[matching(_SYMBOL) > 0] = 0
    could_be[matching("^[a-np-z]+$") > 0] &= LATIN | CYRILLIC  # of the small letters, only o looks Greek

    places, respellings = {spelling: at for at, spelling in enumerate(spellings)}, ids.copy()
    for text in np.unique(np.searchsorted(bounds, np.flatnonzero(is_foreign[ids]), "right")):
        words = respellings[bounds[text - 1] : bounds[text]]
        doubtful, alphabets = _between_neighbours(could_be[words])
        cases, case_of = np.unique(
            words[doubtful].astype(np.int64) * 8 + alphabets, return_inverse=True
        )
        chosen = (_spelled(spellings[case // 8], case % 8) for case in cases.tolist())
        new_ids = [places.setdefault(spelling, len(places)) for spelling in chosen]
        words[doubtful] = np.array(new_ids, np.int32)[case_of]
    return list(places), respellings


def _between_neighbours(could_be: Ints) -> tuple[Ints, Ints]:
    """The words in doubt whose neighbours agree on an alphabet that they could be in, and that."""
    choices = np.bitwise_count(could_be)
    telling, doubtful = np.flatnonzero(choices == 1), np.flatnonzero(choices > 1)
    if not len(telling):
        return telling, telling
    after = np.searchsorted(telling, doubtful)
    before, after = telling.take(after - 1, mode="clip"), telling.take(after, mode="clip")
    agreed = could_be[before] & could_be[after] & could_be[doubtful]
    return doubtful[agreed > 0], agreed[agreed > 0]


@lru_cache(maxsize=1 << 16)
def _spelled(spelling: str, alphabet: int) -> str:
    """A word stays as it was written, unless that changes its term."""
    other = respelled(spelling, alphabet)
    return spelling if fold(other) == fold(undisguise(spelling)) else other
