"""Each document is a query against the index, so the work grows with what is shared, not with
the number of pairs. sql/pairs.sql joins the two directions of a pair.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby

from ...core.errors import UsageError, within
from ...core.executors import map_in_order
from ...core.graph import components
from ...core.intervals import ranges
from ...core.records import Record
from ...warehouse.schema import ALL_DOCUMENTS, doc_id
from ..engine.documents import GivenText, is_by
from ..engine.searcher import Ids, Searcher
from ..engine.udf import rows, sql_function
from ..passages.choice import Match
from ..passages.common import with_common
from ..passages.functions import (
    CandidateSource,
    align,
    align_sentences,
    align_words,
    best_matches,
    candidates,
    describe_finding,
    similar_windows,
    uses_meaning,
)
from ..passages.results import Finding
from ..passages.search import FEWEST_WORDS, Options, Search, analysed
from .results import ONE_SIDED, Template
from .templates import Templates

_LINK = rows(query=str, source=str, found=Finding, same_author=bool, component=str | None)
_FILLING = 0.8  # the share of a document from which a template is no mere heading
_MOST_LINKS = 500_000  # pairs of a document and a candidate, each way counted

Task = tuple[int, list[CandidateSource]]  # a document, and what to align it with


@sql_function("_links", returns=_LINK)
def links(
    searcher: Searcher,
    options: Options,
    among: Ids = (),
    excluding: Ids = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Record]:
    """A row for each side of each pair."""
    searcher = searcher.narrowed(among, excluding)
    shared = Templates(searcher, options.min_words)
    has_meaning, by_path = uses_meaning(searcher, options.meaning, False), defaultdict(list)
    for document in searcher:
        by_path[document.field("path") or document.name].append(document.doc_id)

    def search_of(query_id: int) -> Search:
        stored = searcher.document(query_id)
        query = GivenText(stored.text, stored.name, stored.author, tuple(stored.pages))
        return Search(
            query, None, replace(options, given=tuple(ranges(shared.words_in(stored.terms))))
        )

    def itself(query_id: int) -> list[int]:
        stored = searcher.document(query_id)
        return by_path[stored.field("path") or stored.name]

    def retrieve(query_id: int) -> Task:
        return query_id, candidates(searcher, search_of(query_id), ALL_DOCUMENTS, itself(query_id))

    def compare(task: Task, among: Ids | None = None) -> list[Record]:
        search, (query_id, given) = search_of(task[0]), task
        # One at a time, so that each is aligned as `compare` would.
        matches = [match for candidate in given for match in align(searcher, search, [candidate])]
        if has_meaning:
            scope = among or [one.doc_id for one in given], itself(query_id)
            regions = align_words(
                searcher, search, similar_windows(searcher, search, matches, *scope)
            )
            matches = align_sentences(searcher, search, regions, matches, *scope)
        matches = with_common(searcher, analysed(search.query), matches)
        by_source = groupby(matches, lambda match: match.doc_id)
        return [_link(searcher, search, list(some)) for _, some in by_source]

    def compare_all(tasks: Iterable[Task], among: Ids | None = None) -> list[Record]:
        done = map_in_order(partial(compare, among=among), tasks, scheduler or jobs, backlog=32)
        return [link for some in done for link in some]

    ids = (document.doc_id for document in searcher)
    tasks = _within_limit(map_in_order(retrieve, ids, scheduler or jobs, backlog=32))
    found = compare_all((task for task in tasks if task[1] or has_meaning), ALL_DOCUMENTS)
    found += compare_all(_other_sides(found))
    sides = {(link["query"], link["source"]): link for link in found}
    found += (
        _mirrored(searcher, search_of(doc_id(source)), link)
        for (query, source), link in sides.items()
        if (source, query) not in sides
    )
    # Either side can show that two texts share more than a reading.
    joined = {both for key, link in sides.items() if link["joins"] for both in (key, key[::-1])}
    firsts = {name: first for some in components(joined) for first in [min(some)] for name in some}
    for link in found:
        is_joined = (link["query"], link["source"]) in joined
        link["component"] = firsts[link["query"]] if is_joined else None
    return found


def _within_limit(tasks: Iterable[Task]) -> list[Task]:
    kept, size = [], 0
    for task in tasks:
        size += len(task[1])
        if size > _MOST_LINKS:
            raise UsageError(
                f"Over {_MOST_LINKS:,} pairs would have to be aligned, which is the limit. "
                "Give the text that many documents share as a template, or choose fewer documents."
            )
        kept.append(task)
    return kept


def _other_sides(found: list[Record]) -> Iterable[Task]:
    """Of the pairs that were found from one side only."""
    known = {(link["query"], link["source"]) for link in found}
    tasks = defaultdict(list)
    for query, source in sorted(known):
        if (source, query) not in known:
            tasks[doc_id(source)].append(CandidateSource(doc_id(query), query, None, None))
    return tasks.items()


@sql_function("_templates")
def templates(
    searcher: Searcher, min_words: int, among: Ids = (), excluding: Ids = ()
) -> list[Template]:
    searcher = searcher.narrowed(among, excluding)
    within("min_words", min_words, FEWEST_WORDS)
    shared = Templates(searcher, min_words)
    holders: Counter[bytes] = Counter()
    fills: dict[bytes, list[str]] = defaultdict(list)
    shown: dict[bytes, tuple[str, int, int]] = {}
    for document in searcher if shared else ():
        spans = ranges(shared.words_in(document.terms))
        for key, (start, end) in {document.terms[a:b].tobytes(): (a, b) for a, b in spans}.items():
            holders[key] += 1
            fills[key] += [document.name] * (end - start >= _FILLING * len(document))
            # Spellings may differ, so the one shown must not depend on the order of the walk.
            place = document.name, start, end
            shown[key] = min(shown.get(key, place), place)
    found = []
    for key, (name, start, end) in shown.items():
        holder = searcher.document(doc_id(name))
        text = holder.text[slice(*holder.span(start, end))]
        found.append(Template(text, end - start, holders[key], sorted(fills[key])))
    return found


def _link(searcher: Searcher, search: Search, matches: list[Match]) -> Record:
    source = searcher.document(matches[0].doc_id)
    best = best_matches(search, matches)
    finding = describe_finding(searcher, search, best, matches, ALL_DOCUMENTS)
    return {
        "query": search.query.name,
        "source": source.name,
        "found": finding
        | {"searched": finding["searched"] | {"documents": 1, "words": len(source)}},
        "same_author": is_by(source, search.query.author, search.query.name or ""),
        "joins": not all(one.is_common or one.is_own for one in matches),
        "matches": matches,
    }


def _mirrored(searcher: Searcher, search: Search, link: Record) -> Record:
    """For the side from which nothing is found: where the other's passages lie, uncounted."""
    matches = [
        replace(
            one,
            doc_id=doc_id(link["query"]),
            source=link["query"],
            first_word=one.source_first_word,
            words=one.source_words,
            source_first_word=one.first_word,
            source_words=one.words,
        )
        for one in link["matches"]
    ]
    mirror = _link(searcher, search, matches)
    found = mirror["found"]
    found["passages"] = [replace(one, counted_words=0) for one in found["passages"]]
    found["sources"] = [replace(one, share=0, holds=0) for one in found["sources"]]
    found["warnings"].append(ONE_SIDED)
    return mirror
