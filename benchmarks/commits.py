"""What a commit and a night with nothing new cost among 100 small segments, and among 10,000."""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import fmean

import psutil

import echoline
import harness
from echoline.indexer.building.segment import build_segment
from echoline.warehouse.merge_policy import MergePolicy
from echoline.warehouse.writer import writing
from harness import EXAMPLES, print_table, workspace

SIZES, ROUNDS = (100, 10_000), 40
TEXT = (EXAMPLES / "library" / "tides.txt").read_text("utf-8")


def fill(root: Path, segments: int) -> None:
    with echoline.open(root, create=True) as store, writing(root) as writer:
        for first in range(store.status().segments, segments, 50):
            documents = (echoline.Document(f"old/{first + n}", TEXT) for n in range(50))
            writer.commit([build_segment(root, [document]) for document in documents])


def cost(root: Path, act: Callable[[echoline.Warehouse], object]) -> tuple[float, float]:
    """Milliseconds and kilobytes written: the means, so that they count the pages too."""
    costs, process = [], psutil.Process()
    for _ in range(ROUNDS + 1):
        started, written = time.perf_counter(), process.io_counters().write_chars
        with echoline.open(root) as store:
            store.policy = MergePolicy(segment_chars=2000)  # so that nothing merges
            act(store)
        costs.append((time.perf_counter() - started, process.io_counters().write_chars - written))
    return 1000 * fmean(c[0] for c in costs[1:]), fmean(c[1] for c in costs[1:]) / 1000


def rows(folder: Path) -> Iterator[list[object]]:
    new, old, inbox = count(time.time_ns()), count(), EXAMPLES / "library"
    acts: dict[str, Callable[[echoline.Warehouse], object]] = {
        "Open it": lambda store: store.status(),
        "A night with nothing new": lambda store: store.index(inbox),
        "Add a document": lambda store: store.add([{"id": next(new), "text": TEXT}]),
        "Change an old one": lambda store: store.add(
            [{"id": f"old/{next(old) % 100}", "text": f"{TEXT} {next(new)}"}]
        ),
    }
    roots = [folder / str(size) for size in SIZES]
    for root, size in zip(roots, SIZES, strict=True):
        fill(root, size)
    for name, act in acts.items():
        few, many = (cost(root, act) for root in roots)
        yield [name, *(f"{a:.0f} and {b:.0f}" for a, b in zip(few, many, strict=True))]
    few, many = (harness.echoline("index", inbox, "-w", root).seconds for root in roots)
    yield ["The night, as a command", f"{few * 1000:.0f} and {many * 1000:.0f}", ""]


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--keep", type=Path, help="a folder in which the warehouses stay")
    kept = arguments.parse_args().keep
    with workspace() as scratch:
        print_table(["work", "ms", "kB written"], rows(kept or scratch))
