"""Quotations that are laid to the right place, those that get a false source, and the cost.

    python benchmarks/quotations.py SET UNRELATED... [--half tuning|held-out]

SET has `src/`, `susp/` and a `truth.tsv` of query, query_start, query_end, source, source_start and
source_end. UNRELATED are texts that none of the queries quotes.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import echoline
from echoline.indexer.analysis.tokenizer import count_words
from echoline.queries.reuse.passages import functions

LONGER = 600  # characters by which a place may exceed the true one


def is_right(found: list[echoline.Quotation], case: dict[str, str]) -> bool:
    start, end, low, high = (
        int(case[f"{side}_{edge}"]) for side in ("query", "source") for edge in ("start", "end")
    )
    touching = (q for q in found if q.source and q.query_start < end and start < q.query_end)
    if not (one := next(touching, None)):
        return False
    is_near = one.source_start < high and low < one.source_end
    is_short = one.source_end - one.source_start <= high - low + LONGER
    return one.source.endswith(case["source"]) and is_near and is_short


def seconds(store: echoline.Warehouse, queries: list[echoline.Document]) -> float:
    start = time.process_time()
    list(store.check_many(queries, jobs=1))
    return time.process_time() - start


def cost(store: echoline.Warehouse, queries: list[echoline.Document]) -> str:
    """The least CPU time of three turns each."""
    turns = []
    for _ in range(3):
        with mock.patch.object(functions, "checked_quotations", return_value=[]):
            without = seconds(store, queries)
        turns.append((without, seconds(store, queries)))
    without, whole = map(min, zip(*turns, strict=True))
    return f"{whole:.2f} s, and {without:.2f} s without quotations: {whole / without:.2f} times"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("unrelated", nargs="+", type=Path)
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    given = parser.parse_args()
    paths = sorted((given.set / "susp").iterdir())[given.half == "held-out" :: 2]
    queries = {f"susp/{path.name}": echoline.read_one(path) for path in paths}
    with (given.set / "truth.tsv").open(encoding="utf-8", newline="") as lines:
        cases = [row for row in csv.DictReader(lines, delimiter="\t") if row["query"] in queries]

    with echoline.temporary() as store:
        store.index(given.set / "src")
        findings = store.check_many(queries.values(), jobs=1)
        found = {name: one.quotations for name, one in zip(queries, findings, strict=True)}
        right = sum(is_right(found[case["query"]], case) for case in cases)
        print(f"At the right place: {right / len(cases):.3f} of {len(cases):,}")
        print(dict(Counter(one.status for some in found.values() for one in some)))
        print(f"A check of {len(queries)} texts: {cost(store, list(queries.values()))}")
    with echoline.temporary() as store:
        store.index(*given.unrelated)
        false = (one for query in queries.values() for one in store.quotations(query))
        long = [one for one in false if count_words(one.query_text) >= 5]
        share = sum(bool(one.source) for one in long) / len(long)
        print(f"With a source among unrelated texts: {share:.2%} of {len(long):,}")


if __name__ == "__main__":
    main()
