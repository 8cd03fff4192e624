"""Inputs on which cost could run away. Each must be refused quickly, or grow in proportion."""

import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harness import EXAMPLES, Run, echoline, print_table, workspace

Case = Callable[[Path, int], list[object]]  # from a folder and a size to a command's arguments

MOST_GROWTH, QUICK_SECONDS = 15, 2


def saved(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def words(pick: random.Random, count: int) -> str:
    made_up = ("".join(pick.choices("aeioubdfgklmnprst", k=7)) for _ in range(count))
    return " ".join(made_up).capitalize() + ". "


def repeated_row(folder: Path, rows: int) -> list[object]:
    texts = pa.DictionaryArray.from_arrays([0] * rows, ["word " * 4_000_000])
    file = folder / "rows.parquet"
    pq.write_table(pa.table({"text": texts}), file, compression="zstd", store_schema=False)
    return ["index", "-w", folder / "w", file]


def marks(command: str) -> Case:
    def case(folder: Path, count: int) -> list[object]:
        essay = (EXAMPLES / "essay.txt").read_text("utf-8")
        file = saved(folder / "marks.txt", f"{essay} a" + "\u0301\u0316" * (count // 2))
        rest = {
            "index": ["-w", folder / "w"],
            "check": ["--against", file.parent / "copy.txt"],
            "attribute": ["--known", folder / "known"],
        }
        saved(folder / "copy.txt", file.read_text("utf-8"))
        for author in "ab":
            saved(folder / "known" / author / "1.txt", words(random.Random(author), 2000))
        return [command, file, *rest.get(command, [])]

    return case


def many_sources(folder: Path, count: int) -> list[object]:
    pick = random.Random(count)
    taken = [words(pick, 30) for _ in range(count)]
    for number, passage in enumerate(taken):
        saved(folder / "src" / f"{number}.txt", words(pick, 100) + passage + words(pick, 100))
    echoline("index", "-w", folder / "w", folder / "src")
    query = "".join(passage + words(pick, 20) for passage in taken)
    return ["check", "-w", folder / "w", saved(folder / "query.txt", query)]


def few_words(macro: str, vocabulary: str) -> Case:
    def case(folder: Path, size: int) -> list[object]:
        choices = vocabulary.split()
        text = " ".join(random.Random(size).choices(choices, k=size // (len(choices[0]) + 1)))
        echoline("index", "-w", folder / "w", saved(folder / "a.txt", text))
        return ["sql", "-w", folder / "w", f"SELECT count(*) FROM texts, {macro}(text)"]

    return case


def long_query(*command: object) -> Case:
    def case(folder: Path, megabytes: int) -> list[object]:
        pick = random.Random(megabytes)
        megabyte = "".join(words(pick, 20) for _ in range(6200))
        return [*command, saved(folder / "query.txt", megabyte * megabytes)]

    return case


def forking_links(folder: Path, depth: int) -> list[object]:
    saved(folder / str(depth) / "a.txt", "One file.")
    for level in range(depth):
        (folder / str(level)).mkdir()
        for name in "lr":
            (folder / str(level) / name).symlink_to(folder / str(level + 1))
    return ["index", "-w", folder / "w", folder / "0"]


def long_document(folder: Path, count: int) -> list[object]:
    return ["index", "-w", folder / "w", saved(folder / "a.txt", "a b " * (count // 2))]


COMMANDS = ["index", "check", "intrinsic", "attribute", "entropy", "keywords"]
DIGITS = "0 1 2 3 4 5 6 7 8 9"
CASES: dict[str, tuple[Case, int]] = {
    "Parquet rows that repeat 20 MB": (repeated_row, 300),
    **{f"Marks on one letter, `{name}`": (marks(name), 150_000) for name in COMMANDS},
    "Passages from as many sources": (many_sources, 3000),
    "Bytes of one word, `unit_scores`": (few_words("unit_scores", "hello"), 600_000),
    "Bytes of one word, `match_lengths`": (few_words("match_lengths", "hello"), 600_000),
    "Bytes of digits, `unit_scores`": (few_words("unit_scores", DIGITS), 300_000),
    "Bytes of digits, `match_lengths`": (few_words("match_lengths", DIGITS), 300_000),
    "MB of query, `check`": (long_query("check", "--against", EXAMPLES / "library"), 190),
    "MB of query, `intrinsic`": (long_query("intrinsic"), 190),
    "Levels of links that fork and rejoin": (forking_links, 30),
    "Words in one document": (long_document, 67_200_000),
}


def measure(name: str, folder: Path, size: int) -> Run:
    folder.mkdir()
    return echoline(*CASES[name][0](folder, size), may_fail=True)


def rows(scratch: Path) -> Iterator[list[object]]:
    for number, (name, (_, size)) in enumerate(CASES.items()):
        if sys.argv[1:] and sys.argv[1] not in name:
            continue
        sizes = {"warm": size // 10, "small": size // 10, "large": size}
        _, small, large = (measure(name, scratch / f"{number}{k}", n) for k, n in sizes.items())
        growth = large.cpu_seconds / small.cpu_seconds
        holds = large.seconds <= QUICK_SECONDS if large.status else growth <= MOST_GROWTH
        outcome = "refused" if large.status else f"{growth:.1f} times a tenth's cost"
        yield [name, f"{size:,}", outcome, f"{large.seconds:.1f}", f"{large.peak_mb:.0f}", holds]


if __name__ == "__main__":
    with workspace() as place:
        print_table(["input", "size", "outcome", "seconds", "peak MB", "holds"], rows(place))
