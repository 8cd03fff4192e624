"""The report of a kept check, its reviews, and what is handed back."""

import io
import zipfile
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, Response

from ... import reports
from ...api.state import checks, reviews
from ...core.scratch import Scratch
from .. import schemas
from ..service import Reviewer, Searcher, Served
from .jobs import findings_for

router = APIRouter(tags=["reviews"])


@router.get("/checks/{id}", include_in_schema=False, response_class=HTMLResponse)
async def report(id: str, service: Served, user: Searcher) -> str:
    def page() -> str:
        found, kept = findings_for(service, user, id), reports.Reviews()
        if user.may("review"):
            kept = reports.Reviews(
                reviews.of_check(service.database, id), f"../api/checks/{id}/review"
            )
        return reports.report(found, checks.failures(service.database, id), kept).html

    return await service.heavy.run(page)


@router.put("/api/checks/{id}/review", response_model=dict[str, Any])
def review(id: str, given: schemas.Review, service: Served, user: Reviewer) -> Any:
    """Replace one finding's review. `revision` is that of the review that was read, or 0."""
    try:
        return reviews.replace(
            service.database, id, given.query, given.model_dump(exclude={"query"}), user.name
        )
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
        kept = reports.Reviews(reviews.of_check(service.database, id))
        with Scratch() as folder, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            # The overview names everyone, and must not be passed on with them.
            for path in reports.hand_back(found, folder, (), kept)[1:]:
                archive.write(path, path.name)
        headers = {"Content-Disposition": 'attachment; filename="reports.zip"'}
        return Response(content.getvalue(), headers=headers, media_type="application/zip")

    return await service.heavy.run(zipped)
