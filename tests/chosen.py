"""Findings from matches that a test chooses, for what follows the detector."""

import echoline
from echoline.api.searching import finding_row
from echoline.core.records import from_row
from echoline.warehouse.schema import doc_id

_FINDING = """
WITH described AS (
    SELECT _describe_side(_searcher(), s, given, given, 0) AS found
    FROM (SELECT _as_matches($matches) AS given, search($text, min_words := $fewest) AS s)
)
FROM _summed('described')
"""


def match(source, first, words, **facts):
    """It stands at the same words of both texts."""
    place = {"first_word": first, "words": words, "source_first_word": first, "source_words": words}
    flags = dict.fromkeys(("is_peer", "is_own", "is_common", "is_stock"), False)
    named = {"doc_id": doc_id(source), "source": source, "kind": "verbatim", "score": 5.0 * words}
    return named | place | flags | facts


def finding_of(store, text, matches, min_words=None):
    with store.stream(_FINDING, {"text": text, "matches": matches, "fewest": min_words}) as rows:
        (row,) = rows.read_all().to_pylist()
    query = echoline.Document("q", text)
    return from_row(echoline.Finding, finding_row(row, query, "", {"min_words": min_words}))
