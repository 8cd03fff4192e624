"""Step 1: for each window of a query, the stored windows whose signs differ from it least."""

from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ....core.kernel import Flags, Ints
from ....core.packed import Packed
from ....indexer.meaning.lists import LIST_BITS, LISTS, probed
from ....indexer.meaning.windows import STRIDE, WINDOW, window_cuts, window_spans
from ....warehouse.schema import DOCUMENTS, WINDOW_LISTS, WINDOWS
from ...engine.documents import GivenDocument
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import LocalReaders
from .hamming import NO_ROWS, Asked, Stored, best, nearest_in
from .settings import SETTINGS

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model, Worded


class Window(NamedTuple):
    """A row of the step `similar_windows`."""

    doc_id: int | None
    first_word: int
    source_first_word: int
    lead: int  # by how much more than by chance its signs, and its neighbours', agree


def nearest_windows(
    model: "Model", query: GivenDocument, wanted: Flags, among: Searcher | GivenDocument
) -> list[Window]:
    """A long text is searched an essay's length at a time, and so as closely as an essay."""
    step = round(STRIDE // 2 * query.ruler.pace)
    firsts = np.arange(0, max(1, len(query) - 2 * step) if len(query) else 0, step)
    stops, before = query.ruler.moved(firsts, WINDOW), np.append(0, wanted.cumsum())
    firsts = firsts[4 * (before[stops] - before[firsts]) > stops - firsts]
    parts = np.array_split(firsts, max(1, ceil(len(firsts) * (STRIDE // 2) / SETTINGS.essay_words)))
    read = _read(model, query)
    return [one for some in parts for one in _nearest_to(model, query, read, some, step, among)]


def _nearest_to(
    model: "Model",
    query: GivenDocument,
    read: "Worded",
    firsts: Ints,
    step: int,
    among: Searcher | GivenDocument,
) -> list[Window]:
    """Words of one language are nearer than any translation, so each kind has its own best."""
    stops = query.ruler.moved(firsts, WINDOW)
    signs, strong = (model.windows(read, firsts, stops, one) for one in (False, True))
    wanted_firsts = firsts[:, None] + np.array([-1, 1]) * step * (WINDOW // (STRIDE // 2))
    beside = np.searchsorted(firsts, wanted_firsts)
    beside[np.append(firsts, -1)[beside] != wanted_firsts] = -1
    windows = 0 if isinstance(among, GivenDocument) else among.words // STRIDE
    larger = max(1, windows / SETTINGS.scanned)
    lists = ceil(LISTS / min(larger, SETTINGS.thinnest))
    flags = (
        np.ones((LISTS, len(signs)), np.bool_)
        if lists == LISTS
        else probed(signs, strong, model.centres, lists)
    )
    asked = Asked(signs, strong, beside, flags, round(SETTINGS.nearest * larger**0.5))
    if isinstance(among, GivenDocument):
        shares = [nearest_in([_of_text(model, among)], asked)]
    else:
        shares = among.together(_nearest_in_share, query.language, asked)
    found = best(np.concatenate([NO_ROWS, *shares]), asked.nearest)
    share = 1 + int(SETTINGS.hints / max(1, len(firsts)) + SETTINGS.hints_per_window) // 2
    found[:, 1] = -found[:, 4]
    return [
        Window(None if doc_id < 0 else doc_id, int(firsts[ours // 2]), place, lead)
        for ours, _, doc_id, place, lead in best(found, share).tolist()
    ]


def _nearest_in_share(share: LocalReaders, language: str, asked: Asked) -> Ints:
    return nearest_in((one.kept(_of_segment, language) for one in share.readers.values()), asked)


def _read(model: "Model", text: GivenDocument) -> "Worded":
    words = text.lexicon.words
    return model.read(words, [text.language] * len(words), text.ids, np.array([0]))


def _of_text(model: "Model", text: GivenDocument) -> Stored:
    words = np.array([len(text)])
    signs = model.windows(_read(model, text), *window_spans(np.array([0]), words, text.ruler))
    lists = Packed.of(np.zeros(len(signs), np.int64), LIST_BITS)
    return Stored(signs.ravel(), lists, window_cuts(words), np.array([0]), np.array([-1]))


def _of_segment(reader: SegmentReader, language: str) -> Stored:
    segment, languages = reader.segment, reader.segment.entry.languages
    classes = np.full(len(reader.searched), language not in languages, np.int64)
    if language in languages and len(languages) > 1:
        is_foreign = pc.not_equal(segment.column(DOCUMENTS, "language"), language)
        classes[segment.array(DOCUMENTS, "slot")] = is_foreign
    classes[~reader.searched] = -1
    cuts = window_cuts(np.diff(segment.starts) - 1)
    lists = Packed(segment.mapped(WINDOW_LISTS, "list"), LIST_BITS, int(cuts[-1]))
    return Stored(segment.mapped(WINDOWS, "signs"), lists, cuts, classes, segment.doc_ids)
