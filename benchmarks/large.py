"""A library the size of Wikipedia, beside a fortieth of it.

It needs four and a half times the text on disk. With --folder, what is built there is kept, and
used again.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from encyclopedia import articles, shards

import echoline as api
from harness import EXAMPLES, Run, echoline, parser, print_table, workspace
from scoring import pair, passages, plagdet, read_rows

SMALL_SHARDS, QUERIES, WORDS = 8, 21, 1000
PLANTED = {
    "essays-dev": "--no-meaning",
    "rewritten-dev": "--meaning",
    "translated-dev": "--meaning",
}
TANTIVY = """
import json, sys, with_tantivy
from pathlib import Path
files = sorted(Path(sys.argv[1]).rglob("*.jsonl"))
rows = (json.loads(line) for file in files for line in file.open())
with_tantivy.documents = lambda _: ((row["id"], row["text"]) for row in rows)
with_tantivy.index("", sys.argv[2], "stemmed")
"""


class Library:
    def __init__(self, data: Path, folder: Path, size: float) -> None:
        self.data, self.folder, self.shards = data, folder, folder / "shards"
        self.small, self.large = folder / "small", folder / "large"
        grown, held_out = articles(data)
        words = (text.split() for text in held_out)
        self.texts = [" ".join(one[:WORDS]) for one in words if len(one) >= WORDS][:QUERIES]
        (folder / "query.txt").write_text(self.texts[0], "utf-8")
        for number, shard in enumerate(() if self.shards.exists() else shards(grown)):
            (part := self.shards / ("first" if number < SMALL_SHARDS else "rest")).mkdir(
                parents=True, exist_ok=True
            )
            (part / f"{number:04}.jsonl").write_text(shard, "utf-8")
            if (size := size - len(shard)) < 0:
                break

    def index(self, root: Path, *options: str) -> Run:
        given = self.shards if root == self.large else self.shards / "first"
        return echoline("index", "-w", root, given, "--as", "wiki", *options)

    def build(self) -> Iterator[list[object]]:
        for root in (one for one in (self.small, self.large) if not one.exists()):
            yield [f"{root.name}, with meaning", *_costs(self.index(root, "--meaning"), root)]

    def beside_tantivy(self) -> Iterator[list[object]]:
        (real := self.folder / "real").mkdir(exist_ok=True)
        shutil.copy(self.data / "wikipedia-dev/en.jsonl", real)
        for given in (real, self.shards / "first"):
            root = self.folder / "words"
            yield [given.name, *_costs(echoline("index", "-w", root, given), root)]
            shutil.rmtree(root)
            started, before = time.perf_counter(), _children()
            command = [sys.executable, "-c", TANTIVY, given, root]
            subprocess.run(command, cwd=Path(__file__).parent / "contenders", check=True)
            seconds = time.perf_counter() - started, _children() - before
            yield [f"{given.name}, tantivy", *map(round, seconds), "", "", ""]
            shutil.rmtree(root)

    def queries(self) -> Iterator[list[object]]:
        small, large = (dict(self._queries(root)) for root in (self.small, self.large))
        for name in small:
            yield [name, round(small[name]), round(large[name]), f"{large[name] / small[name]:.1f}"]

    def _queries(self, root: Path) -> Iterator[tuple[str, float]]:
        with api.open(root) as warehouse:
            jobs: dict[str, Callable[[str], object]] = {
                "`sources`": warehouse.sources,
                "`check`": lambda text: warehouse.check(text, meaning=False),
            }
            for (name, job), texts in zip(
                jobs.items(), (self.texts[::2], self.texts[1::2]), strict=True
            ):
                yield f"{name} of a new text", _milliseconds(job, texts)
                yield f"{name}, warm", _milliseconds(job, texts)
            yield "`check` with meaning", _milliseconds(warehouse.check, self.texts[:7])
        process = "check", "-w", root, self.folder / "query.txt", "--no-meaning"
        yield "A `check` process", 1000 * min(echoline(*process).cpu_seconds for _ in range(3))
        for file in root.rglob("*.parquet"):
            with file.open("rb") as stream:
                os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        yield "The same out of the page cache, on the clock", 1000 * echoline(*process).seconds
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        yield "Its reads", after.ru_majflt - before.ru_majflt
        yield "Its MB read", (after.ru_inblock - before.ru_inblock) * 512 / 1e6

    def copies(self) -> Iterator[list[object]]:
        """Sixty words of a stored article, in the middle of a text that is not stored."""
        for root, shard in ((self.small, "first"), (self.large, "rest")):
            with max((self.shards / shard).iterdir()).open(encoding="utf-8") as lines:
                rows, found = list(map(json.loads, islice(lines, 0, 3000, 100))), 0
            with api.open(root) as warehouse:
                for row, text in zip(rows, cycle(self.texts)):
                    copy = " ".join(row["text"].split()[100:160])
                    finding = warehouse.check(f"{text[:2000]} {copy} {text[2000:]}", meaning=False)
                    found += any(one.source == f"wiki#{row['id']}" for one in finding.passages)
            yield [root.name, len(rows), found]

    def recalls(self, stride: int) -> Iterator[list[object]]:
        for name, option in PLANTED.items():
            corpus, found = self.data / name, []
            queries = sorted((corpus / "susp").iterdir())[::stride]
            asked = {one.name for one in queries}
            truth = [one for one in read_rows(corpus / "truth.tsv") if pair(one)[0] in asked]
            for root in (self.folder / name, self.large):
                echoline("index", "-w", root, corpus / "src", "--meaning")
                records = echoline("check", "-w", root, *queries, option).records
                found += plagdet(truth, passages(records))[1:3]
            yield [f"`{name}`", len(queries), *found]

    def next_month(self) -> Iterator[list[object]]:
        yield ["Nothing new", *_costs(self.index(self.large), self.large)]
        for file in self.shards.rglob("*.jsonl"):
            lines = file.read_text("utf-8").splitlines(keepends=True)
            for at in range(0, len(lines), 100):
                row = json.loads(lines[at])
                lines[at] = json.dumps(row | {"text": row["text"] + " Changed."}) + "\n"
            file.write_text("".join(lines), "utf-8")
        yield ["1% changed", *_costs(self.index(self.large), self.large)]


def _costs(run: Run, root: Path) -> list[object]:
    status = echoline("status", "-w", root).records[0]
    seconds = f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}"
    return [*seconds, round(run.peak_mb), status["bytes"] / status["chars"], status["segments"]]


def _children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _milliseconds(job: Callable[[str], object], texts: list[str]) -> float:
    """Of CPU time. The first text also pays for what a process does once."""
    spent = []
    for text in texts:
        started = time.process_time()
        job(text)
        spent.append(time.process_time() - started)
    return 1000 * median(spent[1:])


if __name__ == "__main__":
    arguments = parser(__doc__)
    parts = ["build", "tantivy", "queries", "copies", "recalls", "next-month"]
    arguments.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments.add_argument("--gb", type=float, default=10.25, help="of JSON lines")
    arguments.add_argument("--folder", type=Path)
    arguments.add_argument("--stride", type=int, default=3, help="of the planted queries")
    given = arguments.parse_args()
    with workspace() as scratch:
        echoline("check", EXAMPLES / "essay.txt", "--against", EXAMPLES / "library", "--meaning")
        library = Library(given.data.resolve(), (given.folder or scratch).resolve(), given.gb * 1e9)
        costs = ["run", "seconds", "CPU seconds", "peak MB", "times the text", "segments"]
        found = ["set", "texts", "precision alone", "recall alone", "precision", "recall"]
        tables = {
            "build": (costs, library.build()),
            "tantivy": (costs, library.beside_tantivy()),
            "queries": (["CPU ms", "small", "large", "ratio"], library.queries()),
            "copies": (["library", "copies", "found"], library.copies()),
            "recalls": (found, library.recalls(given.stride)),
            "next-month": (costs, library.next_month()),
        }
        for part in given.only:
            print_table(*tables[part])
