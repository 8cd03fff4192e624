"""The pages that jobs have made."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from ..service import Reviewer, Served

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


@router.get("/pages/{id}")
def job_page(id: str, service: Served, _: Reviewer) -> str:
    for row in service.database.rows("SELECT page FROM jobs WHERE id = ? AND page NOT NULL", id):
        return str(row["page"])
    raise HTTPException(404, "This page is not kept. Start the work again.")
