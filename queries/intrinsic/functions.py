"""The search for changes of style as a SQL function. sql/intrinsic.sql makes a finding of it."""

from typing import Any

from ...indexer.analysis.languages import language_code
from ..engine.documents import GivenDocument
from ..engine.udf import INTEGERS, REAL, TEXT, sql_function
from .finding import FOUND, find


@sql_function("_style_changes", TEXT, TEXT, REAL, INTEGERS, TEXT, returns=FOUND, is_search=True)
def style_changes(
    text: str,
    method: str,
    threshold: float | None = None,
    pages: list[int] | None = None,
    language: str | None = None,
) -> dict[str, Any]:
    document = GivenDocument(text, "query", None, pages or ())
    if language is not None:
        document.language = language_code(language)
    return find(document, method, threshold)
