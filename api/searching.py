"""Run the search macros for queries, over the documents that a user's options select."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, TypeVar

from ..core.cells import as_json
from ..core.errors import InputError, UsageError
from ..core.outline import sections_of
from ..core.records import Record, from_row
from ..indexer.document import Document
from ..indexer.files import matches
from ..queries.corpus.pairs.results import one_template
from ..queries.engine.documents import GivenText, Source
from ..queries.engine.filters import Filter, conditions_of, filtered
from ..queries.engine.macros import call
from ..queries.engine.searcher import Searcher
from ..queries.engine.udf import directly
from ..queries.reuse.evidence.holders import is_from_a_reading
from ..queries.reuse.passages.results import Finding
from ..queries.reuse.places.parallels import find_parallels
from ..queries.reuse.places.results import Candidate, Parallel
from ..queries.reuse.places.sources import find_sources
from ..queries.reuse.quotations.results import Quotation
from ..queries.reuse.units.query import Measure
from ..warehouse.schema import doc_id
from .doubts import with_same_file
from .options import Detection, Ranking, checked
from .peers import as_stored, itself

Row = TypeVar("Row")

_log = logging.getLogger("echoline")


@dataclass(frozen=True)
class _Place:
    query_start: int
    query_end: int


@dataclass(frozen=True)
class _Asked:
    query: GivenText
    excluding: list[int]


class Scope:
    """The selection is worked out once, and then serves many queries."""

    def __init__(
        self,
        searcher: Searcher,
        description: str,
        select: Callable[[Searcher, str], Searcher],
        where: str | None = None,
        exclude: Sequence[str] = (),
        exclude_own: bool = False,
        trust_author: bool = True,
        filter: Filter | None = None,
    ) -> None:
        selected, excluded = searcher, []
        if where:
            selected = select(searcher, where)
            description += f", where {where}"
        if globs := [exclude] if isinstance(exclude, str) else list(exclude):
            columns = (searcher.column(name).to_pylist() for name in ("doc_id", "name", "path"))
            excluded = [
                one
                for one, name, path in zip(*columns, strict=True)
                if matches(name, globs) or (path and matches(path, map(_anchored, globs)))
            ]
            description += f", excluding {', '.join(globs)}"
        if exclude_own:
            description += ", excluding the author's own"
        self.description = description
        self._whole, self.selected = searcher, selected.narrowed(excluding=excluded)
        self._exclude_own, self._is_trusted = exclude_own, trust_author
        self._narrow(filter)

    def within(self, filter: Filter | None) -> "Scope":
        (scope := copy(self))._narrow(filter)
        return scope

    def _narrow(self, filter: Filter | None) -> None:
        if conditions := conditions_of(filter):
            self.selected = filtered(self.selected, conditions, self._is_trusted)
            self.description += f", filtered by {as_json(filter)}"

    def sources(self, queries: list[Document], k: int, ranking: Ranking) -> list[list[Candidate]]:
        given: dict[str, Any] = dict(checked(ranking, Ranking))
        how = given.pop("method", "phrases"), given.pop("excerpts", True)
        ranked = (self._ranked(find_sources, query, k, Measure(**given), *how) for query in queries)
        return [list(map(self._candidate_with_fields, some)) for some in ranked]

    def parallels(self, queries: list[Document], k: int, unit: str) -> list[list[Parallel]]:
        return [self._ranked(find_parallels, query, k, unit) for query in queries]

    def _ranked(
        self, find: Callable[..., list[Row]], query: Document, k: int, *how: Any
    ) -> list[Row]:
        """The way through a macro would take as long as the search."""
        if not isinstance(k, Integral) or k < 1:
            raise UsageError(f"k must be a whole number of at least 1, not {k}.")
        searcher = self.selected.narrowed(excluding=self._excluded(query)[1])
        if not searcher.words:
            _log.warning("%s: nothing was searched in %s.", query.name, self.description)
        return directly(find, query.name, query.text, searcher, int(k), *how)

    def check(self, queries: list[Document], options: Detection, style: bool) -> list[Finding]:
        authored, asked = zip(*map(self._for, queries), strict=True)
        rows = call("_checks", self.selected, queries=asked, **checked(options))
        findings = []
        for query, row in zip(authored, rows, strict=True):
            row["sources"] = list(map(self._with_fields, row["sources"]))
            row |= _style_check(query, row["passages"]) if style else {}
            finding = from_row(Finding, finding_row(row, query, self.description, options))
            findings.append(with_same_file(finding, self._may_name))
        return findings

    def quotations(self, queries: list[Document]) -> list[list[Quotation]]:
        rows = call("_quotations_of", self.selected, queries=[self._for(q)[1] for q in queries])
        return [[from_row(Quotation, one) for one in row["found"]] for row in rows]

    def with_templates(self, options: Detection) -> Detection:
        """What most peers hold as a small part of their text was given to them."""
        fewest = {name: value for name, value in checked(options).items() if name == "min_words"}
        found = (row["text"] for row in call("templates", self._whole.among_peers, **fewest))
        texts = (one for one in found if not is_from_a_reading(one, self._stored_passages(one)))
        return options | {"template": one_template(options.get("template"), texts)}

    def _candidate_with_fields(self, one: Candidate) -> Candidate:
        return replace(one, fields=fields) if (fields := self._fields(one.source)) else one

    def _with_fields(self, row: Record) -> Record:
        return row | {"fields": self._fields(row["source"])}

    def _fields(self, source: str) -> Mapping[str, Any] | None:
        """A stranger is shown none. What stands for several sources is no document."""
        if self._is_trusted:
            with suppress(UsageError):
                return self._whole.unveiled.document(doc_id(source)).fields.as_dict() or None
        return None

    def _may_name(self, source: str) -> bool:
        return self._is_trusted and not self._whole.document(doc_id(source)).is_veiled

    def _stored_passages(self, text: str) -> Iterator[tuple[Source, int, str]]:
        stored = self._whole.sides[0]
        for row in call("passages", stored, text=text, meaning=False):
            yield stored.document(row["doc_id"]), row["words"], row["query_text"]

    def _for(self, query: Document) -> tuple[Document, _Asked]:
        """The query with its author, and as SQL takes it."""
        query, excluding = self._excluded(query)
        return query, _Asked(GivenText.of(query, is_trusted=self._is_trusted), excluding)

    def _excluded(self, query: Document) -> tuple[Document, list[int]]:
        """The query with its author, and the documents that are no source of it."""
        excluding = itself(self._whole, query, self._is_trusted)
        if doc_id(query.name) in self._whole.peers:  # which is as it was stored already
            excluding.append(doc_id(query.name))
        else:
            query = as_stored(self._whole, query, excluding)
        if self._exclude_own:
            if not query.author:
                raise InputError(query.name, "has no author, so no work can be left out as its own")
            excluding += self._whole.unveiled.ids_by(query.byline)
        return query, excluding


def _style_check(query: Document, passages: list[Record]) -> Record:
    places = [_Place(one["query_start"], one["query_end"]) for one in passages]
    (row,) = call("_style_check", text=query.text, passages=places, pages=query.pages)
    return row


def finding_row(row: Record, query: Document, what: str, settings: Mapping[str, object]) -> Record:
    """A row of the macro `finding`, with what only its caller knows."""
    searched = {**row["searched"], "what": what}
    return {
        **row,
        "query": query.name,
        "author": query.byline.author,
        "hand_in": query.hand_in and query.hand_in._asdict(),
        "metadata": query.metadata,
        **query.imprint._asdict(),
        "marked_sections": [one._asdict() for one in sections_of(query.sections)],
        "text": query.text,
        "settings": {name: value for name, value in settings.items() if value is not None},
        "searched": searched,
        # What the reader says of a kind is more exact than what the text alone shows.
        "warnings": [
            *map(vars, query.warnings),
            *(
                one
                for one in row["warnings"]
                if one["kind"] not in {w.kind for w in query.warnings}
            ),
        ],
    }


def _anchored(glob: str) -> str:
    """A glob with a folder in it may be meant from the current one, as a shell would take it."""
    return os.path.realpath(glob) if "/" in glob.replace(os.sep, "/") else glob
