"""The field's measures, against a corpus's truth.tsv."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log2
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

Row = dict[str, Any]


class Plagdet(NamedTuple):
    plagdet: float
    precision: float
    recall: float
    granularity: float


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def pair(row: Row) -> tuple[str, str]:
    return Path(row["query"]).name, Path(row["source"] or "").name


def passages(findings: Iterable[Row]) -> list[Row]:
    rows = ({"query": one["query"], **passage} for one in findings for passage in one["passages"])
    return [row for row in rows if not row.get("stock")]


def recall_at_10(truth: list[Row], candidates: list[Row]) -> float:
    """Per query, the share of reused characters whose source is in the top ten; then the mean."""
    top = {pair(row) for row in candidates if row["rank"] <= 10}
    reused, reached = Counter[str](), Counter[str]()
    for case in truth:
        size = len(_range(case, "query"))
        reused[case["query"]] += size
        reached[case["query"]] += size if pair(case) in top else 0
    return fmean(reached[query] / reused[query] for query in reused)


def plagdet(truth: list[Row], found: list[Row]) -> Plagdet:
    """The macro-averaged measure of Potthast et al., "An Evaluation Framework for Plagiarism
    Detection".
    """
    recalls, pieces = _coverage(truth, found)
    recall, precision = fmean(recalls or [0]), fmean(_coverage(found, truth)[0] or [0])
    granularity = fmean([count for count in pieces if count] or [1])
    harmonic = 2 * precision * recall / (precision + recall) if recall else 0.0
    return Plagdet(harmonic / log2(1 + granularity), precision, recall, granularity)


def _coverage(these: list[Row], those: list[Row]) -> tuple[list[float], list[int]]:
    """For each of these, the share of its characters that those cover, and how many of them do."""
    by_pair = defaultdict(list)
    for row in those:
        by_pair[pair(row)].append(row)
    shares, pieces = [], []
    for row in these:
        sides = ("query", "source") if row["source"] else ("query",)
        marks = [np.zeros(len(_range(row, side)), bool) for side in sides]
        cuts = [[_common(row, other, side) for side in sides] for other in by_pair[pair(row)]]
        hits = [cut for cut in cuts if all(cut)]
        for hit in hits:
            for mark, common in zip(marks, hit, strict=True):
                mark[common.start : common.stop] = True
        shares.append(float(np.concatenate(marks).mean()))
        pieces.append(len(hits))
    return shares, pieces


def _range(row: Row, side: str) -> range:
    return range(int(row[f"{side}_start"]), int(row[f"{side}_end"]))


def _common(row: Row, other: Row, side: str) -> range:
    """What two rows share on one side, counted from the start of the first."""
    mine, theirs = _range(row, side), _range(other, side)
    return range(max(0, theirs.start - mine.start), min(mine.stop, theirs.stop) - mine.start)
