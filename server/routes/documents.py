"""The library."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Path, Query, Request, UploadFile
from fastapi.responses import Response

from ... import api
from ...core.fields import with_labels
from ...core.metadata import with_lower_keys
from ...core.wording import counted
from ...indexer.reading.rows import metadata_of
from .. import schemas
from ..schemas import answer
from ..service import Administrator, Reviewer, Served, Service
from ..tokens import User
from ..work import tasks
from ..work.jobs import note_problems
from .library import may_remove

router = APIRouter(prefix="/api", tags=["documents"])
DocumentName = Annotated[str, Path(min_length=1, max_length=2000, pattern=r"^[^\x00]+$")]


@router.get("/documents", response_model=schemas.Listing)
def listing(
    service: Served,
    user: Reviewer,
    search: Annotated[str, Query(max_length=200)] = "",
    words: Annotated[str, Query(max_length=200)] = "",
    folder: schemas.Folder = "",
    offset: schemas.Count = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Response:
    """Those whose name, author, title or labels hold `search`, and whose text holds `words`."""
    total, documents = api.list_documents(
        service.library_of(user), search, folder=folder, words=words, offset=offset, limit=limit
    )
    for row in documents:
        row["removable"] = may_remove(service, user, row["name"])
    return answer({"total": total, "documents": documents})


@router.post("/documents", response_model=schemas.Job, status_code=202)
def add_files(
    service: Served,
    user: Administrator,
    files: list[UploadFile],
    ocr: Annotated[bool | None, Form()] = None,
    text_column: Annotated[schemas.Line, Form()] = "",
    id_column: Annotated[schemas.Line, Form()] = "",
    replace: Annotated[bool, Form()] = False,
    submissions: Annotated[bool, Form()] = False,
) -> Any:
    """Start a job that indexes files, archives and collections.

    `submissions` says that they are students' work, as a platform's export is known to be.
    """
    options: dict[str, Any] = {"ocr": ocr, "overwrite": replace, "submissions": submissions}
    options |= {"text_column": text_column.strip() or None, "id_column": id_column.strip() or None}
    title = f"Adding {counted(len(files), 'file')}"
    return service.jobs.submit("index", title, user.name, contents(files), **options)


@router.get("/documents/{name:path}", response_model=schemas.NewDocument)
def document(name: DocumentName, service: Served, user: Reviewer) -> Response:
    """One document's text and labels."""
    _require(library := service.library_of(user), name)
    found = api.stored_document(library, name)
    service.audit.note(user.name, "opened", "a document", document=name)
    return answer(
        {
            "text": found.text,
            "author": found.author,
            "metadata": found.metadata,
            "fields": found.fields,
            **found.imprint._asdict(),
        }
    )


@router.put(
    "/documents/{name:path}",
    response_model=schemas.Indexed,
    openapi_extra=schemas.json_or_file(schemas.NewDocument),
)
async def put(name: DocumentName, request: Request, service: Served, _: Administrator) -> Response:
    """Add or replace a document. It is found, and on the disk, when this returns.

    An `author`, `metadata` or field that is not sent stays as it was.
    """
    if name != name.strip():
        raise HTTPException(422, "A name may not start or end with a space.")
    given, file = await schemas.body_or_file(request, schemas.NewDocument, PurePosixPath(name).name)
    documents = [api.Document(name, given.text, author=given.author, metadata=given.metadata)]
    unread: list[api.InputError] = []
    if file:
        documents, unread = await service.heavy.run(lambda: _read(name, file))
        documents = [replace(one, author=given.author or one.author) for one in documents]
    documents = list(map(given.told_of, documents))

    def write() -> Response:
        labelled = [_labelled(service, one, given) for one in documents]
        if any(tasks.is_erased(service.warehouse, one) for one in labelled + unread):
            raise HTTPException(409, "This is by a person who was erased. That can be lifted.")
        outcome = tasks.outcome_of(service.library.put(labelled), labelled, unread)
        if outcome.result["failed"] >= len(documents) + len(unread):
            raise api.InputError(**outcome.result["failures"][0])
        if outcome.problems or service.database.rows(
            "SELECT 1 FROM problems WHERE job IS NULL AND name = ?", name
        ):
            with service.database.transaction() as connection:
                note_problems(connection, outcome, None)
        return answer(outcome.result)

    return await service.writes.run(write)


@router.patch("/documents/{name:path}", status_code=204)
async def label(
    name: DocumentName, labels: schemas.Labels, service: Served, _: Administrator
) -> None:
    """Replace a document's author, or its metadata, or both."""

    def write(warehouse: api.Warehouse) -> None:
        _require(warehouse, name)
        old = api.stored_document(warehouse, name)
        new = replace(old, **labels.model_dump(exclude_unset=True))
        warehouse.label(
            name, author=new.author, metadata=_still_private(service, old, new.metadata)
        )

    await service.writes.run(lambda: service.library.change(write))


@router.delete("/documents/{name:path}", response_model=schemas.Removed)
async def remove(name: DocumentName, service: Served, user: Reviewer) -> Response:
    """Drop a document, or all those of a folder, archive or collection.

    A teacher may drop only the submissions in their courses' folders.
    """

    def write(warehouse: api.Warehouse) -> Response:
        if user.may("admin"):
            _require(warehouse, name, or_folder=True)
        names = [name] if user.may("admin") else _own_submissions(service, user, name)
        report = warehouse.remove(*names)
        what = f"{counted(report.removed, 'document')} from the library"
        service.audit.note(user.name, "erased", what, course=service.courses.owning(name))
        service.database.rows("DELETE FROM problems WHERE job IS NULL AND name = ?", name)
        return answer({"removed": report.removed, "failures": report.failures})

    return await service.writes.run(lambda: service.library.change(write))


@router.get("/problems", response_model=list[schemas.Problem])
def problems(service: Served, user: Reviewer) -> Any:
    """The files that were sent to the library and could not be read, or only in part."""
    rows = service.database.rows(
        "SELECT name, kind, message FROM problems WHERE job IS NULL ORDER BY name"
    )
    sight = service.sight(user)  # any of them may be a student's
    return [row for row in rows if sight.has(sight.course_of(row["name"]))]


@router.delete("/problems", status_code=204)
def forget_problems(service: Served, _: Administrator) -> None:
    """Empty that list."""
    service.database.rows("DELETE FROM problems WHERE job IS NULL")


def contents(files: list[UploadFile]) -> list[tuple[str, bytes]]:
    return [(one.filename or "file", one.file.read()) for one in files]


def _labelled(service: Service, document: api.Document, given: schemas.NewDocument) -> api.Document:
    sent, old = given.model_fields_set, api.Document(document.name, "")
    if api.has_document(service.warehouse, document.name):
        old = api.stored_document(service.warehouse, document.name)
    author = document.author if "author" in sent else document.author or old.author
    own = with_lower_keys(document.metadata)
    metadata = _still_private(service, old, own) if "metadata" in sent else old.metadata | own
    typed = {**document.fields, **given.fields}
    # As in a row, each field is a label too, and keeps its type.
    named = {name.strip().lower() for name in typed}
    metadata = {key: metadata[key] for key in metadata if key not in named} | metadata_of(typed)
    rest = with_labels(old.fields, old.metadata, metadata).as_dict()
    fields = {name: rest[name] for name in rest if name.strip().lower() not in named} | typed
    hand_in = document.hand_in or old.hand_in
    return replace(document, author=author, metadata=metadata, fields=fields, hand_in=hand_in)


def _still_private(
    service: Service, old: api.Document, metadata: Mapping[str, str]
) -> dict[str, str]:
    """Without its label, a course's submission would be a source that every teacher can read."""
    is_kept = "submission" in old.metadata and service.courses.owning(old.name)
    return {"submission": old.metadata["submission"], **metadata} if is_kept else dict(metadata)


def _read(name: str, file: tuple[str, bytes]) -> tuple[list[api.Document], list[api.InputError]]:
    """Under the address's name, whatever the file was called."""
    suffix = PurePosixPath(file[0]).suffix or PurePosixPath(name).suffix
    own = f"file{suffix if suffix[1:].isalnum() and len(suffix) < 12 else ''}"
    documents, unread = tasks.read([(own, file[1])])
    if not documents:
        raise api.InputError(name, unread[0].cause)
    return (
        [replace(one, name=name + one.name.removeprefix(own)) for one in documents],
        [
            api.InputError(name + one.name.removeprefix(own), one.cause, one.hand_in)
            for one in unread
        ],
    )


def _own_submissions(service: Service, user: User, name: str) -> list[str]:
    if not service.sight(user).has(course := service.courses.owning(name)) or not course:
        raise HTTPException(403, "Only an administrator may remove what is not of your courses.")
    stored = service.courses.submissions(service.warehouse, course)["name"].to_pylist()
    if not (names := [n for n in stored if n == name or n.startswith((f"{name}/", f"{name}#"))]):
        raise HTTPException(404, "No document has this name.")
    return names


def _require(warehouse: api.Warehouse, name: str, or_folder: bool = False) -> None:
    if not api.has_document(warehouse, name, or_folder=or_folder):
        raise HTTPException(404, "No document has this name.")
