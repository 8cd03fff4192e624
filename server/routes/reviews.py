"""The report of a kept check, its reviews, and what is handed back."""

import io
import zipfile
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, Response

from ... import reports
from ...api.redaction import ANOTHER, renumbered
from ...api.state import checks, reviews
from ...api.state.erasing import ERASED
from ...reports.handing_back import naming_classmates, students_copies
from ...reports.reviews import Server
from .. import schemas
from ..service import Reviewer, Searcher, Served, Service
from ..tokens import User
from .jobs import done_check, findings_for

router = APIRouter(tags=["reviews"])


@router.get("/checks/{id}", response_class=HTMLResponse)
async def report(id: str, service: Served, user: Searcher) -> str:
    def page() -> str:
        found, kept = findings_for(service, user, id), reports.Reviews()
        if user.may("review"):
            unnamed = ANOTHER, ERASED, *service.sight(user).referrals.values()
            server = Server(f"../api/checks/{id}", user.name, "../read", unnamed)
            kept = reports.Reviews(_reviews(service, user, id), server)
        return reports.report(found, checks.failures(service.database, id), kept).html

    return await service.pages.run(page)


@router.get("/api/checks/{id}/reviews", response_model=dict[str, dict[str, Any]])
def all_reviews(id: str, service: Served, user: Reviewer) -> Any:
    """By query, the review of each finding that has one."""
    done_check(service, user, id)
    return _reviews(service, user, id)


@router.put("/api/checks/{id}/review", response_model=dict[str, Any])
def review(id: str, given: schemas.Review, service: Served, user: Reviewer) -> Any:
    """Replace one finding's review. `revision` is that of the review that was read, or 0."""
    done_check(service, user, id)
    try:
        new = given.model_dump(exclude={"query", "sources"})
        off, names = given.off, []
        if given.off or given.sources:
            whole = checks.finding(service.database, id, given.query)
            seen = service.sight(user).finding(whole)
            if given.sources is not None:
                off = reviews.source_numbers(seen, given.sources)
            new["off"], names = renumbered(off, seen, whole), reviews.source_names(seen, off)
        kept = reviews.replace(service.database, id, given.query, new, user.name)
        return kept | {"off": off, "sources": names}
    except KeyError:
        raise HTTPException(
            404, "There is no such finding. Its check may have been deleted."
        ) from None
    except reviews.StaleReview:
        raise HTTPException(
            409, "Someone else has changed this review. Read it again, and merge."
        ) from None


@router.get(
    "/api/checks/{id}/reports.zip",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
async def hand_back(id: str, service: Served, user: Reviewer, with_names: bool = False) -> Response:
    """A copy for each student, as reviewed, with nothing of any classmate.

    It is refused if a remark names a classmate, unless `with_names` is given.
    """

    def zipped() -> Response:
        found, content = findings_for(service, user, id), io.BytesIO()
        unread = checks.failures(service.database, id)
        kept = reports.Reviews(_reviews(service, user, id))
        if not with_names and (named := naming_classmates(found, unread, kept)):
            told = (f"The review of {one} names {', '.join(all)}." for one, all in named.items())
            way = "Reword that in the report, or save the students' copies from there as they are."
            raise HTTPException(409, " ".join([*told, way]))
        service.audit.note(user.name, "exported", "the students' reports", job=id)
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, page in students_copies(found, unread, kept):
                archive.writestr(name, page.html.encode("utf-8", "replace"))
        headers = {"Content-Disposition": 'attachment; filename="reports.zip"'}
        return Response(content.getvalue(), headers=headers, media_type="application/zip")

    return await service.pages.run(zipped)


@router.post("/api/checks/{id}/exports", status_code=204)
def note_export(id: str, given: schemas.Export, service: Served, user: Reviewer) -> None:
    """A report's page tells the audit of a file that it has saved."""
    done_check(service, user, id)
    service.audit.note(user.name, "exported", given.what, job=id)


def _reviews(service: Service, user: User, job: str) -> dict[str, dict[str, Any]]:
    """With the sources numbered and named as this reader sees them."""
    kept = reviews.of_check(service.database, job)
    for query, review in kept.items():
        review["sources"] = []
        if review["off"]:
            whole = checks.finding(service.database, job, query)
            seen = service.sight(user).finding(whole)
            review["off"] = renumbered(review["off"], whole, seen)
            review["sources"] = reviews.source_names(seen, review["off"])
    return kept
