"""Claims and decisions, each corpus scored with weights that were fitted without it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import fmean
from zlib import crc32

import numpy as np
from authorship import SETS, Answer, measure
from sklearn.linear_model import LogisticRegression
from verification_cases import DRIFTS, NEWS, TRIALS, Case, cases, tasks

import harness
from echoline.queries.style.authorship.confidence import (
    CandidateWeights,
    Chances,
    ConfidenceWeights,
    GuessWeights,
    KindWeights,
    chances,
    signs,
)
from echoline.queries.style.authorship.verification import BARS, ClaimWeights

SHARES = {"known": 0.75, "stranger": 0.25, "outsider": 0.08}


def fitted(rows: Sequence[tuple[Case, object, Sequence[float], bool, float]]) -> list[float]:
    """Each row has a kind. In each trial of each corpus, a kind weighs its given share."""
    keys = [(case.corpus, case.trial, kind) for case, kind, *_ in rows]
    sizes = Counter(keys)
    weights = [
        200
        * share
        / sizes[key]
        * (4 if (TRIALS | DRIFTS)[key[1]].is_full else 1)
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


def claim_weights(every: Sequence[Case]) -> dict[str, ClaimWeights]:
    rows = list(claim_rows(every))
    print(ClaimWeights(*fitted(rows)))
    return {name: ClaimWeights(*fitted([r for r in rows if r[0].corpus != name])) for name in SETS}


def origin(case: Case) -> str:
    if case.is_outsider:
        return "outsider"
    return "stranger" if case.truth is None else "known"


def decision_weights(some: Sequence[Case]) -> ConfidenceWeights:
    kind, candidate, guess = [], [], []
    for case in some:
        values, by = signs(case.evidence), origin(case)
        kind.append((case, by, values.kind, by != "outsider", SHARES[by]))
        if by != "outsider":
            candidate.append((case, by, values.candidate, by == "known", SHARES[by]))
        if by == "known":
            is_right = case.evidence.scores.argmax() == case.truth
            guess.append((case, by, values.guess, is_right, SHARES[by]))
    return ConfidenceWeights(
        KindWeights(*fitted(kind)),
        CandidateWeights(*fitted(candidate)),
        GuessWeights(*fitted(guess)),
    )


def fold(case: Case) -> str:
    """A corpus. The news alone has colleagues on one beat, so it is left out a third at a time."""
    guess = case.evidence.authors[case.evidence.scores.argmax()]
    return f"{NEWS} {crc32(guess.encode()) % 3}" if case.corpus == NEWS else case.corpus


def cross_validated(every: Sequence[Case]) -> list[tuple[Case, Chances]]:
    print(decision_weights(every))
    folds = list(map(fold, every))
    weights = {
        out: decision_weights([case for case, at in zip(every, folds, strict=True) if at != out])
        for out in set(folds)
    }
    return [(c, chances(c.evidence, weights[at])) for c, at in zip(every, folds, strict=True)]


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


def decisions(some: Sequence[tuple[Case, Chances]]) -> list[object]:
    problems: dict[Path, list[Answer]] = {}
    others: dict[str, list[Chances]] = {by: [] for by in SHARES}
    for case, found in some:
        others[origin(case)].append(found)
        if case.truth is not None:
            authors, guess = case.evidence.authors, case.evidence.scores.argmax()
            problems.setdefault(case.problem, []).append(
                Answer(authors[case.truth], authors[guess], found.is_decided, found.none_of_these)
            )
    given = [one for answers in problems.values() for one in answers]
    corpus, *more = {case.corpus for case, _ in some}
    row = [
        len(given),
        "" if more else measure(corpus, list(problems.values())),
        fmean([one.guess != one.truth for one in given if one.decided] or [0]),
    ]
    for each in others.values():
        row.append(fmean(one.is_decided for one in each) if each else "")
        row.append(fmean(one.none_of_these for one in each) if each else "")
    return row


def calibration(every: Sequence[Case], claim: dict) -> Iterator[list[object]]:
    """Of as many true claims as false ones."""
    rows = [row for row in claim_rows(every) if row[1] != "other"]
    chances = np.array([1 / (1 + np.exp(-np.dot(row[2], claim[row[0].corpus]))) for row in rows])
    is_true = np.array([row[3] for row in rows])
    weights = np.where(is_true, 1 / is_true.sum(), 1 / (~is_true).sum())
    for low, high in ((0, 0.14), (0.14, 0.5), (0.5, 0.9), (0.9, 1)):
        here = weights * ((low < chances) & (chances <= high))
        yield [f"{low} to {high}", chances @ here / here.sum(), is_true @ here / here.sum()]


def show_claims(every: Sequence[Case]) -> None:
    claim = claim_weights(every)

    def of(trial: str, name: str | None = None) -> list[Case]:
        return [case for case in every if case.trial == trial and name in (None, case.corpus)]

    columns = ["texts", "true: supported", "contradicted", "false: supported", "contradicted"]
    for trial in (trial for trial in TRIALS if trial != "2 authors"):
        rows = (
            [name, *claims(of(trial, name), claim[name])] for name in SETS if name != "federalist"
        )
        harness.print_table([trial, *columns, *["at best", "impostors"] * (trial == "whole")], rows)
    harness.print_table(["probability", "its mean", "share true"], calibration(every, claim))


def show_decisions(every: Sequence[Case]) -> None:
    judged = cross_validated(every)
    whole = [one for one in judged if one[0].trial == "whole"]
    groups = {name: [one for one in whole if one[0].corpus == name] for name in SETS}
    groups |= {name: [one for one in judged if one[0].trial == name] for name in TRIALS | DRIFTS}
    shares = [f"{by}: {what}" for by in SHARES for what in ("decided", "none")]
    rows = ([name, *decisions(some)] for name, some in groups.items())
    harness.print_table(["set", "texts", "accuracy", "wrong", *shares], rows)


def show(every: Sequence[Case]) -> None:
    show_claims([case for case in every if case.trial in TRIALS and not case.is_outsider])
    show_decisions(every)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        found = pool.map(cases, tasks(harness.parser(__doc__).parse_args().data))
    show([case for some in found for case in some])
