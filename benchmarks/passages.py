"""Measure the passages that each detector finds. With --sample, fail if quality has slipped."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import echoline, parser, print_table, workspace
from scoring import Row, pair, passages, plagdet, read_rows

# The PAN corpora label nothing shorter.
PAN = ("--min-words", 25)
SAMPLE_STRIDE = 5
# A little under what the default detector reaches on the sample.
FLOORS = {"`pan13-train`": 0.93, "`pan09-dev`": 0.77, "reusing": 53}


def on_pairs(corpus: Path, folder: Path, method: str, stride: int) -> Iterator[list[object]]:
    listed = read_rows(corpus / "pairs.tsv")[::stride]
    lines = [f"{corpus / row['query']}\t{corpus / row['source']}" for row in listed]
    (folder / "pairs.tsv").write_text("\n".join(["query\tsource", *lines]), "utf-8")
    run = echoline("compare", "--pairs", folder / "pairs.tsv", "--method", method, *PAN)
    truth, found = read_rows(corpus / "truth.tsv"), passages(run.records)
    kinds = {pair(row): row["kind"] for row in listed}

    def of(rows: list[Row], wanted: set[str]) -> list[Row]:
        return [row for row in rows if kinds.get(pair(row)) in wanted]

    every = set(kinds.values())
    yield ["`pan13-train`", method, *plagdet(of(truth, every), found), f"{run.cpu_seconds:.1f}"]
    for kind in sorted(every - {"none"}):
        yield [f"– {kind}", method, *plagdet(of(truth, {kind}), of(found, {kind})), ""]


def on_warehouse(corpus: Path, folder: Path, method: str, stride: int) -> list[object]:
    echoline("index", "-w", folder / "w", corpus / "src")
    queries = sorted((corpus / "susp").iterdir())[::stride]
    run = echoline("check", "-w", folder / "w", *queries, "--method", method, *PAN)
    truth = [case for case in read_rows(corpus / "truth.tsv") if corpus / case["query"] in queries]
    return ["`pan09-dev`", method, *plagdet(truth, passages(run.records)), f"{run.cpu_seconds:.1f}"]


def on_answers(corpus: Path, method: str) -> tuple[int, int]:
    """How many of the reusing answers have a passage, and how many of the honest ones."""
    findings = echoline("compare", "--pairs", corpus / "pairs.tsv", "--method", method).records
    rows = zip(read_rows(corpus / "pairs.tsv"), findings, strict=True)
    flagged = Counter(row["kind"] == "non" for row, finding in rows if finding["passages"])
    return flagged[False], flagged[True]


def on_books(books: Path, method: str) -> list[object]:
    editions = books / "origin-1872.txt", books / "origin-1859.txt"
    run = echoline("compare", *editions, "--method", method)
    (finding,) = run.records
    counts = finding["similarity"], len(finding["passages"])
    return [method, *counts, f"{run.cpu_seconds:.1f}", f"{run.peak_mb:.0f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--sample", action="store_true", help="a fifth, by the default detector")
    given = arguments.parse_args()
    data = given.data.resolve()
    methods, stride = (["align"], SAMPLE_STRIDE) if given.sample else (["align", "t9"], 1)
    with workspace() as scratch:
        scores = [
            row for m in methods for row in on_pairs(data / "pan13-train", scratch, m, stride)
        ]
        scores += [on_warehouse(data / "pan09-dev", scratch, m, stride) for m in methods]
    measures = ["plagdet", "precision", "recall", "granularity"]
    print_table(["corpus", "method", *measures, "CPU seconds"], scores)
    answers = [(method, *on_answers(data / "short-answers", method)) for method in methods]
    print_table(["method", "reusing answers flagged, of 57", "honest ones, of 38"], answers)
    books = (on_books(data / "books", method) for method in methods)
    print_table(["method", "similarity", "passages", "CPU seconds", "peak MB"], books)

    reached = {"reusing": answers[0][1], **{row[0]: row[2] for row in scores if row[1] == "align"}}
    slipped = [name for name, floor in FLOORS.items() if reached[name] < floor]
    if given.sample and (slipped or answers[0][2]):
        sys.exit(f"Quality has slipped: {', '.join(slipped) or 'an honest answer is flagged'}.")
