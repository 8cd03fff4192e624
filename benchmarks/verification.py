"""Claims and decisions, each corpus scored with weights that were fitted without it."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from authorship import SETS, Answer, measure, read, truth
from sklearn.linear_model import LogisticRegression

import echoline
import harness
from echoline.queries.style.authorship.features import evenly, retyped
from echoline.queries.style.authorship.judge import judge
from echoline.queries.style.authorship.known import Tuning
from echoline.queries.style.authorship.verification import (
    BARS,
    ClaimWeights,
    Evidence,
    GuessWeights,
)
from echoline.warehouse.schema import ALL_DOCUMENTS

# So many known texts of 4,000 characters by each author, so many authors, and the query's
# characters. None is all that the corpus has.
TRIALS = {
    "whole": (None, None, None),
    "4 authors": (None, 4, None),
    "6 authors": (None, 6, None),
    "2 authors": (None, 2, None),
    "queries of 150 words": (None, None, 900),
    "2 essays each": (2, None, None),
    "1 essay each": (1, None, None),
}
ESSAY, SAMPLE = 4000, 200


class Case(NamedTuple):
    corpus: str
    problem: Path
    trial: str
    truth: int | None  # among the evidence's authors
    is_removed: bool  # its author was taken out of the known ones
    evidence: Evidence
    wins: dict[str, float]  # by Koppel and Winter's method
    retyped: dict[str, Evidence]  # for the authors whose quotation marks are of the other kind


def known_texts(problem: Path, essays: int | None, most: int | None) -> list[echoline.Document]:
    folders = sorted((problem / "known").iterdir())
    documents = []
    for folder in random.Random(0).sample(folders, min(most or 999, len(folders))):
        for path in sorted(folder.iterdir())[:essays]:
            text = read(path)
            first = max(0, len(text) - ESSAY) // 2
            text = text[first : first + ESSAY] if essays else text
            documents.append(echoline.Document(str(path), text, author=folder.name))
    return documents


def cases(task: tuple[Path, str]) -> list[Case]:
    """Each query is judged with all the authors, and again with its own held out."""
    logging.disable(logging.WARNING)
    (problem, trial), found = task, []
    (essays, most, chars), queries = TRIALS[trial], truth(problem)
    documents = known_texts(problem, essays, most)
    if most:  # a quarter by strangers
        authors = {one.author for one in documents}
        known = [query for query in queries if query[1] in authors]
        queries = known + evenly(
            [query for query in queries if query not in known], len(known) // 3 + 1
        )
    if trial != "whole":
        queries = evenly(queries, SAMPLE // len(list(problem.parent.iterdir())))
    with echoline.temporary() as store:
        store.add(documents)
        with store.searchers.acquire() as searcher:
            default = judge(searcher, ALL_DOCUMENTS, "ensemble", Tuning())
            rival = (
                trial == "whole"
                and "pan19" not in str(problem)
                and judge(searcher, ALL_DOCUMENTS, "impostors", Tuning())
            )
            known = default.known
            for path, author in sorted(queries, key=lambda query: query[1]):
                whole, number = read(path)[:chars], known.number_of(author)
                text = default.own(whole, ()).text
                is_open = problem.parent.name == "pan19-open"  # which has strangers of its own
                without = [] if number is None or is_open or most else [known.by_author(())[number]]
                others = [
                    who for n, who in enumerate(known.authors) if known.types_otherwise(n, text)
                ]
                for held in [(), *without]:
                    if evidence := default.opinion(text, held)[0].evidence:
                        scores = rival.opinion(whole, held)[0].scores if rival else ()
                        wins = dict(zip(known.authors, scores, strict=False))
                        again = default.opinion(retyped(text), held)[0].evidence if others else None
                        lenient = dict.fromkeys(others, again) if again else {}
                        place = None if held or number is None else number
                        found.append(
                            Case(
                                problem.parent.name,
                                problem,
                                trial,
                                place,
                                bool(held),
                                evidence,
                                wins,
                                lenient,
                            )
                        )
    return found


def fitted(rows: Sequence[tuple[Case, object, Sequence[float], bool, float]]) -> list[float]:
    """Each row has a kind. In each trial of each corpus, a kind weighs its given share."""
    keys = [(case.corpus, case.trial, kind) for case, kind, *_ in rows]
    sizes = dict.fromkeys(keys, 0)
    for key in keys:
        sizes[key] += 1
    weights = [
        200
        * share
        / sizes[key]
        * (4 if key[1] == "whole" else 1)
        * (0.1 if key[0] == "federalist" else 1)
        for key, (*_, share) in zip(keys, rows, strict=True)
    ]
    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    model.fit([row[2] for row in rows], [row[3] for row in rows], weights)
    return model.coef_[0].round(2).tolist()


def claim_rows(every: Sequence[Case]) -> Iterator[tuple]:
    pick = random.Random(0)
    for case in every:
        if (count := len(case.evidence.authors)) > BARS.impostors:
            for author in {*pick.sample(range(count), 4), case.truth} - {None}:
                kind = (
                    "true"
                    if author == case.truth
                    else "stranger"
                    if case.truth is None
                    else "other"
                )
                share = {"true": 1, "stranger": 0.75, "other": 0.25}[kind]
                yield case, kind, case.evidence.claim_signs(author), kind == "true", share


def guess_rows(every: Sequence[Case]) -> Iterator[tuple]:
    for case in every:
        is_stranger, is_right = case.truth is None, case.evidence.scores.argmax() == case.truth
        yield (
            case,
            is_stranger,
            case.evidence.guess_signs(),
            is_right,
            0.25 if is_stranger else 0.75,
        )


def left_out(kind: Callable, rows: Sequence[tuple]) -> dict[str, object]:
    print(kind(*fitted(rows)))
    return {name: kind(*fitted([row for row in rows if row[0].corpus != name])) for name in SETS}


def claims(some: Sequence[Case], weights: ClaimWeights) -> list[object]:
    true, false = [], []
    for case in (case for case in some if len(case.evidence.authors) > BARS.impostors):
        evidence = case.evidence
        for author in range(len(evidence.authors)) if case.truth is None else [case.truth]:
            chance = evidence.chance_of(author, weights)
            if evidence.ruling(author, chance) == "contradicted":
                again = case.retyped.get(evidence.authors[author], evidence)
                chance = max(chance, again.chance_of(author, weights))
            answer = (
                evidence.ruling(author, chance),
                chance,
                case.wins.get(evidence.authors[author], 0),
            )
            (false if case.truth is None else true).append(answer)
    shares = [
        fmean(answer[0] == ruling for answer in answers)
        for answers, ruling in product((true, false), ("supported", "contradicted"))
    ]
    # Each method's bars are set on the corpus itself, so that both make the errors allowed.
    best = []
    for at in (1, 2) if some[0].wins else ():
        right, wrong = (np.array([answer[at] for answer in answers]) for answers in (true, false))
        supported, contradicted = right > np.quantile(wrong, 0.97), wrong < np.quantile(right, 0.02)
        best.append(f"{supported.mean():.2f}, {contradicted.mean():.2f}")
    return [len(true), *shares, *best]


def decisions(some: Sequence[Case], claim: dict, guess: dict) -> list[object]:
    def answer(case: Case) -> Answer:
        evidence, is_stranger = case.evidence, case.evidence.is_stranger(claim[case.corpus])
        is_decided = evidence.decides(evidence.confidence(guess[case.corpus])) and not is_stranger
        author = "" if case.truth is None else evidence.authors[case.truth]
        return Answer(author, evidence.authors[evidence.scores.argmax()], is_decided, is_stranger)

    problems: dict[Path, list[Answer]] = {}
    for case in (case for case in some if not case.is_removed):
        problems.setdefault(case.problem, []).append(answer(case))
    given = [one for answers in problems.values() for one in answers]
    strangers = [answer(case) for case in some if case.truth is None]
    return [
        len(given),
        measure(some[0].corpus, list(problems.values()))
        if some[0].corpus == some[-1].corpus
        else "",
        fmean(one.decided for one in given),
        fmean([one.guess != one.truth for one in given if one.decided] or [0]),
        fmean(one.none_of_these for one in given if one.truth),
        fmean(one.decided for one in strangers),
        fmean(one.none_of_these for one in strangers),
    ]


def calibration(every: Sequence[Case], claim: dict) -> Iterator[list[object]]:
    """Of as many true claims as false ones."""
    rows = [row for row in claim_rows(every) if row[1] != "other"]
    chances = np.array([1 / (1 + np.exp(-np.dot(row[2], claim[row[0].corpus]))) for row in rows])
    is_true = np.array([row[3] for row in rows])
    weights = np.where(is_true, 1 / is_true.sum(), 1 / (~is_true).sum())
    for low, high in ((0, 0.14), (0.14, 0.5), (0.5, 0.9), (0.9, 1)):
        here = weights * ((low < chances) & (chances <= high))
        yield [f"{low} to {high}", chances @ here / here.sum(), is_true @ here / here.sum()]


def gathered(data: Path) -> list[Case]:
    problems = [path.parent for name in SETS for path in sorted((data / name).glob("*/truth.tsv"))]
    with ProcessPoolExecutor() as pool:
        return [case for some in pool.map(cases, product(problems, TRIALS)) for case in some]


def show(every: Sequence[Case]) -> None:
    claim = left_out(ClaimWeights, list(claim_rows(every)))
    guess = left_out(GuessWeights, list(guess_rows(every)))

    def of(trial: str, name: str | None = None) -> list[Case]:
        return [case for case in every if case.trial == trial and name in (None, case.corpus)]

    columns = ["texts", "true: supported", "contradicted", "false: supported", "contradicted"]
    for trial in (trial for trial in TRIALS if trial != "2 authors"):
        rows = (
            [name, *claims(of(trial, name), claim[name])] for name in SETS if name != "federalist"
        )
        harness.print_table([trial, *columns, *["at best", "impostors"] * (trial == "whole")], rows)
    harness.print_table(["probability", "its mean", "share true"], calibration(every, claim))
    columns = ["texts", "accuracy", "decided", "wrong", "none", "strangers: decided", "none"]
    groups = {name: of("whole", name) for name in SETS} | {trial: of(trial) for trial in TRIALS}
    rows = ([name, *decisions(some, claim, guess)] for name, some in groups.items())
    harness.print_table(["set", *columns], rows)


if __name__ == "__main__":
    show(gathered(harness.parser(__doc__).parse_args().data))
