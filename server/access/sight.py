"""What one person may know of the library. It can be sent to a worker."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from cachetools import LRUCache

from ... import api
from ...api import redaction
from ...api.redaction import ANOTHER, shared_words
from ...api.state.migrations import GENERAL
from ...core.kernel import Flags
from ...queries.engine.reader import SegmentReader
from ...queries.engine.searcher import Searcher
from ...warehouse.schema import DOCUMENTS, digest
from ...warehouse.segment import Segment

_VEILS = WeakKeyDictionary[Segment, LRUCache[str, Flags]]()
_LOCK = Lock()


@dataclass(frozen=True)
class Sight:
    """A submission is of the course that has its innermost folder, or else of the general one."""

    key: str  # another for each state of the courses
    courses: frozenset[str] | None = field(compare=False)  # None: all of them
    folders: Mapping[str, str] = field(compare=False, default_factory=dict)  # courses, by digest
    referrals: Mapping[str, str] = field(compare=False, default_factory=dict)  # whom to ask
    reads_sources: bool = field(compare=False, default=True)

    def has(self, course: str | None) -> bool:
        return self.courses is None or course in self.courses

    def course_of(self, name: str) -> str:
        return given_to(self.folders, name) or GENERAL

    def library(self, warehouse: api.Warehouse) -> api.Warehouse:
        """It answers as if other courses' submissions did not exist."""
        return warehouse if self.courses is None else warehouse.through(self.readable)

    def searched(self, warehouse: api.Warehouse) -> api.Warehouse:
        """It finds them too, but no filter or author tells whose they are. Redact its answers."""
        return warehouse if self.courses is None else warehouse.through(self.searchable)

    def searchable(self, searcher: Searcher) -> Searcher:
        return searcher if self.courses is None else searcher.kept(Searcher.veiled, self)

    def readable(self, searcher: Searcher) -> Searcher:
        return self.searchable(searcher).unveiled

    def __call__(self, segment: Segment) -> Flags:
        """By slot, whether it is another course's submission."""
        with _LOCK:
            made = _VEILS.setdefault(segment, LRUCache(64))
            if (flags := made.get(self.key)) is not None:
                return flags
        flags = SegmentReader(segment, np.ones(len(segment.doc_ids), np.bool_)).submissions
        if flags.any():
            slots = segment.array(DOCUMENTS, "slot")
            names = segment.column(DOCUMENTS, "name").filter(pa.array(flags[slots])).to_pylist()
            flags[slots[flags[slots]]] = np.array([not self.has(self.course_of(n)) for n in names])
        with _LOCK:
            made[self.key] = flags
        return flags

    def finding(self, finding: api.Finding) -> api.Finding:
        if not self.reads_sources:
            return redaction.in_excerpts(finding)
        labels, counts = {}, Counter[str]()
        for one in finding.named_sources:
            if one.submission and not one.peer and not self.has(at := self.course_of(one.source)):
                counts[label := self._referral(at)] += 1
                labels[one.source] = label if counts[label] == 1 else f"{label}, {counts[label]}"
        return redaction.relabelled(finding, labels) if labels else finding

    def candidates(
        self, warehouse: api.Warehouse, text: str, ranked: list[api.Candidate]
    ) -> list[api.Candidate]:
        labels = self._labels(warehouse, ranked)

        def shown(one: api.Candidate) -> api.Candidate:
            if self.reads_sources and one.source not in labels:
                return one
            excerpt = one.excerpt and shared_words(text, one.excerpt)
            if not (label := labels.get(one.source)):
                return replace(one, excerpt=excerpt)
            bare = api.Candidate(one.query, one.rank, label, one.score, 0, one.coverage, one.expect)
            return replace(bare, excerpt=excerpt) if self.reads_sources else bare

        return list(map(shown, ranked))

    def parallels(self, warehouse: api.Warehouse, found: list[api.Parallel]) -> list[api.Parallel]:
        labels = self._labels(warehouse, found)

        def shown(one: api.Parallel) -> api.Parallel:
            if self.reads_sources and one.source not in labels:
                return one
            text = shared_words(one.query_text, one.source_text)
            one = replace(one, before="", after="", source_text=text)
            if not (label := labels.get(one.source)):
                return one
            one = replace(one, source=label, doc_id=0, source_start=0, source_end=0)
            return one if self.reads_sources else replace(one, source_text="")

        return list(map(shown, found))

    def quotations(
        self, warehouse: api.Warehouse, found: list[api.Quotation]
    ) -> list[api.Quotation]:
        labels = self._labels(warehouse, [one for one in found if one.source])
        if self.reads_sources:
            return redaction.quotations_relabelled(found, labels)
        readings = {one.source for one in found if one.source and one.source not in labels}
        return redaction.quotations_in_excerpts(found, readings)

    def _labels(self, warehouse: api.Warehouse, found: list[Any]) -> dict[str, str]:
        """For the sources that may not be named. What was removed meanwhile may be one."""
        if self.courses is None:
            return {}
        with warehouse.searchers.acquire() as searcher:
            named, readable = set(), self.readable(searcher)
            for doc_id in {one.doc_id for one in found}:
                with suppress(api.UsageError):
                    named.add(readable.document(doc_id).doc_id)
        hidden = (one.source for one in found if one.doc_id not in named)
        return {name: self._referral(self.course_of(name)) for name in hidden}

    def _referral(self, course: str) -> str:
        return self.referrals.get(course, ANOTHER)


def given_to(folders: Mapping[str, str], name: str) -> str | None:
    while name and digest(name) not in folders:
        name = name[: max(0, name.rfind("/"), name.rfind("#"))]
    return folders.get(digest(name))


EVERYTHING = Sight("everything", None)
STRANGER = Sight("stranger", frozenset(), reads_sources=False)
