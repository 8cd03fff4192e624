"""Measure echoline beside its peers, on the same text and cores."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from harness import ECHOLINE, parser, print_table, workspace
from scoring import Plagdet, Row, pair, plagdet, read_rows, recall_at_10

CONTENDERS = Path(__file__).resolve().parent / "contenders"
WORKS = ("indexing", "sources", "passages", "pairs")
QUERY_WORDS = 1000
CASE_STRIDE, PAIR_STRIDE = 5, 25
TURN = 20  # tasks that one contender does before the next has its turn
# A peer's matches are joined over a gap, and short ones dropped: the best of these, in characters.
GAPS, SHORTEST = (50, 100, 200, 400, 800), (0, 50, 100, 200, 400)

Command = Sequence[object]
Box = list[int]  # start and end in the query, and then perhaps in the source


@dataclass
class Result:
    answers: list[Any] = field(default_factory=list)
    cpu: float = 0
    wall: float = 0


class Bench:
    def __init__(self, data: Path, folder: Path) -> None:
        self.pan09, self.pan13, self.folder = data / "pan09-dev", data / "pan13-train", folder
        python = folder / "venv/bin/python"
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        install = ["-m", "pip", "install", "--quiet", "-r", CONTENDERS / "requirements.txt"]
        subprocess.run([python, *install], check=True, stdout=sys.stderr)
        self.ours, self.theirs = [sys.executable, CONTENDERS], [python, CONTENDERS]

    def indexing(self) -> Iterator[list[object]]:
        base = None
        for name in ("echoline", "tantivy-plain", "tantivy-stemmed", "infini-gram"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            result = self._build(name)
            base = base or result
            files = (self.folder / name).rglob("*")
            size = sum(file.stat().st_size for file in files if file.is_file())
            yield [
                name.replace("-", ", ") if "tantivy" in name else name,
                *figures(result, base, 1),
                f"{size / 1e6:.0f} MB",
            ]

    def sources(self) -> Iterator[list[object]]:
        texts, truth = excerpts(self.pan09)

        def quality(_: str, answers: list[list[str]]) -> str:
            rows = [
                {"query": str(query), "source": name, "rank": rank}
                for query, names in enumerate(answers)
                for rank, name in enumerate(names, 1)
            ]
            return f"recall {recall_at_10(truth, rows):.3f}"

        tantivy = [*self.theirs, "with_tantivy.sources"]
        contenders = {
            "echoline": [*self.ours, "with_echoline.sources", self._index("echoline")],
            "tantivy, whole documents": [*tantivy, self._index("tantivy-stemmed"), "stemmed"],
            "tantivy, pieces": [*tantivy, self._index("tantivy-pieces"), "pieces"],
            "datasketch": [*self.theirs, "with_datasketch.sources", self.pan09 / "src"],
            "DuckDB join": [*self.ours, "with_duckdb.sources", self._index("echoline")],
        }
        return race(contenders, texts, quality)

    def passages(self) -> Iterator[list[object]]:
        texts, truth = excerpts(self.pan09)
        truth = [{**case, "source": None} for case in truth]
        names = [(str(query), None) for query in range(len(texts))]
        contenders = {
            "echoline": [*self.ours, "with_echoline.passages", self._index("echoline")],
            "infini-gram": [*self.theirs, "with_infini_gram.passages", self._index("infini-gram")],
        }
        return race(contenders, texts, judge(truth, names))

    def pairs(self) -> Iterator[list[object]]:
        listed = read_rows(self.pan13 / "pairs.tsv")[::PAIR_STRIDE]
        texts = [[read(self.pan13 / row[side]) for side in ("query", "source")] for row in listed]
        names = list(map(pair, listed))
        truth = [case for case in read_rows(self.pan13 / "truth.tsv") if pair(case) in names]
        contenders = {
            "echoline": [*self.ours, "with_echoline.pairs"],
            "text-matcher": [*self.theirs, "with_aligners.text_matcher"],
            "copydetect": [*self.theirs, "with_aligners.copydetect"],
        }
        return race(contenders, texts, judge(truth, names))

    def _index(self, name: str) -> Path:
        if not (self.folder / name).exists():
            self._build(name)
        return self.folder / name

    def _build(self, name: str) -> Result:
        """As a whole process, with those that it starts."""
        places = self.pan09 / "src", self.folder / name
        command = {
            "echoline": [*ECHOLINE, "index", places[0], "-w", places[1]],
            "infini-gram": [*self.theirs, "with_infini_gram.index", *places],
        }.get(name, [*self.theirs, "with_tantivy.index", *places, name.partition("-")[2]])
        before, started = os.times(), time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        return Result([], cpu, time.perf_counter() - started)


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig")


def excerpts(corpus: Path) -> tuple[list[str], list[Row]]:
    """Texts with the start of a true passage in their middle, and the truth cut to fit them."""
    cases, texts, truth = read_rows(corpus / "truth.tsv"), [], []
    for case in cases[::CASE_STRIDE]:
        text = read(corpus / case["query"])
        starts = [*(word.start() for word in re.finditer(r"\S+", text)), len(text)]
        first = bisect(starts, int(case["query_start"])) - QUERY_WORDS // 2
        first = max(0, min(first, len(starts) - 1 - QUERY_WORDS))
        start, end = starts[first], starts[min(first + QUERY_WORDS, len(starts) - 1)]
        for other in cases:
            low, high = max(start, int(other["query_start"])), min(end, int(other["query_end"]))
            if other["query"] == case["query"] and low < high:
                cut = {"query_start": low - start, "query_end": high - start}
                truth.append({**other, "query": str(len(texts)), **cut})
        texts.append(text[start:end])
    return texts, truth


def race(
    contenders: dict[str, Command], tasks: list[Any], quality: Callable[[str, list[Any]], str]
) -> Iterator[list[object]]:
    """Contenders take turns, so that a busy moment of the machine falls on all alike."""
    results = {name: Result() for name in contenders}
    turns = [tasks[at : at + TURN] for at in range(0, len(tasks), TURN)]
    with ExitStack() as stack:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        processes = {
            name: stack.enter_context(subprocess.Popen(list(map(str, command)), **pipes))
            for name, command in contenders.items()
        }
        for number, turn in enumerate([turns[-1], *turns]):
            for name, process in processes.items():
                print(json.dumps(turn), file=process.stdin, flush=True)
                reply = process.stdout.readline() or sys.exit(f"Failed: {name}")
                answers, cpu, wall = json.loads(reply)
                if number:  # the first turn warms up
                    results[name].answers += answers
                    results[name].cpu += cpu
                    results[name].wall += wall
    for name, result in results.items():
        times = figures(result, results["echoline"], 1000 / len(tasks))
        yield [name, *times, quality(name, result.answers)]


def figures(result: Result, base: Result, scale: float) -> list[str]:
    ratio = "" if result is base else f"{result.cpu / base.cpu:.2f}"
    return [f"{result.cpu * scale:.1f}", f"{result.wall * scale:.1f}", ratio]


def judge(truth: list[Row], names: Sequence[tuple[str, Any]]) -> Callable[[str, list[Any]], str]:
    edges = "query_start", "query_end", "source_start", "source_end"

    def score(answers: list[list[Box]], shortest: int = 0) -> Plagdet:
        found = [
            {"query": query, "source": source, **dict(zip(edges, box, strict=False))}
            for (query, source), boxes in zip(names, answers, strict=True)
            for box in boxes
            if box[1] - box[0] > shortest
        ]
        return plagdet(truth, found)

    def quality(name: str, answers: list[list[Box]]) -> str:
        if name == "echoline":
            best = score(answers)
        else:
            joinings = [[joined(boxes, gap) for boxes in answers] for gap in GAPS]
            best = max(score(*choice) for choice in product(joinings, SHORTEST))
        return "plagdet {:.3f} (precision {:.2f}, recall {:.2f}, granularity {:.2f})".format(*best)

    return quality


def joined(boxes: list[Box], gap: int) -> list[Box]:
    """Merge the matches that lie within a gap of each other on every side."""
    merged: list[Box] = []
    for box in sorted(boxes):
        sides = range(0, len(box), 2)
        for other in reversed(merged):
            if all(box[i] - gap <= other[i + 1] and other[i] - gap <= box[i + 1] for i in sides):
                for i in sides:
                    other[i : i + 2] = min(box[i], other[i]), max(box[i + 1], other[i + 1])
                break
        else:
            merged.append(list(box))
    return merged


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=WORKS, action="append", help="measure just this work")
    arguments.add_argument("--keep", type=Path, help="a folder to keep the peers and indexes in")
    given = arguments.parse_args()
    with workspace() as scratch:
        bench = Bench(given.data.resolve(), (given.keep or scratch).resolve())
        for work in given.only or WORKS:
            unit, last = ("s", "size") if work == "indexing" else ("ms", "quality")
            columns = [work, f"CPU {unit}", f"wall {unit}", "CPU ÷ echoline's", last]
            print_table(columns, getattr(bench, work)())
