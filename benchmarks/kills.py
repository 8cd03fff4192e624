"""Kill writers at random moments while a reader runs, and count what goes wrong."""

import hashlib
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import echoline
from harness import parser, print_table, workspace
from nightly import pieces

KILLS, PER_ROUND = 100, 40

# Small segments make a run mostly commits, merges and clean-up. It says when it has started up.
WRITER = """
import sys, echoline
from echoline.warehouse.merging import MergePolicy
with echoline.temporary() as warm:
    warm.index(f"{sys.argv[2]}/0.txt")
with echoline.open(sys.argv[1]) as store:
    store.policy = MergePolicy(segment_chars=20_000, smallest_chars=2_000)
    print(flush=True)
    store.index(sys.argv[2], prefix="in")
    store.compact()
"""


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


def write(root: Path, folder: Path, seconds: float | None) -> tuple[bool, float]:
    """Whether a writer was killed in its stride, and how long it had been at work."""
    command = [sys.executable, "-c", WRITER, str(root), str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        assert writer.stdout and writer.stdout.readline()
        started = time.perf_counter()
        try:
            assert writer.wait(seconds) == 0, "the writer failed"
        except subprocess.TimeoutExpired:
            writer.kill()
    return writer.returncode != 0, time.perf_counter() - started


def main(scratch: Path, sources: Path) -> Counter[str]:
    root, folder, texts, pick = scratch / "w", scratch / "in", pieces(sources), random.Random(1)
    folder.mkdir()
    on_disk: dict[str, str] = {}

    def put(numbers: range | list[int]) -> None:
        for number in numbers:
            (folder / f"{number}.txt").write_text(text := next(texts), "utf-8")
            on_disk[f"in/{number}.txt"] = md5(text)

    put(range(PER_ROUND))
    echoline.open(root, create=True).close()
    usual = write(root, folder, None)[1]
    tally, stop, before = Counter[str](), threading.Event(), dict(on_disk)
    query = (folder / "0.txt").read_text("utf-8")
    reader = threading.Thread(target=read_until, args=(stop, root, query, tally), daemon=True)
    reader.start()
    while tally["kills"] < KILLS:
        # Old files are edited and new ones come, unless the writers have fallen behind.
        if sum(before.get(name) != digest for name, digest in on_disk.items()) < PER_ROUND:
            put([*pick.sample(range(1, len(on_disk)), 10), *range(len(on_disk), len(on_disk) + 5)])
        tally["kills"] += write(root, folder, pick.uniform(0, 2 * usual))[0]
        with echoline.open(root) as store:
            now = contents(store)
            tally["damaged segments"] += len(store.verify())
        allowed = ((name, (digest, on_disk[name])) for name, digest in before.items())
        tally["documents lost"] += sum(now.get(name) not in either for name, either in allowed)
        before = now
    stop.set()
    reader.join()
    write(root, folder, None)
    with echoline.open(root) as store:
        tally["documents lost"] += len(on_disk.items() ^ contents(store).items())
        stored = sum(file.stat().st_size for file in root.glob("segments/*/*"))
        tally["bytes of debris at the end"] = stored - store.status().bytes
    return tally


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    with workspace() as place:
        counts = main(place, data / "pan09-dev" / "src")
    faults = ["reader errors", "documents lost", "damaged segments", "bytes of debris at the end"]
    print_table(["kills", "reads", *faults], [[counts[n] for n in ("kills", "reads", *faults)]])
    sys.exit(any(counts[fault] for fault in faults))
