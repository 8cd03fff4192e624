"""Measure `sources` at every length of query, `expect`, and `parallels`, beside tantivy.

tantivy must be importable: see contenders/requirements.txt. Settings are tuned on one half of the
cases of each set, and the other half is reported.
"""

import random
import re
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

sys.path.append(str(Path(__file__).parent / "contenders"))

import with_tantivy

import echoline
from echoline.queries.engine.documents import GivenDocument, GivenText
from echoline.queries.reuse.places.lines import cut
from harness import parser, print_table
from peers import excerpts
from scoring import read_rows, recall_at_10

Rows = Iterator[list[object]]
Place = tuple[float, int, int, str, int, int]  # a score, a span, a source's name and its span

SETS = {"loci": "la", "bible-quotes-en": "en", "bible-gospels-en": "en", "lucan": "la"}
QUERIES = 300  # of each length
WORD = re.compile(r"[^\W_]+")


def read(file: Path) -> str:
    return file.read_bytes().decode("utf-8-sig")


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def warehouse(folder: Path, name: str, *paths: Path) -> echoline.Warehouse:
    opened = echoline.open(folder / name, create=True)
    opened.index(*paths)
    return opened


def short_queries(data: Path, folder: Path) -> Rows:
    """Excerpts of the stories, of those that at most ten hold, as they are and with one change."""
    (flat := folder / "stories").mkdir(exist_ok=True)
    stories = {}
    for file in sorted((data / "c50-dev/all/known").glob("*/*")):
        name = f"{file.parent.name}-{file.name}"
        (flat / name).write_bytes(file.read_bytes())
        stories[name] = f" {' '.join(WORD.findall(read(file).lower()))} "
    ours, theirs = warehouse(folder, "c50", flat), {}
    for kind in ("plain", "stemmed"):
        if not (place := folder / f"tantivy-c50-{kind}").exists():
            with_tantivy.index(str(flat), str(place), kind)
        theirs[kind] = with_tantivy.sources(str(place), kind)
    pick, names = random.Random(1), list(stories)[1::2]
    for size in range(3, 9):
        cases = []
        while len(cases) < QUERIES:
            words = read(flat / (name := pick.choice(names))).split()
            run = words[(first := pick.randrange(len(words) - size)) : first + size]
            bare = f" {' '.join(WORD.findall(' '.join(run).lower()))} "
            if sum(bare in story for story in stories.values()) <= 10:
                changed = run.copy()
                changed[pick.randrange(size)] = pick.choice(stories[pick.choice(names)].split())
                cases.append((name, " ".join(run), " ".join(changed)))
        row: list[object] = [size]
        wanted, *forms = zip(*cases, strict=True)
        for texts in forms:
            found = [[Path(one.source).name for one in ours.sources(text)] for text in texts]
            answers = [found, *(answer(list(texts)) for answer in theirs.values())]
            own, *others = (fmean(map(list.__contains__, some, wanted)) for some in answers)
            row += [own, max(others)]
        yield row


def chance(data: Path, folder: Path) -> Rows:
    """The share of texts with no source that get a candidate whose `expect` is under 0.01."""
    books, authors = data / "books", sorted((data / "c50-dev/all/known").iterdir())
    news = "\n".join(read(file) for one in authors[1::2] for file in sorted(one.iterdir())[6:])
    novel, science = read(books / "moby-dick.txt"), read(books / "origin-1859.txt")
    novel = novel[: len(novel) * 3 // 4]  # one of the 1,000 books holds its end
    half = warehouse(folder, "half", *authors[::2])
    pan = warehouse(folder, "pan09", data / "pan09-dev/src")
    pairs = {
        "*Moby-Dick* in news": (novel, half),
        "*Origin* in the Bible": (science, warehouse(folder, "bible", data / "fathers-dev/src")),
        "*Moby-Dick* in 1,000 books": (novel, pan),
        "News in 1,000 books": (news, pan),
        "News in other reporters' news": (news, half),
    }
    for label, (text, library) in pairs.items():
        words, pick, row = text.split(), random.Random(1), [label]
        for size in (5, 10, 20, 40, 100, 1000, 5000):
            firsts = (pick.randrange(len(words) - size) for _ in range(QUERIES))
            texts = (" ".join(words[first : first + size]) for first in firsts)
            found = library.sources_many(texts, excerpts=False, jobs=1)
            row.append(fmean(any(one.expect < 0.01 for one in some) for some in found))
        yield row


def long_queries(data: Path, folder: Path) -> Rows:
    sources = data / "pan09-dev/src"
    (texts, truth), ours = excerpts(sources.parent), warehouse(folder, "pan09", sources)
    if not (place := folder / "tantivy-pan09").exists():
        with_tantivy.index(str(sources), str(place), "stemmed")
    theirs = with_tantivy.sources(str(place), "stemmed")

    def ranked(excerpts: bool) -> list[list[str]]:
        return [[one.source for one in ours.sources(text, excerpts=excerpts)] for text in texts]

    tools = {
        "echoline, no excerpts": partial(ranked, False),
        "echoline": partial(ranked, True),
        "tantivy": lambda: list(theirs(texts)),
    }
    turns = [{name: timed(tool) for name, tool in tools.items()} for _ in range(7)]
    for name in tools:
        rows = [
            {"query": str(query), "source": source, "rank": rank}
            for query, names in enumerate(turns[0][name][0])
            for rank, source in enumerate(names, 1)
        ]
        seconds = min(turn[name][1] for turn in turns)
        yield [name, 1000 * seconds / len(texts), recall_at_10(truth, rows)]


def units(text: str, language: str) -> list[tuple[int, int]]:
    document = GivenDocument(GivenText(text, language=language))
    return [document.span(*line) for line in cut(document, "auto")]


def is_reported(case: dict[str, str]) -> bool:
    """Neighbouring cases are in the same half."""
    return zlib.crc32(f"{case['query']} {int(case['query_start']) // 1000}".encode()) % 2 == 1


def has_place(case: dict[str, str], places: list[Place]) -> bool:
    """Whether one of the best ten for its words overlaps its source, and is not much longer."""
    start, end, low, high = (
        int(case[f"{side}_{edge}"]) for side in ("query", "source") for edge in ("start", "end")
    )
    touching = sorted((p for p in places if p[1] < end and start < p[2]), key=lambda p: -p[0])
    return any(
        name == Path(case["source"]).name and a < high and low < b and b - a <= high - low + 600
        for *_, name, a, b in touching[:10]
    )


def parallels(data: Path, folder: Path) -> Rows:
    for name, language in SETS.items():
        corpus, cases = data / name, read_rows(data / name / "truth.tsv")
        ours = warehouse(folder, name, corpus / "src")
        sources = {file.name: read(file) for file in sorted((corpus / "src").iterdir())}
        theirs = with_tantivy.sentences(sources, partial(units, language=language), language)
        ours.parallels(next(iter(sources.values()))[:1000])
        hits: dict[str, dict[int, bool]] = defaultdict(dict)
        seconds, lines = [0.0, 0.0], 0
        for query in sorted({case["query"] for case in cases}):
            spans = units(text := read(corpus / query), language)
            found, own_time = timed(partial(ours.parallels, text))
            others, their_time = timed(partial(theirs, text, spans))
            seconds, lines = [seconds[0] + own_time, seconds[1] + their_time], lines + len(spans)
            files = {source: Path(source).name for source in {p.source for p in found}}
            own = [
                (p.score, p.query_start, p.query_end, files[p.source], p.source_start, p.source_end)
                for p in found
            ]
            for at, case in enumerate(cases):
                if case["query"] == query:
                    hits["ours"][at] = has_place(case, own)
                    hits["theirs"][at] = has_place(case, others)
        half = [at for at, case in enumerate(cases) if is_reported(case)]
        recalls = (fmean(hits[tool][at] for at in half) for tool in ("ours", "theirs"))
        whole = (fmean(hits[tool].values()) for tool in ("ours", "theirs"))
        yield [f"`{name}`", len(half), *recalls, *whole, *(1000 * one / lines for one in seconds)]


TABLES = {
    "short": (short_queries, ["words", "as it is", "tantivy", "one word changed", "tantivy"]),
    "chance": (chance, ["words", "5", "10", "20", "40", "100", "1,000", "5,000"]),
    "long": (long_queries, ["1,000 words", "CPU ms", "recall"]),
    "parallels": (
        parallels,
        ["set", "cases", "recall", "tantivy", "both halves", "tantivy", "CPU ms", "tantivy"],
    ),
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    arguments.add_argument("--keep", type=Path, help="a folder in which to keep the indexes")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory(prefix="echoline-benchmark-") as scratch:
        for measure, columns in map(TABLES.get, given.only):
            print_table(columns, measure(given.data, given.keep or Path(scratch)))
