"""Check copies from several threads, while others refresh, index and compact the same object."""

import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import echoline
from harness import parser, print_table
from nightly import pieces

CHECKS, CHECKERS, KEPT, CHANGING = 10_000, 3, 20, 10


def main(scratch: Path, sources: Path) -> Counter[str]:
    texts, folder, tally, stop = pieces(sources), scratch / "in", Counter[str](), Event()
    folder.mkdir()
    kept, numbers = list(islice(texts, KEPT)), count()
    for number, text in enumerate([*kept, *islice(texts, CHANGING)]):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    store = echoline.open(scratch / "w", create=True, wait=60)
    store.index(folder, prefix="in")

    def answer(number: int) -> tuple[object, ...]:
        found = store.check(kept[number % KEPT])
        return found.similarity, found.sources[:1], found.searched.documents, found.warnings

    def write() -> None:
        number = next(numbers)
        (folder / f"{KEPT + number % CHANGING}.txt").write_text(next(texts), "utf-8")
        tally["commits of index"] += store.index(folder, prefix="in").changed
        if number % 3 == 0:
            store.compact()
            tally["compactions"] += 1

    def refresh() -> None:
        store.refresh()
        tally["refreshes"] += 1

    def repeat(work: Callable[[], None]) -> None:
        while not stop.wait(0.02):
            work()

    right = list(map(answer, range(KEPT)))
    assert all(one[0] == 1 for one in right)
    with store, ThreadPoolExecutor(2) as writers, ThreadPoolExecutor(CHECKERS) as checkers:
        running = [writers.submit(repeat, work) for work in (write, refresh)]
        try:
            for number, got in enumerate(checkers.map(answer, range(CHECKS))):
                tally["checks"] += 1
                tally["wrong answers"] += got != right[number % KEPT]
        finally:
            stop.set()
        for writer in running:
            writer.result()
    return tally


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    with TemporaryDirectory() as place:
        counts = main(Path(place), data / "pan09-dev" / "src")
    columns = ["checks", "refreshes", "commits of index", "compactions", "wrong answers"]
    print_table(columns, [[counts[column] for column in columns]])
    sys.exit(bool(counts["wrong answers"]))
