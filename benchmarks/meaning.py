"""Reuse whose words have changed: translated, rewritten, or badly scanned."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

import echoline as api
from echoline.indexer.meaning import store
from echoline.queries.engine.documents import GivenDocument, GivenText
from echoline.queries.reuse.meaning.sentences import Sentences
from harness import EXAMPLES, echoline, parser, print_table, workspace
from peers import excerpts
from scoring import Row, pair, passages, plagdet, read_rows

MEANING, PAN = ("--meaning",), ("--min-words", 25)
SETS = {
    "translated-dev": MEANING,
    "rewritten-dev": MEANING,
    "essays-dev": MEANING,
    "scanned-dev": (),
    "garbled-dev": ("--noisy",),
}
COSINES = np.arange(0.55, 0.9, 0.05)  # the baseline is given the best of these for each set


def scored(name: str, corpus: Path, findings: list[Row]) -> list[object]:
    """The settings were tuned on the queries in even places, so the odd ones are held out."""
    truth = read_rows(corpus / "truth.tsv")

    def of(some: list[Row]) -> tuple[float, ...]:
        queries = {Path(one["query"]).name for one in some}
        return plagdet([case for case in truth if pair(case)[0] in queries], passages(some))

    return [name, *of(findings), of(findings[1::2])[0]]


def quality(data: Path, scratch: Path) -> Iterator[list[object]]:
    for name, options in SETS.items():
        echoline("index", "-w", scratch / name, data / name / "src", *options)
        found = echoline("check", "-w", scratch / name, data / name / "susp").records
        yield scored(f"`{name}`", data / name, found)
    found = echoline("compare", "--pairs", data / "pan25-dev/pairs.tsv", *MEANING).records
    yield scored("`pan25-dev`", data / "pan25-dev", found)


def honest(data: Path, scratch: Path) -> Iterator[list[object]]:
    essays = data / "essays-dev"
    for name, against in (("sources", ("--against", essays / "src")), ("each other", ("--peers",))):
        found = echoline("check", essays / "honest", *against, *MEANING).records
        flagged = [any(one["kind"] == "rewritten" for one in f["passages"]) for f in found]
        yield [f"Essays with a rewritten passage, against {name}", sum(flagged), len(found)]
    answers = data / "short-answers/pairs.tsv"
    found = echoline("compare", "--pairs", answers, *MEANING).records
    for name, wanted in (("Honest", True), ("Reusing", False)):
        rows = zip(read_rows(answers), found, strict=True)
        some = [bool(one["passages"]) for row, one in rows if (row["kind"] == "non") == wanted]
        yield [f"{name} short answers with a passage", sum(some), len(some)]


def among_books(data: Path, scratch: Path, stride: int) -> Iterator[list[object]]:
    books = data / "pan09-dev"
    echoline("index", "-w", scratch / "books", books / "src", *MEANING)
    for name in ("translated-dev", "rewritten-dev"):
        shutil.copytree(scratch / "books", both := scratch / f"books and {name}")
        echoline("index", "-w", both, data / name / "src")
        queries = sorted((data / name / "susp").iterdir())[::stride]
        yield scored(
            f"`{name}`, among the books",
            data / name,
            echoline("check", "-w", both, *queries).records,
        )
        shutil.rmtree(both)


def pan(data: Path, scratch: Path, stride: int) -> Iterator[list[object]]:
    books, pairs = data / "pan09-dev", data / "pan13-train"
    echoline("index", "-w", scratch / "books", books / "src", *MEANING)
    queries = sorted((books / "susp").iterdir())[::stride]
    listed = read_rows(pairs / "pairs.tsv")[:: 4 * stride + 1]
    lines = [f"{pairs / row['query']}\t{pairs / row['source']}" for row in listed]
    (scratch / "pairs.tsv").write_text("\n".join(["query\tsource", *lines]), "utf-8")
    wanted = set(map(pair, listed))
    truth = [case for case in read_rows(pairs / "truth.tsv") if pair(case) in wanted]
    for option in ("--no-meaning", "--meaning"):
        found = echoline("check", "-w", scratch / "books", *queries, option, *PAN).records
        yield scored(f"`pan09-dev`, `{option}`", books, found)
        found = echoline("compare", "--pairs", scratch / "pairs.tsv", option, *PAN).records
        yield [f"`pan13-train`, `{option}`", *plagdet(truth, passages(found)), ""]


def costs(data: Path, scratch: Path) -> Iterator[list[object]]:
    books = data / "pan09-dev"
    roots = scratch / "words", scratch / "meaning"
    runs = [
        echoline("index", "-w", root, books / "src", *one)
        for root, one in zip(roots, ((), MEANING), strict=True)
    ]
    plain, meant = (api.open(root).status() for root in roots)
    yield ["Indexing, times the CPU time", runs[1].cpu_seconds / runs[0].cpu_seconds]
    yield ["Indexing, words per CPU second", round(meant.words / runs[1].cpu_seconds)]
    yield ["Bytes added, for each character", (meant.bytes - plain.bytes) / plain.chars]
    texts, seconds = excerpts(books)[0][:21], []
    (scratch / "query.txt").write_text(texts[-1], "utf-8")
    echoline("check", "-w", roots[1], EXAMPLES / "aufsatz.txt")  # compiles
    run = echoline("check", "-w", roots[1], scratch / "query.txt")
    yield ["The whole process: seconds", run.seconds]
    yield ["The whole process: peak MB", round(run.peak_mb)]
    for root in roots:
        with api.open(root) as warehouse:
            clock = [time.process_time() for text in texts if warehouse.check(text)]
        seconds.append(median(np.diff(clock)))
    yield ["A warm check of 1,000 words, CPU seconds", seconds[1]]
    yield ["The same, times that without meaning", seconds[1] / seconds[0]]


def baseline(data: Path) -> Iterator[list[object]]:
    """Every sentence through the encoder. A passage is a run of sentences whose nearest
    neighbours are near enough, and are near each other in one source.
    """
    model = store.load(api.prepare_model())

    def encoded(folder: Path) -> list[Sentences]:
        texts = (
            GivenDocument(GivenText(one.text, one.name)) for one in api.read_documents([folder])
        )
        return [Sentences.of(model, text, [(0, len(text))]) for text in texts]

    for name in ("translated-dev", "rewritten-dev"):
        started = time.process_time()
        sources = encoded(data / name / "src")
        speed = sum(len(one.text) for one in sources) / (time.process_time() - started)
        places = [(one.text, *span) for one in sources for span in one.spans.tolist()]
        vectors = np.concatenate([one.vectors for one in sources])
        found: dict[float, list[Row]] = {cosine: [] for cosine in COSINES}
        for query in encoded(data / name / "susp"):
            near = query.vectors @ vectors.T
            for cosine, rows in found.items():
                runs: list[list[int]] = []
                for at in np.flatnonzero(near.max(axis=1) >= cosine).tolist():
                    best = int(near[at].argmax())
                    last = runs[-1] if runs else [0, -9, 0, 0]
                    if (
                        at - last[1] <= 2
                        and places[best][0] is places[last[3]][0]
                        and abs(best - last[3]) <= 4
                    ):
                        last[1:] = at, min(last[2], best), max(last[3], best)
                    else:
                        runs.append([at, at, best, best])
                for first, last_one, low, high in (run for run in runs if run[1] > run[0]):
                    source = places[low][0]
                    here = query.text.span(query.spans[first, 0], query.spans[last_one, 1])
                    there = source.span(places[low][1], places[high][2])
                    keys = "query source query_start query_end source_start source_end".split()
                    rows.append(
                        dict(zip(keys, (query.text.name, source.name, *here, *there), strict=True))
                    )
        truth = read_rows(data / name / "truth.tsv")
        yield [f"`{name}`", max(plagdet(truth, rows)[0] for rows in found.values()), round(speed)]


if __name__ == "__main__":
    arguments = parser(__doc__)
    parts = ["quality", "honest", "books", "pan", "costs", "baseline"]
    arguments.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments.add_argument("--stride", type=int, default=1, help="of the queries among the books")
    given = arguments.parse_args()
    folder, measures = (
        given.data.resolve(),
        ["set", "plagdet", "precision", "recall", "granularity", "held out"],
    )
    with workspace() as place:
        echoline("compare", *[EXAMPLES / "essay.txt"] * 2, *MEANING)
        tables = {
            "quality": (measures, quality(folder, place)),
            "honest": (["texts", "flagged", "of"], honest(folder, place)),
            "books": (measures, among_books(folder, place, given.stride)),
            "pan": (measures, pan(folder, place, given.stride)),
            "costs": (["cost", "with meaning"], costs(folder, place)),
            "baseline": (["baseline", "plagdet", "words indexed per CPU second"], baseline(folder)),
        }
        for part in given.only:
            print_table(*tables[part])
