"""Who wrote a text: choose among known authors."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from ..core.errors import InputError, UsageError
from ..core.executors import map_in_order
from ..core.records import from_row
from ..core.wording import printable
from ..indexer.document import Document
from ..indexer.files import StrPath, absolute, storable
from ..queries.engine.macros import call
from ..queries.style.authorship.results import Attribution, Evaluation, Trial, Vote
from ..warehouse.schema import ALL_DOCUMENTS
from .options import Query, as_document, as_documents, checked, is_table
from .reading import read_documents
from .warehouse import Warehouse, add_all, temporary

Known = Warehouse | StrPath | Mapping[str, Iterable[Query] | Query] | Iterable[Document]

_log = logging.getLogger("echoline")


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
            yield replace(
                document,
                author=document.hand_in.author if document.hand_in else author,
                metadata={**work, **document.metadata},
            )
        if document is None:
            raise UsageError(f"{own} holds no text by {author}. Add some, or remove the folder.")


def known_documents(known: StrPath | Mapping[str, Any] | Iterable[Document]) -> Iterator[Document]:
    if isinstance(known, str | os.PathLike):
        yield from read_known(known)
    elif isinstance(known, Mapping):
        for author, given in known.items():
            if not (texts := [given] if isinstance(given, str | Document) else list(given)):
                raise UsageError(f"No text by {author} is given. Add some, or drop the name.")
            for n, text in enumerate(texts, 1):
                yield replace(as_document(text, f"{author}/{n}"), author=author)
    else:
        yield from as_documents(known) if is_table(known) else known


def _distinct(documents: Iterable[Document]) -> Iterator[Document]:
    names: set[str] = set()
    for document in documents:
        if not isinstance(document, Document) or not document.author:
            raise UsageError("Each known text must be a Document with an author.")
        if document.name in names:
            raise UsageError(f"Two known documents are named {document.name}.")
        names.add(document.name)
        yield document


def _unclaimed(answer: Attribution) -> Attribution:
    reason = f"Two students are called {answer.claimed}, and the earlier texts may be either's."
    return replace(
        answer, claim="undecided", claim_probability=None, claim_reason=reason, claim_evidence=None
    )


class AttributionOptions(TypedDict, total=False):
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
                add_all(known, _distinct(documents))
            self._store, self._among = known, list(ALL_DOCUMENTS)
            if where:
                with known.searchers.acquire() as searcher:
                    self._among = known.select(searcher, where).column("doc_id").to_pylist()
            self._opened = stack.pop_all()

    def attribute(
        self,
        query: Query,
        method: str = "ensemble",
        *,
        claimed: str | None = None,
        also: Iterable[str] = (),
        **tuning: Unpack[AttributionOptions],
    ) -> Attribution:
        """`claimed` is who is said to have written it: by default the query's author, if any.

        `also` names more methods whose votes are listed. They do not change the answer.
        """
        from .peers import as_stored, itself  # it loads numba

        document = as_document(query, "query")
        with self._store.searchers.acquire() as searcher:
            stored = itself(searcher, document)
            if claimed is None and method == "ensemble":
                claimed = as_stored(searcher, document, stored).author
            ask = partial(
                call,
                "attribute",
                searcher,
                text=document.text,
                held_out=stored or None,
                among=self._among,
            )
            (row,) = ask(method=method, claimed=claimed, **checked(tuning, AttributionOptions))
            answer = from_row(Attribution, row, query=document.name, text=document.text)
            for other in [also] if isinstance(also, str) else also:
                if other != method and other not in (vote.voter for vote in answer.votes):
                    (theirs,) = ask(method=other)
                    if best := theirs["candidates"]:
                        lead = best[0]["score"] - best[1]["score"]
                        answer.votes.append(Vote(other, theirs["author"], lead))
        return answer

    def attribute_many(
        self,
        queries: Iterable[Query],
        method: str = "ensemble",
        *,
        claimed: str | None = None,
        also: Sequence[str] = (),
        jobs: int | None = None,
        **tuning: Unpack[AttributionOptions],
    ) -> Iterator[Attribution]:
        """In order. No answer depends on the other queries."""
        documents = list(as_documents(queries))
        twins = {one.name for one in documents if one.hand_in and one.hand_in.has_namesake}
        found = map_in_order(
            lambda query: self.attribute(query, method, claimed=claimed, also=also, **tuning),
            documents,
            jobs,
            8,
        )
        return (
            _unclaimed(one) if one.query in twins and one.claim and not claimed else one
            for one in found
        )

    def evaluate(
        self,
        method: str = "ensemble",
        *,
        words: int | None = None,
        **tuning: Unpack[AttributionOptions],
    ) -> Evaluation:
        """With `words`, each document is tried by an excerpt of that length."""
        given = {"method": method, "words": words, **checked(tuning, AttributionOptions)}
        with self._store.searchers.acquire() as searcher:
            rows = call("attribution_trials", searcher, among=self._among, **given)
        return Evaluation.of(method, [from_row(Trial, row) for row in rows])

    def close(self) -> None:
        """A warehouse that was given stays open."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def attribute(
    query: Query,
    known: Known,
    method: str = "ensemble",
    *,
    claimed: str | None = None,
    **tuning: Unpack[AttributionOptions],
) -> Attribution:
    """Who wrote one text. For several, `Authors` learns only once."""
    with Authors(known) as authors:
        return authors.attribute(query, method, claimed=claimed, **tuning)
