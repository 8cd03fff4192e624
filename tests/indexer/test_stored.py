"""What a run remembers of a document comes back as it was, and takes little room."""

import tracemalloc

from hypothesis import given
from hypothesis import strategies as st

from echoline.core.byline import HandIn
from echoline.core.imprint import NO_IMPRINT, Imprint
from echoline.indexer.batching import COSTS
from echoline.indexer.planning.stored import Stored, StoredByName
from echoline.warehouse.provenance import Origin

TEXT = st.text("ab#/é\ud800", max_size=4)
MAYBE = st.none() | TEXT
STORED = st.builds(
    Stored,
    path=MAYBE,
    stamp=MAYBE,
    provenance=st.lists(st.builds(Origin, TEXT, MAYBE, TEXT), max_size=2).map(tuple),
    digest=TEXT,
    language=MAYBE,
    author=MAYBE,
    hand_in=st.none() | st.builds(HandIn, *[TEXT] * 6),
    metadata=st.lists(st.tuples(TEXT, TEXT), max_size=2).map(tuple),
    imprint=st.builds(Imprint, MAYBE, MAYBE, MAYBE),
    version=MAYBE,
    fields=st.none() | st.integers(),
)


@given(st.lists(st.tuples(TEXT, st.none() | STORED), max_size=8))
def test_it_holds_what_a_dict_would(steps):
    packed, plain = StoredByName(), {}
    for name, one in steps:
        for held in (packed, plain):
            if one:
                held[name] = one
            else:
                held.pop(name, None)
        assert packed.find(name) == one
        assert not one or packed.common(name).provenance == one.provenance
        assert list(packed.items()) == list(plain.items())


def test_a_row_takes_less_than_the_budget_allows_for_it():
    origin = Origin("wiki/dump.jsonl", "/data/dumps/dump.jsonl", "stamp")
    packed, count = StoredByName(), 2000
    tracemalloc.start()
    for n in range(count):
        source = f"{origin.path}#{n}", None, (origin,), f"{n:032}"
        metadata = (("title", f"The title of article {n}"),)
        packed[f"wiki#{n}"] = Stored(*source, "en", None, None, metadata, NO_IMPRINT, None, n << 40)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size / count < 0.7 * COSTS.per_document
