"""Who wrote a text."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypedDict, Unpack

from .indexer.document import Document
from .indexer.files import InputError, StrPath, absolute, storable
from .indexer.reading import read_documents
from .indexer.run import batches
from .indexer.workers import map_in_order
from .opening import temporary
from .options import Query, as_document
from .store import Warehouse
from .warehouse.errors import UsageError
from .warehouse.writer import writing
from .wording import counted, percent, printable

if TYPE_CHECKING:
    from .reports.page import Page

__all__ = ["Attribution", "Authors", "Evaluation", "attribute", "read_known"]

Known = Warehouse | StrPath | Mapping[str, Iterable[Query] | Query] | Iterable[Document]

_ARGUMENTS = "text", "method", "held_out", "words"
_log = logging.getLogger("echoline")


class Tuning(TypedDict, total=False):
    """Each is passed on to the SQL macro's parameter of the same name."""

    n: int | None
    profile: int | None
    piece: int | None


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


@dataclass(frozen=True)
class Attribution:
    query: str
    author: str | None  # the best guess, even if it is not decided
    decided: bool
    confidence: float
    none_of_these: bool
    reason: str | None  # why it is not decided
    method: str
    words: int
    too_short: bool
    candidates: list[Score]
    votes: list[Vote]
    features: list[Feature]
    held_out: list[str]  # the known documents that are the query itself, and so had no vote
    text: str = field(repr=False)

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


class Authors:
    """The authors to choose among. Each method is fitted once, when it is first used.

    `known` is a warehouse, a folder with a folder per author, texts by author, or documents that
    have authors. `where` is a SQL condition on the view `documents`.
    """

    def __init__(self, known: Known, *, where: str | None = None) -> None:
        with ExitStack() as stack:
            if not isinstance(known, Warehouse):
                documents = _documents(known)
                known = stack.enter_context(temporary())
                _stock(known, documents)
            self._store, self._among = known, None
            if where:
                # On lines of its own, a comment in the condition cannot swallow the bracket.
                chosen = f"SELECT doc_id FROM documents WHERE (\n{where}\n) ORDER BY doc_id"
                self._among = [row["doc_id"] for row in known.session.records(chosen, {})]
            self._opened = stack.pop_all()

    def attribute(
        self,
        query: Query,
        method: str = "ensemble",
        *,
        also: Iterable[str] = (),
        **tuning: Unpack[Tuning],
    ) -> Attribution:
        """`also` names more methods whose votes are listed. They do not change the answer."""
        document = as_document(query, "query")
        corpus = self._store.session.corpus
        itself = corpus.ids_where("path", [document.path]) if document.path else []
        given = {"text": document.text, "held_out": itself or None}
        (row,) = self._run("attribute", method=method, **given, **tuning)
        votes = [Vote(**vote) for vote in row.pop("votes")]
        for other in [also] if isinstance(also, str) else also:
            if other != method and other not in (vote.voter for vote in votes):
                (theirs,) = self._run("attribute", method=other, **given)
                if best := theirs["candidates"]:
                    votes.append(Vote(other, theirs["author"], best[0]["score"] - best[1]["score"]))
        row["candidates"] = [Score(**score) for score in row["candidates"]]
        row["features"] = [Feature(**feature) for feature in row["features"]]
        return Attribution(query=document.name, text=document.text, votes=votes, **row)

    def attribute_many(
        self,
        queries: Iterable[Query],
        method: str = "ensemble",
        *,
        also: Sequence[str] = (),
        jobs: int | None = None,
        **tuning: Unpack[Tuning],
    ) -> Iterator[Attribution]:
        """In order. No answer depends on the other queries."""
        documents = (as_document(query, f"query {n}") for n, query in enumerate(queries, 1))
        return map_in_order(
            lambda query: self.attribute(query, method, also=also, **tuning), documents, jobs, 8
        )

    def evaluate(
        self, method: str = "ensemble", *, words: int | None = None, **tuning: Unpack[Tuning]
    ) -> Evaluation:
        """With `words`, each document is tried by an excerpt of that length."""
        rows = self._run("attribution_trials", method=method, words=words, **tuning)
        return Evaluation.of(method, [Trial(*(row[f] for f in Trial._fields)) for row in rows])

    def report(
        self, attributions: Iterable[Attribution] = (), evaluation: Evaluation | None = None
    ) -> "Page":
        """One HTML page with the answers, their evidence, and charts of the authors' styles."""
        from .reports.attribution import attribution_page

        return attribution_page(self._store.session, self._among, list(attributions), evaluation)

    def close(self) -> None:
        """A warehouse that was given stays open."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, macro: str, **given: object) -> list[dict[str, Any]]:
        if unknown := given.keys() - {*Tuning.__optional_keys__, *_ARGUMENTS}:
            raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
        given["among"] = self._among
        arguments = ", ".join(f"{name} := ${name}" for name in given)
        return self._store.session.records(f"FROM {macro}({arguments})", given)


def attribute(
    query: Query, known: Known, method: str = "ensemble", **tuning: Unpack[Tuning]
) -> Attribution:
    """Who wrote one text. For several, `Authors` learns only once."""
    with Authors(known) as authors:
        return authors.attribute(query, method, **tuning)


def _read_all(paths: Sequence[str]) -> Iterator[Document]:
    for document in read_documents(paths):
        if isinstance(document, InputError):
            raise document
        yield document


def read_known(
    folder: StrPath, read: Callable[[Sequence[str]], Iterable[Document]] = _read_all
) -> Iterator[Document]:
    """The documents in a folder of authors' folders. A folder within one of those is one work."""
    root = Path(absolute(folder))
    if not root.is_dir():
        raise InputError(
            storable(str(root)), "is not a folder. It should hold a folder per author."
        )
    entries = sorted(entry for entry in root.iterdir() if not entry.name.startswith("."))
    folders = [entry for entry in entries if entry.is_dir()]
    if not folders:
        raise UsageError(f"{folder} holds no folders. Put each author's texts in one of their own.")
    if loose := [entry.name for entry in entries if entry not in folders]:
        _log.warning(
            "Left out, since no author's folder holds them: %s", printable(", ".join(loose))
        )
    for own in folders:
        author, document = storable(own.name), None
        has_files = any(not entry.name.startswith(".") for entry in own.iterdir())
        for document in read([str(own)]) if has_files else ():
            below = Path(document.name.removeprefix(storable(str(own)) + os.sep)).parts
            work = {"work": below[0]} if len(below) > 1 else {}
            yield replace(document, author=author, metadata={**work, **document.metadata})
        if document is None:
            raise UsageError(f"{own} holds no text by {author}. Add some, or remove the folder.")


def _documents(known: StrPath | Mapping[str, Any] | Iterable[Document]) -> Iterator[Document]:
    if isinstance(known, str | os.PathLike):
        yield from read_known(known)
    elif isinstance(known, Mapping):
        for author, given in known.items():
            if not (texts := [given] if isinstance(given, str | Document) else list(given)):
                raise UsageError(f"No text by {author} is given. Add some, or drop the name.")
            for n, text in enumerate(texts, 1):
                yield replace(as_document(text, f"{author}/{n}"), author=author)
    else:
        yield from known


def _stock(store: Warehouse, documents: Iterable[Document]) -> None:
    from .indexer.build import build_segment

    names: set[str] = set()

    def checked(document: Document) -> Document:
        if not isinstance(document, Document) or not document.author:
            raise UsageError("Each known text must be a Document with an author.")
        if document.name in names:
            raise UsageError(f"Two known documents are named {document.name}.")
        names.add(document.name)
        return document

    with writing(store.root) as writer:
        groups = batches(map(checked, documents), store.policy)
        writer.commit([build_segment(writer.root, group) for group in groups], [])
