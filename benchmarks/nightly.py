"""What a nightly run costs, and what a year of them does to queries."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import echoline
import harness
from harness import parser, print_table, workspace

DOCUMENTS, NIGHTS, PER_NIGHT, WORDS = 50_000, 365, 20, 300


def pieces(sources: Path, size: int = WORDS, per_file: int | None = None) -> Iterator[str]:
    """The corpus, cut into documents of some number of words."""
    for file in sorted(sources.iterdir()):
        words = echoline.read_one(file).text.split()
        for start in range(0, len(words) - size, size)[:per_file]:
            yield " ".join(words[start : start + size])


def add_files(folder: Path, texts: Iterator[str], count: int) -> None:
    folder.mkdir(parents=True)
    for number, text in enumerate(islice(texts, count)):
        (folder / f"{number}.txt").write_text(text, "utf-8")


def runs(folder: Path, texts: Iterator[str]) -> Iterator[list[object]]:
    for part in range(100):
        add_files(folder / "in" / str(part), texts, DOCUMENTS // 100)
    index = "index", "-w", folder / "w", folder / "in"
    first = harness.echoline(*index).seconds
    start_up = harness.echoline("status", "-w", folder / "w").seconds
    same = harness.echoline(*index).seconds
    add_files(folder / "in" / "new", texts, DOCUMENTS // 100)
    more = harness.echoline(*index).seconds
    timed = {"first": first, "start-up (`status`)": start_up, "nothing new": same, "1% new": more}
    for name, seconds in timed.items():
        yield [name, f"{seconds:.2f}", f"{seconds / first:.1%}"]


def a_year(folder: Path, texts: Iterator[str]) -> Iterator[list[object]]:
    with (
        echoline.open(folder / "aged", create=True) as aged,
        echoline.open(folder / "fresh", create=True) as fresh,
    ):
        for night in range(NIGHTS):
            add_files(folder / "year" / str(night), texts, PER_NIGHT)
            aged.index(folder / "year" / str(night))
        fresh.index(folder / "year")
        files = sorted((folder / "year").glob("*/0.txt"))
        queries = [f"{file.read_text('utf-8')} {next(texts)} {next(texts)}" for file in files]
        seconds: dict[echoline.Warehouse, list[float]] = {aged: [], fresh: []}
        for query in queries:
            for store, times in seconds.items():
                started = time.perf_counter()
                store.sources(query)
                times.append(time.perf_counter() - started)
        for name, store in ("built at once", fresh), (f"after {NIGHTS} runs", aged):
            taken, base = median(seconds[store]), median(seconds[fresh])
            yield [name, store.status().segments, f"{taken * 1000:.1f}", f"{taken / base:.2f}"]


if __name__ == "__main__":
    stock = pieces(parser(__doc__).parse_args().data / "pan09-dev" / "src")
    with workspace() as scratch:
        print_table(["run", "seconds", "of the first"], runs(scratch, stock))
        print_table(["warehouse", "segments", "`sources`, ms", "ratio"], a_year(scratch, stock))
