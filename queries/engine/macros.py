"""Call a table macro from Python. Every method of the API comes through here."""

import os
from functools import cache
from typing import TYPE_CHECKING

from ...core.records import Record
from .work import Work

if TYPE_CHECKING:
    from .searcher import Searcher
    from .session import Pool


def call(
    macro: str, searcher: "Searcher | None" = None, work: Work | None = None, /, **arguments: object
) -> list[Record]:
    """The macro's rows, from any thread. A method that is given its texts needs no searcher."""
    with _pool(os.getpid()).prepared(macro, searcher, work, arguments) as (connection, plan):
        result = connection.execute(f"EXECUTE {plan}")
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


@cache
def _pool(process: int) -> "Pool":
    """A forked process must not share its parent's."""
    from .session import Pool  # only queries need DuckDB and numba

    return Pool()
