"""The report of a kept check, its reviews, and what is handed back."""

import io
import zipfile
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, Response

from ... import api, reports
from ...api.redaction import renumbered
from ...api.state import checks, reviews
from ...core.scratch import Scratch
from .. import schemas
from ..service import Reviewer, Searcher, Served, Service
from .jobs import done_check, findings_for

router = APIRouter(tags=["reviews"])


@router.get("/checks/{id}", response_class=HTMLResponse)
async def report(id: str, service: Served, user: Searcher) -> str:
    def page() -> str:
        found, kept = findings_for(service, user, id), reports.Reviews()
        if user.may("review"):
            kept = reports.Reviews(_reviews(service, id, found), f"../api/checks/{id}/review")
        return reports.report(found, checks.failures(service.database, id), kept).html

    return await service.heavy.run(page)


@router.put("/api/checks/{id}/review", response_model=dict[str, Any])
def review(id: str, given: schemas.Review, service: Served, user: Reviewer) -> Any:
    """Replace one finding's review. `revision` is that of the review that was read, or 0."""
    done_check(service, user, id)
    try:
        new = given.model_dump(exclude={"query"})
        if given.off:
            whole = checks.finding(service.database, id, given.query)
            new["off"] = renumbered(given.off, service.sight(user).finding(whole), whole)
        return reviews.replace(service.database, id, given.query, new, user.name) | {
            "off": given.off
        }
    except KeyError:
        raise HTTPException(
            404, "There is no such finding. Its check may have been deleted."
        ) from None
    except reviews.StaleReview:
        raise HTTPException(
            409, "Someone else has changed this review. Load the page again."
        ) from None


@router.get(
    "/api/checks/{id}/reports.zip",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
async def hand_back(id: str, service: Served, user: Reviewer) -> Response:
    """A report for each student, as reviewed, with nothing of any classmate."""

    def zipped() -> Response:
        found, content = findings_for(service, user, id), io.BytesIO()
        kept = reports.Reviews(_reviews(service, id, found))
        service.audit.note(user.name, "exported", "the students’ reports", job=id)
        with Scratch() as folder, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            # The overview names everyone, and must not be passed on with them.
            for path in reports.hand_back(found, folder, (), kept)[1:]:
                archive.write(path, path.name)
        headers = {"Content-Disposition": 'attachment; filename="reports.zip"'}
        return Response(content.getvalue(), headers=headers, media_type="application/zip")

    return await service.heavy.run(zipped)


def _reviews(service: Service, job: str, shown: list[api.Finding]) -> dict[str, dict[str, Any]]:
    """With the sources numbered as this reader sees them."""
    kept = reviews.of_check(service.database, job)
    for one in shown:
        if off := kept.get(one.query, {}).get("off"):
            whole = checks.finding(service.database, job, one.query)
            kept[one.query]["off"] = renumbered(off, whole, one)
    return kept
