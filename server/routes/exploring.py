"""SQL, the tables of the Explore page, and their downloads."""

import json
from dataclasses import astuple
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, JsonValue

from ...api.state import clusters
from ...core.cells import as_sheet
from .. import schemas
from ..explore.tables import AnyTable, Page
from ..schemas import OR_SHEET, Format, answer
from ..service import Reviewer, Served
from .jobs import visible

router = APIRouter(prefix="/api", tags=["explore"])


class Places(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    total: int  # places, on all pages
    clusters: int


class Sheet(schemas.Body):
    columns: list[schemas.Text]
    rows: list[list[JsonValue]]


@router.post("/sql", response_model=schemas.Rows, responses=OR_SHEET)
async def sql(
    query: schemas.SqlQuery,
    request: Request,
    service: Served,
    user: Reviewer,
    format: Format = "json",
) -> Response:
    """Run one query that only reads. It is stopped if the client hangs up."""
    sight = await run_in_threadpool(service.sight, user)
    found = await service.queries.sql(request, sight, query.query, query.params)

    def answered() -> Response:
        service.audit.note_rows(user.name, format == "csv")
        return (
            _as_sheet(found) if format == "csv" else Response(found, media_type="application/json")
        )

    return await run_in_threadpool(answered)


@router.post("/tables", response_model=Page, responses=OR_SHEET)
async def table(
    asked: Annotated[AnyTable, Body(discriminator="kind")],
    request: Request,
    service: Served,
    user: Reviewer,
    format: Format = "json",
) -> Response:
    """A page of a concordance or of counts. A sheet has all the rows, and `X-Total-Count`."""
    sight, as_csv = await run_in_threadpool(service.sight, user), format == "csv"
    text, total = await service.queries.table(request, sight, asked, as_csv)
    await run_in_threadpool(service.audit.note_rows, user.name, as_csv)
    return schemas.sheet(text, total) if as_csv else Response(text, media_type="application/json")


@router.get("/clusters/{id}", response_model=Places, responses=OR_SHEET)
def places(
    id: str,
    service: Served,
    user: Reviewer,
    having: schemas.Line = "",
    offset: schemas.Count = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 50,
    format: Format = "json",
) -> Response:
    """The places of the clusters that a job found, and that have a text in a name or a passage."""
    job = visible(service, user, id)
    if job["kind"] != "clusters" or job["state"] != "done":
        raise HTTPException(404, "This job has no clusters.")
    found, total = clusters.count(service.database, id, having)
    if not total and job["result"]["places"] and not clusters.one_cluster(service.database, id, 1):
        raise HTTPException(404, "These clusters are not kept. Find them again.")
    if as_csv := format == "csv":
        offset, limit = 0, service.limits.sheet_rows
        if total > limit:
            raise HTTPException(422, f"A download may have {limit:,} rows. Filter them first.")
    rows = list(map(astuple, clusters.listed(service.database, id, having, offset, limit)))
    service.audit.note(user.name, "exported" if as_csv else "opened", "a page", job=id)
    if as_csv:
        return schemas.sheet(as_sheet(clusters.COLUMNS, rows), total)
    return answer({"columns": clusters.COLUMNS, "rows": rows, "total": total, "clusters": found})


@router.post("/sheet", response_class=Response, responses=OR_SHEET)
def sheet(given: Sheet, service: Served, user: Reviewer) -> Response:
    """Rows that a page holds, as CSV. To run their query again might give others."""
    service.audit.note_rows(user.name, is_exported=True)
    return schemas.sheet(as_sheet(given.columns, given.rows), len(given.rows))


def _as_sheet(found: str) -> Response:
    table = json.loads(found)
    if table["truncated"]:
        raise HTTPException(
            422,
            f"There are over {len(table['rows']):,} rows. Add a LIMIT, or use `echoline sql -o`.",
        )
    return schemas.sheet(as_sheet(table["columns"], table["rows"]), len(table["rows"]))
