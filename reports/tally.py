"""The passages that a review leaves of a view, for a page that has no script.

assets/tally.js does the same as the reader works, and a test holds the two together.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from .reviews import UNTOUCHED, Review

Data = dict[str, Any]
COMMON = -1  # in place of a source's number
_DISMISSED_SHARE = 0.8


def numbered(view: Data, review: Review) -> list[Data]:
    """Each keeps the number that its stretch of text has with every switch on."""
    first = [one for one in tally(view, UNTOUCHED) if not one["stock"]]
    free, last = dict(enumerate(first, 1)), len(first)
    passages = tally(view, review)
    waiting = [one for one in passages if not one["stock"]]
    for is_its in (_is_same, _overlap):
        for one in (one for one in waiting if "number" not in one):
            if number := next((n for n, old in free.items() if is_its(old, one) > 0), None):
                one["number"] = number
                del free[number]
    for one in (one for one in waiting if "number" not in one):
        one["number"] = last = last + 1
    return passages


def source_order(view: Data) -> list[int]:
    """The order in which they get their letters."""
    words = Counter[int]()
    for one in tally(view, UNTOUCHED):
        words[counted_to(one)] += one["counted"]
    matched = {counted_to(one["whole"]) for one in view["matches"] if not one["whole"]["stock"]}
    holds = {number: one.get("holds", 0) for number, one in enumerate(view["sources"])}
    return sorted(matched, key=lambda one: (-words[one], -holds.get(one, 0), one))


def counted_to(passage: Data) -> int:
    return COMMON if passage["common"] else int(passage["source"])


def share_of(view: Data, passages: Iterable[Data]) -> float:
    return float(sum(one["counted"] for one in passages) / (view["words"] or 1))


def figures(view: Data, passages: list[Data]) -> tuple[float, float, float]:
    """Similar, without quotations, and with no credit."""
    unquoted = [one for one in passages if not one["excused"]]
    uncredited = [p for p in unquoted if not p["cited"] or (p["miscitedAs"] and not p["alsoIn"])]
    return share_of(view, passages), share_of(view, unquoted), share_of(view, uncredited)


def tally(view: Data, review: Review) -> list[Data]:
    limit = review["minWords"] if review["minWords"] > view["minWords"] else 0
    shortest, alone = max(limit, view["minWords"]), max(limit, view["minWordsAlone"])
    matches = [
        one
        for one in view["matches"]
        if one["whole"]["stock"] or one["whole"]["source"] not in review["off"]
        if one["whole"]["words"] >= limit
    ]
    pieces = [
        piece
        for one in _chosen(matches, alone)
        for piece in _cut(one, shortest if one["whole"]["words"] < alone else alone)
        if review["quotations"] or not piece["excused"] or piece["stock"]
    ]
    pieces.sort(key=lambda one: (one["stock"], one["ownSubmission"], one["excused"]))
    claimed = set[int]()
    for rank, piece in enumerate(pieces):
        least = _DISMISSED_SHARE * piece["words"]
        dismissals = [one for one in review["dismissed"] if _overlap(one, piece) >= least]
        piece |= {"rank": rank, "dismissals": [] if piece["stock"] else dismissals, "counted": 0}
        if view["counts"] and not (dismissals or piece["ownSubmission"] or piece["stock"]):
            piece["counted"] = len(set(_words(piece)) - claimed)
            claimed.update(_words(piece))
    return sorted(pieces, key=lambda one: (one["start"], one["source"]))


def _chosen(matches: list[Data], min_words: int) -> list[Data]:
    chosen: list[Data] = []
    owners: dict[int, int] = {}
    for match in matches:
        whole = match["whole"]
        shared = Counter(owners[at] for at in _words(whole) if at in owners)
        if not shared or whole["words"] - shared.total() >= max(min_words, match["needs"]):
            for at in _words(whole):
                owners.setdefault(at, len(chosen))
            chosen.append({**match, "rivals": {}})
            continue
        for owner, words in shared.items():
            if words == max(shared.values()) or 2 * words >= chosen[owner]["whole"]["words"]:
                chosen[owner]["rivals"].setdefault(whole["source"], whole)
    return chosen


def _cut(match: Data, min_words: int) -> Iterator[Data]:
    long = (one for one in match["pieces"] if one["words"] >= min_words)
    rivals = [one for one in match["rivals"].values() if not one["stock"]]
    for piece in [match["whole"]] if min_words > match["cutUpTo"] else long:
        yield {**piece, "alsoIn": [one["source"] for one in rivals if _overlap(one, piece) > 0]}


def _words(span: Data) -> range:
    return range(span["first"], span["first"] + span["words"])


def _overlap(one: Data, other: Data) -> int:
    ours, theirs = _words(one), _words(other)
    return min(ours.stop, theirs.stop) - max(ours.start, theirs.start)


def _is_same(one: Data, other: Data) -> bool:
    return _words(one) == _words(other)
