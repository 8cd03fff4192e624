"""Clusters as a SQL function. sql/clusters.sql names its arguments."""

import math
from collections.abc import Iterator

import numpy as np

from ....core.dates import in_time
from ....core.errors import UsageError, within
from ....core.kernel import Hashes, Ints
from ....core.limits import refuse_large_result
from ....warehouse.schema import ALL_DOCUMENTS, VOCABULARY
from ...engine.document_map import DocumentMap
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Batches, Columns, sql_function
from ...engine.work import Work
from ...reuse.passages.search import FEWEST_WORDS
from ...reuse.retrieval.join import SelfJoin
from .grouping import Grouping
from .linking import PassageLinker
from .results import ClusterPlace
from .settings import SETTINGS

_MOST_LINKS = 5_000_000  # about 3 GB while they are grouped
_WORD_CHARS = 6


@sql_function("_passage_clusters", returns=Batches(ClusterPlace))
def passage_clusters(
    searcher: Searcher,
    work: Work,
    min_words: int,
    date: str | None,
    among: Ids = (),
    excluding: Ids = (),
) -> Iterator[Columns]:
    within("min_words", min_words, FEWEST_WORDS)
    searcher = searcher.narrowed(among, excluding)
    documents = DocumentMap(searcher)
    dates = documents.labels(date) if date else [None] * len(documents)
    times = in_time(dates)

    def terms(ordinal: int, start: int, end: int) -> Hashes:
        document = documents.document(ordinal)
        return document.vocabulary.mapped(VOCABULARY, "term_hash")[document.tokens[start:end]]

    clusters = Grouping(_ends(searcher, documents, work, min_words), terms, min_words).clusters()
    for places in clusters:
        places.sort(key=lambda place: times[place[0]])
    counted = [(len({place[0] for place in places}), places) for places in clusters]
    counted.sort(key=lambda one: (-one[0], one[1][0][1] - one[1][0][2], one[1]))
    rows = [
        (number, count, places[0][0], *place)
        for number, (count, places) in enumerate(counted, 1)
        for place in places
    ]
    numbers, counts, earliest, ordinals, firsts, stops = np.array(rows, np.int64).reshape(-1, 6).T
    advice = "Drop whole copies with `dedup` first, or choose fewer documents."
    refuse_large_result(_WORD_CHARS * int((stops - firsts).sum()), advice)
    texts, starts, ends = documents.quote(ordinals, firsts, stops)
    yield {
        "cluster": numbers,
        "documents": counts,
        "name": documents.names.take(ordinals),
        "start": starts,
        "end": ends,
        "text": texts,
        "words": stops - firsts,
        "date": [dates[ordinal] for ordinal in ordinals.tolist()],
        "first": [
            times[ordinal] == times[first] if times[ordinal][0] < math.inf else None
            for ordinal, first in zip(ordinals.tolist(), earliest.tolist(), strict=True)
        ],
    }


def _ends(searcher: Searcher, documents: DocumentMap, work: Work, min_words: int) -> Ints:
    """Those of every link, with ordinals for documents, in an order that no segment affects."""
    join = SelfJoin(searcher, ALL_DOCUMENTS, ALL_DOCUMENTS, min_words, SETTINGS.evidence)
    linker = PassageLinker(join, min_words)
    ids, words = searcher.doc_ids[searcher.numbers], searcher.sizes[searcher.numbers]
    found: list[Ints] = [np.empty((0, 6), np.int64)]
    size = 0
    for links in work.map(linker.links, ids.tolist(), words.tolist()):
        if (size := size + len(links)) > _MOST_LINKS:
            raise UsageError(
                f"Over {_MOST_LINKS:,} passages are shared, which is the limit. "
                "Raise min_words, or choose fewer documents."
            )
        if len(links):
            found.append(links)
    links = np.concatenate(found)
    links[:, ::3] = documents.ordinals_of(links[:, ::3])
    return links[np.lexsort(links.T[::-1])].reshape(-1, 3)
