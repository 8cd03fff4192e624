"""Near-duplicates as a SQL function. sql/duplicates.sql names its arguments."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ....core.dates import in_time
from ....core.errors import UsageError
from ....core.kernel import Ints
from ...engine.document_map import DocumentMap
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Batches, Columns, sql_function
from ...engine.work import Work, batched
from .holders import OUT, Holders, possible_copies
from .results import Duplicate

_SHORT = 10  # words, under which a text is a duplicate only of one with the very same words
_BATCH_WORDS = 8_000_000  # of possible copies, for each pass over the segments


def order_of_keeping(documents: DocumentMap, date: str | None) -> Ints:
    """Ordinals: the earliest first if there are dates, then the longest, then by name."""
    order = np.argsort(-documents.sizes, kind="stable")
    if not date:
        return order
    times = list(map(in_time, documents.labels(date)))
    return np.array(sorted(order.tolist(), key=times.__getitem__), np.int64)


@sql_function("_duplicates", returns=Batches(Duplicate))
def duplicates(
    searcher: Searcher,
    work: Work,
    threshold: float,
    date: str | None,
    among: Ids = (),
    excluding: Ids = (),
) -> Iterator[Columns]:
    if not 0 < threshold <= 1:
        raise UsageError(f"threshold must be over 0 and at most 1, not {threshold}.")
    searcher = searcher.narrowed(among, excluding)
    documents = DocumentMap(searcher)
    in_order = documents.numbers[order_of_keeping(documents, date)]
    ranks = np.full(searcher.bases[-1], OUT)
    ranks[in_order] = np.arange(len(in_order))
    twins = _first_twins(searcher, in_order)
    copies = np.flatnonzero(twins != np.arange(len(twins)))
    ranks[copies] = OUT
    is_kept = ranks < OUT
    is_asked = is_kept & (searcher.sizes >= _SHORT) & possible_copies(searcher, threshold)
    keepers, shares = np.full(len(ranks), -1), np.ones(len(ranks))
    asked = in_order[is_asked[in_order]]
    for batch in batched(searcher.sizes[asked].tolist(), _BATCH_WORDS):
        holders = Holders(searcher, asked[batch], ranks, work)
        for number in asked[batch].tolist():
            if found := next(holders.of(number, threshold, is_kept), None):
                keepers[number], shares[number], is_kept[number] = *found, False
    keepers[copies] = np.where(is_kept[twins[copies]], twins[copies], keepers[twins[copies]])
    shares[copies] = shares[twins[copies]]

    keepers, shares = keepers[documents.numbers], shares[documents.numbers]
    ordinals = np.concatenate([np.empty(0, np.int64), *documents.ordinals])
    yield {
        "name": documents.names,
        "keep": keepers < 0,
        "duplicate_of": documents.identify(np.where(keepers < 0, -1, ordinals[keepers]))["source"],
        "share": pa.array(shares, mask=keepers < 0),
        "doc_id": documents.doc_ids,
    }


def _first_twins(searcher: Searcher, in_order: Ints) -> Ints:
    """By number, the first document with the same text. It is decided for all of them."""
    digests = searcher.column("digest").combine_chunks().dictionary_encode().indices.to_numpy()
    keys = np.zeros(searcher.bases[-1], np.int64)
    keys[searcher.numbers] = digests
    twins, firsts = np.arange(len(keys)), dict[object, int]()
    for number in in_order.tolist():
        is_short = searcher.sizes[number] < _SHORT
        key = searcher.numbered(number).terms.tobytes() if is_short else int(keys[number])
        twins[number] = firsts.setdefault(key, number)
    return twins
