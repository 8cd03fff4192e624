"""Measure the detectors of changes of style, and fit the default one's weights."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from echoline import intrinsic, read_one
from echoline.indexer.analysis import detect_language
from echoline.queries.engine.documents import GivenDocument
from echoline.queries.intrinsic.candidates import Candidates, find_candidates
from echoline.queries.intrinsic.detectors import chances, judge
from echoline.queries.intrinsic.finding import METHODS
from echoline.queries.intrinsic.prose import Prose
from echoline.queries.intrinsic.settings import INTERRUPTION, Weights
from harness import echoline, parser, print_table
from scoring import Row, passages, plagdet, read_rows

FOLDS = 5
RIDGE = 0.03
# A stretch stands for a true passage if they share half of their union, or nearly the most of any.
LEAST_MATCH, MATCH_SLACK = 0.5, 0.1
COMPELLING = 100.0  # log odds that force a stretch into every reading, or out of it
SIZES = {"under 1,000": range(1000), "to 10,000": range(1000, 10_000), "more": range(10_000, 10**9)}
MEASURES = ["plagdet", "precision", "recall", "granularity", "clean texts flagged"]


@dataclass(frozen=True)
class Example:
    name: str
    prose: Prose
    candidates: Candidates
    is_true: np.ndarray
    is_fitted: np.ndarray


def example(path: Path, truth: list[Row]) -> Example:
    prose = Prose(GivenDocument(read_one(path).text, path.name, None, ()))
    found = find_candidates(prose)
    starts, ends = prose.starts[found.cuts[found.firsts]], prose.ends[found.cuts[found.lasts] - 1]
    is_true = np.zeros(len(starts), bool)
    for start, end in (span(case) for case in truth if Path(case["query"]).name == path.name):
        match = (ends.clip(max=end) - starts.clip(start)) / (
            ends.clip(end) - starts.clip(max=start)
        )
        is_true |= match >= max(LEAST_MATCH, match.max() - MATCH_SLACK)
    # Tables and the ends of a text have rules of their own, and would only mislead the fit.
    plainness = prose.plainness(found.cuts[found.firsts], found.cuts[found.lasts])
    is_fitted = (found.firsts > 0) & (found.lasts < len(found.cuts) - 1)
    is_fitted &= plainness >= INTERRUPTION.least_plain
    return Example(path.name, prose, found, is_true & is_fitted, is_fitted)


def span(row: Row) -> tuple[int, int]:
    return int(row["query_start"]), int(row["query_end"])


def fit(examples: Sequence[Example]) -> Weights:
    """The weights under which the true readings are likeliest."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = RIDGE * weights[1:] @ weights[1:] / 2, RIDGE * np.r_[0, weights[1:]]
        for one in examples:
            found, true = one.candidates, one.is_true
            odds = found.signs @ weights + found.prior
            every, of_all = chances(found.firsts, found.lasts, odds - COMPELLING * ~one.is_fitted)
            right, of_true = chances(found.firsts[true], found.lasts[true], odds[true] + COMPELLING)
            value += of_all - of_true + COMPELLING * round(right.sum())
            slope += every @ found.signs - right @ found.signs[true]
        return value, slope

    # From nothing, so that no fold learns from the shipped weights.
    start = np.r_[-10.0, np.zeros(len(Weights._fields) - 1)]
    return Weights(*minimize(loss, start, jac=True, options={"gtol": 0.1}).x.round(2).tolist())


def cross_validated(examples: Sequence[Example], thresholds: Sequence[float]) -> list[list[Row]]:
    """For each threshold, what is found in each text by weights that were fitted without it."""
    found: list[list[Row]] = [[] for _ in thresholds]
    for fold in range(FOLDS):
        weights = fit([one for n, one in enumerate(examples) if n % FOLDS != fold])
        for one in examples[fold::FOLDS]:
            for rows, threshold in zip(found, thresholds, strict=True):
                rows += [
                    case(one.name, one.prose.starts[each.start], one.prose.ends[each.end - 1])
                    for each in judge(one.prose, one.candidates, weights, threshold).stretches
                ]
    return found


def case(name: str, start: int, end: int) -> Row:
    return {"query": name, "source": None, "query_start": start, "query_end": end}


def scores(truth: list[Row], found: list[Row]) -> list[object]:
    flagged, guilty = ({Path(row["query"]).name for row in rows} for rows in (found, truth))
    return [*plagdet(truth, found), len(flagged - guilty)]


def on_corpus(corpus: Path) -> None:
    truth = read_rows(corpus / "truth.tsv")
    examples = [example(path, truth) for path in sorted((corpus / "susp").iterdir())]
    print(fit(examples))
    thresholds = [INTERRUPTION.threshold, 0.4, 0.8]
    found = cross_validated(examples, thresholds)
    rows = ([at, *scores(truth, some)] for at, some in zip(thresholds, found, strict=True))
    print_table(["threshold, cross-validated", *MEASURES], rows)
    by_size = [[c for c in truth if len(range(*span(c))) in size] for size in SIZES.values()]
    rows = ([n, len(c), plagdet(c, found[0]).recall] for n, c in zip(SIZES, by_size, strict=True))
    print_table(["characters", "passages", "recall"], rows)
    runs = (
        (m, echoline("intrinsic", corpus / "susp", "--method", m, "--jobs", 1)) for m in METHODS
    )
    rows = ([m, *scores(truth, passages(run.records)), f"{run.cpu_seconds:.1f}"] for m, run in runs)
    print_table(["method", *MEASURES, "CPU seconds"], rows)


def excerpt(text: str, chars: int, pick: random.Random) -> list[str]:
    """Whole sentences, to at least so many characters."""
    start = pick.randrange(len(text) // 10, len(text) // 2)
    sentences = re.findall(r".{1,1000}?[.!?]\s|.{1,1000}", text[start : start + 2 * chars], re.S)[
        1:
    ]
    return sentences[: 1 + np.cumsum(list(map(len, sentences))).searchsorted(chars)]


def on_splices(books: Sequence[str], chars: int, at_end: bool = False) -> list[object]:
    """An excerpt of each book as it is, and with a fifth as much, up to a cap, from another."""
    pick, truth, found = random.Random(chars), [], []
    for n, book in enumerate(books):
        host = excerpt(book, chars, pick)
        foreign = "".join(excerpt(books[n - len(books) // 2], min(chars // 5, 10_000), pick))
        at = len(host) if at_end else round(pick.uniform(0.15, 0.85) * len(host))
        before, after = "".join(host[:at]), "".join(host[at:])
        truth.append(case(f"{n}+", len(before), len(before + foreign)))
        for name, text in ((f"{n}", before + after), (f"{n}+", before + foreign + after)):
            found += [case(name, *span(vars(one))) for one in intrinsic(text).passages]
    return [f"{chars:,}" + ", added at the end" * at_end, len(books), *scores(truth, found)]


def english_books(data: Path, count: int, least_bytes: int) -> list[str]:
    paths = sorted(data.glob("pan09-dev/src/*"))
    texts = (read_one(path).text for path in paths if path.stat().st_size > least_bytes)
    return list(islice((text for text in texts if detect_language(text) == "en"), count))


def on_one_author(data: Path) -> Iterator[list[object]]:
    for name, folder in (
        ("books", "books"),
        ("serbian", "serbian/novels/known"),
        ("federalist", "federalist/*/known"),
    ):
        run = echoline("intrinsic", *data.glob(folder), "--jobs", 1)
        found, words = passages(run.records), sum(record["words"] for record in run.records)
        share = sum(passage["words"] for passage in found) / words
        flagged = len({passage["query"] for passage in found})
        cost = f"{words:,}", f"{run.cpu_seconds:.1f}"
        yield [f"`{name}`", len(run.records), flagged, len(found), f"{share:.2%}", *cost]


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data.resolve()
    on_corpus(data / "intrinsic-dev")
    columns = ["corpus", "texts", "flagged", "passages", "share", "words", "CPU seconds"]
    print_table(columns, on_one_author(data))
    english, long = english_books(data, 60, 120_000), english_books(data, 12, 600_000)
    serbian = [read_one(path).text for path in sorted(data.glob("serbian/novels/known/*/*"))]
    trials = [("`pan09-dev` sources", english, chars, False) for chars in (4000, 10_000, 50_000)]
    trials += [("`pan09-dev` sources", english, 10_000, True)]
    trials += [("`pan09-dev` sources", long, 300_000, False)]
    trials += [("`serbian`", serbian, chars, False) for chars in (10_000, 50_000)]
    rows = ([name, *on_splices(*trial)] for name, *trial in trials)
    print_table(["books", "characters", "pairs", *MEASURES], rows)
