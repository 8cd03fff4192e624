"""One reader for every document. It gets a part at a time, so no length is too great."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel

from ... import api
from ...queries.engine.documents import StoredDocument
from ...warehouse.schema import doc_id
from .. import shell
from ..schemas import Count, answer
from ..service import Reviewer, Served, Service
from ..tokens import User

router = APIRouter(tags=["reading"])
Name = Annotated[str, Query(min_length=1, max_length=2000)]

_PART_CHARS = 20_000
_SLACK = 2_000  # characters by which a part may end early, at a line's or a word's end
_HEADINGS = 1000  # the most that are listed


class Part(BaseModel):
    start: int
    end: int
    text: str
    chars: int  # of the whole document


class Found(BaseModel):
    total: int
    number: int  # from 1. 0 if there is none, and then the offsets are too
    start: int
    end: int


@router.get("/read", response_class=HTMLResponse)
def reader(
    service: Served, user: Reviewer, name: Name, start: Count = 0, end: Count | None = None
) -> str:
    """The page of a document, at the code point `start`, and marked up to `end`."""
    with _opened(service, user, name) as stored:
        imprint, labels = stored.imprint, dict(stored.field("metadata"))
        facts = {"author": stored.author, "date": imprint.date, "url": imprint.url}
        data = {
            "name": name,
            "start": start,
            "end": end,
            "chars": len(stored.text),
            "pages": stored.pages,
        }
        return shell.page(
            "read",
            imprint.title or name,
            service,
            user,
            data,
            document=name,
            words=len(stored),
            facts=labels | {key: value for key, value in facts.items() if value},
            sections=stored.marked_sections[:_HEADINGS],
        )


@router.get("/api/reading", response_model=Part)
def part(service: Served, user: Reviewer, name: Name, at: Count = 0) -> Response:
    """The part of a document that has the code point `at`, or its last. The next is at `end`."""
    with _opened(service, user, name) as stored:
        text = stored.text
    at = min(at, max(0, len(text) - 1))
    number = at // _PART_CHARS
    if text and _cut(text, number + 1) <= at:
        number += 1
    start, end = _cut(text, number), _cut(text, number + 1)
    return answer({"start": start, "end": end, "text": text[start:end], "chars": len(text)})


@router.get("/api/reading/find", response_model=Found)
def find(
    service: Served,
    user: Reviewer,
    name: Name,
    words: Annotated[str, Query(min_length=1, max_length=200)],
    at: Count = 0,
    backwards: bool = False,
) -> Response:
    """The first place of some words from `at` on, or the last before it, going round at the end.

    Case, line breaks and the shapes of quotation marks do not count.
    """
    with _opened(service, user, name) as stored:
        text = stored.text
    spelled = r"\s+".join(map(re.escape, words.split()))
    spelled = re.sub('["“”]', '["“”]', re.sub("['‘’]", "['‘’]", spelled))
    spans = [one.span() for one in re.finditer(spelled, text, re.IGNORECASE)] if spelled else []
    if not spans:
        return answer({"total": 0, "number": 0, "start": 0, "end": 0})
    place = (sum(start < at for start, _ in spans) - backwards) % len(spans)
    start, end = spans[place]
    return answer({"total": len(spans), "number": place + 1, "start": start, "end": end})


@contextmanager
def _opened(service: Service, user: User, name: str) -> Iterator[StoredDocument]:
    """By its id, which takes no pass over the names."""
    with service.library_of(user).searchers.acquire() as searcher:
        try:
            stored = searcher.document(doc_id(name))
        except api.UsageError:
            raise HTTPException(
                404, "This document is not in the library. It may have been removed."
            ) from None
        service.audit.note(user.name, "opened", "a document", document=name)
        yield stored


def _cut(text: str, number: int) -> int:
    """Where a part starts."""
    at = number * _PART_CHARS
    if not 0 < at < len(text):
        return min(at, len(text))
    return text.rfind("\n", at - _SLACK, at) + 1 or text.rfind(" ", at - _SLACK, at) + 1 or at
