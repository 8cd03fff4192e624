"""Long work, and the checks that are kept."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Query, UploadFile
from fastapi.responses import Response

from ... import api
from ...api.listing import count_documents
from ...api.state import checks
from .. import schemas
from ..schemas import answer
from ..service import Administrator, Reviewer, Searcher, Served, Service
from ..tokens import User
from .documents import contents

router = APIRouter(prefix="/api", tags=["jobs"])


@router.get("/jobs", response_model=list[schemas.Job])
def jobs(
    service: Served,
    user: Searcher,
    response: Response,
    kind: schemas.JobKind | None = None,
    state: schemas.JobState | None = None,
    mine: bool = False,
    course: schemas.Line = "",
    search: Annotated[schemas.Line, Query(max_length=200)] = "",
    offset: schemas.Count = 0,
    limit: Annotated[int | None, Query(ge=1, le=1000)] = None,
) -> Any:
    """Kept checks and recent jobs, the latest first. One's own, and those of one's courses.

    The header `X-Total-Count` says how many there are, whatever the offset and the limit.
    """
    where, params = seen_by(service, user)
    asked = {
        "kind = ?": kind,
        "state = ?": state,
        "course = ?": course,
        "owner = ?": user.name if mine else None,
        "instr(casefold(name), ?)": search.strip().casefold(),
    }
    for condition, value in asked.items():
        if value:
            where, params = f"{where} AND {condition}", [*params, value]
    response.headers["X-Total-Count"] = str(service.jobs.count(where, *params))
    return service.jobs.listed(where, *params, offset=offset, limit=limit)


@router.get("/jobs/{id}", response_model=schemas.Job)
def job(id: str, service: Served, user: Searcher) -> Any:
    """How far one is."""
    return visible(service, user, id)


@router.post("/jobs/{id}/cancel", response_model=schemas.Job)
def cancel(id: str, service: Served, user: Searcher) -> Any:
    """Stop it at once, if it has not ended."""
    service.jobs.cancel(_own(service, user, id))
    return visible(service, user, id)


@router.delete("/jobs/{id}", status_code=204)
def delete(id: str, service: Served, user: Searcher) -> None:
    """Stop it, and erase its texts, findings and reviews. What it added to the library stays."""
    if _own(service, user, id) and visible(service, user, id)["kind"] == "check":
        service.audit.note(user.logged, "erased", "a check", job=id)
    service.jobs.delete(id)


@router.get("/checks", response_model=list[schemas.KeptCheck])
def kept_checks(
    service: Served,
    user: Searcher,
    response: Response,
    course: schemas.Line = "",
    search: Annotated[schemas.Line, Query(max_length=200)] = "",
    offset: schemas.Count = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Any:
    """Those that are done, as /api/jobs lists them, with what the library has of each."""
    rows = jobs(service, user, response, "check", "done", False, course, search, offset, limit)
    library = service.library_of(user)
    for row in rows:
        row["folder"] = checks.kept_prefix(row["id"], row["name"]) + "/"
        row["in_library"] = count_documents(library, row["folder"])
    return rows


@router.post("/checks", response_model=schemas.Job, status_code=202)
def start_check(
    service: Served,
    user: Searcher,
    files: list[UploadFile] | None = None,
    text: Annotated[schemas.Text, Form()] = "",
    name: Annotated[schemas.Name, Form()] = "Check",
    template: Annotated[schemas.Text, Form()] = "",
    peers: Annotated[bool, Form()] = True,
    ocr: Annotated[bool | None, Form()] = None,
    style: Annotated[bool, Form()] = False,
    skip_sections: Annotated[list[schemas.Text] | None, Form(max_length=100)] = None,
    exclude_versions: Annotated[bool, Form()] = False,
    course: Annotated[schemas.Line, Form()] = "",
) -> Any:
    """Start a check of some files or a platform's ZIP, which is kept until it is deleted."""
    given = contents(files or [])
    if text.strip():
        given.append(("Pasted text.txt", text.encode("utf-8-sig")))
    if not given:
        raise HTTPException(422, "There is nothing to check. Give a text or some files.")
    return service.jobs.submit(
        "check",
        name,
        user.name,
        given,
        course=service.courses.for_check(user, course),
        peers=peers,
        ocr=ocr,
        style=style,
        template=template or None,
        # The page sends them as the lines of one field.
        skip_sections=[
            t.strip() for some in skip_sections or () for t in some.splitlines() if t.strip()
        ],
        exclude_versions=exclude_versions,
        trust_author=user.may("review"),
    )


@router.get("/checks/{id}", response_model=list[schemas.FINDING])
async def findings(id: str, service: Served, user: Searcher) -> Response:
    """The findings of a check that is done, as they were before any review."""
    return await service.pages.run(lambda: answer(findings_for(service, user, id)))


@router.post("/checks/{id}/keep", response_model=schemas.Job, status_code=202)
def keep(id: str, service: Served, user: Reviewer) -> Any:
    """Start a job that adds a check's texts to the warehouse, as its course's submissions."""
    check = done_check(service, user, id)
    prefix = checks.kept_prefix(id, check["name"])
    service.courses.give(check["course"], prefix)
    entry = {"action": "added", "what": "a check’s texts to the library", "job": id}
    options: dict[str, Any] = {"check": id, "prefix": prefix, "audited": entry}
    return service.jobs.submit("keep", f"Adding {check['name']}", user.name, about=id, **options)


@router.post("/clusters", response_model=schemas.Job, status_code=202)
def clusters(given: schemas.Clustering, service: Served, user: Reviewer) -> Any:
    """Start a job that clusters the library's passages. Its page is then at /pages/ID."""
    return service.jobs.submit("clusters", "Clusters of passages", user.name, **given.model_dump())


@router.post("/attributions", response_model=schemas.Job, status_code=202)
def attributions(
    service: Served,
    user: Reviewer,
    files: list[UploadFile],
    claimed: Annotated[schemas.Text, Form(max_length=200)] = "",
) -> Any:
    """Start a job that holds each file against its author's earlier work. See /pages/ID then."""
    given = contents(files)
    return service.jobs.submit(
        "attribute", "Authorship", user.name, given, claimed=claimed or None, ocr=None
    )


@router.post("/meaning", response_model=schemas.Job, status_code=202)
def meaning(service: Served, user: Administrator) -> Any:
    """Start a job that turns meaning on. It downloads a model of 480 MB from huggingface.co."""
    return service.jobs.submit("meaning", "Turning meaning on", user.name)


def seen_by(service: Service, user: User) -> tuple[str, list[object]]:
    """A condition on the table `jobs`, and its parameters."""
    if (courses := service.sight(user).courses) is None:
        return "true", []
    if not user.may("review"):
        return "owner = ?", [user.name]
    marks = ", ".join("?" * len(courses))
    return f"(course IN ({marks}) OR course IS NULL AND owner = ?)", [*courses, user.name]


def visible(service: Service, user: User, job: str) -> dict[str, Any]:
    where, params = seen_by(service, user)
    for found in service.jobs.listed(f"id = ? AND {where}", job, *params):
        return found
    raise HTTPException(404, "There is no such job or check. It may have been deleted.")


def findings_for(service: Service, user: User, job: str) -> list[api.Finding]:
    done_check(service, user, job)
    service.audit.note(user.logged, "opened", "a check", job=job)
    return list(map(service.sight(user).finding, checks.findings(service.database, job)))


def done_check(service: Service, user: User, job: str) -> dict[str, Any]:
    if (found := visible(service, user, job))["kind"] != "check":
        raise HTTPException(404, "This job is no check.")
    if found["state"] != "done":
        raise HTTPException(409, f"The check is {found['state']}, and has no findings.")
    return found


def _own(service: Service, user: User, job: str) -> str:
    if visible(service, user, job)["owner"] != user.name and not user.may("admin"):
        raise HTTPException(403, "Only its owner or an administrator may end it.")
    return job
