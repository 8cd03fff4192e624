"""Tokens, the erasing of people, and what a monitor asks."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import PlainTextResponse, Response

from ... import api
from ...core.wording import counted
from .. import schemas
from ..access.audit import Action
from ..guard import HEALTH
from ..service import Administrator, Searcher, Served
from ..tokens import User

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
def make_token(given: schemas.NewToken, service: Served, user: Administrator) -> Any:
    """Its secret is in this answer only."""
    if given.email and not service.provider:
        raise HTTPException(422, "This server does not use a school’s accounts.")
    token = service.tokens.make(given.name, given.role, given.email)
    service.audit.note(user.name, "added", f"access for {User(given.name, given.role).logged}")
    return {**given.model_dump(), "token": token}


@router.put("/api/tokens/{name:path}", response_model=schemas.Renewed)
def renew_token(name: str, service: Served, user: Administrator) -> Any:
    """Replace a lost one. Its person keeps their courses and checks, and is signed out."""
    if not (token := service.tokens.renew(name)) or not (person := service.tokens.named(name)):
        raise HTTPException(404, "No token has this name.")
    service.audit.note(user.name, "changed", f"the token of {person.logged}")
    return {"token": token}


@router.delete("/api/tokens/{name:path}", status_code=204)
def revoke_token(name: str, service: Served, user: Administrator) -> None:
    """It stops working at once, and so do its sessions."""
    if not (person := service.tokens.named(name)) or not service.tokens.revoke(name):
        raise HTTPException(404, "No token has this name.")
    service.courses.reload()
    service.audit.note(user.name, "changed", f"access, revoking that of {person.logged}")


@router.get("/api/audit", response_model=schemas.Audit)
def audit(
    service: Served,
    _: Administrator,
    action: Action | None = None,
    search: Annotated[schemas.Line, Query(max_length=200)] = "",
    offset: schemas.Count = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Any:
    """Who opened, exported or erased what, the latest first."""
    total, entries = service.audit.listed(action, search, offset, limit)
    return {"total": total, "entries": entries}


@router.post("/api/erase", response_model=schemas.Erasure)
async def erase(person: schemas.Person, service: Served, user: Administrator) -> Response:
    """Erase an author's texts from the warehouse and from all that the server keeps, for good.

    A name that several people have is refused with 409, and with the `choices` to send instead.
    """

    def run() -> api.ErasureReport:
        done = service.erase(person.author, person.dry_run)
        if done.id:
            what = f"a person, with {counted(len(done.documents), 'document')} (erasure {done.id})"
            service.audit.note(user.name, "erased", what)
        return done

    report = await service.writes.run(run)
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
async def lift(person: schemas.Erased, service: Served, user: Administrator) -> Response:
    """Let an erased person's work in again. `author` may also be an erasure's id."""

    def run() -> Response:
        lifted = service.library.change(lambda warehouse: warehouse.lift(person.author))
        for one in lifted:
            service.audit.note(user.name, "changed", f"erasure {one.id}, lifting it")
        return schemas.answer(lifted)

    return await service.writes.run(run)
