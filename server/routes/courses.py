"""Courses: who is in them, what they hold, and how long they keep it."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from ... import api
from ...api.state import checks
from ...api.state.migrations import GENERAL
from ...core.wording import counted
from .. import schemas
from ..access.courses import Course
from ..service import Administrator, Reviewer, Searcher, Served, Service
from ..tokens import User
from .jobs import done_check

router = APIRouter(prefix="/api", tags=["courses"])


@router.get("/courses", response_model=list[schemas.Course])
def courses(service: Served, user: Searcher) -> Any:
    """One's own, by name. An administrator gets all."""
    return _shown(service, user, service.courses.of(user))


@router.post("/courses", response_model=schemas.Course, status_code=201)
def make(given: schemas.NewCourse, service: Served, user: Reviewer) -> Any:
    """Who makes it teaches it, unless that is an administrator."""
    teachers = [] if user.may("admin") else [user.name]
    course = service.courses.make(given.name, teachers, given.keep_days)
    service.audit.note(user.name, "added", "a course", course=course)
    return _shown(service, user, [service.courses.get(user, course)])[0]


@router.patch("/courses/{course}", status_code=204)
def change(course: str, given: schemas.CourseChange, service: Served, user: Reviewer) -> None:
    """Rename it, or say for how many days it keeps its submissions. What is older goes at once."""
    old = _managed(service, user, course)
    days = given.keep_days if "keep_days" in given.model_fields_set else old.keep_days
    service.courses.change(course, given.name or old.name, days)
    if days != old.keep_days:
        what = f"retention to {counted(days, 'day') if days else 'no limit'}"
        service.audit.note(user.name, "changed", what, course=course)
        service.retention.wake()


@router.get("/courses/{course}/expired", response_model=schemas.Expired)
def expired(
    course: str, service: Served, user: Reviewer, keep_days: Annotated[int, Query(ge=1, le=36500)]
) -> Any:
    """How much would go now, if it kept its submissions for so many days."""
    service.courses.get(user, course)
    found = service.retention.expired(course, keep_days, datetime.now(UTC))
    return {"checks": len(found.checks), "documents": len(found.documents)}


@router.delete("/courses/{course}", status_code=204)
def delete(course: str, service: Served, user: Reviewer) -> None:
    """Only a course that holds nothing."""
    _managed(service, user, course)
    if course != GENERAL and len(service.courses.submissions(service.warehouse, course)):
        raise HTTPException(409, "The course has submissions in the library. Remove them first.")
    service.courses.delete(course)


@router.put("/courses/{course}/members/{person:path}", status_code=204)
def join(course: str, person: str, service: Served, user: Reviewer) -> None:
    """A reviewer becomes its teacher. Who may only search can then send checks to it."""
    _managed(service, user, course)
    joining = service.tokens.named(person)
    if not joining or not (joining.may("review") or user.may("admin")):
        raise HTTPException(404, "No teacher has this name. An administrator can give them access.")
    service.courses.join(course, person)
    service.audit.note(user.name, "added", _member(joining), course=course)


@router.delete("/courses/{course}/members/{person:path}", status_code=204)
def leave(course: str, person: str, service: Served, user: Reviewer) -> None:
    """They lose sight of it at once."""
    if _managed(service, user, course).teachers == [person] and not user.may("admin"):
        raise HTTPException(409, "You are its only teacher. Add another first.")
    service.courses.leave(course, person)
    what = f"the members, removing {_member(service.tokens.named(person))}"
    service.audit.note(user.name, "changed", what, course=course)


@router.put("/courses/{course}/checks/{id}", status_code=204)
def move(course: str, id: str, service: Served, user: Reviewer) -> None:
    """Move a check here, with those of its texts that were added to the library."""
    check, new = done_check(service, user, id), service.courses.get(user, course)
    if not user.may("admin") and check["owner"] != user.name:
        raise HTTPException(403, "Only its owner or an administrator may move it.")
    prefix = checks.kept_prefix(id, check["name"])
    is_kept = api.has_document(service.warehouse, prefix, or_folder=True)
    service.audit.note(user.name, "changed", f"a check’s course to {new.name}", job=id)
    service.courses.give(course, prefix if is_kept or service.courses.owning(prefix) else None, id)
    service.retention.wake()


@router.put("/courses/{course}/folders/{name:path}", status_code=204)
def give(course: str, name: str, service: Served, user: Administrator) -> None:
    """The submissions in a folder or an archive of the library become this course's."""
    service.courses.get(user, course)
    if not api.has_document(service.warehouse, folder := name.rstrip("/"), or_folder=True):
        raise HTTPException(404, "The library has no folder of this name.")
    service.courses.give(course, folder)
    service.audit.note(user.name, "added", "a folder of the library", course=course)
    service.retention.wake()


@router.get("/teachers")
def teachers(service: Served, _: Reviewer) -> list[str]:
    """The names of all who can be added to a course as its teachers."""
    return [one["name"] for one in service.tokens.listed() if one["role"] != "search"]


def _managed(service: Service, user: User, course: str) -> Course:
    found = service.courses.get(user, course)
    if course == GENERAL and not user.may("admin"):
        raise HTTPException(403, "Only an administrator may change this course.")
    return found


def _member(user: User | None) -> str:
    """Who may only search may be a student."""
    return f"the teacher {user.name}" if user and user.may("review") else "a submitter"


def _shown(service: Service, user: User, some: list[Course]) -> list[dict[str, Any]]:
    rows = service.database.rows(
        "SELECT course, count(*) AS checks FROM jobs WHERE kind = 'check' GROUP BY course"
    )
    counts = {row["course"]: row["checks"] for row in rows if user.may("review")}
    return [
        vars(one)
        | {"own": one.owner == user.name, "checks": counts.get(one.id, 0)}
        | ({} if user.may("review") else {"submitters": []})
        for one in some
    ]
