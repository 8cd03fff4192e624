"""Hold other scripts against English: what `pairs` flags and costs, and what meaning finds."""

import json
import random
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import echoline
from harness import echoline as run
from harness import parser, print_table, workspace
from scoring import passages, plagdet, read_rows

PLANTED = 20
LONGEST = 2000  # bytes that are kept of an article
# The characters of about 60 words, and of one.
SIZES = {"en": (360, 6), "zh": (110, 2)}


def articles(file: Path, kind: str, word: int) -> list[str]:
    """The first megabyte of them: of `all`, of the `long` ones, or of `unrelated` long ones."""
    texts = [json.loads(line)["text"] for line in file.read_text("utf-8").split("\n") if line]
    if kind != "all":
        texts = [text for text in texts if len(text.encode()) >= LONGEST]
    cut = (text.encode()[:LONGEST].decode(errors="ignore") for text in texts)
    chosen, size = [], 0
    for text in unrelated(cut, 8 * word) if kind == "unrelated" else cut:
        if (size := size + len(text.encode())) > 10**6:
            break
        chosen.append(text)
    return chosen


def unrelated(texts: Iterable[str], size: int) -> Iterator[str]:
    """Without those that have so many characters in a row of an earlier one."""
    seen: set[str] = set()
    for text in texts:
        runs = {text[at : at + size] for at in range(len(text) - size + 1)}
        if seen.isdisjoint(runs):
            seen |= runs
            yield text


def plant(texts: list[str], size: int, word: int) -> set[frozenset[int]]:
    """Passages in which every fifth word's worth of text is replaced."""
    long = [at for at, text in enumerate(texts) if len(text) > 3 * size]
    chosen = random.Random(0).sample(long, 2 * PLANTED)
    pairs = list(zip(chosen[::2], chosen[1::2], strict=True))
    for giver, taker in pairs:
        taken, own = list(texts[giver][size : 2 * size]), texts[taker]
        for at in range(0, size, 5 * word):
            taken[at : at + word] = own[at : at + word]
        texts[taker] = own[: 2 * size] + "".join(taken) + own[2 * size :]
    return set(map(frozenset, pairs))


def measure(root: Path, texts: list[str], language: str) -> list[object]:
    planted = plant(texts, *SIZES[language])
    megabytes = len("".join(texts).encode()) / 1e6
    with echoline.open(root, create=True) as warehouse:
        warehouse.add({"id": str(at), "text": text} for at, text in enumerate(texts))
        started = time.process_time()
        rows = warehouse.sql("SELECT a, b FROM pairs()").fetchall()
        seconds = time.process_time() - started
    found = {frozenset(map(int, row)) for row in rows}
    flagged = len(set().union(*found - planted)) / len(texts)
    return [
        language,
        len(texts),
        len(found & planted),
        len(found - planted),
        flagged,
        seconds / megabytes,
    ]


def wikipedia(data: Path, scratch: Path) -> Iterator[list[object]]:
    """Many Chinese articles were filled in from a few forms, and so do share their text."""
    for name in ("unrelated", "long", "all"):
        for language in SIZES:
            texts = articles(data / f"wikipedia-dev/{language}.jsonl", name, SIZES[language][1])
            if name == "unrelated":  # loads the kernels
                measure(scratch / f"warm-{language}", texts.copy(), language)
            yield [name, *measure(scratch / f"{name}-{language}", texts, language)]


def chinese(data: Path, scratch: Path) -> Iterator[list[object]]:
    news, root = data / "translated-dev", scratch / "news"
    truth = [case for case in read_rows(news / "truth.tsv") if case["kind"] == "zh"]
    queries = sorted({news / case["query"] for case in truth})
    for name, added in (("`translated-dev`", news), ("among the books", data / "pan09-dev")):
        run("index", "-w", root, added / "src", "--meaning")
        found = passages(run("check", "-w", root, *queries).records)
        yield [name, len(truth), *plagdet(truth, found)[1:3]]


def model_made(data: Path, scratch: Path) -> Iterator[list[object]]:
    """Each passage in turn is stored among the news, and is sought between two that are not."""
    made = json.loads(Path(__file__).with_name("translations.json").read_text("utf-8"))
    others = [one for one in made if one not in ("about", "en")]
    with echoline.open(scratch / "made", create=True) as warehouse:
        warehouse.index(data / "translated-dev/src", meaning=True)
        for asked, stored in [both for one in others for both in ((one, "en"), ("en", one))]:
            texts, right, reported = made[asked], 0, 0
            for at, text in enumerate(texts):
                warehouse.add([{"id": "source", "text": made[stored][at]}])
                before, after = texts[at - 1], texts[(at + 1) % len(texts)]
                first, stop = len(before) + 1, len(before) + 1 + len(text)
                for one in warehouse.check(f"{before} {text} {after}").passages:
                    shared = max(0, min(stop, one.query_end) - max(first, one.query_start))
                    right += shared * (one.source == "source")
                    reported += one.query_end - one.query_start
            yield [asked, stored, right / max(1, reported), right / sum(map(len, texts))]


if __name__ == "__main__":
    arguments = parser(__doc__)
    planted = f"planted pairs found, of {PLANTED}", "other pairs", "share of articles in those"
    tables = {
        "pairs": (["articles", "language", "number", *planted, "CPU seconds a MB"], wikipedia),
        "chinese": (["set", "cases", "precision", "recall"], chinese),
        "model-made": (["query", "source", "precision", "recall"], model_made),
    }
    arguments.add_argument("--only", nargs="+", choices=tables, default=tables)
    given = arguments.parse_args()
    with workspace() as place:
        for part in given.only:
            columns, rows = tables[part]
            print_table(columns, rows(given.data.resolve(), place))
