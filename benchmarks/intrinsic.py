"""Measure the detectors of changes of style, and fit the default one's weights."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from echoline import read_one
from echoline.indexer.analysis import detect_language
from echoline.indexer.meaning import store
from echoline.queries.engine.documents import GivenDocument, GivenText
from echoline.queries.style.intrinsic.candidates import Candidates, find_candidates
from echoline.queries.style.intrinsic.detectors import by_interruption, chances, first_look, judge
from echoline.queries.style.intrinsic.functions import METHODS
from echoline.queries.style.intrinsic.prose import BodyText
from echoline.queries.style.intrinsic.settings import INTERRUPTION, LIMITS, SecondWeights, Weights
from echoline.queries.style.intrinsic.weighing import second_signs
from harness import echoline, parser, print_table
from scoring import Row, passages, plagdet, read_rows

FOLDS = 5
RIDGE = 0.1
# A stretch stands for a true passage if they share half of their union, or nearly the most of any.
LEAST_MATCH, MATCH_SLACK = 0.5, 0.1
COMPELLING = 100.0  # log odds that force a stretch into every reading, or out of it
MEASURES = ["plagdet", "precision", "recall", "granularity", "clean texts flagged"]
LENGTHS = {500: 150, 2000: 150, 10_000: 150, 50_000: 60}  # words, and the most texts
SHORT = {
    "pupils' essays": "essays-dev/honest/*",
    "Federalist papers": "federalist/*/known/*/*",
    "fan fiction": "pan19-open/problem0000[1-6]/known/*/*",
    "news": "c50-dev/all/unknown/*[0-3].txt",
}
DEV = "`intrinsic-dev`"


@dataclass(frozen=True)
class Example:
    corpus: str
    row: str  # of the table
    name: str
    prose: BodyText
    truth: list[tuple[int, int]]

    @cached_property
    def candidates(self) -> Candidates:
        return find_candidates(self.prose)

    @cached_property
    def is_fitted(self) -> np.ndarray:
        """The ends of a text have a rule of their own, and would only mislead the fit."""
        found = self.candidates
        return (found.firsts > 0) & (found.lasts < len(found.cuts) - 1)

    @cached_property
    def is_true(self) -> np.ndarray:
        found, prose = self.candidates, self.prose
        a, b = prose.starts[found.cuts[found.firsts]], prose.ends[found.cuts[found.lasts] - 1]
        is_true = np.zeros(len(a), bool)
        for start, end in self.truth:
            match = (b.clip(max=end) - a.clip(start)) / (b.clip(end) - a.clip(max=start))
            is_true |= match >= max(LEAST_MATCH, match.max() - MATCH_SLACK)
        return is_true & self.is_fitted

    def place(self, stretch) -> tuple[int, int]:
        return int(self.prose.starts[stretch.start]), int(self.prose.ends[stretch.end - 1])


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


def second_rows(one: Example, weights: Weights) -> Iterator[tuple[np.ndarray, bool, float]]:
    """The signs of each stretch, whether it is an insertion, and its weight in the fit."""
    _, found = first_look(one.candidates, weights)
    for signs, (a, b) in zip(second_signs(one.prose, found), map(one.place, found), strict=True):
        inside = sum(max(0, min(b, end) - max(a, start)) for start, end in one.truth)
        yield signs, 2 * inside > b - a, 2 if one.corpus == DEV else 0.3 if one.truth else 1


def fit_second(rows: Sequence[tuple[np.ndarray, bool, float]]) -> SecondWeights:
    model = LogisticRegression(C=3, fit_intercept=False, solver="newton-cholesky")
    return SecondWeights(*model.fit(*zip(*rows, strict=True)).coef_[0].round(2).tolist())


def case(name: str, start: int, end: int) -> Row:
    return {"query": name, "source": None, "query_start": start, "query_end": end}


def scores(truth: list[Row], found: list[Row]) -> list[object]:
    flagged, guilty = ({Path(row["query"]).name for row in rows} for rows in (found, truth))
    return [*(plagdet(truth, found) if truth else [""] * 4), len(flagged - guilty)]


def excerpt(text: str, words: int, pick: random.Random) -> str | None:
    """Whole sentences, from neither end of a book."""
    chars = int(1.06 * words * len(text[:50_000]) / len(text[:50_000].split()))
    if chars > 0.85 * len(text):
        return None
    start = pick.randint(len(text) // 13, int(0.93 * len(text)) - chars)
    stops = (re.compile(r"[.!?]\s+|$").search(text, at) for at in (start, start + chars))
    return text[slice(*(stop.end() for stop in stops))]


def spliced(host: str, foreign: Sequence[str], places: Sequence[float]) -> tuple[str, list]:
    cuts = [0, *sorted(host.find(". ", int(len(host) * at)) + 2 or len(host) for at in places)]
    text, truth = "", []
    for (a, b), passage in zip(pairwise(cuts), foreign, strict=True):
        text += host[a:b] + passage
        truth.append((len(text) - len(passage), len(text)))
    return text + host[cuts[-1] :], truth


def from_books(books: Sequence[str], seed: int) -> Iterator[tuple[str, str, list[tuple[int, int]]]]:
    """Excerpts as they are, and some with one passage or several from other books put in."""
    pick = random.Random(seed)
    for words, most in LENGTHS.items():
        hosts = [(n, host) for n, book in enumerate(books) if (host := excerpt(book, words, pick))]
        for n, host in hosts[:most]:
            yield f"{words:,} words", host, []
            count = pick.randint(1, 5) if words > 2000 else 1
            sizes = [min(words // 4, pick.choice([150, 400, 1000, 2500])) for _ in range(count)]
            others = (excerpt(books[n - 7 - at], size, pick) for at, size in enumerate(sizes))
            foreign = list(filter(None, others))
            if foreign and n % 2 == 0:
                places = [pick.uniform(0.1, 0.9) for _ in foreign]
                yield f"{words:,} words, spliced", *spliced(host, foreign, places)
            elif foreign and n % 4 == 1:
                yield "added at the end", host + foreign[0], [(len(host), len(host + foreign[0]))]


def texts(data: Path, seed: int) -> Iterator[tuple[str, str, str, list[tuple[int, int]]]]:
    truth = read_rows(data / "intrinsic-dev/truth.tsv")
    for path in sorted(data.glob("intrinsic-dev/susp/*")):
        spans = [span(one) for one in truth if Path(one["query"]).name == path.name]
        yield DEV, "all", read_one(path).text, spans
    paths = (path for path in sorted(data.glob("pan09-dev/src/*")) if path.stat().st_size > 100_000)
    english = [text for path in paths if detect_language(text := read_one(path).text) == "en"]
    for half in (0, 1):
        yield from (
            (f"English books {'AB'[half]}", *one) for one in from_books(english[half::2], seed)
        )
    novels = [read_one(path).text for path in sorted(data.glob("*/novels/known/*/*"))]
    yield from (("novels", *one) for one in from_books(novels, seed))
    for row, glob in SHORT.items():
        yield from (("short texts", row, read_one(p).text, []) for p in sorted(data.glob(glob)))


def examples(data: Path, seed: int, meaning: bool) -> Iterator[Example]:
    model = store.load(store.prepared()) if meaning else None
    for number, (corpus, row, text, truth) in enumerate(texts(data, seed)):
        prose = BodyText(GivenDocument(GivenText(text)), model)
        if len(prose.document) >= LIMITS.fewest_words and len(prose) >= LIMITS.least_prose:
            yield Example(corpus, row, str(number), prose, truth)


def left_out(every: Sequence[Example], threshold: float) -> Iterator[list[object]]:
    """The first look is fitted on `intrinsic-dev`, by folds; the second on the other corpora."""
    dev = [one for one in every if one.corpus == DEV]
    print(shipped := fit(dev))
    folds = [fit([one for n, one in enumerate(dev) if n % FOLDS != fold]) for fold in range(FOLDS)]
    first = {one.name: folds[n % FOLDS] for n, one in enumerate(dev)}
    rows = [(one, row) for one in every for row in second_rows(one, first.get(one.name, shipped))]
    print(fit_second([row for _, row in rows]))
    for corpus, row in dict.fromkeys((one.corpus, one.row) for one in every):
        second = fit_second([signs for one, signs in rows if one.corpus != corpus])
        some = [one for one in every if (one.corpus, one.row) == (corpus, row)]
        found = [
            case(one.name, *one.place(stretch))
            for one in some
            for given in [(one.prose, one.candidates, first.get(one.name, shipped), second)]
            for stretch in judge(*given, threshold).stretches
        ]
        truth = [case(one.name, *place) for one in some for place in one.truth]
        yield [corpus, row, len(some), *scores(truth, found)]


def as_shipped(every: Sequence[Example]) -> Iterator[list[object]]:
    for row in dict.fromkeys(one.row for one in every if not one.truth and one.corpus != DEV):
        some = [one.prose for one in every if one.row == row]
        yield [
            row,
            len(some),
            sum(bool(by_interruption(p, INTERRUPTION.threshold).stretches) for p in some),
        ]


def methods(corpus: Path, meaning: bool) -> Iterator[list[object]]:
    for options in [["--meaning"]] if meaning else [["--method", method] for method in METHODS]:
        run = echoline("intrinsic", corpus / "susp", *options, "--jobs", 1)
        found = scores(read_rows(corpus / "truth.tsv"), passages(run.records))
        yield [options[-1], *found, f"{run.cpu_seconds:.1f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--meaning", action="store_true")
    given = arguments.parse_args()
    data = given.data.resolve()
    rows = left_out(list(examples(data, 1, given.meaning)), INTERRUPTION.threshold)
    print_table(["corpus", "texts", "number", *MEASURES], rows)
    rows = as_shipped(list(examples(data, 2, given.meaning)))
    print_table(["other excerpts", "texts", "flagged"], rows)
    print_table(
        ["method", *MEASURES, "CPU seconds"], methods(data / "intrinsic-dev", given.meaning)
    )
