"""The trials of `verification.py`: the default's evidence on each query."""

import logging
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from authorship import SETS, read, truth

import echoline
from echoline.queries.style.authorship.features import cut, evenly, retyped
from echoline.queries.style.authorship.judge import judge
from echoline.queries.style.authorship.known import Tuning
from echoline.queries.style.authorship.verification import Evidence
from echoline.warehouse.schema import ALL_DOCUMENTS

ESSAY, SAMPLE, OUTSIDERS = 4000, 200, 5
NEWS = "c50-dev"
DRAWN = 60  # journalists, in all the draws of one trial


class Trial(NamedTuple):
    """None is all that the corpus has."""

    essays: int | None = None  # known texts of 4,000 characters by each author
    authors: int | None = None
    chars: int | None = None  # of a query
    # Which of a journalist's 50 stories are known, and which are asked about. They are roughly in
    # order of time, and beats change hands.
    stories: tuple[slice, slice] | None = None

    @property
    def is_full(self) -> bool:
        return not (self.essays or self.authors or self.chars)


TRIALS = {
    "whole": Trial(),
    "4 authors": Trial(authors=4),
    "6 authors": Trial(authors=6),
    "2 authors": Trial(authors=2),
    "queries of 150 words": Trial(chars=900),
    "2 essays each": Trial(essays=2),
    "1 essay each": Trial(essays=1),
}
_FIRST, _LAST = slice(15), slice(35, 50)
DRIFTS = {
    "the last 35 stories known": Trial(stories=(slice(15, 50), _FIRST)),
    "the last 20": Trial(stories=(slice(30, 50), _FIRST)),
    "the first 15": Trial(stories=(_FIRST, _LAST)),
    **{
        f"the last 35, {count} authors": Trial(authors=count, stories=(slice(15, 50), _FIRST))
        for count in (30, 20, 10, 5)
    },
}
# Problems in one language and of different genres, whose queries are outsiders to each other.
GENRES = (
    ("c50-dev/all", "federalist/disputed", "pan18-dev/problem00001"),
    ("french/novels", "pan18-dev/problem00003"),
    ("italian/novels", "pan18-dev/problem00005"),
)


class Case(NamedTuple):
    corpus: str
    problem: Path
    trial: str
    truth: int | None  # among the evidence's authors
    is_removed: bool  # its author was taken out of the known ones
    evidence: Evidence
    wins: dict[str, float]  # by Koppel and Winter's method
    retyped: dict[str, Evidence]  # for the authors whose quotation marks are of the other kind
    is_outsider: bool = False  # it is of another genre


def tasks(data: Path) -> list[tuple[Path, str, int]]:
    """A problem, a trial, and the seed by which its authors are drawn."""
    problems = [path.parent for name in SETS for path in sorted((data / name).glob("*/truth.tsv"))]
    drifts = [
        (data / NEWS / "all", name, seed)
        for name, trial in DRIFTS.items()
        for seed in range(DRAWN // trial.authors if trial.authors else 1)
    ]
    return [(problem, name, 0) for problem in problems for name in TRIALS] + drifts


def split(
    problem: Path, trial: Trial, seed: int
) -> tuple[list[echoline.Document], list[tuple[Path, str]]]:
    """The known texts and the queries."""
    known = {one.name: sorted(one.iterdir()) for one in sorted((problem / "known").iterdir())}
    queries = truth(problem)
    if trial.stories:
        for path, author in queries:
            known[author].append(path)
        learned, asked = trial.stories
        queries = [(path, author) for author, paths in known.items() for path in paths[asked]]
        known = {author: paths[learned] for author, paths in known.items()}
    documents = []
    for author in random.Random(seed).sample(list(known), min(trial.authors or 999, len(known))):
        for path in known[author][: trial.essays]:
            text = read(path)
            first = max(0, len(text) - ESSAY) // 2
            text = text[first : first + ESSAY] if trial.essays else text
            documents.append(echoline.Document(str(path), text, author=author))
    if trial.authors:  # a quarter by strangers
        authors = {one.author for one in documents}
        theirs = [query for query in queries if query[1] in authors]
        queries = theirs + evenly([q for q in queries if q not in theirs], len(theirs) // 3 + 1)
    if not trial.is_full and not trial.stories:
        queries = evenly(queries, SAMPLE // len(list(problem.parent.iterdir())))
    return documents, queries


def outsiders(problem: Path) -> Iterator[str]:
    data = problem.parent.parent
    for names in GENRES:
        others = [data / name for name in names if data / name != problem]
        if len(others) == len(names):
            continue
        for other in others:
            yield from (read(path) for path, _ in evenly(truth(other), 4 * OUTSIDERS))
        if names == GENRES[0]:
            for book in sorted((data / "books").iterdir()):
                yield from evenly(cut(read(book), ESSAY), OUTSIDERS)


def cases(task: tuple[Path, str, int]) -> list[Case]:
    """Each query is judged with all the authors, and again with its own held out."""
    logging.disable(logging.WARNING)
    (problem, name, seed), found = task, []
    corpus, trial = problem.parent.name, (TRIALS | DRIFTS)[name]
    documents, queries = split(problem, trial, seed)
    has_strangers = corpus == "pan19-open" or trial.authors
    with echoline.temporary() as store:
        store.add(documents)
        with store.searchers.acquire() as searcher:
            default = judge(searcher, ALL_DOCUMENTS, "ensemble", Tuning())
            rival = (
                name == "whole"
                and corpus != "pan19-open"
                and judge(searcher, ALL_DOCUMENTS, "impostors", Tuning())
            )
            known = default.known
            for path, author in sorted(queries, key=lambda query: query[1]):
                whole, number = read(path)[: trial.chars], known.number_of(author)
                text = default.own(whole, ()).text
                without = [] if number is None or has_strangers else [known.by_author(())[number]]
                others = [
                    who for n, who in enumerate(known.authors) if known.types_otherwise(n, text)
                ]
                for held in [(), *without]:
                    if evidence := default.opinion(text, held)[0].evidence:
                        scores = rival.opinion(whole, held)[0].scores if rival else ()
                        wins = dict(zip(known.authors, scores, strict=False))
                        again = default.opinion(retyped(text), held)[0].evidence if others else None
                        lenient = dict.fromkeys(others, again) if again else {}
                        place = None if held else number
                        found.append(
                            Case(corpus, problem, name, place, bool(held), evidence, wins, lenient)
                        )
            for whole in outsiders(problem):
                text = default.own(whole[: trial.chars], ()).text
                if evidence := default.opinion(text, ())[0].evidence:
                    found.append(Case(corpus, problem, name, None, False, evidence, {}, {}, True))
    return found
