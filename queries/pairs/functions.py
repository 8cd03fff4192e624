"""Each document is a query against the index, so the work grows with what is shared, not with
the number of pairs. sql/pairs.sql joins the two directions of a pair.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from ...core.errors import within
from ...core.executors import map_in_order
from ...core.graph import components
from ...core.intervals import covered, ranges
from ...core.records import Record
from ...warehouse.schema import doc_id
from ..engine.documents import GivenText, same_author
from ..engine.searcher import Searcher
from ..engine.udf import Ids, rows, sql_function
from ..passages.choice import Match
from ..passages.functions import align, best_matches, candidates, describe_finding
from ..passages.results import Finding
from ..passages.search import FEWEST_WORDS, Options, Search, searched_text
from .common import CommonText
from .results import Template

_LINK = rows(
    query=str, source=str, found=Finding, source_share=float, same_author=bool, component=str
)
_FILLING = 0.8  # the share of a document from which a template is no mere heading


@sql_function("_links", returns=_LINK)
def links(
    searcher: Searcher,
    options: Options,
    among: Ids = None,
    excluding: Ids = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Record]:
    """A row for each document and each other one in which it has passages."""
    searcher = searcher.narrowed(among, excluding)
    common = CommonText(searcher, options.min_words)
    by_path = defaultdict(list)
    for document in searcher:
        by_path[document.field("path") or document.name].append(document.doc_id)

    def search_from(query_id: int) -> tuple[str, int, list[Record]]:
        stored = searcher.document(query_id)
        query = GivenText(stored.text, stored.name, stored.author, tuple(stored.pages))
        left_out = tuple(ranges(common.words_in(stored.terms)))
        search = Search(query, None, replace(options, common=left_out))
        itself = by_path[stored.field("path") or stored.name]
        found = [
            _link(searcher, search, matches)
            for candidate in candidates(searcher, search, None, itself)
            if (matches := align(searcher, search, [candidate]))
        ]
        return stored.name, int((~searched_text(search).skipped).sum()), found

    ids = (document.doc_id for document in searcher)
    searches = list(map_in_order(search_from, ids, scheduler or jobs, backlog=32))
    counted = {name: words for name, words, _ in searches}
    found = [link for _, _, some in searches for link in some]
    groups = components((link["query"], link["source"]) for link in found)
    firsts = {name: first for group in groups for first in [min(group)] for name in group}
    for link in found:
        link["source_share"] = min(1, link.pop("source_words") / max(1, counted[link["source"]]))
        link["component"] = firsts[link["query"]]
    return found


@sql_function("_templates")
def templates(
    searcher: Searcher, min_words: int, among: Ids = None, excluding: Ids = None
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
    finding = describe_finding(searcher, search, best, matches)
    offsets = [(one.source_start, one.source_end) for one in finding["passages"]]
    in_source = covered(len(source), *np.searchsorted(source.starts, offsets).T)
    return {
        "query": search.query.name,
        "source": source.name,
        "found": {**finding, "searched": {"documents": 1, "words": len(source)}},
        "source_words": int(in_source.sum()),
        "same_author": same_author(search.query.author, source.author),
    }
