"""The SQL session for calls that are given their texts, and need no warehouse."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .queries.session import Session


@cache
def standalone_session() -> "Session":
    from .queries.corpus import Corpus
    from .queries.session import Session

    return Session(Corpus([]), spill=None)
