"""Index pan09-dev, and measure each method's recall of the sources."""

from collections.abc import Iterator
from pathlib import Path

from harness import echoline, parser, print_table, workspace
from scoring import read_rows, recall_at_10

KINDS = ("verbatim", "low", "high", "translated")


def indexing(sources: Path, warehouse: Path) -> list[str]:
    text = sum(file.stat().st_size for file in sources.iterdir())
    run = echoline("index", "-w", warehouse, sources)
    stored = sum(file.stat().st_size for file in warehouse.rglob("*") if file.is_file())
    figures = text / 1e6, run.seconds, run.cpu_seconds, text / 1e6 / run.cpu_seconds
    return [*(f"{figure:.1f}" for figure in figures), f"{run.peak_mb:.0f}", f"{stored / text:.2f}"]


def recalls(corpus: Path, warehouse: Path) -> Iterator[list[object]]:
    truth = read_rows(corpus / "truth.tsv")
    parts = [truth, *([case for case in truth if case["kind"] == kind] for kind in KINDS)]
    queries = sorted({corpus / case["query"] for case in truth})
    for method in ("phrases", "wordlen", "wordlen-jaccard", "jaccard"):
        run = echoline("sources", "-w", warehouse, *queries, "--method", method)
        yield [
            f"`{method}`",
            *(recall_at_10(p, run.records) for p in parts),
            round(run.cpu_seconds),
        ]


if __name__ == "__main__":
    corpus = parser(__doc__).parse_args().data / "pan09-dev"
    with workspace() as folder:
        print_table(
            ["text, MB", "seconds", "CPU seconds", "MB per CPU second", "peak MB", "size ÷ text"],
            [indexing(corpus / "src", folder / "w")],
        )
        print_table(["method", "all", *KINDS, "CPU seconds"], recalls(corpus, folder / "w"))
