"""Many queries, each among the documents that its own filter selects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core.errors import UsageError
from ..indexer.document import Document
from .options import Filters, Result, in_batches

if TYPE_CHECKING:
    from .searching import Scope

_MISSING: Any = object()


class _Filtered(NamedTuple):
    query: Document
    filter: Mapping[str, Any] | None

    @property
    def text(self) -> str:
        return self.query.text


def each_filtered(
    work: Callable[["Scope", list[Document]], list[Result]],
    scope: "Scope",
    queries: Iterable[Document],
    filters: Filters | None,
    jobs: int | None,
    is_distant: bool,
) -> Iterator[Result]:
    """Neighbours with one filter are asked together."""
    from ..queries.engine.filters import conditions_of

    def by_filter(batch: list[_Filtered]) -> list[Result]:
        # Filters themselves compare badly: True equals 1, and arrays have no one answer.
        groups = (list(some) for _, some in groupby(batch, lambda one: conditions_of(one.filter)))
        return [
            found
            for some in groups
            for found in work(scope.within(some[0].filter), [one.query for one in some])
        ]

    return in_batches(by_filter, _paired(queries, filters), jobs, is_distant)


def _paired(queries: Iterable[Document], filters: Filters | None) -> Iterator[_Filtered]:
    if filters is None or callable(filters):
        yield from (_Filtered(one, filters(one) if filters else None) for one in queries)
        return
    if isinstance(filters, Mapping | str):
        raise UsageError("`filters` has one for each query. One for all of them is `filter`.")
    for query, own in zip_longest(queries, filters, fillvalue=_MISSING):
        if query is _MISSING or own is _MISSING:
            raise UsageError("`filters` must have one filter for each query.")
        yield _Filtered(query, own)
