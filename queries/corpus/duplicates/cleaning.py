"""The corpus that is left without its duplicates, as a collection."""

import logging
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import within
from ....core.intervals import Span, union
from ....core.kernel import Ints
from ....core.wording import counted
from ...engine.document_map import DocumentMap
from ...engine.documents import StoredDocument
from ...engine.searcher import Searcher
from ...engine.work import batched
from ..exact.grams import blocks, grams_between
from .functions import order_of_keeping
from .holders import RUN

_log = logging.getLogger("echoline")
_BATCH_WORDS = 500_000
_OWN = ("id", "name", "text")


def cleaned(kept: Searcher, cut_repeats: int | None, date: str | None) -> pa.RecordBatchReader:
    """A row for each document, with a column for each key of the metadata."""
    documents, columns = DocumentMap(kept), _labels(kept)
    repeats: Ints = np.empty(0, np.int64)
    if cut_repeats is not None:
        within("cut_repeats", cut_repeats, RUN)
        repeats = _repeated(documents, order_of_keeping(documents, date), cut_repeats)
    # A warehouse does not know the order of its inputs, but their ids often tell.
    ids = columns["id"]
    digits = pc.multiply(pc.utf8_length(ids), pc.utf8_is_digit(ids).cast(pa.int32()))
    order = pc.sort_indices(
        pa.table({"n": digits, "id": ids}), [("n", "ascending"), ("id", "ascending")]
    )
    columns, numbers = columns.take(order), kept.numbers[order.to_numpy()]
    ordinals = documents.ordinals_of(kept.doc_ids[numbers]).tolist()

    def text(row: int) -> str:
        document, first = kept.numbered(int(numbers[row])), ordinals[row] << 32
        starts = (repeats[slice(*repeats.searchsorted([first, first + 2**32]))] - first).tolist()
        return _without(document, union((at, at + (cut_repeats or 0)) for at in starts))

    def batches() -> Iterator[pa.RecordBatch]:
        emptied = 0
        for rows in batched(kept.sizes[numbers].tolist(), _BATCH_WORDS):
            texts = pa.array(map(text, range(rows.start, rows.stop)), pa.large_string())
            left = columns[rows].add_column(2, "text", texts).filter(pc.not_equal(texts, ""))
            emptied += len(texts) - len(left)
            yield from left.to_batches()
        if emptied:
            _log.warning("Left out %s of nothing but repeats.", counted(emptied, "document"))

    schema = columns.schema.insert(2, pa.field("text", pa.large_string()))
    return pa.RecordBatchReader.from_batches(schema, batches())


def _labels(kept: Searcher) -> pa.Table:
    names, metadata = kept.column("name"), kept.column("metadata")
    # The rows of one collection keep their ids.
    parts = pc.extract_regex(names, "(?s)^(?P<file>[^#]*)#(?P<id>.*)")
    is_one = not parts.null_count and len(pc.struct_field(parts, "file").unique()) == 1
    columns = {"id": pc.struct_field(parts, "id") if is_one else names, "name": names}
    for key in sorted(
        {key for chunk in metadata.chunks for key in chunk.keys.unique().to_pylist()}
    ):
        values = pc.map_lookup(metadata, key, "first")
        if values.null_count < len(values):
            columns[f"metadata_{key}" if key in _OWN else key] = _typed(values)
    if (authors := kept.column("author")).null_count < len(authors):
        columns["author"] = authors
    return pa.table(columns)


def _typed(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers again, if that loses nothing, as it would a leading zero."""
    for kind in (pa.int64(), pa.float64(), pa.bool_()):
        with suppress(pa.ArrowInvalid):
            if (values := texts.cast(kind)).cast(pa.string()).equals(texts):
                return values
    return texts


def _repeated(documents: DocumentMap, in_order: Ints, n: int) -> Ints:
    """The places, in order, of the n-grams that an earlier document has too."""
    ranks, found = np.argsort(in_order), [np.empty(0, np.int64)]
    for low, high in blocks(documents, n):
        grams = grams_between(documents, n, 2, low, high)
        firsts, holders = np.full(len(grams.ids), len(ranks)), ranks[grams.places >> 32]
        np.minimum.at(firsts, grams.ids, holders)
        found.append(grams.places[holders > firsts[grams.ids]].astype(np.int64))
    return np.sort(np.concatenate(found))


def _without(document: StoredDocument, spans: list[Span]) -> str:
    """A blank line stands for each cut, so that no sentence is made of two."""
    if spans == [(0, len(document))]:
        return ""
    text, pieces, at = document.text, [], 0
    for first, stop in spans:
        start, end = document.span(first, stop)
        pieces.append(text[at:start])
        following = document.span(stop, stop + 1)[0] if stop < len(document) else len(text)
        # The marks that close it go with it.
        while end < following and not text[end].isspace():
            end += 1
        at = end
    return "\n\n".join(filter(None, map(str.strip, [*pieces, text[at:]]))) if spans else text
