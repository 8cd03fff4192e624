"""The bodies of requests and answers, from which the OpenAPI description follows."""

import json
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from fastapi import Request
from fastapi.responses import Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, create_model
from pydantic_core import from_json
from starlette.datastructures import UploadFile

from .. import api
from ..core.cells import as_json
from ..core.records import shown_fields
from ..indexer.planning.report import DocumentWarning, Failure
from .limits import Limits
from .tokens import Role

Model = TypeVar("Model", bound=BaseModel)
Format = Literal["json", "csv"]
OR_SHEET: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}
# A pattern also keeps out halves of surrogate pairs, which nothing could store.
Text = Annotated[str, Field(pattern=r"^(?s:.)?|")]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
Line = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00-\x1f]*$")]
# It ends in its mark, so that it cannot stand for a neighbour whose name starts alike.
Folder = Annotated[str, Field(max_length=2000, pattern=r"^(?:[^\x00]*[/\\#])?$")]
Texts = Annotated[list[Text], Field(max_length=Limits.batch)]
MinWords = Annotated[int, Field(ge=3, le=10**6)]
Count = Annotated[int, Field(ge=0, le=2**31)]
_Value = Text | bool | int | float | None
_Values = _Value | Annotated[list[_Value], Field(max_length=10_000)]
# In a form or an address, it comes as JSON text.
_OR_ITS_TEXT = BeforeValidator(lambda given: from_json(given) if isinstance(given, str) else given)
Filter = Annotated[dict[Name, _Values | dict[Name, _Values]], _OR_ITS_TEXT]


@cache
def model_of(kind: Any) -> Any:
    """A result's type as its records have it."""
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        hints = get_type_hints(kind)
        names = shown_fields(kind) if is_dataclass(kind) else hints
        fields: dict[str, Any] = {name: (model_of(hints[name]), ...) for name in names}
        return create_model(kind.__name__, **fields)
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (list, Mapping):
        return (list if origin is list else dict)[tuple(map(model_of, parts))]
    return Union[tuple(map(model_of, parts))] if origin is UnionType else kind  # noqa: UP007


def answer(value: object, status: int = 200) -> Response:
    """As the commands write it, and with no second validation."""
    return Response(as_json(value), status, media_type="application/json")


def sheet(text: str, rows: int) -> Response:
    return Response(text, media_type="text/csv", headers={"X-Total-Count": str(rows)})


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Error(BaseModel):
    detail: str


class Ranking(Body):
    k: Annotated[int, Field(ge=1, le=1000)] = 10
    method: Literal[
        "phrases", "wordlen", "wordlen-jaccard", "jaccard", "match-length", "meaning"
    ] = "phrases"
    excerpts: bool = True


class Filtered(Body):
    filter: Filter | None = None


class FilteredBatch(Filtered):
    filters: Annotated[list[Filter | None], Field(max_length=Limits.batch)] | None = None


class SourcesQuery(Ranking, Filtered):
    text: Text


class SourcesBatch(Ranking, FilteredBatch):
    texts: Texts


class ParallelsQuery(Body):
    text: Text
    k: Annotated[int, Field(ge=1, le=1000)] = 10
    unit: Literal["auto", "sentence", "line"] = "auto"


class Detection(Body):
    min_words: MinWords | None = None
    template: Text | None = None
    keep_references: bool = False
    skip_sections: Annotated[list[Name], Field(max_length=100)] = []
    exclude_versions: bool = False
    meaning: bool | None = None
    style: bool = False


class Imprint(Body):
    title: Line | None = None
    url: Line | None = None
    date: Line | None = None

    def told_of(self, document: api.Document) -> api.Document:
        """What is given here outranks what a file says of itself."""
        given = self.model_dump(include=set(Imprint.model_fields), exclude_none=True)
        return replace(document, **given)


class CheckQuery(Detection, Imprint, Filtered):
    text: Text
    name: Name = "query"
    author: Name | None = None


class QuotationsQuery(Body):
    text: Text
    author: Name | None = None


class AttributeQuery(Body):
    text: Text
    name: Name = "query"
    claimed: Name | None = None


class CheckBatch(Detection, FilteredBatch):
    texts: Texts
    peers: bool = False


class Labels(Body):
    author: Name | None = None
    metadata: dict[Name, Text] = {}


class Selection(Body):
    names: Annotated[list[Text], Field(max_length=10_000)] = []
    folders: Annotated[list[Annotated[Folder, Field(min_length=1)]], Field(max_length=1000)] = []


class SeenLabels(Body):
    """A file may have given a longer author or key than a request can set."""

    author: Text | None = None
    metadata: dict[Text, Text] = {}


class Labelling(Selection):
    author: Name | None = None
    labels: dict[Name, Text | None] = {}  # null takes one away
    seen: SeenLabels | None = None  # of the one document that is named, when the change was begun


class NewDocument(Labels, Imprint):
    text: Text
    fields: Annotated[dict[Name, JsonValue], _OR_ITS_TEXT] = {}


class SqlQuery(Body):
    query: Text
    params: dict[Name, Text | float | int | bool | None] = {}


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


class Dismissal(Body):
    first: Count
    words: Count
    reason: Annotated[Text, Field(max_length=2000)]


class Review(Body):
    query: Text
    revision: Count
    off: Annotated[list[Count], Field(max_length=10_000)] = []
    sources: Annotated[list[Text] | None, Field(max_length=10_000)] = Field(
        None, description="The names of the sources that are off, in place of their numbers."
    )
    minWords: Count
    quotations: bool
    dismissed: Annotated[list[Dismissal], Field(max_length=10_000)]
    remarks: Annotated[Text, Field(max_length=100_000)]


class Export(Body):
    what: Literal["a student's copy", "the students' reports", "a report", "a whole check"]


class Clustering(Body):
    min_words: MinWords = 10
    date: Name | None = None


class SignIn(Body):
    token: Line


class NewToken(Body):
    name: Name
    role: Role
    # Of a school's account, with which they then sign in.
    email: Annotated[str, Field(max_length=254, pattern=r"^[^@\s\x00]+@[^@\s\x00]+$")] | None = None


class Token(NewToken):
    created: str


class Secret(NewToken):
    token: str | None  # None with an `email`


class Renewed(BaseModel):
    token: str


Days = Annotated[int, Field(ge=1, le=36500)]


class NewCourse(Body):
    name: Name
    keep_days: Days | None = None


class CourseChange(Body):
    name: Name | None = None
    keep_days: Days | None = None  # null keeps them until they are deleted


class Course(BaseModel):
    id: str
    name: str
    keep_days: int | None
    own: bool  # one's checks come here when they name no course
    checks: int
    teachers: list[str]
    submitters: list[str]


class Expired(BaseModel):
    checks: int
    documents: int


class AuditEntry(BaseModel):
    at: str
    person: str
    action: str
    what: str
    job: str | None
    title: str | None  # of the job
    document: str | None  # its name, while it is in the library
    course: str | None  # its name at the time


class Audit(BaseModel):
    total: int
    entries: list[AuditEntry]


class Erased(Body):
    author: Name


class Person(Erased):
    dry_run: bool = False


class Erasure(BaseModel):
    documents: int
    findings: int
    plan: model_of(api.ErasureReport) = None  # type: ignore[valid-type]  # of a dry run
    # What stays, if anything does.
    same_text: list[str] = []
    mentions: list[str] = []
    pinned_files: int = 0


JobKind = Literal[
    "check", "index", "keep", "remove", "label", "meaning", "compact", "clusters", "attribute"
]
JobState = Literal["waiting", "running", "done", "failed", "cancelled"]


class Job(BaseModel):
    id: str
    kind: JobKind
    name: str
    owner: str
    course: str | None
    about: str | None  # the check whose texts it adds
    created: str
    state: JobState
    ahead: int  # jobs before it in the queue
    stage: str | None  # what `done` and `total` measure
    done: int
    total: int
    error: str | None
    result: dict[str, Any] | None


class KeptCheck(Job):
    folder: str  # of the library, to which its texts are added
    in_library: int  # how many lie there


class Indexed(BaseModel):
    added: int
    changed: int
    unchanged: int
    removed: int
    failed: int
    relabelled: int
    erased: int
    failures: list[model_of(Failure)]  # type: ignore[valid-type]
    warnings: list[model_of(DocumentWarning)]  # type: ignore[valid-type]


class Removed(BaseModel):
    removed: int
    failures: list[model_of(Failure)]  # type: ignore[valid-type]


class Hit(BaseModel):
    before: str
    match: str
    after: str
    start: int
    end: int


class Listed(BaseModel):
    name: str
    author: str | None
    language: str
    words: int
    indexed_at: str
    metadata: dict[str, str]
    title: str | None
    url: str | None
    date: str | None
    removable: bool  # by who asks
    hit: Hit | None = None  # with `words`


class Listing(BaseModel):
    total: int
    documents: list[Listed]


class ListedFolder(BaseModel):
    name: str
    documents: int
    removable: bool


class FolderListing(Listing):
    folders: list[ListedFolder]


class Problem(BaseModel):
    name: str
    kind: str
    message: str


FINDING, CANDIDATES = model_of(api.Finding), model_of(list[api.Candidate])
_FILE = {"type": "string", "format": "binary"}


def json_or_file(model: type[BaseModel]) -> dict[str, Any]:
    """The description of a body that a route reads by itself, with `body_or_file`."""
    # It stands within the description, where a reference to its own `$defs` would lead nowhere.
    described = json.dumps(model.model_json_schema())
    schema = json.loads(described.replace('{"$ref": "#/$defs/JsonValue"}', "{}"))
    fields = schema["properties"]
    beside = {name: one for name, one in fields.items() if name not in ("text", "metadata")}
    form = {"type": "object", "properties": {"file": _FILE, **beside}, "required": ["file"]}
    content = {
        "application/json": {"schema": schema},
        "multipart/form-data": {"schema": form},
        "application/octet-stream": {"schema": _FILE},
    }
    return {"requestBody": {"required": True, "content": content}}


async def body_or_file(
    request: Request, model: type[Model], name: str
) -> tuple[Model, tuple[str, bytes] | None]:
    """Beside a file, the form and the address may give the model's fields, but for `text`.

    A file that is the whole body has the name that is given here.
    """
    kind = request.headers.get("content-type", "application/json").partition(";")[0].strip().lower()
    given, file = request.query_params.multi_items(), None
    if kind == "multipart/form-data":
        async with request.form(max_files=1) as form:
            for key, value in form.multi_items():
                if isinstance(value, UploadFile):
                    file = value.filename or name, await value.read()
                else:
                    given.append((key, value))
    else:
        body = await request.body()
        # `curl -d` calls everything a form.
        if kind.endswith("json") or (kind.endswith("urlencoded") and body.startswith(b"{")):
            return model.model_validate_json(body), None
        file = name, body
    fields: dict[str, object] = dict(given)
    for key, field in model.model_fields.items():
        if key in fields and get_origin(field.annotation) is list:  # it is given again for each
            fields[key] = [value for other, value in given if other == key]
    return model.model_validate(fields | ({"text": ""} if file else {})), file
