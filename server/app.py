"""Put the routes together."""

import sqlite3
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from .. import api
from . import schemas
from .guard import Guard
from .metrics import Metrics
from .refusals import refusal_of
from .routes import (
    administration,
    courses,
    documents,
    exploring,
    jobs,
    library,
    pages,
    quotations,
    reading,
    reviews,
    screens,
    searching,
    sessions,
)
from .service import Service

# With a `model`, a page's refusal would be described as HTML too.
_ERROR = {"application/json": {"schema": schemas.Error.model_json_schema()}}
_FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "content": _ERROR,
        "description": "The request is refused, and `detail` says why.",
    },
    503: {
        "content": _ERROR,
        "description": "The warehouse is locked or damaged, lacks its model, or its disk is full.",
    },
}


def application(service: Service, urls: list[str]) -> FastAPI:
    # The interactive docs would fetch their scripts from elsewhere.
    app = FastAPI(
        title="echoline",
        version=version("echoline"),
        docs_url=None,
        redoc_url=None,
        responses=_FAILURES,
        redirect_slashes=False,
    )
    app.state.service, app.state.metrics = service, Metrics(service)
    for module in (searching, quotations, documents, jobs, reviews, administration, pages, screens):
        app.include_router(module.router)
    app.include_router(sessions.router)
    app.include_router(courses.router)
    app.include_router(reading.router)
    app.include_router(exploring.router)
    app.include_router(library.router)
    invalid = HTTPException, RequestValidationError, ValidationError
    for kind in (*invalid, api.EcholineError, sqlite3.OperationalError, OSError):
        app.add_exception_handler(kind, refusal_of)
    app.add_middleware(Guard, service, app.state.metrics, urls)
    for path, operations in app.openapi()["paths"].items():
        assert all("security" in one for one in operations.values()), f"{path} has no role"
    return app
