"""A failure as an answer: JSON for a program, and a page for a browser."""

from collections.abc import Mapping

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from .. import api
from ..reports.page import render
from .schemas import answer


def refused(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    found = answer({"detail": message}, status)
    if request.headers.get("sec-fetch-dest") == "document":
        title, package = "This page cannot be shown", str(__package__)
        page = render(
            "problem.html",
            title=title,
            kind="echoline",
            package=package,
            message=message,
            is_served=True,
        )
        found = HTMLResponse(page.html, status)
    found.headers.update(headers or {})
    return found


async def refusal_of(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refused(request, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        return refused(
            request, 422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}."
        )
    if isinstance(error, api.WarehouseError | api.ModelError):
        return refused(request, 503, str(error), {"Retry-After": "30"})
    return refused(request, 422, str(error))
