"""The pages. They extend the reports' layout, and get their data from the API."""

import re
from functools import cache
from importlib.resources import files

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from ...reports.page import render
from ..service import Administrator, Reviewer, Searcher, Served, Service
from ..tokens import User

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)

_PACKAGE = str(__package__).rpartition(".")[0]
_RECIPE = re.compile(r"(?m)^### (.*)\n(?:(?!###|```).*\n)*```sql.*\n((?s:.*?))```")


@router.get("/")
def check(service: Served, user: Searcher) -> str:
    return _page("check", "Check", service, user)


@router.get("/library")
def library(service: Served, user: Reviewer) -> str:
    return _page("library", "Library", service, user)


@router.get("/explore")
def explore(service: Served, user: Reviewer) -> str:
    return _page("explore", "Explore", service, user, recipes=_recipes())


@router.get("/access")
def access(service: Served, user: Administrator) -> str:
    return _page("access", "Access", service, user)


@router.get("/pages/{id}")
def job_page(id: str, service: Served, _: Reviewer) -> str:
    for row in service.database.rows("SELECT page FROM jobs WHERE id = ? AND page NOT NULL", id):
        return str(row["page"])
    raise HTTPException(404, "This page is not kept. Start the work again.")


def _page(name: str, title: str, service: Service, user: User, **values: object) -> str:
    given = {"page": name, "user": user, "status": service.warehouse.status(), "is_served": True}
    return render(
        f"{name}.html", title=title, kind="echoline", package=_PACKAGE, **given, **values
    ).html


@cache
def _recipes() -> list[tuple[str, str]]:
    """The cookbook's, but for those that SQL from the web may not run."""
    cookbook = (files(_PACKAGE.rpartition(".")[0]) / "docs/cookbook.md").read_text("utf-8")
    return [one for one in _RECIPE.findall(cookbook) if not re.search("read_text|PIVOT", one[1])]
