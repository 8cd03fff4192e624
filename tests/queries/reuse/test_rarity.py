import numpy as np
import pytest

from echoline.queries.reuse.evidence.settings import SETTINGS
from echoline.queries.reuse.evidence.weighing import _Rarity


def test_a_phrase_is_worth_as_much_in_a_library_that_has_fifty_times_of_everything():
    around, words = np.array([1, 1, 1, 2, 9]), SETTINGS.words_per_holder
    small, large = _Rarity.around(around, words), _Rarity.around(50 * around, 50 * words)
    assert large.worth(50 * around) == pytest.approx(small.worth(around))
    assert _Rarity.around(50 * around, words).few == 1
