"""Hold this checkout against an earlier commit: the same findings, and at what cost."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import EXAMPLES, echoline, parser, print_table, workspace
from peers import CONTENDERS, excerpts, race

ROUNDS = 3  # over the excerpts, since one round of `sources` takes a third of a second


def install(commit: str, folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = ["-m", "pip", "install", "--quiet", f"git+{EXAMPLES.parent.as_uri()}@{commit}"]
    subprocess.run([folder / "bin/python", *install], check=True, stdout=sys.stderr)
    return folder / "bin/python"


def findings(data: Path, pythons: dict[str, Path], folder: Path) -> Iterator[list[object]]:
    for corpus in ("short-answers", "pan13-train", "pan09-dev"):
        runs = []
        for name, python in pythons.items():
            command = ["compare", "--pairs", data / corpus / "pairs.tsv"]
            if corpus == "pan09-dev":
                echoline("index", "-w", folder / name, data / corpus / "src", python=python)
                command = ["check", "-w", folder / name, data / corpus / "susp"]
            runs.append(echoline(*command, python=python))
        ours, theirs = runs
        # The warehouses have different paths, and a later version may have more fields.
        same = sum(
            all(new[field] == old[field] for field in old.keys() - {"searched"})
            for new, old in zip(ours.records, theirs.records, strict=True)
        )
        yield [f"`{corpus}`", f"{same:,} of {len(ours.records):,}"]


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
        print_table(["corpus", "equal findings"], findings(given.data.resolve(), both, scratch))
        columns = ["work", "version", "CPU ms", "wall ms", "times this checkout's CPU"]
        print_table(columns, warm(given.data.resolve(), both, scratch))
