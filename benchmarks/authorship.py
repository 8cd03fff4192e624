"""Attribution: each method on seven corpora, the thesis's Greek test, and Veljković's sentences."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import echoline
import harness
from echoline.indexer.analysis import Analysis
from echoline.indexer.analysis.text import sentence_starts
from echoline.queries.style.authorship.features import evenly
from echoline.queries.style.authorship.judge import METHODS

SETS = "serbian italian french c50-dev federalist pan18-dev pan19-open".split()
ABSTAINING = ("agreement",)  # verification.py has the default's
DISPUTED = "hellenica-1", "hellenica-2a"

_EACH = """
SELECT author, decided, none_of_these
FROM (SELECT unnest($texts) AS text, generate_subscripts($texts, 1) AS number),
     attribute(text, $method)
ORDER BY number
"""


class Answer(NamedTuple):
    truth: str  # empty for none of the known authors
    guess: str
    decided: bool
    none_of_these: bool


def read(path: Path) -> str:
    return echoline.read_one(path).text


def truth(problem: Path) -> list[tuple[Path, str]]:
    with (problem / "truth.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(problem / row["query"], row["author"]) for row in rows]


def answers(store: echoline.Warehouse, queries: list[tuple[str, str]], method: str) -> list[Answer]:
    texts, authors = zip(*queries, strict=True)
    rows = store.sql(_EACH, {"texts": list(texts), "method": method}).fetchall()
    return [Answer(author, *row) for author, row in zip(authors, rows, strict=True)]


def measure(name: str, problems: Sequence[Sequence[Answer]]) -> float:
    """Macro F1 for the PAN sets, else accuracy: on the texts by known authors."""
    closed = [[answer[:2] for answer in problem if answer.truth] for problem in problems]
    if not name.startswith("pan"):
        return fmean(author == guess for pairs in closed for author, guess in pairs)
    return fmean(
        fmean(
            2 * pairs.count((who, who)) / sum(pair.count(who) for pair in pairs)
            for who in {author for author, _ in pairs}
        )
        for pairs in closed
    )


def abstention(given: Sequence[Answer]) -> tuple[object, ...]:
    wrong = [answer.guess != answer.truth for answer in given if answer.decided]
    none = [
        [answer.none_of_these for answer in given if bool(answer.truth) == is_known]
        for is_known in (False, True)
    ]
    shares = (fmean(some) if some else "" for some in (wrong, *none))
    return len(given), len(wrong) / len(given), *shares


def corpora(data: Path, sets: Sequence[str], methods: Sequence[str]) -> None:
    found: dict[tuple[str, str], list[list[Answer]]] = defaultdict(list)

    def rows() -> Iterator[Sequence[object]]:
        for name in sets:
            for problem in sorted(path.parent for path in (data / name).glob("*/truth.tsv")):
                every = [(read(path), author) for path, author in truth(problem)]
                with echoline.temporary() as store:
                    store.index(problem / "known", labels=echoline.Labels(author_from_folder=True))
                    for method in methods:
                        queries = [query for query in every if query[1] or method in ABSTAINING]
                        found[name, method].append(answers(store, queries, method))
            yield name, *(measure(name, found[name, method]) for method in methods)

    harness.print_table(["set", *methods], rows())
    for method in (method for method in methods if method in ABSTAINING):
        each = {name: [a for problem in found[name, method] for a in problem] for name in sets}
        each["all"] = [answer for some in each.values() for answer in some]
        harness.print_table(
            [method, "texts", "decided", "of those wrong", "none: strangers", "none: others"],
            ((name, *abstention(some)) for name, some in each.items()),
        )


def speed(data: Path) -> None:
    problem = data / "c50-dev" / "all"
    run = harness.echoline("attribute", "--known", problem / "known", problem / "unknown")
    guesses = {Path(record["query"]).name: record["author"] for record in run.records}
    accuracy = fmean(guesses[path.name] == author for path, author in truth(problem))
    harness.print_table(
        ["command", "accuracy", "CPU s", "peak MB"],
        [("attribute, on c50-dev", accuracy, round(run.cpu_seconds), round(run.peak_mb))],
    )


def as_inscribed(text: str) -> str:
    """The thesis's alphabet: 24 capitals and the space."""
    bare = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return " ".join(re.sub(r"[^Α-Ω\s]", "", bare.upper()).split())


def greek(data: Path) -> None:
    books = {path.stem: as_inscribed(read(path)) for path in (data / "greek").rglob("*.txt")}
    disputed = [books.pop(name) for name in DISPUTED]
    for second in ("hellenica", "cyropaedia"):
        known = [
            echoline.Document(
                name, text, author="Thucydides" if "histories" in name else "Xenophon"
            )
            for name, text in sorted(books.items())
            if name.startswith(("histories", "anabasis", second))
        ]
        with echoline.Authors(known) as authors:
            columns = [f"with the {second.title()}", f"right of {len(known)}", *DISPUTED]
            harness.print_table(columns, greek_rows(authors, disputed))
        with echoline.temporary() as store:
            nearest = (
                store.sql(
                    "SELECT arg_min(name, ngram_distance($text, text, 8)) "
                    "FROM (SELECT unnest($names) AS name, unnest($texts) AS text)",
                    {"text": t, "names": [d.name for d in known], "texts": [d.text for d in known]},
                ).fetchall()[0][0]
                for t in disputed
            )
            print("| nearest book, n = 8 | |", " | ".join(nearest), "|")


def greek_rows(authors: echoline.Authors, disputed: Sequence[str]) -> Iterator[Sequence[object]]:
    tries = [
        (f"{method}, n = {n}", method, {"n": n, "piece": 0})
        for method in ("ngram-nearest", "ngram")
        for n in (1, 2, 4, 7, 8, 15)
    ]
    for name, method, tuning in [*tries, ("bcl", "bcl", {}), ("ensemble", "ensemble", {})]:
        trials = authors.evaluate(method, **tuning).trials
        found = (authors.attribute(text, method, **tuning) for text in disputed)
        yield (
            name,
            sum(trial.guess == trial.author for trial in trials),
            *(f"{one.author}{'' if one.decided else ', ' + one.verdict}" for one in found),
        )


def sentences_of(text: str) -> list[str]:
    words = Analysis(text)
    starts = words.starts[sentence_starts(words, "sr")].tolist()
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def sentences(data: Path) -> None:
    """The five authors with the most text, and 200 sentences from a further novel by each."""
    problem = data / "serbian" / "novels"
    texts = {own: list(map(read, own.iterdir())) for own in sorted((problem / "known").iterdir())}
    chosen = sorted(texts, key=lambda own: -sum(map(len, texts[own])))[:5]
    indexed = sum(len(sentences_of(text)) for own in chosen for text in texts[own])
    queries = []
    for own in chosen:
        pieces = [read(path) for path, author in truth(problem) if author == own.name]
        every = [sentence for piece in pieces for sentence in sentences_of(piece)]
        queries += [(sentence, own.name) for sentence in evenly(every, 200)]
    by_weight = """
        SELECT avg(coalesce((
            SELECT arg_max(author, score)
            FROM unit_scores(text, weight := $weight) JOIN documents USING (doc_id)
        ) = truth, false)::INTEGER)
        FROM (SELECT unnest($texts) AS text, unnest($truths) AS truth)
    """
    given = {"texts": [text for text, _ in queries], "truths": [author for _, author in queries]}
    with echoline.temporary() as store:
        store.index(*chosen, labels=echoline.Labels(author_from_folder=True))
        rows = [
            (
                f"most similar sentence, {w}",
                *store.sql(by_weight, {**given, "weight": w}).fetchall()[0],
            )
            for w in ("poly", "log", "exp", "dice")
        ]
        rows += [(m, measure("", [answers(store, queries, m)])) for m in ("majority", "ensemble")]
    harness.print_table([f"{len(queries):,} sentences against {indexed:,}", "accuracy"], rows)


def main() -> None:
    parts = {"speed": speed, "greek": greek, "sentences": sentences}
    parser = harness.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=["corpora", *parts])
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    given = parser.parse_args()
    for part in given.parts or ["corpora", *parts]:
        if part == "corpora":
            corpora(given.data, given.sets, given.methods)
        else:
            parts[part](given.data)


if __name__ == "__main__":
    main()
