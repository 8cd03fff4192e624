"""The app's pages. They get their data from the API."""

import re
from functools import cache
from importlib.resources import files

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from ...indexer.reading import ocr
from .. import shell
from ..service import Administrator, Reviewer, Searcher, Served

router = APIRouter(tags=["pages"], default_response_class=HTMLResponse)

_RECIPE = re.compile(r"(?m)^### (.*)\n(?:(?!###|```).*\n)*```sql.*\n((?s:.*?))```")


@router.get("/")
def check(service: Served, user: Searcher) -> str:
    return shell.page("check", "Check", service, user, has_ocr=ocr.is_available())


@router.get("/library")
def library(service: Served, user: Reviewer) -> str:
    return shell.page("library", "Library", service, user, has_ocr=ocr.is_available())


@router.get("/explore")
def explore(service: Served, user: Reviewer) -> str:
    return shell.page("explore", "Explore", service, user, {"recipes": _recipes()})


@router.get("/access")
def access(service: Served, user: Administrator) -> str:
    return shell.page("access", "Access", service, user, has_provider=bool(service.provider))


@router.get("/courses")
def courses(service: Served, user: Reviewer) -> str:
    return shell.page("courses", "Courses", service, user)


@router.get("/audit")
def audit(service: Served, user: Administrator) -> str:
    return shell.page("audit", "Audit", service, user)


@cache
def _recipes() -> list[tuple[str, str]]:
    """The cookbook's, but for those that SQL from the web may not run."""
    cookbook = (files(str(__package__).rsplit(".", 2)[0]) / "docs/cookbook.md").read_text("utf-8")
    return [one for one in _RECIPE.findall(cookbook) if not re.search("read_text|PIVOT", one[1])]
