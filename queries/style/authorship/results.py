"""The answer for a text, and how a method fares on the known ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple, Self

from ....core.errors import UsageError
from ....core.records import Added
from ....core.wording import counted, percent
from ...reuse.passages.results import LeftOut

Ruling = Literal["supported", "contradicted", "undecided"]


class Score(NamedTuple):
    author: str
    score: float  # in the method's own unit; the higher, the likelier


class Vote(NamedTuple):
    voter: str  # a method, or one of the default's views
    author: str
    lead: float  # over that voter's runner-up


class Feature(NamedTuple):
    feature: str
    kind: str  # "words" or "letters"
    weight: float  # its part of the lead over the runner-up
    in_query: float  # occurrences per thousand words and marks, or per thousand characters
    in_author: float
    in_runner_up: float


class ClaimEvidence(NamedTuple):
    """Scores for the claimed author."""

    score: float  # of the text
    own: list[float]  # of that author's known pieces, each without its work
    impostors: list[float]  # of the other authors' pieces, each without its author


@dataclass(frozen=True)
class Attribution:
    CAUTION = (
        "A contradicted claim is a reason to talk, not proof: it befalls about 2 in 100 texts by "
        "the true author, and more after a change of genre or editor."
    )

    query: Added[str]
    author: str | None  # the best guess, even if it is not decided
    decided: bool
    confidence: float
    none_of_these: bool
    reason: str | None  # why it is not decided
    words: int
    too_short: bool
    method: str
    candidates: list[Score]
    votes: list[Vote]
    features: list[Feature]
    held_out: list[str]  # the known documents that had no vote
    text: Added[str] = field(repr=False)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out or held out, and why
    claimed: str | None = None
    claim: Ruling | None = None
    claim_probability: float | None = None
    claim_reason: str | None = None
    claim_evidence: ClaimEvidence | None = field(default=None, repr=False)

    @property
    def claim_headline(self) -> str:
        """The answer to the claim, in words."""
        ruling = f"That {self.claimed} wrote it is {self.claim}"
        if self.claim_probability is None:
            return f"{ruling}. {self.claim_reason}"
        return f"{ruling}: the chance that they did is {self.claim_percent}. {self.claim_reason}"

    @property
    def claim_percent(self) -> str:
        """Never 0% or 100%, which no trial could show."""
        probability = self.claim_probability
        return "" if probability is None else percent(min(max(probability, 0.004), 0.996))

    @property
    def verdict(self) -> str:
        if self.decided:
            return "decided"
        if self.too_short:
            return "too short"
        return "none of these" if self.none_of_these else "undecided"

    @property
    def headline(self) -> str:
        """The answer in words."""
        confidence = f"with a confidence of {percent(self.confidence)}"
        if self.decided:
            return f"Most like {self.author}, {confidence}."
        if self.too_short or self.author is None:
            return str(self.reason)
        if self.none_of_these:
            return f"Perhaps none of these authors. {self.reason} The nearest is {self.author}."
        return f"Undecided. {self.reason} The best guess is {self.author}, {confidence}."


class Trial(NamedTuple):
    name: str
    author: str
    guess: str | None
    decided: bool
    confidence: float


@dataclass(frozen=True)
class Evaluation:
    """How a method fares on the known documents, each with its own work left out."""

    method: str
    documents: int
    accuracy: float
    balanced_accuracy: float  # the mean of the authors' accuracies
    decided: float  # the share of the documents
    wrong_when_decided: float | None
    confusion: dict[str, dict[str, int]]  # by author, then by guess
    untested: list[str]  # the documents without which nothing by their author would be left
    trials: list[Trial]

    @classmethod
    def of(cls, method: str, every: Sequence[Trial]) -> Self:
        trials = [trial for trial in every if trial.guess is not None]
        if not trials:
            raise UsageError(
                "No work can be left out, since each author has only one. Add a second, "
                "or split the files."
            )
        guesses: dict[str, Counter[str]] = {}
        for trial in trials:
            guesses.setdefault(trial.author, Counter())[str(trial.guess)] += 1
        wrong = [trial.guess != trial.author for trial in trials if trial.decided]
        return cls(
            method=method,
            documents=len(trials),
            accuracy=fmean(trial.guess == trial.author for trial in trials),
            balanced_accuracy=fmean(row[author] / row.total() for author, row in guesses.items()),
            decided=len(wrong) / len(trials),
            wrong_when_decided=fmean(wrong) if wrong else None,
            confusion={author: dict(row.most_common()) for author, row in guesses.items()},
            untested=[trial.name for trial in every if trial.guess is None],
            trials=trials,
        )

    @property
    def guessed(self) -> list[str]:
        """The columns of the confusion table."""
        return sorted({*self.confusion, *(str(trial.guess) for trial in self.trials)})

    @property
    def by_author(self) -> list[tuple[str, int, int, str]]:
        """The same table for many authors: each one's documents, right guesses, and wrong ones."""
        return [
            (
                author,
                sum(row.values()),
                row.get(author, 0),
                ", ".join(f"{guess} ({count})" for guess, count in row.items() if guess != author),
            )
            for author, row in self.confusion.items()
        ]

    @property
    def headline(self) -> str:
        """The figures in words."""
        decided = [trial.guess != trial.author for trial in self.trials if trial.decided]
        return (
            f"Leaving out one work at a time, {self.method} is right on {percent(self.accuracy)} "
            f"of {counted(self.documents, 'document')} ({percent(self.balanced_accuracy)} as a "
            f"mean over authors). It decides {len(decided):,}, of which {sum(decided):,} wrongly."
        )
