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
from ..engine.documents import GivenText, same_author
from ..engine.searcher import Ids, Searcher
from ..engine.udf import rows, sql_function
from ..passages.choice import Match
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
from ..passages.search import FEWEST_WORDS, Options, Search
from .common import CommonText
from .results import Template

_LINK = rows(query=str, source=str, found=Finding, same_author=bool, component=str)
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
    common = CommonText(searcher, options.min_words)
    has_meaning, by_path = uses_meaning(searcher, options.meaning, False), defaultdict(list)
    for document in searcher:
        by_path[document.field("path") or document.name].append(document.doc_id)

    def search_of(query_id: int) -> Search:
        stored = searcher.document(query_id)
        query = GivenText(stored.text, stored.name, stored.author, tuple(stored.pages))
        return Search(
            query, None, replace(options, common=tuple(ranges(common.words_in(stored.terms))))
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
        by_source = groupby(matches, lambda match: match.doc_id)
        return [_link(searcher, search, list(some)) for _, some in by_source]

    def compare_all(tasks: Iterable[Task], among: Ids | None = None) -> list[Record]:
        done = map_in_order(partial(compare, among=among), tasks, scheduler or jobs, backlog=32)
        return [link for some in done for link in some]

    ids = (document.doc_id for document in searcher)
    tasks = _within_limit(map_in_order(retrieve, ids, scheduler or jobs, backlog=32))
    found = compare_all((task for task in tasks if task[1] or has_meaning), ALL_DOCUMENTS)
    found += compare_all(_other_sides(found))
    groups = components((link["query"], link["source"]) for link in found)
    firsts = {name: first for group in groups for first in [min(group)] for name in group}
    return [link | {"component": firsts[link["query"]]} for link in found]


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
    common = CommonText(searcher, min_words)
    holders: Counter[bytes] = Counter()
    fills: dict[bytes, list[str]] = defaultdict(list)
    shown: dict[bytes, tuple[str, int, int]] = {}
    for document in searcher if common else ():
        spans = ranges(common.words_in(document.terms))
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
        "same_author": same_author(search.query.author, source.author),
    }
