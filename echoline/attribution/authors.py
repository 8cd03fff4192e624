"""Choose among known authors."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from ..indexer.workers import map_in_order
from ..opening import temporary
from ..options import Query, as_document, as_documents
from ..store import Warehouse
from .known import Known, known_documents, stock
from .results import Attribution, Evaluation, Feature, Score, Trial, Vote

if TYPE_CHECKING:
    from ..reports.page import Page

_ARGUMENTS = "text", "method", "held_out", "words"


class Tuning(TypedDict, total=False):
    """Each is passed on to the SQL macro's parameter of the same name."""

    n: int | None
    profile: int | None
    piece: int | None


class Authors:
    """The authors to choose among. Each method is fitted once, when it is first used.

    `known` is a warehouse, a folder with a folder per author, texts by author, or documents that
    have authors. `where` is a SQL condition on the view `documents`.
    """

    def __init__(self, known: Known, *, where: str | None = None) -> None:
        with ExitStack() as stack:
            if not isinstance(known, Warehouse):
                documents = known_documents(known)
                known = stack.enter_context(temporary())
                stock(known, documents)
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
        documents = as_documents(queries)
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
        from ..reports.attribution import attribution_page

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
