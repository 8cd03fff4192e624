"""Each unit of a query with its score, and each source with the score that it alone would give."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ....core.intervals import union
from ....core.kernel import Flags, Floats, Ints
from ...engine.document_map import DocumentMap
from ...engine.documents import GivenDocument, GivenText
from ...engine.searcher import Searcher
from ...engine.udf import Columns
from .cutting import unit_starts
from .matching import QUANTUM, Similarities, count_units, similarities
from .query import Measure, QueryUnits


class Scoring:
    def __init__(self, text: str, searcher: Searcher, measure: Measure) -> None:
        measure.check()
        self._query = query = GivenDocument(GivenText(text))
        self._documents, self._measure = DocumentMap(searcher), measure
        bounds = np.append(unit_starts(query, query.language, measure.unit), len(query))
        self._firsts, self._ends = bounds[:-1], bounds[1:]
        self._lists = measure.lists(query.language)
        content, _ = self._lists.read(query)
        self._stems = np.diff(np.searchsorted(content, bounds))

    def units(self, mean: bool) -> Columns:
        size = len(self._firsts)
        best, total = np.zeros(size), np.zeros(size, np.int64)
        ordinal, first, end = np.full((3, size), -1)
        for _, which, found in self._search():
            theirs, by = found.best[which], found.ordinal[which]
            wins = (theirs > best) | ((theirs == best) & (by < ordinal))
            best[wins], ordinal[wins] = theirs[wins], by[wins]
            first[wins], end[wins] = found.first[which[wins]], found.end[which[wins]]
            total += found.total[which]
        source_text, source_start, source_end = self._documents.quote(ordinal, first, end)
        starts, ends = self._query.starts[self._firsts], self._query.ends[self._ends - 1]
        return {
            "unit_no": np.arange(size),
            "unit_text": [self._query.text[a:b] for a, b in zip(starts, ends, strict=True)],
            "score": self._mean(total) if mean else best,
            **self._documents.identify(ordinal),
            "start_char": starts,
            "end_char": ends,
            "stems": self._stems,
            "cited": self._cited,
            "counted": self._counted,
            "source_text": source_text,
            "source_start": source_start,
            "source_end": source_end,
        }

    def sources(self) -> tuple[Ints, Floats]:
        """The numbers of the documents that score, and their scores."""
        sums = np.zeros(len(self._documents))
        for ordinals, _, found in self._search():
            sums[ordinals[ordinals >= 0]] += found.by_slot[ordinals >= 0]
        scored = np.flatnonzero(sums)
        return self._documents.numbers[scored], sums[scored] / self._counted.sum()

    def _search(self) -> Iterator[tuple[Ints, Ints, Similarities]]:
        """The query is read in the language of each document that it meets."""
        readers = list(zip(self._documents.readers, self._documents.ordinals, strict=True))
        languages = {
            language for reader, _ in readers for language in reader.segment.entry.languages
        }
        for language in sorted(languages):
            units = QueryUnits(self._query, self._firsts, language, self._measure)
            counted = np.bincount(units.which[self._counted], minlength=len(units))
            own = [
                (ordinals,)
                if len(units.stems) and language in reader.segment.entry.languages
                else None
                for reader, ordinals in readers
            ]
            found = self._documents.searcher.each(similarities, units, counted, own=own)
            for (ordinals,), some in zip(filter(None, own), found, strict=True):
                yield ordinals, units.which, some

    def _mean(self, total: Ints) -> Floats:
        stored = sum(self._documents.searcher.each(count_units, self._measure.unit, self._lists))
        return total * QUANTUM / max(1, stored)

    @cached_property
    def _cited(self) -> Flags:
        units = zip(self._firsts.tolist(), self._ends.tolist(), strict=True)
        return np.array([self._query.credit.cited(*unit) for unit in units], np.bool_)

    @cached_property
    def _counted(self) -> Flags:
        """The units that make up the document's score."""
        counted = (self._stems > 0) & ~self._cited
        for first, stop in union(self._query.references.tolist()):
            counted &= (self._firsts < first) | (self._ends > stop)
        return counted
