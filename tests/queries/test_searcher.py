import numpy as np
import pytest

import echoline
from echoline.queries.engine.searcher import Searcher
from echoline.queries.engine.share import LocalReaders
from echoline.warehouse.schema import doc_id
from echoline.warehouse.snapshot import Snapshot


@pytest.mark.parametrize("segments", [3, 20])
def test_each_document_is_found_by_its_id_and_no_other_is(scratch_store, segments):
    sizes = [1 + at % 5 for at in range(segments)]
    store = scratch_store(*(["A word."] * size for size in sizes))
    with Snapshot(store.root) as snapshot:
        searcher = Searcher.of(snapshot.segments).narrowed(excluding=[doc_id("d2")])
        names = [f"d{number}" for number in range(sum(sizes)) if number != 2]
        assert [searcher.document(doc_id(name)).name for name in names] == names
        for absent in (doc_id("d2"), doc_id("other"), None, -1, 2**63 - 1):
            with pytest.raises(echoline.UsageError, match="No document"):
                searcher.document(absent)


def test_a_table_of_addresses_outlives_a_race_to_make_it(scratch_store):
    """Its arrays would be freed while the first thread's kernel reads them."""
    with Snapshot(scratch_store(["A word."]).root) as snapshot:
        readers, raced = LocalReaders(dict(enumerate(Searcher.of(snapshot.segments).readers))), []

        def rows(_):
            if not raced:
                raced.append(None)
                raced.append(readers.table(rows))  # as another thread would
            yield (np.zeros(3),)

        assert readers.table(rows) is raced[1]
