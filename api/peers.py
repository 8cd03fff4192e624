"""Queries as each other's sources, and the stored documents that a query itself is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from ..core.byline import Byline
from ..core.errors import ResultWarning
from ..indexer.document import Document
from ..queries.engine.searcher import Searcher
from ..queries.reuse.passages.results import Finding
from ..warehouse.schema import digest, doc_id

_TAKEN_FOR_ITSELF = ResultWarning(
    "same-file",
    "A stored document has this very name and text, and was left out as the same file. If it is "
    "not, give this one another name and check again.",
)


def itself(searcher: Searcher, query: Document, is_trusted: bool = True) -> list[int]:
    """The stored documents that are the query's own file, also from another download."""
    searcher = searcher.unveiled
    found = searcher.ids_at(query.path) if query.path else []
    if query.hand_in and query.hand_in.is_known_again and is_trusted:
        for one in map(searcher.document, searcher.ids_where("digest", [digest(query.text)])):
            hand_in = one.byline.hand_in
            if hand_in and hand_in.member == query.hand_in.member:
                found.append(one.doc_id)
    return found


def as_stored(searcher: Searcher, query: Document, stored: list[int]) -> Document:
    """A file that is in the warehouse has the author that it was given there, and its export."""
    documents = sorted(map(searcher.document, stored), key=lambda one: one.name)
    bylines = [query.byline, *(one.byline for one in documents)]
    label = next((one.label for one in bylines if one.label), None)
    hand_in = next((one.hand_in for one in bylines[1:] if one.hand_in), query.hand_in)
    author = Byline.of(label, hand_in).author
    if (author, hand_in) == (query.author, query.hand_in):
        return query
    return replace(query, author=author, hand_in=hand_in)


class Peers(NamedTuple):
    documents: list[Document]  # each under a name that no other source has
    given_names: dict[str, str]  # by those names
    stored: list[int]  # the stored documents that they stand in for
    unsure: set[str]  # those that stand in for one by nothing but its name and text

    @classmethod
    def of(cls, searcher: Searcher, queries: Sequence[Document], is_trusted: bool) -> "Peers":
        own = [itself(searcher, one, is_trusted) for one in queries]
        documents = _in_one_export(queries, list(map(partial(as_stored, searcher), queries, own)))
        stored = {one for some in own for one in some}
        uses = Counter(one.name for one in queries)
        taken = {searcher.document(one).name for one in searcher.ids_where("name", list(uses))}
        unsure, named = set(), []
        for query in documents:
            if query.name in taken and doc_id(query.name) not in stored:
                namesake = searcher.document(doc_id(query.name))
                is_same = namesake.field("digest") == digest(query.text)
                is_unsure = is_same and not (query.author and namesake.author)
                may_tell = is_trusted and not namesake.is_veiled
                if may_tell and (is_unsure or query.byline.own_reason(namesake.byline)):
                    stored.add(namesake.doc_id)
                    unsure |= {query.name} if is_unsure else set()
            is_free = query.name not in taken or doc_id(query.name) in stored
            if uses[query.name] > 1 or not is_free:
                names = (f"{query.name} ({n})" for n in count(1))
                name = next(
                    n for n in names if n not in uses and not searcher.ids_where("name", [n])
                )
                uses[name], query = 1, replace(query, name=name)
            named.append(query)
        given = {one.name: query.name for one, query in zip(named, queries, strict=True)}
        return cls(named, given, sorted(stored), unsure)

    def told(self, finding: Finding) -> Finding:
        """With the query's name as it was given, and with the peer that each source is."""
        query = self.given_names[finding.query]
        sources: dict[str, Any] = {
            name: [
                replace(one, peer=self.given_names.get(one.source))
                for one in getattr(finding, name)
            ]
            for name in ("sources", "excluded_versions", "stock_sources", "quoted_sources")
        }
        doubts = [_TAKEN_FOR_ITSELF] if query in self.unsure else []
        return replace(finding, query=query, warnings=finding.warnings + doubts, **sources)


def _in_one_export(given: Sequence[Document], known: list[Document]) -> list[Document]:
    """If some files of a download are stored, the others belong to that export too."""
    exports = {
        old.hand_in.export: new.hand_in.export
        for old, new in zip(given, known, strict=True)
        if old.hand_in and new.hand_in and old.hand_in.export != new.hand_in.export
    }
    return [
        replace(one, hand_in=one.hand_in._replace(export=exports[one.hand_in.export]))
        if one.hand_in and one.hand_in.export in exports
        else one
        for one in known
    ]
