"""What a night costs a feed of records, in CPU time and memory. The records are invented."""

import argparse
import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from harness import echoline, print_table, workspace

WORDS, VOCABULARY, PER_FILE, CHANGED = 60, 50_000, 100_000, 1000


def write_records(file: Path, ids: Iterable[int], version: int) -> None:
    """Words are drawn by Zipf's law. They can be spoken, or each record would be warned of."""
    spelling, random = np.random.default_rng(0), np.random.default_rng([version, min(ids)])
    syllables = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in "aeiou"]
    words = ["".join(spelling.choice(syllables, n)) for n in spelling.integers(1, 5, VOCABULARY)]
    with file.open("w", encoding="utf-8") as out:
        for key in ids:
            ranks = (VOCABULARY ** random.random(WORDS)).astype(int) - 1
            text = " ".join(map(words.__getitem__, ranks.tolist()))
            print(json.dumps({"id": key, "text": text, "revision": version}), file=out)
    time.sleep(0.1)  # a file that is still being written has no stamp


def nights(folder: Path, records: int) -> Iterator[list[object]]:
    (feed := folder / "feed").mkdir()
    for first in range(0, records, PER_FILE):
        write_records(feed / f"0-{first:09}.jsonl", range(first, min(first + PER_FILE, records)), 0)
    index = "index", "-w", folder / "w", feed, "--as", "news", "--version-column", "revision"
    index += "--prune", "--language", "en", "--jobs", 1
    costs = {"first": echoline(*index), "`status`": echoline("status", "-w", folder / "w")}
    costs["nothing new"] = echoline(*index)
    write_records(feed / "1.jsonl", range(0, records, records // CHANGED), 1)
    costs[f"a new file changes {CHANGED:,}"] = echoline(*index)
    costs["nothing new again"] = echoline(*index)
    costs["`remove` of one record"] = echoline("remove", "-w", folder / "w", "news#1")
    for name, run in costs.items():
        share = run.cpu_seconds / costs["first"].cpu_seconds
        yield [name, f"{run.cpu_seconds:.2f}", f"{share:.1%}", f"{run.peak_mb:,.0f}"]


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--records", type=int, default=1_000_000)
    with workspace() as scratch:
        rows = nights(scratch, options.parse_args().records)
        print_table(["run", "CPU seconds", "of the first", "MB"], rows)
