"""Questions that are answered at once."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from ... import api
from ...core.cells import as_json
from ...queries.engine.filters import Filter, conditions_of, filtered
from .. import schemas
from ..schemas import answer
from ..service import Reviewer, Searcher, Served, Service
from ..tokens import User
from ..work import tasks
from ..work.searches import SearchRequest

router = APIRouter(prefix="/api", tags=["search"])


@router.get("/status", response_model=schemas.model_of(api.Status))
def status(service: Served, _: Searcher) -> Response:
    """What is in the warehouse."""
    return answer(service.warehouse.status())


@router.post("/sources", response_model=schemas.CANDIDATES)
async def sources(query: schemas.SourcesQuery, service: Served, user: Searcher) -> Response:
    """The documents that a text is most likely to have drawn on, best first.

    If no document meets the filter, the header `Echoline-Warning` says so.
    """
    is_light = len(query.text) <= service.limits.light_chars and query.method == "phrases"
    options = query.model_dump(exclude={"text"})
    options["trust_author"] = user.may("review")
    search = SearchRequest("sources", query.text, options, service.sight(user))
    return await _warned(await _answered(service, search, is_light), service, user, query.filter)


@router.post("/sources/batch", response_model=list[schemas.CANDIDATES])
async def sources_batch(
    batch: schemas.SourcesBatch, request: Request, service: Served, user: Searcher
) -> Response:
    """The same for each of many texts, from one snapshot."""
    sight = service.sight(user)
    found = sight.searched(service.warehouse).sources_many(
        batch.texts, jobs=1, trust_author=user.may("review"), **batch.model_dump(exclude={"texts"})
    )
    shown = map(partial(sight.candidates, service.warehouse), batch.texts, found)
    whole = _joined(await service.heavy.gather(request, map(as_json, shown)))
    return await _warned(whole, service, user, batch.filter, batch.filters or ())


@router.post("/parallels", response_model=schemas.model_of(list[api.Parallel]))
async def parallels(query: schemas.ParallelsQuery, service: Served, user: Searcher) -> Response:
    """For each sentence or line of a text, the places that come closest."""
    if len(query.text) * query.k > (most := service.limits.parallels_chars):
        raise HTTPException(
            422, f"With k = {query.k}, a text may have {most // query.k:,} characters. Send less."
        )
    options = query.model_dump(exclude={"text"})
    search = SearchRequest("parallels", query.text, options, service.sight(user))
    return await _answered(service, search, is_light=False)


@router.post(
    "/check", response_model=schemas.FINDING, openapi_extra=schemas.json_or_file(schemas.CheckQuery)
)
async def check(
    request: Request, service: Served, user: Searcher, name: schemas.Name = "query"
) -> Response:
    """The finding of one text or file. Nothing is kept. `name` names a file that is the body."""
    query, file = await schemas.body_or_file(request, schemas.CheckQuery, name)
    document = api.Document(query.name, query.text, author=query.author)
    if file:
        document = await service.heavy.run(lambda: only_document(file))
        document = replace(document, author=query.author or document.author)
    document = query.told_of(document)
    options = query.model_dump(include={*schemas.Detection.model_fields, "filter"})
    options["trust_author"] = user.may("review")
    has_meaning = service.warehouse.searchers.manifest.extras.model and query.meaning is not False
    size = len(document.text) + len(query.template or "")
    is_light = size <= service.limits.light_chars and not has_meaning
    search = SearchRequest("check", document, options, service.sight(user))
    return await _answered(service, search, is_light)


@router.post("/check/batch", response_model=list[schemas.FINDING])
async def check_batch(
    batch: schemas.CheckBatch, request: Request, service: Served, user: Searcher
) -> Response:
    """A finding for each text, in order. For long work, start a job at /api/checks."""
    options = batch.model_dump(exclude={"texts"})
    options["trust_author"] = user.may("review")
    sight = service.sight(user)
    found = sight.searched(service.warehouse).check_many(batch.texts, jobs=1, **options)
    return _joined(await service.heavy.gather(request, map(as_json, map(sight.finding, found))))


@router.post(
    "/attribute",
    response_model=schemas.model_of(api.Attribution),
    openapi_extra=schemas.json_or_file(schemas.AttributeQuery),
)
async def attribute(
    request: Request, service: Served, user: Reviewer, name: schemas.Name = "query"
) -> Response:
    """Which of the library's authors wrote one text or file, and whether `claimed` did."""
    query, file = await schemas.body_or_file(request, schemas.AttributeQuery, name)

    def run() -> Response:
        document = only_document(file) if file else api.Document(query.name, query.text)
        library = service.library_of(user)
        return answer(api.attribute(document, library, claimed=query.claimed))

    return await service.heavy.run(run)


async def _answered(service: Service, search: SearchRequest, is_light: bool) -> Response:
    if is_light:
        found = await service.searches.answer(search)
    else:
        found = await service.heavy.run(lambda: search.answer(service.warehouse))
    return Response(found, media_type="application/json")


def _joined(answers: list[str]) -> Response:
    return Response(f"[{','.join(answers)}]", media_type="application/json")


async def _warned(
    found: Response,
    service: Service,
    user: User,
    shared: Filter | None,
    own: Sequence[Filter | None] = (),
) -> Response:
    """An empty ranking would pass for a text that has no source."""

    def warning() -> str | None:
        with service.library_of(user).searchers.acquire() as searcher:
            for number, one in enumerate(own or [None], 1):
                conditions = conditions_of(shared) + conditions_of(one)
                if conditions and not filtered(searcher, conditions).documents:
                    having = {c.key: conditions_of({c.key: {"ne": None}}) for c in conditions}
                    unknown = [k for k in having if not filtered(searcher, having[k]).documents]
                    why = f"has {json.dumps(unknown[0][:60])}" if unknown else "meets the filter"
                    which = f" for text {number}" if one else ""
                    return (
                        f"Nothing was searched{which}, since no document that you can read {why}."
                    )
        return None

    if (shared or any(own)) and (message := await run_in_threadpool(warning)):
        found.headers["Echoline-Warning"] = message.replace("\x7f", "?")
    return found


def only_document(file: tuple[str, bytes]) -> api.Document:
    documents, unread = tasks.read([file], as_queries=True)
    if len(documents) + len(unread) > 1:
        raise HTTPException(422, "The file holds several documents. Send it to /api/checks.")
    if unread:
        raise unread[0]
    return documents[0]
