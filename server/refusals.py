"""A failure as an answer: JSON for a program, and a page for a browser."""

import sqlite3
from collections.abc import Mapping

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from .. import api
from ..reports.page import render
from .limits import Limits
from .schemas import answer
from .wording import in_words, invalid

SIGNED_OUT = (
    "This needs a token. Open the link that `echoline serve` printed when it last started, "
    "or the one that your administrator gave you."
)


def refused(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    found = answer({"detail": message}, status)
    if request.headers.get("sec-fetch-dest") == "document":
        title, package = "This page cannot be shown", str(__package__)
        page = render(
            "sign-in.html" if status == 401 else "problem.html",
            title="Sign in" if status == 401 else title,
            has_provider=bool(request.app.state.service.provider),
            kind="echoline",
            package=package,
            message="" if message == SIGNED_OUT else message,
            is_served=True,
        )
        found = HTMLResponse(page.html, status)
    found.headers.update(headers or {})
    return found


async def refusal_of(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and isinstance(error.__cause__, OSError):
        error = error.__cause__  # an upload could not be written down
    if isinstance(error, HTTPException) and (limit := _limit_of_form(error)):
        return refused(request, 413, limit)
    if isinstance(error, HTTPException):
        return refused(request, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError | ValidationError):
        return refused(request, 422, invalid(error.errors()[0]))
    if isinstance(error, api.WarehouseError | api.ModelError | sqlite3.Error | OSError):
        return refused(request, 503, cause_of(error), {"Retry-After": "30"})
    if isinstance(error, api.ErasureError):
        refusal = {"detail": str(error), "choices": error.choices}
        return answer(refusal, 409 if error.choices else 404)
    return refused(request, 422, cause_of(error))


def _limit_of_form(error: HTTPException) -> str | None:
    """The parser of forms has limits of its own, and words of its own for them."""
    if error.status_code != 400:
        return None
    if error.detail == f"Too many files. Maximum number of files is {Limits.files}.":
        return (
            f"The limit is {Limits.files:,} files at once. Put them in a ZIP, which may hold more."
        )
    if "exceeded maximum size" in error.detail:
        return "A field of a form may have 1 MB. Send a longer text as a file."
    return None


def cause_of(error: Exception) -> str:
    """A failure of the disk in words, and without the path that it may name."""
    if isinstance(error, api.EcholineError):
        # It may quote the query, in which -- begins a comment.
        return str(error) if isinstance(error, api.SqlError) else in_words(str(error))
    cause = error.strerror if isinstance(error, OSError) else str(error)
    return f"The server cannot use its disk: {cause or type(error).__name__}."
