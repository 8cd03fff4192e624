"""The quotations of a text, each checked against the library."""

from dataclasses import replace

from fastapi import APIRouter, Request
from fastapi.responses import Response

from ... import api
from .. import schemas
from ..service import Searcher, Served
from .searching import only_document

router = APIRouter(prefix="/api", tags=["search"])


@router.post(
    "/quotations",
    response_model=schemas.model_of(list[api.Quotation]),
    openapi_extra=schemas.json_or_file(schemas.QuotationsQuery),
)
async def quotations(
    request: Request, service: Served, user: Searcher, name: schemas.Name = "query"
) -> Response:
    """Where each quotation of one text or file stands in the library, and what was altered."""
    query, file = await schemas.body_or_file(request, schemas.QuotationsQuery, name)

    def run() -> Response:
        document = only_document(file) if file else api.Document(name, query.text)
        document = replace(document, author=query.author or document.author)
        sight, whole = service.sight(user), service.warehouse
        found = sight.searched(whole).quotations(document, trust_author=user.may("review"))
        return schemas.answer(sight.quotations(whole, found))

    return await service.heavy.run(run)
