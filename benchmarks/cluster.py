"""Index and search on a running cluster, beside one machine. docs/cluster.md has the set-up."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from distributed import Client

import echoline
import harness
from echoline.warehouse.merge_policy import MergePolicy
from harness import parser, print_table, workspace
from peers import excerpts

SEGMENT_CHARS = 12_000_000  # small, so that a small corpus has several for each worker


def workers_cpu(client: Client) -> float:
    return sum(client.run(time.process_time).values())


def indexing(sources: Path, root: str, scheduler: str, client: Client) -> Iterator[list[object]]:
    for name, place, far in (
        ("one machine", "near", []),
        ("cluster", "far", ["--scheduler", scheduler]),
    ):
        before = workers_cpu(client)
        run = harness.echoline("index", sources, "-w", f"{root}/{place}", *far)
        yield [name, run.seconds, run.cpu_seconds, round(run.peak_mb), workers_cpu(client) - before]


def queries(corpus: Path, root: str, scheduler: str) -> Iterator[list[object]]:
    texts = excerpts(corpus)[0][:40]
    acts: dict[str, Callable[[echoline.Warehouse], list[Any]]] = {
        "`sources`": lambda store: list(map(store.sources, texts)),
        "`check`": lambda store: [store.check(text).passages for text in texts],
    }
    with echoline.open(root, create=True, scheduler=scheduler) as far, echoline.open(root) as near:
        far.policy = MergePolicy(segment_chars=SEGMENT_CHARS)
        far.index(corpus / "src")
        for name, act in acts.items():
            results, seconds = [], []
            for store in (near, far, near, far):
                started = time.perf_counter()
                results.append(act(store))
                seconds.append(1000 * (time.perf_counter() - started) / len(texts))
            yield [name, far.status().segments, *seconds[2:], all(map(results[0].__eq__, results))]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("scheduler")
    arguments.add_argument("root", help="an empty place that the workers see, such as s3://b/x")
    given = arguments.parse_args()
    books = given.data.resolve() / "pan09-dev"
    with workspace(), Client(given.scheduler) as dask:
        # First, since a child's peak counts what this process has mapped for queries.
        print_table(
            ["indexing", "seconds", "the command's CPU s", "its peak MB", "the workers' CPU s"],
            indexing(books / "src", given.root, given.scheduler, dask),
        )
        print_table(
            ["query", "segments", "one machine, ms", "cluster, ms", "equal"],
            queries(books, f"{given.root}/searched", given.scheduler),
        )
