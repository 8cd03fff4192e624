"""Near-duplicates as a SQL function. sql/duplicates.sql names its arguments."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.dates import in_time
from ....core.errors import UsageError, within
from ....core.kernel import Ints
from ....core.wording import counted
from ...engine.document_map import DocumentMap
from ...engine.documents import recent
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Batches, Columns, batches, sql_function
from ...engine.work import Work, batched
from .contamination import overlapping
from .details import Details, as_written
from .holders import OUT, RUN, Holders, possible_copies
from .results import Duplicate

_log = logging.getLogger("echoline")
_SHORT = 10  # words, under which a text is a duplicate only of one that is written the same
_MOST_TRIED = 20  # holders of one text. A form that is filled in many times would cost its square
_BATCH_WORDS = 8_000_000  # of possible copies, for each pass over the segments


def order_of_keeping(documents: DocumentMap, date: str | None) -> Ints:
    """Ordinals: the earliest first if there are dates, then the longest, then by name."""
    # Numbers in names are padded to one width, so that row 2 is before row 10.
    padded = pc.replace_substring_regex(documents.names, "[0-9]+", "0" * 19 + r"\0")
    by_name = pc.sort_indices(pc.replace_substring_regex(padded, "0*([0-9]{20})", r"\1")).to_numpy()
    order: Ints = by_name[np.argsort(-documents.sizes[by_name], kind="stable")].astype(np.int64)
    if not date:
        return order
    times = in_time(documents.labels(date))
    return np.array(sorted(order.tolist(), key=times.__getitem__), np.int64)


@sql_function("_duplicates", returns=Batches(Duplicate))
def duplicates(
    searcher: Searcher,
    work: Work,
    threshold: float,
    date: str | None,
    loose: bool,
    among: Ids = (),
    excluding: Ids = (),
) -> Iterator[Columns]:
    if not 0 < threshold <= 1:
        raise UsageError(f"threshold must be over 0 and at most 1, not {threshold}.")
    searcher = searcher.narrowed(among, excluding)
    documents = DocumentMap(searcher)
    if date:
        _name_undated(documents, date)
    in_order = documents.numbers[order_of_keeping(documents, date)]
    ranks = np.full(searcher.bases[-1], OUT)
    ranks[in_order] = np.arange(len(in_order))
    twins = _first_twins(searcher, in_order, loose)
    copies = np.flatnonzero(twins != np.arange(len(twins)))
    ranks[copies] = OUT
    is_kept = ranks < OUT
    is_asked = is_kept & (searcher.sizes >= _SHORT) & possible_copies(searcher, threshold)
    keepers, shares = np.full(len(ranks), -1), np.ones(len(ranks))
    asked = in_order[is_asked[in_order]]
    judge = _Judge(searcher)
    for batch in batched(searcher.sizes[asked].tolist(), _BATCH_WORDS):
        holders = Holders(searcher, asked[batch], ranks, work)
        for number in asked[batch].tolist():
            held_by = holders.of(number, threshold, is_kept)
            if found := next(held_by, None) if loose else judge.keeper(number, held_by):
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


@sql_function("_contamination", returns=batches(name=str, item=int, share=float, doc_id=int))
def contamination(
    searcher: Searcher, texts: Sequence[str], min_words: int, among: Ids = (), excluding: Ids = ()
) -> Iterator[Columns]:
    within("min_words", min_words, RUN)
    searcher = searcher.narrowed(among, excluding)
    found = list(overlapping(searcher, texts, min_words))
    documents = [searcher.numbered(number) for number, _, _ in found]
    yield {
        "name": [one.name for one in documents],
        "item": [item + 1 for _, item, _ in found],
        "share": [share for _, _, share in found],
        "doc_id": [one.doc_id for one in documents],
    }


class _Judge:
    """It passes over a holder that has other signs, numbers, symbols or marks."""

    def __init__(self, searcher: Searcher) -> None:
        @recent(2_000_000, 4)
        def details(number: int) -> Details:
            return Details(searcher.numbered(number))

        self._details = details
        self._spared: dict[int, int] = {}  # by their words, those that were kept for a detail

    def keeper(self, number: int, holders: Iterator[tuple[int, float]]) -> tuple[int, float] | None:
        ours = None
        for holder, share in islice(holders, _MOST_TRIED):
            ours = self._details(number)
            if not ours.differs_from(self._details(holder), RUN):
                return holder, share
        twin = self._spared.setdefault(hash(ours.words.tobytes()), number) if ours else number
        return None if twin == number else (twin, 1.0)


def _name_undated(documents: DocumentMap, date: str) -> None:
    dates = documents.labels(date)
    if undated := [at for at, (year, _) in enumerate(in_time(dates)) if year == math.inf]:
        some = (f"{documents.names[at].as_py()!r} ({dates[at] or 'none'!r})" for at in undated[:5])
        _log.warning(
            "No date can be read for %s, taken as the latest: %s%s",
            *(counted(len(undated), "document"), ", ".join(some), ", …" if undated[5:] else "."),
        )


def _first_twins(searcher: Searcher, in_order: Ints, loose: bool) -> Ints:
    """By number, the first document with the same text. It is decided for all of them."""
    digests = searcher.column("digest").combine_chunks().dictionary_encode().indices.to_numpy()
    keys = np.zeros(searcher.bases[-1], np.int64)
    keys[searcher.numbers] = digests
    twins, firsts = np.arange(len(keys)), dict[object, int]()
    short: dict[int, object] = {}
    # In the order of the disk, where neighbours share a page of texts.
    for number in np.sort(in_order[searcher.sizes[in_order] < _SHORT]).tolist():
        document = searcher.numbered(number)
        short[number] = document.terms.tobytes() if loose else as_written(document.text)
    for number in in_order.tolist():
        twins[number] = firsts.setdefault(short.get(number, int(keys[number])), number)
    return twins
