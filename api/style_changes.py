"""Changes of style within one text. docs/intrinsic.md has each field."""

from collections.abc import Iterable, Iterator

from ..core.executors import map_in_order
from ..core.records import from_row
from ..queries.engine.macros import call
from ..queries.style.intrinsic.results import StyleFinding
from .options import Query, as_document, as_documents


def intrinsic(
    query: Query,
    *,
    method: str = "interruption",
    threshold: float | None = None,
    meaning: bool = False,
    model: str | None = None,
) -> StyleFinding:
    """The passages of a text that are in another style than the rest: a reason to look, no more."""
    document = as_document(query, "query")
    given = {name: getattr(document, name) for name in ("text", "pages", "language")}
    (row,) = call(
        "style_finding", **given, method=method, threshold=threshold, meaning=meaning, model=model
    )
    return from_row(StyleFinding, row, query=document.name, method=method, text=document.text)


def intrinsic_many(
    queries: Iterable[Query],
    *,
    method: str = "interruption",
    threshold: float | None = None,
    meaning: bool = False,
    model: str | None = None,
    jobs: int | None = None,
) -> Iterator[StyleFinding]:
    """A finding per text, in order."""
    return map_in_order(
        lambda query: intrinsic(
            query, method=method, threshold=threshold, meaning=meaning, model=model
        ),
        as_documents(queries),
        jobs,
        backlog=2,
    )
