"""The quotations of a text, each checked against the library."""

from dataclasses import replace

from fastapi import APIRouter, Request
from fastapi.responses import Response

from ... import api
from ...api.redaction import quotations_in_excerpts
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
        found = service.warehouse.quotations(document, trust_author=user.may("review"))
        if not user.may("review"):
            with service.warehouse.searchers.acquire() as searcher:
                sources = searcher.narrowed([one.doc_id for one in found])
                readings = {one.name for one in sources if not one.is_submission}
            found = quotations_in_excerpts(found, readings)
        return schemas.answer(found)

    return await service.heavy.run(run)
