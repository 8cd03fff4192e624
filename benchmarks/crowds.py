"""What it costs when many documents hold one text, and when a corpus grows or has many segments.

Each figure is the CPU time of a second call from Python, so that start-up does not flatter a ratio.
"""

import random
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from corpus import stories

import echoline
from echoline.warehouse.merge_policy import MergePolicy
from harness import parser, print_table, workspace

STORIES, LICENCE_WORDS, CHANGED = 1000, 300, 0.02
PAPERS, SEGMENTS, CHARACTERS = 25, 20, 1_000_000

Texts = Sequence[str]


def cpu(work: Callable[[], object]) -> tuple[float, object]:
    work()
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


@contextmanager
def stored(texts: Texts, segments: int = 1) -> Iterator[echoline.Warehouse]:
    rows = [{"id": f"{number:05}", "text": text} for number, text in enumerate(texts)]
    with echoline.temporary() as store:
        store.policy = MergePolicy(fan_in=segments + 1)
        for first in range(segments):
            store.add(rows[first::segments])
        yield store


def pairs(texts: Texts, **options: int) -> tuple[float, int]:
    """With how many documents are named."""
    with stored(texts) as store:
        seconds, found = cpu(lambda: store.pairs(**options))
    return seconds, len({name for one in found.pairs for name in (one.a, one.b)})


def peers(texts: Texts) -> tuple[float, int]:
    """With how many have a passage."""
    queries = [echoline.Document(f"{number:05}", text) for number, text in enumerate(texts)]
    with echoline.temporary() as store:
        seconds, found = cpu(lambda: list(store.check_many(queries, peers=True)))
    return seconds, sum(bool(one.passages) for one in found)


def alone(work: Callable[[Texts], tuple[float, int]], texts: Texts) -> tuple[float, int, int]:
    return *work(texts), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000  # on Linux


def crowds(data: Path, seed: int) -> Iterator[list[object]]:
    chance = random.Random(seed)
    with stored(news := list(stories(data).values())) as store:
        unlike = [news[int(one.name)] for one in store.dedup(0.2) if one.keep]
    unlike = chance.sample(unlike, STORIES)
    book = echoline.read_one(data / "books/relativity.txt").text.split()
    licence, story = " ".join(book[2000 : 2000 + LICENCE_WORDS]), unlike[0].split()

    def near_copy() -> str:
        return " ".join(chance.choice(book) if chance.random() < CHANGED else w for w in story)

    corpora = {
        "unlike stories": unlike,
        "each with one licence": [f"{text}\n\n{licence}" for text in unlike],
        "40% with it": [f"{t}\n\n{licence}" if n % 5 < 2 else t for n, t in enumerate(unlike)],
        "near-copies": [near_copy() for _ in unlike],
    }
    for command, work in (("`pairs`", pairs), ("`check --peers`", peers)):
        plain = None
        for name, texts in corpora.items():
            with ProcessPoolExecutor(
                1, get_context("forkserver")
            ) as process:  # of its own, for its peak
                seconds, named, peak = process.submit(alone, work, texts).result()
            plain = plain or seconds
            yield [command, name, seconds, seconds / plain, named, peak]


def costs(data: Path) -> Iterator[list[object]]:
    """Each beside a plainer case of the same size."""
    papers = [one.text for one in echoline.read_documents([data / "papers-dev/src"])]
    asked = [one.text for one in echoline.read_documents([data / "papers-dev/susp"])][:PAPERS]
    licence = " ".join(echoline.read_one(data / "books/relativity.txt").text.split()[2000:2060])
    times = []
    for ending in (f"\n\n{licence}", ""):
        with stored([text + ending for text in papers]) as store:
            queries = [text + ending for text in asked]
            times.append(cpu(lambda queries=queries: list(store.check_many(queries)))[0])
    yield [f"`check` of {PAPERS} papers, if all have one licence; if none", *times]

    books = [one.text for one in echoline.read_documents([data / "pan09-dev/src"])][:150]
    times = []
    for segments in (SEGMENTS, 1):
        with stored(books, segments) as store:
            times.append(cpu(store.dedup)[0])
    yield [f"`dedup` in {SEGMENTS} segments; in one", *times]

    times = []
    for language, size in (("zh", CHARACTERS), ("en", 6 * CHARACTERS)):
        texts, left = [], size
        for one in echoline.read_documents(sorted(data.glob(f"wikipedia-dev/{language}*"))):
            if (left := left - len(one.text)) > 0:
                texts.append(one.text)
        times.append(pairs(texts, min_words=20)[0])
    yield ["`pairs` at 20 words, of a million in Chinese; in English", *times]


def growth(data: Path) -> Iterator[list[object]]:
    books = [one.text for one in echoline.read_documents([data / "pan09-dev/src"])]
    for name, texts in (("news", list(stories(data).values())), ("books", books)):
        with stored(texts[::10]) as tenth, stored(texts) as whole:
            more = sum(map(len, texts)) / sum(map(len, texts[::10]))
            for command, rows in {
                "pairs": lambda found: len(found.pairs),
                "clusters": len,
                "dedup": len,
            }.items():
                (less, few), (most, many) = (cpu(getattr(one, command)) for one in (tenth, whole))
                yield [f"`{command}`", name, more, most / less, rows(many) / max(1, rows(few))]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--seed", type=int, default=7)
    arguments.add_argument("--only", nargs="+", default=["crowds", "costs", "growth"])
    given = arguments.parse_args()
    with workspace():
        if "crowds" in given.only:
            columns = ["CPU seconds", "times the first", "documents named", "peak MB"]
            print_table(["command", f"{STORIES:,} of", *columns], crowds(given.data, given.seed))
        if "costs" in given.only:
            rows = ([*row, row[1] / row[2]] for row in costs(given.data))
            print_table(["work", "CPU seconds", "the plainer case's", "ratio"], rows)
        if "growth" in given.only:
            columns = ["command", "corpus", "times the text", "the CPU time", "the rows"]
            print_table(columns, growth(given.data))
