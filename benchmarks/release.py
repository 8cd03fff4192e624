"""Hold the costs of this checkout against those of an earlier commit."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from harness import EXAMPLES, echoline, parser, print_table, workspace
from peers import CONTENDERS, excerpts, race

BOOKS, PAIRS = 300, "pan13-train/pairs.tsv"
ROUNDS = 3  # over the excerpts, since one round of `sources` takes a third of a second


def install(commit: str, folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = ["-m", "pip", "install", "--quiet", f"git+{EXAMPLES.parent.as_uri()}@{commit}"]
    subprocess.run([folder / "bin/python", *install], check=True, stdout=sys.stderr)
    return folder / "bin/python"


def whole(data: Path, pythons: dict[str, Path], folder: Path) -> Iterator[list[object]]:
    books, some = data / "pan09-dev", sorted((data / "pan09-dev/src").iterdir())[:BOOKS]
    news = sorted(data.glob("c50-dev/*/*known"))
    for name, python in pythons.items():
        echoline("index", "-w", folder / f"{name} some", *some, python=python)
        echoline("index", "-w", folder / f"{name} news", *news, python=python)
    for work, (warehouse, *command) in {
        "`index` of `pan09-dev`": ["", "index", books / "src"],
        "`check` of its 200 queries": ["", "check", books / "susp"],
        "`clusters` of its books": ["", "clusters"],
        f"`pairs` of {BOOKS} of them": [" some", "pairs"],
        "`pairs` of `c50-dev`": [" news", "pairs"],
        "`compare --pairs` of `pan13-train`": [None, "compare", "--pairs", data / PAIRS],
    }.items():
        runs = []
        for name, python in pythons.items():
            where = [] if warehouse is None else ["-w", folder / f"{name}{warehouse}"]
            if command[0] == "index":
                echoline("index", "-w", folder / f"{name} warm", EXAMPLES, python=python)
            else:  # which compiles its kernels, and reads its files
                echoline(*command, *where, python=python)
            runs.append(echoline(*command, *where, python=python))
        ours, theirs = (run.cpu_seconds for run in runs)
        yield [work, ours, theirs, ours / theirs, *(round(run.peak_mb) for run in runs)]


def first_minute(python: Path) -> Iterator[tuple[str, float]]:
    """On the clock, in a new user's order, with no kernel compiled yet."""
    essay, shelf = EXAMPLES / "essay.txt", EXAMPLES / "shelf"
    with (
        TemporaryDirectory() as cache,
        patch.dict(
            os.environ, NUMBA_CACHE_DIR=cache, ECHOLINE_CACHE=cache, ECHOLINE_WAREHOUSE=cache + "/w"
        ),
    ):

        def seconds(*command: object) -> float:
            return echoline(*command, python=python).seconds

        indexing = seconds("index", EXAMPLES / "library")
        yield "A first `index` and `check`", indexing + seconds("check", essay)
        yield "A warm `check`", median(seconds("check", essay) for _ in range(9))
        seconds("index", shelf, "--author-from-folder")
        for command in (
            ("sources", essay),
            ("sql", "FROM concordance('the * of')"),
            ("pairs",),
            ("clusters",),
            ("dedup",),
            ("attribute", essay),
            ("intrinsic", essay),
            ("keywords", essay),
        ):
            yield f"A first `{command[0]}`", seconds(*command)


def first_minutes(pythons: dict[str, Path]) -> Iterator[list[object]]:
    ours, theirs = (dict(first_minute(python)) for python in pythons.values())
    return ([work, ours[work], theirs[work], ours[work] / theirs[work]] for work in ours)


def warm(data: Path, pythons: dict[str, Path], folder: Path) -> Iterator[list[object]]:
    texts, _ = excerpts(data / "pan09-dev")
    for work in ("sources", "passages"):
        commands = {
            name: [python, CONTENDERS, f"with_echoline.{work}", folder / name]
            for name, python in pythons.items()
        }
        for row in race(commands, texts * ROUNDS, lambda *_: ""):
            yield [work, *row[:-1]]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("commit", help="such as that of the last release")
    given = arguments.parse_args()
    with workspace() as scratch:
        both = {
            "echoline": Path(sys.executable),
            "earlier": install(given.commit, scratch / "venv"),
        }
        columns = [
            "work",
            "CPU seconds",
            "the earlier one's",
            "ratio",
            "peak MB",
            "the earlier one's",
        ]
        print_table(columns, whole(given.data.resolve(), both, scratch))
        print_table(["work", "seconds", "the earlier one's", "ratio"], first_minutes(both))
        columns = ["work", "version", "CPU ms", "wall ms", "times this checkout's CPU"]
        print_table(columns, warm(given.data.resolve(), both, scratch))
