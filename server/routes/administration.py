"""Tokens, the erasing of people, and what a monitor asks."""

from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse, Response

from ... import api
from .. import schemas
from ..guard import HEALTH
from ..service import Administrator, Searcher, Served

router = APIRouter(tags=["administration"])


@router.get(HEALTH, openapi_extra={"security": []})
async def health() -> dict[str, str]:
    """It needs no token. The server takes no connection before it is warm."""
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request, _: Searcher) -> bytes:
    """For Prometheus."""
    return bytes(request.app.state.metrics.text())


@router.get("/api/tokens", response_model=list[schemas.Token])
def tokens(service: Served, _: Administrator) -> Any:
    """The named tokens, without their secrets."""
    return service.tokens.listed()


@router.post("/api/tokens", response_model=schemas.Secret, status_code=201)
def make_token(given: schemas.NewToken, service: Served, _: Administrator) -> Any:
    """Its secret is in this answer only."""
    return {**given.model_dump(), "token": service.tokens.make(given.name, given.role)}


@router.delete("/api/tokens/{name:path}", status_code=204)
def revoke_token(name: str, service: Served, _: Administrator) -> None:
    """It stops working at once."""
    if not service.tokens.revoke(name):
        raise HTTPException(404, "No token has this name.")
    service.courses.reload()


@router.post("/api/erase", response_model=schemas.Erasure)
async def erase(person: schemas.Person, service: Served, _: Administrator) -> Response:
    """Erase an author's texts from the warehouse and from all that the server keeps, for good.

    A name that several people have is refused with 409, and with the `choices` to send instead.
    """
    report = await service.writes.run(lambda: service.erase(person.author, person.dry_run))
    counts = {"documents": len(report.documents), "findings": len(report.findings)}
    if person.dry_run:
        return schemas.answer({**counts, "plan": report})
    left = {name: getattr(report, name) for name in ("same_text", "mentions", "pinned_files")}
    return schemas.answer(counts | {name: value for name, value in left.items() if value})


@router.get("/api/erasures", response_model=schemas.model_of(list[api.ErasureRecord]))
def erasures(service: Served, _: Administrator) -> Response:
    """Every erasure. None has a name, since no name is kept."""
    return schemas.answer(service.warehouse.erasures())


@router.post("/api/erasures/lift", response_model=schemas.model_of(list[api.ErasureRecord]))
async def lift(person: schemas.Erased, service: Served, _: Administrator) -> Response:
    """Let an erased person's work in again. `author` may also be an erasure's id."""
    change = partial(service.library.change, lambda warehouse: warehouse.lift(person.author))
    return schemas.answer(await service.writes.run(change))
