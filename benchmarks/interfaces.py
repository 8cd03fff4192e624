"""Each feature through the command, Python, SQL and HTTP, on an input and on a tenth of it."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from shutil import rmtree

import psutil
import pyarrow as pa

import echoline
import harness

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from serving import Server

INTERFACES = "command", "Python", "SQL", "HTTP"
Calls = dict[str, Callable[[], object]]


def corpus(data: Path, name: str, share: float) -> tuple[list[str], list[str]]:
    """Documents, and queries that each take a little from one."""
    if name == "news":
        texts = [path.read_text("utf-8") for path in sorted(data.glob("c50-dev/*/known/*/*"))]
    else:
        texts = [path.read_text("utf-8-sig") for path in sorted(data.glob("pan09-dev/src/*"))[:300]]
    if name == "records":
        texts = list(islice(pieces(texts, 100), 30_000))
    own = list(islice(pieces([(data / "books/tom-sawyer.txt").read_text("utf-8")], 300), 200))
    texts = texts[: round(share * len(texts))]
    taken = (" ".join(texts[n % len(texts)].split()[-90:-30]) for n in range(len(own)))
    return texts, [f"{a} {b}" for a, b in zip(own, taken, strict=True)]


def pieces(texts: Sequence[str], size: int) -> Iterator[str]:
    for words in map(str.split, texts):
        yield from (" ".join(words[at - size : at]) for at in range(size, len(words), size))


def saved(path: Path, texts: Sequence[str]) -> Path:
    rows = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    path.write_text("".join(rows), "utf-8")
    return path


class Bench:
    """One corpus at one size. A command's start-up is measured on a trifle, and taken off."""

    def __init__(self, folder: Path, texts: list[str], queries: list[str], stack: ExitStack):
        self.folder, self.texts, self.queries = folder, texts, queries
        self.rows = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
        self.store = stack.enter_context(echoline.open(folder / "w", create=True))
        self.store.add(self.rows)
        self.server = stack.enter_context(Server(folder / "w", "--rate", 10**6, "--jobs", 1))
        self.files = [
            saved(folder / f"{n}.jsonl", some) for n, some in enumerate((queries, queries[:2]))
        ]
        self.trifle = folder / "trifle"
        with echoline.open(self.trifle, create=True) as trifle:
            trifle.add({"id": str(n), "text": queries[0]} for n in range(2))

    def features(self) -> Iterator[tuple[str, int, Calls]]:
        """Each with its units of work."""
        store, queries, root = self.store, self.queries, ("-w", self.store.root)
        stored = [
            saved(self.folder / f"s{n}.jsonl", t) for n, t in enumerate((self.texts, queries[:1]))
        ]
        yield (
            "index, a kB",
            sum(map(len, self.texts)) // 1000,
            {
                "command": lambda: self.command(
                    *(("index", one, "-w", self.fresh(n)) for n, one in enumerate(stored))
                ),
                "Python": lambda: echoline.open(self.fresh(0), create=True).add(self.rows),
            },
        )
        for name, macro in (("sources", "sources"), ("check", "finding")):
            yield (
                f"{name}, a query",
                len(queries),
                {
                    "command": lambda name=name: self.command(
                        *((name, one, *root) for one in self.files)
                    ),
                    "Python": lambda name=name: list(getattr(store, f"{name}_many")(queries)),
                    "SQL": lambda macro=macro: self.lateral(macro),
                    "HTTP": lambda name=name: [
                        self.post(f"{name}/batch", texts=queries[at : at + 100])
                        for at in range(0, len(queries), 100)
                    ],
                },
            )
        for name, macro in (
            ("pairs", "pairs"),
            ("clusters", "passage_clusters"),
            ("dedup", "duplicates"),
        ):
            yield (
                f"{name}, a kB",
                sum(map(len, self.texts)) // 1000,
                {
                    "command": lambda name=name: self.command(
                        (name, *root), (name, "-w", self.trifle)
                    ),
                    "Python": getattr(store, name),
                    "SQL": lambda macro=macro: store.sql(f"FROM {macro}()").fetchall(),
                },
            )
        lines = "FROM concordance('of the *') LIMIT 1000"
        yield (
            "concordance, a query",
            5,
            {
                "Python": lambda: [store.sql(lines).fetchall() for _ in range(5)],
                "HTTP": lambda: [self.post("sql", query=lines) for _ in range(5)],
            },
        )

    def fresh(self, number: int) -> Path:
        rmtree(root := self.folder / f"fresh{number}", ignore_errors=True)
        return root

    def command(self, whole: Sequence[object], trifle: Sequence[object]) -> float:
        return harness.echoline(*whole).cpu_seconds - harness.echoline(*trifle).cpu_seconds

    def lateral(self, macro: str) -> object:
        asked = pa.table({"asked": self.queries})  # noqa: F841
        return self.store.sql(f"FROM asked, {macro}(asked.asked)").fetchall()

    def post(self, path: str, **body: object) -> object:
        return self.server.client.post(f"/api/{path}", json=body).raise_for_status().content

    def cost(self, interface: str, call: Callable[[], object]) -> float:
        """In CPU seconds. Over HTTP they are the server's."""
        if interface == "command":
            return call()
        server = psutil.Process(self.server.process.pid)

        def clock() -> float:
            every = server, *server.children(recursive=True)
            return (
                sum(sum(one.cpu_times()[:2]) for one in every)
                if interface == "HTTP"
                else time.process_time()
            )

        started = clock()
        call()
        return clock() - started


def measured(data: Path, scratch: Path, name: str, only: Sequence[str]) -> Iterator[list[object]]:
    costs: list[dict[str, tuple[int, dict[str, float]]]] = []
    for share in (0.1, 1):
        (folder := scratch / f"{name}-{share}").mkdir()
        with ExitStack() as stack:
            bench = Bench(folder, *corpus(data, name, share), stack)
            costs.append({})
            for feature, units, calls in bench.features():
                if not only or feature.partition(",")[0] in only:
                    # In a process that stays, the first round warms up.
                    least = {
                        how: min(bench.cost(how, call) for _ in range(1 if how == "command" else 2))
                        for how, call in calls.items()
                    }
                    costs[-1][feature] = units, least
    for feature, (units, times) in costs[1].items():
        each = [f"{1e3 * times[how] / units:.3f}" if how in times else "" for how in INTERFACES]
        growth = times["Python"] / costs[0][feature][1]["Python"]
        if "kB" in feature:  # a tenth of the documents is not a tenth of the text
            growth *= 10 * costs[0][feature][0] / units
        yield [
            name,
            feature,
            *each,
            f"{max(times.values()) / min(times.values()):.2f}",
            f"{growth:.1f}",
        ]


if __name__ == "__main__":
    arguments = harness.parser(__doc__)
    arguments.add_argument("--corpora", nargs="+", default=["books", "news", "records"])
    arguments.add_argument("--only", nargs="+", default=[], help="such as check")
    given = arguments.parse_args()
    with harness.workspace() as scratch:
        rows = (
            row for name in given.corpora for row in measured(given.data, scratch, name, given.only)
        )
        harness.print_table(["corpus", "CPU ms for", *INTERFACES, "most ÷ least", "growth"], rows)
