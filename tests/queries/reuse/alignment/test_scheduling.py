from itertools import combinations, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from echoline.indexer.analysis import Analysis
from echoline.queries.reuse.alignment import Alignment
from echoline.queries.reuse.alignment.bitext import Bitext
from echoline.queries.reuse.alignment.scheduling import _weight, scheduled
from echoline.queries.reuse.alignment.settings import SETTINGS
from support import prose

TEXT = Analysis(prose(1, 150))
BITEXT = Bitext(TEXT, TEXT, "en", np.zeros(150, np.bool_), 10, 0, SETTINGS)
KINDS = {"copy": "verbatim", "near copy": "edited", "chain": "edited"}


def proposal(start, words, found_by):
    return Alignment(start, start + words, start, start + words, KINDS[found_by], 1, found_by)


def are_apart(matches):
    return all(one.query_end <= other.query_start for one, other in pairwise(matches))


proposals = st.builds(proposal, st.integers(0, 100), st.integers(10, 50), st.sampled_from([*KINDS]))


@given(st.lists(proposals, max_size=7))
def test_no_choice_of_whole_proposals_weighs_more(some):
    chosen, ordered = scheduled(BITEXT, some), sorted(some, key=lambda one: one.query_start)
    choices = (c for n in range(len(some) + 1) for c in combinations(ordered, n) if are_apart(c))
    assert are_apart(chosen)
    assert sum(map(_weight, chosen)) >= max(sum(map(_weight, one)) for one in choices)


def test_a_copy_keeps_what_a_longer_one_leaves_of_it():
    chosen = scheduled(BITEXT, [proposal(0, 30, "copy"), proposal(20, 50, "copy")])
    assert [one.box for one in chosen] == [(0, 20, 0, 20), (20, 70, 20, 70)]
