"""Measure what ten times the text costs: in indexing, in memory, in a query and at start-up."""

import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from shutil import rmtree
from statistics import median
from timeit import timeit

from harness import ECHOLINE, echoline, parser, print_table, workspace
from scoring import read_rows

COPIES = 10
BAND = 100  # a word changes places within this many of like frequency, so the sizes stay true
ESSAY_WORDS, SHORT_WORDS = 1000, 100
WORD = re.compile(r"([^\W\d_]+)")
Call = Callable[[], object]
# Each corpus, as its tenth and its whole.
CORPORA = {"books": ("books/0", "books"), "short": ("short-tenth.jsonl", "short.jsonl")}


def permutations(sources: Sequence[Path]) -> list[dict[str, str]]:
    """For each copy, what becomes of each spelling. The first is left as it is, to be found."""
    from echoline.indexer.analysis.languages import stop_terms

    spellings = Counter[str]()
    for source in sources:
        spellings.update(WORD.findall(source.read_text("utf-8")))
    counts = Counter[str]()
    for spelling, count in spellings.items():
        counts[spelling.lower()] += count
    stops = stop_terms("en") | stop_terms("de") | stop_terms("es")
    words = [word for word, _ in counts.most_common() if word not in stops]
    bands = [words[first : first + BAND] for first in range(0, len(words), BAND)]
    tables: list[dict[str, str]] = [{}]
    for chance in map(random.Random, range(1, COPIES)):
        shuffled = (word for band in bands for word in chance.sample(band, len(band)))
        moved = dict(zip(words, shuffled, strict=True))
        tables.append(
            {
                spelling: new.capitalize() if spelling[0].isupper() else new
                for spelling in spellings
                if (new := moved.get(spelling.lower()))
            }
        )
    return tables


def short_texts(books: Path) -> Iterator[str]:
    for book in sorted(books.glob("*/*")):
        words = book.read_text("utf-8").split()
        for end in range(SHORT_WORDS, len(words) + 1, SHORT_WORDS):
            yield " ".join(words[end - SHORT_WORDS : end])


def make(corpus: Path, folder: Path, share: float) -> None:
    sources = sorted((corpus / "src").iterdir())
    sources = sources[: round(share * len(sources))]
    tables = permutations(sources)
    for copy in range(COPIES):
        (folder / "books" / str(copy)).mkdir(parents=True, exist_ok=True)
    for source in sources:
        pieces = WORD.split(source.read_text("utf-8"))
        words = pieces[1::2]
        for copy, table in enumerate(tables):
            pieces[1::2] = map(table.get, words, words)
            (folder / "books" / str(copy) / source.name).write_text("".join(pieces), "utf-8")
    for name, count in zip(CORPORA["short"], (100_000, 1_000_000), strict=True):
        texts = islice(short_texts(folder / "books"), round(share * count))
        with (folder / name).open("w", encoding="utf-8") as lines:
            lines.writelines(
                json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)
            )


def essays(corpus: Path, count: int = 20) -> list[str]:
    """Texts of a thousand words, each reaching 300 words into a reused passage."""
    cases = {case["query"]: case for case in read_rows(corpus / "truth.tsv")}
    found = []
    for case in cases.values():
        text, start = (corpus / case["query"]).read_text("utf-8"), int(case["query_start"])
        words = text[:start].split()[300 - ESSAY_WORDS :] + text[start:].split()[:300]
        if len(words) == ESSAY_WORDS:
            found.append(" ".join(words))
    return found[:count]


def warehouse_of(folder: Path, name: str) -> Path:
    return folder / "warehouses" / name.replace("/", "-")


def index(path: Path, warehouse: Path, *options: str) -> list[float]:
    rmtree(warehouse, ignore_errors=True)
    warehouse.parent.mkdir(exist_ok=True)
    run = echoline("index", "-w", warehouse, path, *options)
    size = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
    return [size / 1e6, run.cpu_seconds, run.peak_mb]


def indexing(folder: Path, corpus: str) -> None:
    tenth, whole = (index(folder / name, warehouse_of(folder, name)) for name in CORPORA[corpus])
    labels = ("input, MB", "CPU seconds", "peak MB")
    print_table(
        [f"indexing {corpus}", "a tenth", "the whole", "ratio"],
        (
            [label, f"{a:.1f}", f"{b:.1f}", f"{b / a:.2f}"]
            for label, a, b in zip(labels, tenth, whole, strict=True)
        ),
    )


def again(folder: Path) -> None:
    runs = (
        (whole, echoline("index", "-w", warehouse_of(folder, whole), folder / whole))
        for _, whole in CORPORA.values()
    )
    print_table(
        ["indexing with nothing new", "CPU seconds", "peak MB"],
        ([name, f"{run.cpu_seconds:.1f}", round(run.peak_mb)] for name, run in runs),
    )


def limits(folder: Path, sizes: Sequence[str]) -> None:
    def row(name: str, limit: str) -> list[object]:
        warehouse = warehouse_of(folder, "limited")
        _, seconds, peak = index(folder / name, warehouse, "--memory-limit", limit)
        return [name, limit, round(peak), round(seconds)]

    print_table(
        ["input", "`--memory-limit`", "peak MB", "CPU seconds"],
        (row(tenth, limit) for tenth, _ in CORPORA.values() for limit in sizes),
    )


def cpu_seconds(call: Call) -> float:
    """Of this process and of those that the call waits for."""

    def now() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    started = now()
    call()
    return now() - started


def wall_seconds(call: Call) -> float:
    return timeit(call, number=1)


def in_turn(
    rounds: Sequence[Sequence[Call]], clock: Callable[[Call], float] = cpu_seconds
) -> list[float]:
    """The median time of each side. They take turns, so that a busy spell slows all alike."""
    times = [list(map(clock, sides)) for sides in rounds]
    return [median(side) for side in zip(*times, strict=True)]


def queries(folder: Path, texts: Sequence[str]) -> None:
    from echoline import open as open_warehouse

    def rows(corpus: str) -> Iterator[list[object]]:
        small, large = (warehouse_of(folder, name) for name in CORPORA[corpus])
        with open_warehouse(small) as tenth, open_warehouse(large) as whole:
            for verb in ("sources", "check"):
                rounds = [[partial(getattr(w, verb), t) for w in (tenth, whole)] for t in texts]
                in_turn(rounds)
                a, b = in_turn(rounds * 2)
                yield [corpus, f"`{verb}`", f"{a * 1e3:.1f}", f"{b * 1e3:.1f}", f"{b / a:.2f}"]

    print_table(
        ["corpus", "warm query", "a tenth, CPU ms", "the whole, CPU ms", "ratio"],
        (row for corpus in CORPORA for row in rows(corpus)),
    )


def start_up(folder: Path, text: str) -> None:
    essay = folder / "essay.txt"
    essay.write_text(text, "utf-8")
    libraries = "import numba, duckdb, pyarrow.parquet"
    commands = {
        f"`{libraries}`": [sys.executable, "-c", libraries],
        **{
            f"`check` against {name}": [*ECHOLINE, "check", "-w", warehouse_of(folder, name), essay]
            for name in (*CORPORA["books"], CORPORA["short"][1])
        },
        "`--help`": [*ECHOLINE, "--help"],
    }
    # An installed package has its bytecode, so the first round may write it.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    run = partial(subprocess.run, stdout=subprocess.DEVNULL, env=environment, check=True)
    sides = [partial(run, command) for command in commands.values()]
    in_turn([sides])
    columns = [list(commands)]
    for times in (in_turn([sides] * 7, clock) for clock in (cpu_seconds, wall_seconds)):
        columns += [[f"{t:.2f}" for t in times], [f"{t / times[0]:.2f}" for t in times]]
    print_table(
        ["whole process", "CPU seconds", "ratio", "wall seconds", "ratio"],
        zip(*columns, strict=True),
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("folder", type=Path, help="where corpora and warehouses are kept: 12 GB")
    arguments.add_argument(
        "parts", nargs="*", help="make books short again limits queries start-up"
    )
    arguments.add_argument("--share", type=float, default=1, help="make smaller corpora, as 0.1")
    arguments.add_argument("--limits", nargs="+", default=["600MB"], metavar="SIZE")
    given = arguments.parse_args()
    corpus, folder = given.data / "pan09-dev", given.folder
    parts: dict[str, Callable[[], None]] = {
        "make": lambda: make(corpus, folder, given.share),
        "books": lambda: indexing(folder, "books"),
        "short": lambda: indexing(folder, "short"),
        "again": lambda: again(folder),
        "limits": lambda: limits(folder, given.limits),
        "queries": lambda: queries(folder, essays(corpus)),
        "start-up": lambda: start_up(folder, essays(corpus)[0]),
    }
    if unknown := set(given.parts) - set(parts):
        arguments.error(f"no part is named {min(unknown)}")
    with workspace():
        # In this order, since a child's peak counts what this process has mapped for queries.
        for name, part in parts.items():
            if name in (given.parts or parts):
                part()


if __name__ == "__main__":
    main()
