"""Near-duplicates as a SQL function. sql/duplicates.sql names its arguments."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from ....core.dates import in_time
from ....core.errors import UsageError
from ....core.kernel import Ints
from ....warehouse.schema import ALL_DOCUMENTS
from ...engine.document_map import DocumentMap
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Batches, Columns, sql_function
from ...engine.work import Work
from ...reuse.retrieval.self_join import SelfJoin
from .holders import Holders
from .results import Duplicate

_SHORT = 10  # words, under which a text is a duplicate only of one with the very same words
_OUT = 2**62  # the rank of a document that is not searched, or was dropped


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
    ranks = np.full(searcher.bases[-1], _OUT)
    ranks[in_order] = np.arange(len(in_order))
    twins = _first_twins(searcher, in_order)
    numbers = searcher.numbers
    asked = numbers[(twins[numbers] == numbers) & (searcher.sizes[numbers] >= _SHORT)].tolist()
    holders = Holders(SelfJoin(searcher, ALL_DOCUMENTS, ALL_DOCUMENTS), ranks, threshold)
    answers = work.map(holders.first, asked, searcher.sizes[asked].tolist())
    listed = {number: one for number, one in zip(asked, answers, strict=True) if one[0]}

    keepers, shares, kept = np.full(len(ranks), -1), np.ones(len(ranks)), ranks.copy()
    for number in in_order.tolist():
        if (twin := twins[number]) != number:
            keepers[number] = twin if keepers[twin] < 0 else keepers[twin]
            shares[number] = shares[twin]
        elif number in listed:
            some, has_more = listed[number]
            every = chain(some, holders.of(number, kept) if has_more else ())
            keepers[number], shares[number] = next((h for h in every if kept[h[0]] < _OUT), (-1, 1))
        kept[number] = _OUT if keepers[number] >= 0 else kept[number]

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
