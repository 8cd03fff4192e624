"""Cut texts into units: sentences, paragraphs or chapters."""

import re
from importlib.metadata import version
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from ....core.kernel import Flags, Ints
from ....indexer.analysis import Analysed
from ....indexer.analysis.text import sentence_starts
from ....warehouse.segment import Segment
from ....warehouse.storage.cache import Cache
from ...citations.layout import paragraphs
from ...engine.documents import StoredDocument

_WORTH_KEEPING = 1_000_000  # words, from which their units go to the cache
_RULES = 2  # raise it with any change to where units start
UNITS = ("sentence", "paragraph", "chapter")

_DIVISIONS = (
    "chapter reader book glava poglavlje deo knjiga глава поглавље део књига часть книга capitolo "
    "parte libro chapitre partie livre kapitel teil buch capítulo rozdział κεφάλαιο caput liber"
).split()
_NUMBER = r"(?:\d{1,3}|[IVXLC]{1,8})"
_HEADING = re.compile(
    rf"""(?:\A|(?<=[\n\r]))[ \t]*(?:
        \#{{1,2}}[ \t]+\S[^\r\n]*
      | (?=[^\sa-zа-џα-ω])(?i:{"|".join(_DIVISIONS)})[ \t]+
        (?:{_NUMBER}\b(?![ \t]*[a-zа-џα-ω,])[^\r\n]{{0,80}} | [\w-]+(?:[.:][^\r\n]{{0,80}})?)
      | [IVXLC]{{1,8}}\.? | \d{{1,3}}\.
      | 第[\d一二三四五六七八九十百]+[章回][^\r\n]{{0,40}}
    )[ \t]*(?=[\r\n])""",
    re.VERBOSE,
)


def unit_starts(text: Analysed, language: str, unit: str) -> Ints:
    """The positions of the words that open a unit."""
    if unit == "sentence":
        return sentence_starts(text, language)
    if unit == "paragraph":
        offsets = [paragraph.start for paragraph in paragraphs(text.text)]
    else:
        offsets = [heading.start() for heading in _HEADING.finditer(text.text)]
    words = np.unique(np.searchsorted(text.starts, [0, *offsets]))
    return words[words < len(text)]


class StoredUnits:
    """The units of one segment. They are not stored: a document is cut when first needed."""

    def __init__(self, segment: Segment) -> None:
        self._lock = Lock()
        self._is_cut = np.zeros(len(segment.doc_ids), np.bool_)
        # Each document's separator is a unit too, so that a unit ends where the next one starts.
        self._starts: Ints = np.append(segment.starts[1:] - 1, segment.entry.tokens)

    def _with(self, segment: Segment, unit: str, slots: Flags) -> Ints:
        live = np.flatnonzero(slots & (segment.rows >= 0)).tolist()
        documents = (StoredDocument(segment, slot) for slot in live)
        found = (one.first + unit_starts(one, one.language, unit) for one in documents)
        return np.sort(np.concatenate([self._starts, *found]))

    @classmethod
    def starts(cls, segment: Segment, unit: str, wanted: Flags) -> Ints:
        """The positions at which units start, in order, for at least the wanted slots."""
        self = _KNOWN.setdefault(segment, {}).setdefault(unit, cls(segment))
        with self._lock:
            is_much = np.diff(segment.starts)[wanted & ~self._is_cut].sum() > _WORTH_KEEPING
            if is_much and 2 * wanted.sum() > len(wanted):
                how = segment.entry.id, segment.entry.documents
                key = repr((*how, unit, version("sentencex"), _RULES))
                self._starts = Cache().derived(
                    key, lambda: self._with(segment, unit, ~self._is_cut)
                )
                self._is_cut[:] = True
            if (wanted & ~self._is_cut).any():
                self._starts = self._with(segment, unit, wanted & ~self._is_cut)
                self._is_cut |= wanted
            return self._starts


_KNOWN: WeakKeyDictionary[Segment, dict[str, StoredUnits]] = WeakKeyDictionary()
