"""Each unit of a query with its score, and each source with the score that it alone would give."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...core.kernel import Flags, Floats, Ints
from ..engine.document_map import DocumentMap
from ..engine.documents import GivenDocument
from ..engine.udf import Columns
from .cutting import unit_starts
from .matching import QUANTUM, Similarities, count_units, similarities
from .query import Measure, QueryUnits


class Scoring:
    def __init__(self, text: str, document_map: DocumentMap, measure: Measure) -> None:
        self._query = query = GivenDocument(text, "", None, ())
        self._roster, self._measure = document_map, measure
        bounds = np.append(unit_starts(query, query.language, measure.unit), len(query))
        self._firsts, self._ends = bounds[:-1], bounds[1:]
        self._lists = measure.lists(query.language)
        content, _ = self._lists.read(query)
        self._stems = np.diff(np.searchsorted(content, bounds))

    def units(self, mean: bool) -> Columns:
        size = len(self._firsts)
        best, total = np.zeros(size), np.zeros(size, np.int64)
        number, first, end = np.full((3, size), -1)
        for _, which, found in self._search():
            theirs, by = found.best[which], found.number[which]
            wins = (theirs > best) | ((theirs == best) & (by < number))
            best[wins], number[wins] = theirs[wins], by[wins]
            first[wins], end[wins] = found.first[which[wins]], found.end[which[wins]]
            total += found.total[which]
        source_text, source_start, source_end = self._roster.quote(number, first, end)
        starts, ends = self._query.starts[self._firsts], self._query.ends[self._ends - 1]
        return {
            "unit_no": np.arange(size),
            "unit_text": [self._query.text[a:b] for a, b in zip(starts, ends, strict=True)],
            "score": self._mean(total) if mean else best,
            **self._roster.identify(number),
            "start_char": starts,
            "end_char": ends,
            "stems": self._stems,
            "cited": self._cited,
            "counted": self._counted,
            "source_text": source_text,
            "source_start": source_start,
            "source_end": source_end,
        }

    def sources(self) -> Columns:
        sums = np.zeros(len(self._roster))
        for numbers, _, found in self._search():
            sums[numbers[numbers >= 0]] += found.by_slot[numbers >= 0]
        scored = np.flatnonzero(sums)
        return {**self._roster.identify(scored), "score": sums[scored] / self._counted.sum()}

    def _search(self) -> Iterator[tuple[Ints, Ints, Similarities]]:
        """The query is read in the language of each document that it meets."""
        readers = list(zip(self._roster.readers, self._roster.numbers, strict=True))
        languages = {
            language for reader, _ in readers for language in reader.segment.entry.languages
        }
        for language in sorted(languages):
            units = QueryUnits(self._query, self._firsts, language, self._measure)
            counted = np.bincount(units.which[self._counted], minlength=len(units))
            for reader, numbers in readers if len(units.stems) else ():
                if language in reader.segment.entry.languages:
                    yield (
                        numbers,
                        units.which,
                        similarities(units, reader.segment, numbers, counted),
                    )

    def _mean(self, total: Ints) -> Floats:
        readers, unit = self._roster.readers, self._measure.unit
        stored = sum(
            count_units(reader.segment, unit, reader.searched, self._lists) for reader in readers
        )
        return total * QUANTUM / max(1, stored)

    @cached_property
    def _cited(self) -> Flags:
        units = zip(self._firsts.tolist(), self._ends.tolist(), strict=True)
        return np.array([self._query.credit.cited(*unit) for unit in units], np.bool_)

    @cached_property
    def _counted(self) -> Flags:
        """The units that make up the document's score."""
        counted = (self._stems > 0) & ~self._cited
        starts, ends = self._query.starts[self._firsts], self._query.ends[self._ends - 1]
        for start, end in self._query.reference_lists:
            counted &= (starts < start) | (ends > end)
        return counted
