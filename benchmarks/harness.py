"""What the benchmarks share: running echoline as a user would, and printing a table."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ECHOLINE = [sys.executable, "-m", "echoline"]
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"

# An installed package has its bytecode. Without it, each process would parse every module again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A child's peak memory starts from its parent's, so a small process stands between them.
_MEASURED = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds, cpu_seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
print([seconds, cpu_seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status)])
"""


@dataclass(frozen=True)
class Run:
    records: list[dict[str, Any]]
    seconds: float
    cpu_seconds: float
    peak_mb: float
    status: int


def echoline(*arguments: object, python: object = sys.executable, may_fail: bool = False) -> Run:
    """Run one command as a process of its own, start-up included."""
    command = [*map(str, (python, *ECHOLINE[1:], *arguments)), "--format", "jsonl"]
    output = subprocess.check_output([sys.executable, "-Sc", _MEASURED, *command])
    *records, (seconds, cpu_seconds, peak, status) = map(json.loads, output.splitlines())
    if status and not may_fail:
        sys.exit(f"Failed: {' '.join(command[2:8])}")
    peak *= 1 if sys.platform == "darwin" else 1024
    return Run(records, seconds, cpu_seconds, peak / 1e6, status)


@contextmanager
def workspace() -> Iterator[Path]:
    """A scratch folder. The kernels are compiled by then, so that no figure includes it."""
    with tempfile.TemporaryDirectory(prefix="echoline-benchmark-") as folder:
        warm, essay = Path(folder, "warm"), EXAMPLES / "essay.txt"
        echoline("index", "-w", warm, EXAMPLES)
        for method in ("align", "t9"):
            echoline("check", "-w", warm, essay, "--method", method)
        echoline("sources", "-w", warm, essay, "--method", "jaccard")
        echoline("compare", essay, EXAMPLES / "library")
        yield Path(folder)


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds the unpacked corpora")
    return arguments


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row as soon as it is known."""
    print()
    for row in (columns, ["---"] * len(columns)):
        print("|", " | ".join(row), "|")
    for cells in rows:
        shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        print("|", " | ".join(shown), "|", flush=True)
