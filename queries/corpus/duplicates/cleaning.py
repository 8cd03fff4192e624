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
from ..exact.grams import NgramQuery, blocks, grams_between
from .functions import order_of_keeping
from .holders import RUN

_log = logging.getLogger("echoline")
_BATCH_WORDS = 500_000
_OWN = ("id", "name", "text")


class Cutter:
    """It leaves a run of so many words only in the first document that has it."""

    def __init__(self, kept: Searcher, words: int, date: str | None) -> None:
        within("cut_repeats", words, RUN)
        self._documents, self._words, self._emptied = DocumentMap(kept), words, set[int]()
        self._repeats = _repeated(self._documents, order_of_keeping(self._documents, date), words)

    def cut(self, doc_id: int) -> str | None:
        """What is left of a text. None if that is all of it."""
        ordinal = int(self._documents.ordinals_of(np.array([doc_id]))[0])
        first = ordinal << 32
        starts = self._repeats[slice(*self._repeats.searchsorted([first, first + 2**32]))] - first
        if not len(starts):
            return None
        spans = union((at, at + self._words) for at in starts.tolist())
        if not (text := _without(self._documents.document(ordinal), spans)):
            self._emptied.add(doc_id)
        return text

    def tell_emptied(self) -> None:
        if self._emptied:
            _log.warning(
                "Left out %s of nothing but repeats.", counted(len(self._emptied), "document")
            )


def cleaned(kept: Searcher, cut_repeats: int | None, date: str | None) -> pa.RecordBatchReader:
    """A row for each document, with a column for each key of the metadata."""
    columns = _labels(kept)
    cutter = None if cut_repeats is None else Cutter(kept, cut_repeats, date)
    # A warehouse does not know the order of its inputs, but their ids often tell.
    ids = columns["id"]
    digits = pc.multiply(pc.utf8_length(ids), pc.utf8_is_digit(ids).cast(pa.int32()))
    order = pc.sort_indices(
        pa.table({"n": digits, "id": ids}), [("n", "ascending"), ("id", "ascending")]
    )
    columns, numbers = columns.take(order), kept.numbers[order.to_numpy()]

    def text(row: int) -> str:
        document = kept.numbered(int(numbers[row]))
        left = cutter.cut(document.doc_id) if cutter else None
        return document.text if left is None else left

    def batches() -> Iterator[pa.RecordBatch]:
        for rows in batched(kept.sizes[numbers].tolist(), _BATCH_WORDS):
            texts = pa.array(map(text, range(rows.start, rows.stop)), pa.large_string())
            left = columns[rows].add_column(2, "text", texts).filter(pc.not_equal(texts, ""))
            yield from left.to_batches()
        if cutter:
            cutter.tell_emptied()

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
        grams = grams_between(documents, NgramQuery(n, 2), low, high)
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
    return "\n\n".join(filter(None, map(str.strip, [*pieces, text[at:]])))
