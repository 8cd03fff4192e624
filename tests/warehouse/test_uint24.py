import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from echoline.warehouse.uint24 import narrowed, widened


@given(st.sampled_from([10, 2**24, 2**24 + 1, 2**28]), st.data())
def test_positions_come_back_at_either_width(tokens, data):
    positions = data.draw(st.lists(st.integers(0, tokens - 1) | st.just(tokens - 1)))
    column = narrowed(np.array(positions, np.uint32), tokens)
    order, mask = widened(column, len(positions), tokens)
    assert (order & mask).tolist() == positions
    assert column.nbytes <= len(positions) * (3 if tokens <= 2**24 else 4) + 8
