"""Run the search macros for queries, over the documents that a user's options select."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from numbers import Integral
from typing import Any

from ..core.errors import InputError, SqlError, UsageError
from ..indexer.document import Document
from ..indexer.files import matches
from ..queries.engine.session import Session
from ..warehouse.schema import doc_id
from .options import Detection, Ranking, checked, named_arguments
from .results import Candidate, Finding, Pair, Pairing, Searched, Template


class Search:
    """The selection is worked out once, and then serves many queries from any thread."""

    def __init__(
        self,
        session: Session,
        description: str,
        peers: Collection[int] = (),
        *,
        where: str | None = None,
        exclude: Sequence[str] = (),
        exclude_own: bool = False,
    ) -> None:
        self._session, self._peers, self._exclude_own = session, peers, exclude_own
        self._among: list[int] | None = None
        self._excluded: list[int] = []
        if where:
            # On lines of its own, a comment in the condition cannot swallow the bracket.
            try:
                chosen = session.records(f"SELECT doc_id FROM documents WHERE (\n{where}\n)", {})
            except SqlError as error:
                cause = str(error).partition("\n")[0]
                raise UsageError(f"`where` is no condition on `documents`: {cause}") from error
            self._among = [*(row["doc_id"] for row in chosen), *peers]
            description += f", where {where}"
        if globs := [exclude] if isinstance(exclude, str) else list(exclude):
            columns = (
                session.searcher.column(name).to_pylist() for name in ("doc_id", "name", "path")
            )
            self._excluded = [
                excluded
                for excluded, name, path in zip(*columns, strict=True)
                if matches(name, globs) or (path and matches(path, map(_anchored, globs)))
            ]
            description += f", excluding {', '.join(globs)}"
        self._description = description + ", excluding the author's own" * exclude_own

    def sources(self, query: Document, k: int, ranking: Ranking) -> list[Candidate]:
        if not isinstance(k, Integral) or k < 1:
            raise UsageError(f"k must be a whole number of at least 1, not {k}.")
        query, scope = self._scoped(query)
        arguments = {**scope, "k": k, **checked(ranking, Ranking)}
        rows = self._session.search("sources", query.text, arguments)
        return [Candidate(query.name, **row) for row in rows]

    def check(self, query: Document, options: Detection) -> Finding:
        query, scope = self._scoped(query)
        arguments = {**scope, "author": query.author, "pages": query.pages, **checked(options)}
        (row,) = self._session.search("finding", query.text, arguments)
        return Finding.from_row(query, self._description, options, row)

    def pairs(self, options: Detection, jobs: int | None, scheduler: str | None) -> Pairing:
        scope = {"among": self._among, "excluding": self._excluded}
        selected = "among := $among, excluding := $excluding"
        settings = checked(options)
        rows = self._session.records(
            f"FROM _pairs({selected}, jobs := $jobs, scheduler := $scheduler"
            f"{named_arguments(settings)})",
            {**scope, "jobs": jobs, "scheduler": scheduler, **settings},
        )
        common = self._session.records(
            f"FROM templates($min_words, {selected})", {**scope, "min_words": options["min_words"]}
        )
        readers = self._session.searcher.scope(self._among, self._excluded)
        documents = sum(reader.documents for reader in readers)
        searched = Searched(self._description, documents, sum(reader.words for reader in readers))

        @cache
        def query(name: str) -> Document:
            stored = self._session.searcher.document(doc_id(name))
            return Document(name, stored.text, pages=stored.pages, author=stored.author)

        for row in rows:
            row["findings"] = [
                Finding.from_row(query(one["query"]), one["source"], options, one)
                for one in row["findings"]
            ]
        return Pairing([Pair(**row) for row in rows], [Template(**row) for row in common], searched)

    def with_author(self, query: Document) -> Document:
        """A file that is in the warehouse has the author that it was given there."""
        return self._authored(query, self._itself(query))

    def _authored(self, query: Document, itself: list[int]) -> Document:
        stored = map(self._session.searcher.document, itself)
        authors = sorted(document.author for document in stored if document.author)
        return replace(query, author=authors[0]) if authors and not query.author else query

    def _scoped(self, query: Document) -> tuple[Document, dict[str, Any]]:
        """The query with its author, and the parameters that say what it searches."""
        itself = self._itself(query)
        query, excluding = self._authored(query, itself), [*self._excluded, *itself]
        if self._exclude_own:
            if not query.author:
                raise InputError(query.name, "has no author, so no work can be left out as its own")
            excluding += self._session.searcher.ids_by(query.author)
        return query, {"among": self._among, "excluding": excluding or None}

    def _itself(self, query: Document) -> list[int]:
        searcher = self._session.searcher
        named = [doc_id(query.name)] if doc_id(query.name) in self._peers else []
        return [*named, *(searcher.ids_where("path", [query.path]) if query.path else ())]


def _anchored(glob: str) -> str:
    """A glob with a folder in it may be meant from the current one, as a shell would take it."""
    return os.path.realpath(glob) if "/" in glob.replace(os.sep, "/") else glob
