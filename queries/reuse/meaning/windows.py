"""Step 1: for each window of a query, the stored windows whose signs differ from it least."""

from collections.abc import Iterable
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ....core.kernel import Flags, Hashes, Ints, OutOfBounds, bit_count, kernel
from ....indexer.meaning.windows import STRIDE, WINDOW, window_cuts, window_spans
from ....warehouse.schema import DOCUMENTS, WINDOWS
from ...engine.documents import GivenDocument
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import Share
from .settings import SETTINGS

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model, Worded

_BLOCK = 64  # windows of the query that meet each stored one together
_FAR = 2**20
_NO_ROWS = np.empty((0, 5), np.int64)


class Window(NamedTuple):
    """A row of the step `similar_windows`."""

    doc_id: int | None
    first_word: int
    source_first_word: int
    lead: int  # by how much more than by chance its signs, and its neighbours', agree


class _Stored(NamedTuple):
    signs: Hashes
    cuts: Ints  # by slot, its first window
    classes: Ints  # by slot: 0 in the query's language, 1 in another, and -1 if it is not searched
    doc_ids: Ints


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
    stops, nearest = query.ruler.moved(firsts, WINDOW), SETTINGS.nearest
    signs, strong = (model.windows(read, firsts, stops, one) for one in (False, True))
    # The windows before and after each that do not overlap it, or -1.
    wanted_firsts = firsts[:, None] + np.array([-1, 1]) * step * (WINDOW // (STRIDE // 2))
    beside = np.searchsorted(firsts, wanted_firsts)
    beside[np.append(firsts, -1)[beside] != wanted_firsts] = -1
    given = signs, strong, beside, nearest
    if isinstance(among, GivenDocument):
        shares = [_nearest_in([_of_text(model, among)], *given)]
    else:
        shares = among.together(_nearest_in_share, query.language, *given)
    found = _best(np.concatenate([_NO_ROWS, *shares]), nearest)
    share = 1 + int(SETTINGS.hints / max(1, len(firsts)) + SETTINGS.hints_per_window) // 2
    found[:, 1] = -found[:, 4]
    return [
        Window(None if doc_id < 0 else doc_id, int(firsts[asked // 2]), place, lead)
        for asked, _, doc_id, place, lead in _best(found, share).tolist()
    ]


def _nearest_in_share(share: Share, language: str, *given: Any) -> Ints:
    return _nearest_in((_of_segment(reader, language) for reader in share.readers.values()), *given)


def _nearest_in(
    every: Iterable[_Stored], signs: Hashes, strong: Hashes, beside: Ints, nearest: int
) -> Ints:
    """A row has the query's window and class, the distance, a `doc_id`, a place and a lead."""
    found: Ints = _NO_ROWS
    for stored in every:
        if len(stored.signs) != stored.cuts[-1] * signs.shape[1]:
            raise OutOfBounds("the windows are not those of the segment")
        # What is further than a full list's last can be no part of it.
        limits = np.full(2 * len(signs), _FAR)
        lasts = found[
            np.searchsorted(found[:, 0], found[:, 0]) == np.arange(len(found)) + 1 - nearest
        ]
        limits[lasts[:, 0]] = lasts[:, 1] + 1
        distances, windows = _nearest(signs, *stored[:3], limits.reshape(-1, 2), nearest)
        ours, kind, _ = at = np.nonzero(distances < _FAR)
        slots = np.searchsorted(stored.cuts, windows[at], "right") - 1
        places = STRIDE * (windows[at] - stored.cuts[slots])
        leads = _leads(signs, strong, beside, stored.signs, stored.cuts, ours, windows[at], slots)
        rows = 2 * ours + kind, distances[at], stored.doc_ids[slots], places, leads
        found = _best(np.concatenate([found, np.column_stack(rows)]), nearest)
    return found


def _best(rows: Ints, count: int) -> Ints:
    """For each value of the first column, the first rows in order of the next three."""
    rows = rows[np.lexsort(rows.T[3::-1])]
    return rows[np.arange(len(rows)) - np.searchsorted(rows[:, 0], rows[:, 0]) < count]


def _read(model: "Model", text: GivenDocument) -> "Worded":
    words = text.lexicon.words
    return model.read(words, [text.language] * len(words), text.ids, np.array([0]))


def _of_text(model: "Model", text: GivenDocument) -> _Stored:
    words = np.array([len(text)])
    signs = model.windows(_read(model, text), *window_spans(np.array([0]), words, text.ruler))
    return _Stored(signs.ravel(), window_cuts(words), np.array([0]), np.array([-1]))


def _of_segment(reader: SegmentReader, language: str) -> _Stored:
    segment, classes = reader.segment, np.full(len(reader.searched), -1)
    classes[segment.array(DOCUMENTS, "slot")] = segment.array(DOCUMENTS, "language") != language
    classes[~reader.searched] = -1
    cuts = window_cuts(np.diff(segment.starts) - 1)
    return _Stored(segment.mapped(WINDOWS, "signs"), cuts, classes, segment.doc_ids)


@kernel
def _nearest(
    ours: Hashes, theirs: Hashes, cuts: Ints, classes: Ints, under: Ints, k: int
) -> tuple[Ints, Ints]:
    """By window of ours, class and rank: the distance and their window. Ties go to the first."""
    width, size = ours.shape[1], (len(ours) + _BLOCK - 1) // _BLOCK * _BLOCK
    distances, windows = np.full((size, 2, k), _FAR), np.zeros((size, 2, k), np.int64)
    block, now = np.zeros((width, _BLOCK), np.uint64), np.zeros(_BLOCK, np.uint64)
    for first in range(0, len(ours), _BLOCK):
        count = min(_BLOCK, len(ours) - first)
        worst = np.zeros((2, _BLOCK), np.uint64)
        block[:, :count], worst[:, :count] = (
            ours[first : first + count].T,
            under[first : first + count].T,
        )
        for slot in range(len(classes)):
            kind = classes[slot]
            limits = worst[kind]
            for window in range(cuts[slot], cuts[slot + 1] if kind >= 0 else 0):
                now[:] = 0
                for part in range(width):
                    signs, row = theirs[window * width + part], block[part]
                    for at in range(_BLOCK):
                        now[at] += bit_count(row[at] ^ signs)
                nearer = 0
                for at in range(_BLOCK):
                    nearer += now[at] < limits[at]
                for at in range(_BLOCK if nearer else 0):
                    if now[at] < limits[at]:
                        best, whose, rank = (
                            distances[first + at, kind],
                            windows[first + at, kind],
                            k - 1,
                        )
                        while rank and best[rank - 1] > np.int64(now[at]):
                            best[rank], whose[rank] = best[rank - 1], whose[rank - 1]
                            rank -= 1
                        best[rank], whose[rank] = now[at], window
                        limits[at] = min(best[k - 1], under[first + at, kind])
    return distances[: len(ours)], windows[: len(ours)]


@kernel
def _leads(
    ours: Hashes,
    strong: Hashes,
    beside: Ints,
    theirs: Hashes,
    cuts: Ints,
    asked: Ints,
    windows: Ints,
    slots: Ints,
) -> Ints:
    """A closer look: strong coordinates count thrice, and a passage goes on in its neighbours."""
    leads, apart = np.empty(len(asked), np.int64), WINDOW // STRIDE
    for row in range(len(asked)):
        mine, window, further = asked[row], windows[row], 0
        for side in range(2):
            other, middle = beside[mine, side], window + (2 * side - 1) * apart
            first, stop = max(middle - 1, cuts[slots[row]]), min(middle + 2, cuts[slots[row] + 1])
            for near in range(first, stop if other >= 0 else 0):
                further = max(further, _lead(ours[other], strong[other], theirs, near))
        leads[row] = _lead(ours[mine], strong[mine], theirs, window) + further // 2
    return leads


@kernel
def _lead(signs: Hashes, strong: Hashes, theirs: Hashes, window: int) -> int:
    lead = np.int64(0)
    for part in range(len(signs)):
        differing = signs[part] ^ theirs[window * len(signs) + part]
        lead += 32 - np.int64(bit_count(differing)) + np.int64(bit_count(strong[part]))
        lead -= 2 * np.int64(bit_count(differing & strong[part]))
    return int(lead)
