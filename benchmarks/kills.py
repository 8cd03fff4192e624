"""Kill writers at random moments while a reader runs, and count what goes wrong."""

import hashlib
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import echoline
from echoline.warehouse.merge_policy import MergePolicy
from harness import parser, print_table
from nightly import pieces

PER_ROUND = 40


def md5(text: str) -> str:
    return hashlib.md5(text.encode()).hexdigest()


def contents(store: echoline.Warehouse) -> dict[str, str]:
    rows = store.sql("SELECT name, md5(text) FROM documents JOIN texts USING (doc_id)").fetchall()
    assert len(rows) == len(dict(rows)), "a document is there twice"
    return dict(rows)


def read_until(stop: threading.Event, root: Path, query: str, tally: Counter[str]) -> None:
    with echoline.open(root) as store:
        while not stop.is_set():
            tally["reads"] += 1
            try:
                store.refresh()
                assert contents(store) == contents(store), "the snapshot moved"
                assert store.check(query).similarity == 1, "a passage went missing"
            except Exception as error:
                tally["reader errors"] += 1
                print(repr(error), file=sys.stderr)


def index_and_compact(root: Path, folder: Path) -> None:
    with echoline.open(root, create=True) as store:
        # Small segments make a run mostly commits, merges and clean-up.
        store.policy = MergePolicy(segment_chars=20_000, smallest_chars=2_000)
        store.index(folder, prefix="in")
        store.compact()


def write(root: Path, folder: Path, seconds: float | None) -> tuple[bool, float]:
    """Whether a writer was killed in its stride, and how long it had been at work."""
    started = time.perf_counter()
    if not (writer := os.fork()):
        try:
            index_and_compact(root, folder)
            os._exit(0)
        finally:
            os._exit(1)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(writer, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1])
    assert status in (0, -signal.SIGKILL), "the writer failed"
    return status != 0, time.perf_counter() - started


def main(scratch: Path, sources: Path, kills: int) -> Counter[str]:
    root, folder, texts, pick = scratch / "w", scratch / "in", pieces(sources), random.Random(1)
    folder.mkdir()
    on_disk: dict[str, str] = {}

    def put(numbers: range | list[int]) -> None:
        for number in numbers:
            (folder / f"{number}.txt").write_text(text := next(texts), "utf-8")
            on_disk[f"in/{number}.txt"] = md5(text)

    put(range(PER_ROUND))
    # Writers are forked from a process that has started up, so that no kill falls on an import.
    parent = ProcessPoolExecutor(1, get_context("spawn"))
    parent.submit(index_and_compact, root, folder).result()
    put(range(1, PER_ROUND // 2))
    usual = parent.submit(write, root, folder, None).result()[1]
    tally, stop, before = Counter[str](), threading.Event(), dict(on_disk)
    query = (folder / "0.txt").read_text("utf-8")
    reader = threading.Thread(target=read_until, args=(stop, root, query, tally), daemon=True)
    reader.start()
    while tally["kills"] < kills:
        # Old files are edited and new ones come, unless the writers have fallen behind.
        if sum(before.get(name) != digest for name, digest in on_disk.items()) < PER_ROUND:
            put([*pick.sample(range(1, len(on_disk)), 10), *range(len(on_disk), len(on_disk) + 5)])
        tally["kills"] += parent.submit(write, root, folder, pick.uniform(0, 2 * usual)).result()[0]
        with echoline.open(root) as store:
            now = contents(store)
            tally["damaged segments"] += len(store.verify())
        allowed = ((name, (digest, on_disk[name])) for name, digest in before.items())
        tally["documents lost"] += sum(now.get(name) not in either for name, either in allowed)
        before = now
    stop.set()
    reader.join()
    parent.submit(write, root, folder, None).result()
    parent.shutdown()
    with echoline.open(root) as store:
        tally["documents lost"] += len(on_disk.items() ^ contents(store).items())
        stored = sum(file.stat().st_size for file in root.glob("segments/*/*.parquet"))
        tally["bytes of debris at the end"] = stored - store.status().bytes
    return tally


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--kills", type=int, default=1000)
    given = arguments.parse_args()
    with TemporaryDirectory() as place:
        counts = main(Path(place), given.data / "pan09-dev" / "src", given.kills)
    faults = ["reader errors", "documents lost", "damaged segments", "bytes of debris at the end"]
    print_table(["kills", "reads", *faults], [[counts[n] for n in ("kills", "reads", *faults)]])
    sys.exit(any(counts[fault] for fault in faults))
