import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.core.packed import Packed


@given(st.integers(1, 32), st.lists(st.integers(0, 2**32 - 1), max_size=80), st.slices(80))
def test_numbers_come_back_as_from_an_array(width, numbers, part):
    values = (np.array(numbers, np.int64) % 2**width).astype(np.uint32)
    packed, backwards = Packed.of(values, width), np.arange(len(values))[::-1]
    assert packed[part].tolist() == values[part].tolist()
    assert packed[backwards].tolist() == [packed[at] for at in backwards] == values[::-1].tolist()


@pytest.mark.parametrize("place", [-1, 3, 2**40])
def test_a_place_outside_is_an_error_and_no_crash(place):
    with pytest.raises(IndexError):
        Packed.of(np.arange(3, dtype=np.uint32), 2)[place]
