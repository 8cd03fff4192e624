"""The pages that jobs have made."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from ...api.state import clusters
from ..schemas import Count
from ..service import Reviewer, Served
from ..work.tasks import clusters_page
from .jobs import visible

router = APIRouter(tags=["pages"], default_response_class=HTMLResponse)


@router.get("/pages/{id}")
def job_page(id: str, service: Served, user: Reviewer, cluster: Count | None = None) -> str:
    """Of a job that found clusters, `cluster` gives that one alone."""
    visible(service, user, id)
    if cluster is not None:
        if not (places := clusters.one_cluster(service.database, id, cluster)):
            raise HTTPException(404, "There is no such cluster.")
        service.audit.note(user.name, "opened", "a page", job=id)
        return clusters_page(places)
    for row in service.database.rows("SELECT page FROM jobs WHERE id = ? AND page NOT NULL", id):
        service.audit.note(user.name, "opened", "a page", job=id)
        return str(row["page"])
    raise HTTPException(404, "This page is not kept. Start the work again.")
