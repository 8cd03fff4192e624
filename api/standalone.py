"""The SQL session for calls that are given their texts, and need no warehouse."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..queries.engine.session import Session


@cache
def standalone_session() -> "Session":
    from ..queries.engine.searcher import Searcher
    from ..queries.engine.session import Session

    return Session(Searcher([]), spill=None)
