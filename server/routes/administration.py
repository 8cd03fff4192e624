"""Tokens, the erasing of people, and what a monitor asks."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse

from .. import schemas
from ..guard import HEALTH
from ..service import Administrator, Served

router = APIRouter(tags=["administration"])


@router.get(HEALTH, openapi_extra={"security": []})
async def health() -> dict[str, str]:
    """It needs no token. The server takes no connection before it is warm."""
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> bytes:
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


@router.post("/api/erase", response_model=schemas.Erasure)
async def erase(person: schemas.Person, service: Served, _: Administrator) -> Any:
    """Erase an author's texts from the warehouse and from kept checks, for good."""
    report, findings = await service.writes.run(lambda: service.erase(person.author))
    if not report.removed and not findings:
        raise HTTPException(404, "No document or kept check has this author.")
    return {"documents": report.removed, "findings": findings}
