"""The pages that jobs have made."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from ..service import Reviewer, Served
from .jobs import visible

router = APIRouter(tags=["pages"], default_response_class=HTMLResponse)


@router.get("/pages/{id}")
def job_page(id: str, service: Served, user: Reviewer) -> str:
    visible(service, user, id)
    for row in service.database.rows("SELECT page FROM jobs WHERE id = ? AND page NOT NULL", id):
        service.audit.note(user.name, "opened", "a page", job=id)
        return str(row["page"])
    raise HTTPException(404, "This page is not kept. Start the work again.")
