"""Time exact search and the views on pan09-dev, in a warm session."""

import random
import re
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import echoline
from harness import echoline as command
from harness import parser, print_table, workspace
from scoring import read_rows, recall_at_10

PHRASES = 40
QUERIES = 15  # the shortest that hold reused text


def timed(store: echoline.Warehouse, query: str, *arguments: object) -> tuple[Any, float, float]:
    """The rows, the CPU seconds and the seconds."""
    cpu, wall = time.process_time(), time.perf_counter()
    rows = store.sql(query, list(arguments)).fetchall()
    return rows, time.process_time() - cpu, time.perf_counter() - wall


def rare_phrases(store: echoline.Warehouse) -> Iterator[str]:
    """Six words from anywhere in each of some documents."""
    pick = random.Random(1)
    books = store.sql("SELECT doc_id FROM documents WHERE words > 2000 ORDER BY name").fetchall()
    for book in pick.sample(books, PHRASES):
        ((text,),) = store.sql("SELECT text FROM texts WHERE doc_id = $1", book).fetchall()
        yield pick.choice(re.findall(r"(?<= )(?:[^\W\d_]+ ){5}[^\W\d_]+(?= )", text))


def phrase_search(store: echoline.Warehouse) -> Iterator[list[object]]:
    search, scan = "FROM occurrences($1)", "SELECT doc_id FROM texts WHERE contains(text, $1)"
    timed(store, search, "first of all warm up")
    phrases = list(rare_phrases(store))
    first, again = zip(*([timed(store, search, p) for _ in "12"] for p in phrases), strict=True)
    scans = [timed(store, scan, phrase) for phrase in phrases[:7]]
    slow = [statistics.median(run[column] for run in scans) for column in (1, 2)]
    for name, runs in (("`contains`", scans), ("`occurrences`", first), ("the same again", again)):
        assert all(rows for rows, _, _ in runs)
        cpu, wall = (statistics.median(run[column] for run in runs) for column in (1, 2))
        yield [
            name,
            f"{1000 * cpu:.1f}",
            f"{1000 * wall:.1f}",
            round(slow[0] / cpu),
            round(slow[1] / wall),
        ]


def queries(store: echoline.Warehouse, corpus: Path) -> Iterator[list[object]]:
    longest = "SELECT name FROM documents ORDER BY words DESC LIMIT 2"
    books = [name for (name,) in store.sql(longest).fetchall()]
    text = max((corpus / "susp").iterdir(), key=lambda file: file.stat().st_size).read_text("utf-8")
    essay = " ".join(text.split(" ")[:5000])
    timed(
        store, "FROM shared_ngrams($1, $1), match_lengths('a'), ngrams(10000000) LIMIT 1", books[0]
    )
    for label, source, arguments in [
        ("`shared_ngrams` of the two longest books", "shared_ngrams($1, $2)", books),
        ("`ngrams(5)`", "ngrams(5)", []),
        ("`ngrams(50)`", "ngrams(50)", []),
        ("`repeats(20)`", "repeats(20)", []),
        ("`match_lengths` of an essay", "match_lengths($1)", [essay]),
        ("`unit_scores` of it, the first time", "unit_scores($1)", [essay]),
        ("`unit_scores` again", "unit_scores($1)", [essay]),
        ("`unit_scores` with `n := 3`", "unit_scores($1, n := 3)", [essay]),
        (
            "`tokens` of the longest book",
            "tokens NATURAL JOIN documents WHERE name = $1",
            books[:1],
        ),
        ("`word` of all `tokens`", "(SELECT word FROM tokens)", []),
        ("`ngrams(5, 1)`", "ngrams(5, 1)", []),
    ]:
        # Every column is read, so that no work can be skipped.
        query = f"SELECT count(*), max(COLUMNS(*)) FROM {source}"
        (row,), cpu, _ = timed(store, query, *arguments)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
        yield [label, f"{row[0]:,}", f"{cpu:.2f}", f"{peak / 1e9:.1f}"]


def recalls(store: echoline.Warehouse, corpus: Path) -> Iterator[list[object]]:
    truth = read_rows(corpus / "truth.tsv")
    files = sorted({corpus / case["query"] for case in truth}, key=lambda f: (f.stat().st_size, f))
    files = files[:QUERIES]
    cases = [case for case in truth if corpus / case["query"] in files]
    for method, n in (("phrases", None), *(("match-length", n) for n in (1, 3, 4))):
        started = time.process_time()
        found = [
            asdict(candidate)
            for file in files
            for candidate in store.sources(echoline.read_one(file), method=method, n=n)
        ]
        seconds = time.process_time() - started
        yield [f"`{method}`", n or "", recall_at_10(cases, found), f"{seconds / len(files):.2f}"]


def measure(corpus: Path, warehouse: Path) -> None:
    with echoline.open(warehouse) as store:
        print_table(
            ["a rare phrase", "CPU ms", "ms", "times less CPU", "times faster"],
            phrase_search(store),
        )
        print_table(["query", "rows", "CPU seconds", "peak GB so far"], queries(store, corpus))
        print_table(["method", "n", "recall at 10", "CPU seconds each"], recalls(store, corpus))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--warehouse", type=Path, help="pan09-dev/src, if it is indexed already")
    given = arguments.parse_args()
    corpus = given.data / "pan09-dev"
    if given.warehouse:
        measure(corpus, given.warehouse)
    else:
        with workspace() as folder:
            command("index", "-w", folder / "w", corpus / "src")
            measure(corpus, folder / "w")
