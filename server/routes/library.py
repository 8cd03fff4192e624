"""The library by folder, and jobs that act on some of its folders and documents."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import Response

from ... import api
from ...api import listing
from ...core.metadata import with_lower_keys
from ...core.wording import counted
from ...warehouse.schema import doc_id
from .. import schemas
from ..schemas import answer
from ..service import Administrator, Reviewer, Served, Service
from ..tokens import User
from ..work import labelling

router = APIRouter(prefix="/api", tags=["documents"])


@router.get("/folders", response_model=schemas.FolderListing)
def folders(
    service: Served,
    user: Reviewer,
    folder: schemas.Folder = "",
    offset: schemas.Count = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Response:
    """What lies directly in a folder: first its folders, and then its documents."""
    found = listing.list_folder(service.library_of(user), folder, offset, limit)
    for row in found.folders + found.documents:
        row["removable"] = may_remove(service, user, row["name"])
    return answer(found._asdict())


@router.post("/removals", response_model=schemas.Job, status_code=202)
def remove(chosen: schemas.Selection, service: Served, user: Reviewer) -> Any:
    """Start a job that drops some documents and folders, with what they hold at this moment.

    A teacher may drop only the submissions in their courses' folders.
    """
    names = _names(service, user, chosen)
    courses = {service.courses.owning(name) for name in names}
    if not user.may("admin"):
        own = filter(service.sight(user).has, courses)
        stored = (service.courses.submissions(service.warehouse, str(one)) for one in own)
        allowed = {name for some in stored for name in some["name"].to_pylist()}
        if None in courses or not allowed.issuperset(names):
            raise HTTPException(
                403, "Only an administrator may remove what is not of your courses."
            )
    what, course = counted(len(names), "document"), courses.pop() if len(courses) == 1 else None
    entry = {"action": "erased", "what": f"{what} from the library", "course": course}
    return service.jobs.submit(
        "remove", f"Removing {what}", user.name, ids=_ids(names), audited=entry
    )


@router.post("/labels", response_model=schemas.Job, status_code=202)
def label(given: schemas.Labelling, service: Served, user: Administrator) -> Any:
    """Start a job that labels some documents and folders. What is not sent stays as it is.

    With `seen` it is refused if it would overwrite a later change, and `now` has the present ones.
    """
    names = _names(service, user, given)
    labels = with_lower_keys({key: value or "" for key, value in given.labels.items()})
    if labels.get("submission") == "" and any(map(service.courses.owning, names)):
        raise HTTPException(
            409, "A course’s submissions keep that label, which hides them from other courses."
        )
    changes = {"labels": labels, **given.model_dump(include={"author"}, exclude_unset=True)}
    if given.seen:
        if given.folders or len(names) > 1:
            raise HTTPException(422, "`seen` goes with the name of one document.")
        seen = labelling.values_of(given.seen.author, with_lower_keys(given.seen.metadata))
        new, now = labelling.changes_of(changes), _once_labelled(service, names[0])
        changes["seen"] = labelling.digests_of(seen, new)
        if theirs := labelling.conflicts(changes["seen"], now, new):
            return _conflict(theirs, now)
    title = f"Labelling {counted(len(names), 'document')}"
    return service.jobs.submit("label", title, user.name, ids=_ids(names), **changes)


def may_remove(service: Service, user: User, name: str) -> bool:
    return user.may("admin") or service.sight(user).has(service.courses.owning(name))


def _once_labelled(service: Service, name: str) -> dict[str, str]:
    """Its author and labels when the queue is through. A job that ends meanwhile is not missed."""
    queued = service.jobs.open_options("label")
    stored = api.stored_document(service.warehouse, name)
    values = labelling.values_of(stored.author, stored.metadata)
    for options in queued:
        if doc_id(name) in options["ids"]:
            values |= labelling.changes_of(options)
    return values


def _conflict(theirs: dict[str, str], now: dict[str, str]) -> Response:
    said = (
        f"{f'“{key}”' if key else 'the author'} is now {f'“{value}”' if value else 'empty'}"
        for key, value in theirs.items()
    )
    labels = {key: value for key, value in now.items() if key != labelling.AUTHOR}
    present = {"author": now[labelling.AUTHOR] or None, "metadata": labels}
    detail = f"Someone else has changed this meanwhile: {', and '.join(said)}."
    return answer({"detail": detail, "now": present}, 409)


def _names(service: Service, user: User, chosen: schemas.Selection) -> list[str]:
    if not (names := listing.chosen_names(service.library_of(user), chosen.names, chosen.folders)):
        raise HTTPException(404, "The library has none of these. They may have been removed.")
    return names


def _ids(names: list[str]) -> list[int]:
    """A job keeps no names, which may be students' and would outlast their erasure."""
    return list(map(doc_id, names))
